"""Tell routine from news by its posts: they fill in a form, or one source keeps them coming."""

from collections import Counter, defaultdict
from itertools import pairwise

import msgspec

from topictide.store.session import Session
from topictide.view.labels.samples import (
    BREAK,
    CHARACTERS,
    TEXTS,
    Sample,
    Text,
    is_titled,
    samples,
)

FEWEST_POSTS = 6  # of routine

_REGULAR = 3  # days
_COMMON = 0.06  # of the texts have a run of words, for it to be part of a form
# The share of a story's runs that make it a form. Announcements have a capital on every word.
_FORM, _ANNOUNCEMENT, _STEADY_ANNOUNCEMENT = 0.2, 0.12, 0.07
_TITLED, _ALL_TITLED = 0.7, 0.8  # of the texts
_HOUSE_STYLE = 0.93  # of a run's texts
_SLUGGED = 0.7  # of a steady column's texts begin or end alike
_HEADED = 0.6  # or with one word
_FILED = 0.4  # of the texts are titles under a heading, as in "Notice: Annual Report"
_WORDS_OF_A_HEADING = 3
_SUBJECT = 0.25  # of the other texts have a heading's words
_UNIT = 0.7  # of its uses follow a number
_NAME = 0.7  # of a word's uses within sentences have a capital
_MAILING, _TEXTS_OF_A_MAILING = 0.5, 12  # a form that is sent out on one day
_FILLED_IN = 0.5  # of a form's texts have a word that few others have
_ONE_SOURCE, _POSTS_OF_A_FEATURE = 0.85, 25
_MINOR = 0.3  # of the posts of a run come from a source that is one among several
_CROWD = 0.5  # authors for each post
_WORDS_OF_A_PLEASANTRY = 3

_Run = tuple[str, ...]


class Stream(msgspec.Struct, frozen=True):
    """What is usual in the whole run."""

    # If not, a capital on every word is the house style, and marks no announcement.
    has_sentences: bool
    major_sources: list[str]

    @classmethod
    def of(cls, session: Session, posts: int) -> "Stream":
        found = session.samples.of_the_run(posts // (2 * TEXTS) + 1, CHARACTERS)
        texts = samples((0, opening) for opening in found).get(0, Sample([], [])).texts
        has_sentences = sum(is_titled(text.words) for text in texts) < _HOUSE_STYLE * len(texts)
        return cls(has_sentences, session.index.authors_of_over(_MINOR * posts))


def is_routine(sample: Sample, bursts: bool, stream: Stream) -> bool:
    texts = sample.texts
    # Articles on an event may have one source, and bylines that look like a form.
    if bursts and 2 * sum(text.is_cut for text in texts) > len(texts):
        return False
    authors = Counter(filter(None, sample.authors))
    if len(sample.authors) >= _POSTS_OF_A_FEATURE and authors:
        author, posts = authors.most_common(1)[0]
        is_alone = posts >= _ONE_SOURCE * len(sample.authors)
        if is_alone and _is_regular(texts) and author not in stream.major_sources:
            return True
    # Where a crowd repeats a wording, it is passing on news.
    is_crowd = len(authors) >= _CROWD * len(sample.authors)
    if not texts:
        return False
    if not (bursts or is_crowd) and _is_of_a_unit(texts):
        return True
    return _says_nothing_new(sample, bursts) or _is_form(texts, bursts, is_crowd, stream)


def _is_regular(texts: list[Text]) -> bool:
    return len(set().union(*(text.days for text in texts))) >= _REGULAR


def _says_nothing_new(sample: Sample, bursts: bool) -> bool:
    """Most of its posts are one wording: a "thank you", or the same notice day after day."""
    usual = max(sample.texts, key=lambda text: text.copies)
    if 2 * usual.copies <= len(sample.authors):
        return False
    is_short = sum(word.is_content for word in usual.words) < _WORDS_OF_A_PLEASANTRY
    return is_short or (len(usual.days) >= 2 * _REGULAR and not bursts)


def _is_of_a_unit(texts: list[Text]) -> bool:
    """All that its posts share is what their figures are counted in: "pct", "mln"."""
    pairs = [pair for text in texts for pair in pairwise(text.words) if pair[1].is_content]
    if len(texts) < _TEXTS_OF_A_MAILING or not pairs:
        return False
    ((key, uses),) = Counter(word.key for _, word in pairs).most_common(1)
    return (
        sum(word.key == key and before.key[:1].isdigit() for before, word in pairs) >= _UNIT * uses
    )


def _is_a_column(texts: list[Text], is_titles: bool) -> bool:
    """Most begin with one word, and it is set apart, as in "Factbox:", or heads a title."""
    # A notice counts for each day that it is sent out again.
    openings = [text.words[:2] for text in texts for _ in text.days if len(text.words) > 1]
    heads = Counter(a.key for a, b in openings if a.is_content and (is_titles or not b.key))
    return max(heads.values(), default=0) >= max(_HEADED * len(openings), _TEXTS_OF_A_MAILING)


def _is_filed(texts: list[Text]) -> bool:
    """Many are titles under headings that return day after day. Several headings add up."""
    filed: dict[_Run, list[Text]] = defaultdict(list)
    others = []
    for text in texts:
        heading = _heading(text)
        if heading and is_titled(text.words):
            filed[heading].append(text)
        else:
            others.append({word.key for word in text.words[len(heading) :]})
    count = 0
    for heading, own in filed.items():
        # A heading that the other posts speak of is their subject, as in "Ebola: What We Know".
        is_subject = sum(keys.issuperset(heading) for keys in others) > _SUBJECT * len(others)
        if _is_regular(own) and not is_subject:
            count += len(own)
    return count >= max(_FILED * len(texts), _TEXTS_OF_A_MAILING)


def _heading(text: Text) -> _Run:
    """Return the first few words, if a colon or a dash sets them apart."""
    for place, word in enumerate(text.words[: _WORDS_OF_A_HEADING + 1]):
        if word.spelling in (":", BREAK):
            return tuple(before.key for before in text.words[:place])
    return ()


def _is_form(texts: list[Text], bursts: bool, is_crowd: bool, stream: Stream) -> bool:
    if len(texts) < FEWEST_POSTS:
        return False
    # Without capitals, a name can't be told from a form.
    if all(word.spelling.islower() for text in texts for word in text.words if word.is_content):
        return False
    sentences = [text for text in texts if not is_titled(text.words)]
    is_titles = len(sentences) <= (1 - _TITLED) * len(texts) and stream.has_sentences
    # News is also told in sentences. What only ever comes in titles comes from press offices.
    is_mailed = is_titles and len(texts) >= _TEXTS_OF_A_MAILING and not is_crowd
    if is_mailed and len(sentences) <= (1 - _ALL_TITLED) * len(texts):
        return True
    if not (bursts or is_crowd) and _is_a_column(texts, is_titles):
        return True
    if not is_crowd and _is_filed(texts) and stream.has_sentences:
        return True
    runs = [_runs(text) for text in texts]
    uses = Counter(run for own in runs for run in own)
    fixed = {run for run, count in uses.items() if count >= max(_COMMON * len(texts), _REGULAR)}
    days: dict[_Run, set[int]] = defaultdict(set)
    for text, own in zip(texts, runs, strict=True):
        for run in own & fixed:
            days[run] |= text.days
    regular = {run for run in fixed if len(days[run]) >= _REGULAR}
    if not fixed or not (_is_filled_in(texts) or _is_reissued(texts)):
        return False
    if is_mailed and _share(runs, fixed) >= _MAILING:
        return True
    ends = {run for run in regular if "" in run}
    slugged = sum(not ends.isdisjoint(own) for own in runs)
    if not (bursts or is_crowd) and slugged >= _SLUGGED * len(runs):
        return True
    least = _FORM
    if is_titles:
        least = _ANNOUNCEMENT if bursts else _STEADY_ANNOUNCEMENT
    # News repeats its names, and a form all but its names.
    names = _names(sentences, max(_COMMON * len(texts), _REGULAR))
    return _share(runs, {run for run in regular if names.isdisjoint(run)}) >= least * (1 + is_crowd)


def _names(sentences: list[Text], fewest: float) -> set[str]:
    inner = [word for text in sentences for before, word in pairwise(text.words) if before.key]
    uses = Counter(word.key for word in inner)
    capitals = Counter(word.key for word in inner if word.spelling.istitle())
    return {key for key, count in capitals.items() if count >= max(_NAME * uses[key], fewest)}


def _is_reissued(texts: list[Text]) -> bool:
    return any(len(text.days) >= 2 * _REGULAR for text in texts)


def _runs(text: Text) -> set[_Run]:
    """Return each three words in a row. The text's ends count as words, and numbers are alike."""
    keys = [word.key for word in text.words if word.key[:1].isalnum()]
    keys = ["", *["0" if key[0].isdigit() else key for key in keys], ""]
    return set(zip(keys, keys[1:], keys[2:], strict=False))


def _share(runs: list[set[_Run]], fixed: set[_Run]) -> float:
    return sum(len(own & fixed) / len(own) for own in runs if own) / len(runs)


def _is_filled_in(texts: list[Text]) -> bool:
    words = [{word.key for word in text.words} for text in texts]
    uses = Counter(key for own in words for key in own)
    rare = {key for key, count in uses.items() if count <= max(len(texts) // 40, 1)}
    return sum(not rare.isdisjoint(own) for own in words) >= _FILLED_IN * len(texts)
