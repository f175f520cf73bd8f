"""A paragraph for a paper: what was done to which data, with references.

It gets passed on, so it holds no path and no post.
"""

from collections import Counter, defaultdict
from importlib.metadata import version

import polars as pl

from topictide.queries import history, validations
from topictide.queries.stories import Stories
from topictide.records import DEFINED, kind_of_reason
from topictide.settings import (
    BUILT_IN,
    NO_EMBEDDINGS,
    Settings,
    has_model,
    links_topics,
    preset_of,
    split_length,
)
from topictide.slots import to_datetime
from topictide.wording import counted, joined, tag

_UNITS = {"m": "minute", "h": "hour", "d": "day", "w": "week", "mo": "month", "y": "year"}
_EDITS_TOLD = 12
_DDTM = (
    "With hindsight, a hidden Markov model linked the topics of all slots into stories, whose "
    "number was chosen by BIC (dDTM; Bahrainian, Mele and Crestani). Each post is in the story of "
    "its main topic."
)
_SNOW = (
    "As in Nutakki et al., 2014, non-English characters were stripped, the topics kept their stop "
    "words, and they were ranked by their share of the window's posts. The stories don't depend "
    "on them."
)
# By the words that cite them.
_REFERENCES = {
    "Bahrainian, Mele and Crestani": (
        "Bahrainian, S. A., Mele, I. and Crestani, F. The discrete Dynamic Topic Model (dDTM)."
    ),
    "Bell and McCaffrey, 2002": (
        "Bell, R. M. and McCaffrey, D. F. (2002). Bias reduction in standard errors for linear "
        "regression with multi-stage samples. Survey Methodology, 28."
    ),
    "Benjamini and Hochberg, 1995": (
        "Benjamini, Y. and Hochberg, Y. (1995). Controlling the false discovery rate. Journal of "
        "the Royal Statistical Society B, 57."
    ),
    "Blei et al., 2003": (
        "Blei, D. M., Ng, A. Y. and Jordan, M. I. (2003). Latent Dirichlet allocation. "
        "Journal of Machine Learning Research, 3."
    ),
    "Cameron et al., 2011": (
        "Cameron, A. C., Gelbach, J. B. and Miller, D. L. (2011). Robust inference with multiway "
        "clustering. Journal of Business & Economic Statistics, 29."
    ),
    "Fay et al., 2015": (
        "Fay, M. P., Proschan, M. A. and Brittain, E. (2015). Combining one-sample confidence "
        "procedures for inference in the two-sample case. Biometrics, 71."
    ),
    "Hutto and Gilbert, 2014": (
        "Hutto, C. J. and Gilbert, E. E. (2014). VADER: A parsimonious rule-based model for "
        "sentiment analysis of social media text. Eighth International Conference on Weblogs and "
        "Social Media."
    ),
    "Levy and Goldberg, 2014": (
        "Levy, O. and Goldberg, Y. (2014). Neural word embedding as implicit matrix "
        "factorization. Advances in Neural Information Processing Systems, 27."
    ),
    "Newman et al., 2009": (
        "Newman, D., Asuncion, A., Smyth, P. and Welling, M. (2009). Distributed algorithms for "
        "topic models. Journal of Machine Learning Research, 10."
    ),
    "Nutakki et al., 2014": (
        "Nutakki, G. C., Nasraoui, O., Abdollahi, B., Badami, M. and Sun, W. (2014). Distributed "
        "LDA based topic modeling and topic agglomeration in a latent space. SNOW 2014 Data "
        "Challenge."
    ),
    "Speer, 2022": (
        "Speer, R. (2022). rspeer/wordfreq: v3.0. Zenodo. https://doi.org/10.5281/zenodo.7199437"
    ),
}


def paragraph(stories: Stories) -> str:
    """Return one paragraph, and under it the works that it cites."""
    parts = _data, _model, _outcome, _subjects, _labels, _edits, _validation
    text = " ".join(sentence for part in parts for sentence in part(stories))
    cited = [reference for words, reference in _REFERENCES.items() if words in text]
    own = (
        f"The topictide developers. topictide: find and follow topics in streams of text "
        f"(version {version('topictide')}). Software."
    )
    return "\n".join([text, "", "References", *cited, own])


def _data(stories: Stories) -> list[str]:
    session = stories.session
    stored, authors, sources = session.texts.extent()
    skips: Counter[str] = Counter()
    for piece in session.tables.batches("skipped"):
        skips.update(map(kind_of_reason, piece["reason"]))
    data = f"We analysed {counted(stories.posts, 'post')}"
    if authors:
        data += f" by {counted(authors, 'author')}"
    ends = session.posts.span()
    days = [to_datetime(end, stories.settings.timezone).date() for end in ends if end is not None]
    if stories.is_undated:
        data += ", which had no times"
    else:
        data += f", dated {' to '.join(map(str, dict.fromkeys(days)))}" * bool(days)
        data += f" ({stories.settings.timezone})"
    read = f"We read {counted(stored + skips.total(), 'record')} from {counted(sources, 'source')}"
    if skips:
        reasons = ", ".join(f"{reason}: {count:,}" for reason, count in skips.most_common())
        read += f" and skipped {skips.total():,} ({reasons})"
    else:
        read += " and skipped none"
    sentences = [
        f"{data}.",
        f"{read}; a repeated record counts once.",
    ]
    if session.meta.get("rebuilt_from"):
        sentences[1] = (
            "They were taken from an earlier run, whose own account gives the records that were "
            "read and skipped."
        )
    if late := int(stories.slots["late"].sum()):
        sentences.append(
            f"Of the posts, {late:,} arrived after their slot had closed, and joined the existing "
            "story that they fitted, if any."
        )
    if erased := session.meta.get("erased"):
        sentences.append(
            f"These figures leave out {counted(erased, 'post')} that we erased later, on request "
            "or after a deletion at the source."
        )
    if unfiled := session.late.count_unfiled():
        sentences.append(f"We left out {counted(unfiled, 'post')} that arrived late.")
    if waiting := stored - unfiled - stories.posts:
        sentences.append(
            f"The run is unfinished, with {counted(waiting, 'post')} yet to be modelled."
        )
    return sentences


def _model(stories: Stories) -> list[str]:
    made_by, now = stories.session.meta.get("created_by"), version("topictide")
    models = " and then ".join(str(model) for model, *_ in stories.session.results.models())
    versions = [f"model version {models}"] * bool(models)
    versions += [f"read with {now}"] * (made_by != now)
    software = f"topictide {made_by}" + f" ({'; '.join(versions)})" * bool(versions)
    found = f"Stories were found with {software}, with the options {_options(stories.settings)}."
    return [found, *settings_in_words(stories)]


def _options(settings: Settings) -> str:
    """Name those that differ from the defaults, or from the preset's."""
    usual = Settings().updated({"preset": settings.preset}).shown() | {"preset": "none"}
    given = {name: value for name, value in settings.shown().items() if value != usual[name]}
    switches = {"on": "--{}", "off": "--no-{}"}
    words = (switches[v].format(k) if v in switches else f"--{k} {v}" for k, v in given.items())
    return f"“{' '.join(words)}” and else the defaults"


def settings_in_words(stories: Stories) -> list[str]:
    """Return the method and every setting that decides the stories, in sentences."""
    settings = stories.settings
    slots = f"Time was cut into slots of {_length(settings.slot)}"
    if settings.grace != "0m":
        slots += f", each kept open for another {_length(settings.grace)}"
    preset = preset_of(settings)
    words = (
        "Links, mentions, numbers and stop words were removed"
        + ("" if preset.keeps_boilerplate else ", as were phrases that recur as boilerplate")
        + ", and posts with the same words in a slot were modelled once."
    )
    sentences = [f"{slots} ({settings.timezone}).", words]
    if stories.is_undated:
        sentences[0] = "All posts were modelled together, as one slot."
    if links_topics(settings):
        sentences += [_topics(settings), _DDTM]
    else:
        sentences += _tracking(settings, is_settled=stories.session.settled.extent() is not None)
        if preset.submits_topics:
            sentences += [_topics(settings), _SNOW]
    if settings.passages:
        sentences.insert(
            0, "Long documents were cut at paragraphs, and each passage counts as a post."
        )
    if settings.stopwords:
        sentences.append(f"We added {counted(len(settings.stopwords), 'stop word')} of our own.")
    if settings.embeddings != NO_EMBEDDINGS:
        model = settings.shown()["embeddings"]
        source = f"from {model}" if has_model(settings) else "that we supplied"
        sentences.append(
            f"Posts were also compared by the cosine of centred sentence embeddings {source}, and "
            "stories whose mean embeddings were alike were joined."
        )
    if settings.sentiment:
        how = "a naive Bayes model that we trained"
        if settings.sentiment_model == BUILT_IN:
            how = "the VADER lexicon (Hutto and Gilbert, 2014)"
        sentences.append(f"Each post was classed as negative, neutral or positive with {how}.")
    if settings.complete_tags and (preset.chains_of_topics or preset.submits_topics):
        sentences.append(
            "For the topics, each post gained the commonest hashtags of its nearest posts."
        )
    return sentences


def _tracking(settings: Settings, *, is_settled: bool) -> list[str]:
    sentences = [
        "Each post was taken as the set of its words' Snowball stems, weighted by their rarity in "
        "the data so far and in the language (wordfreq; Speer, 2022).",
        "Slot by slot, and without the use of later posts, the posts and the groups of earlier "
        "slots were clustered agglomeratively by the cosine of their centred stem counts, at "
        f"granularity {settings.granularity:g}. Each post then joined the group whose distinctive "
        "stems it had most, or none.",
    ]
    if settings.hindsight:
        sentences.append(
            "With hindsight, a hidden Markov model of the whole run then kept the stories that BIC "
            "favoured, and the posts were scored again, so later posts shaped earlier slots."
        )
    if is_settled:
        sentences.append(
            "These groups were then settled into stories with the whole run in view: their "
            "distinctive stems were weighed and all posts assigned again, in several rounds. A "
            "post's date counted only for stories that were bursty when dates were ignored, and "
            "the others were grown anew from single words."
        )
    return [
        *sentences,
        "This draws no random numbers, and its thresholds are fixed in the software.",
    ]


def _topics(settings: Settings) -> str:
    topics = "a number of topics set by its size"
    if isinstance(settings.topics, int):
        topics = counted(settings.topics, "topic")
    details = [
        f"{counted(settings.iterations, 'sweep')} of collapsed Gibbs sampling",
        f"seed {settings.seed}",
        f"terms seen at least {counted(settings.min_count, 'time')}",
    ]
    if settings.partitions > 1:
        details.append(f"{settings.partitions} partitions as in Newman et al., 2009")
    themes = "their terms" if settings.similarity == "terms" else "their NMF factors"
    return (
        f"Latent Dirichlet allocation (Blei et al., 2003) was fitted to each window of "
        f"{counted(settings.window, 'slot')} with {topics} ({', '.join(details)}), and topics "
        f"were compared by {themes}."
    )


def _length(setting: str) -> str:
    count, unit = split_length(setting)
    return counted(count, _UNITS[unit])


def _outcome(stories: Stories) -> list[str]:
    found = stories.facts("posts kind").filter(pl.col("kind") != DEFINED)
    share = int(found["posts"].sum()) / max(stories.posts, 1)
    number = counted(len(found), "story", "stories")
    after = "After our edits there were" if stories.edits else "This gave"
    slots = counted(len(stories.slots), "slot")
    sentences = [f"{after} {number} in {slots} with posts, holding {share:.0%} of the posts."]
    if partial := int(stories.slots["partial"].sum()):
        which = "slot was" if partial == 1 else f"{partial} slots were"
        sentences.append(f"The last {which} still open, and may be incomplete.")
    return sentences


def _subjects(stories: Stories) -> list[str]:
    if not (found := stories.subjects()):
        return []
    settings, fit = stories.settings, stories.session.subjects.fit()
    vectors = "word vectors from the positive PMI of the run's own words (Levy and Goldberg, 2014)"
    if settings.embeddings != NO_EMBEDDINGS:
        vectors += ", and its sentence embedding"
    sentences = [
        f"Without regard to time, we found {counted(len(found), 'subject')} in a sample of "
        f"passages from {counted(fit.posts, 'post')}. Each passage was the mean of its {vectors}; "
        f"these were clustered by soft spherical k-means (seed {settings.seed}) and joined by "
        "Ward's criterion. Every passage was then given up to three subjects by the cosine of its "
        "words with theirs, and a post the mean of its passages' shares, by length."
    ]
    if fit.codes:
        sentences.append(
            f"Of the subjects, {len(fit.codes)} grew from the words or examples of our codebook."
        )
    return [
        *sentences,
        "Trends and differences between groups are linear regressions of the posts' shares, with "
        "errors clustered both by author, or the unit that is named, and by text or document "
        "(Cameron et al., 2011), and corrected for few clusters (after Bell and McCaffrey, 2002). "
        "They take the shares as given. The q values control the false discovery rate within a "
        "table (Benjamini and Hochberg, 1995).",
    ]


def _labels(stories: Stories) -> list[str]:
    by_model = defaultdict(list)
    for id, (_, model) in sorted(stories.grouping.written.items()):
        by_model[model].append(tag(id))
    return [
        f"The language model {model} wrote {counted(len(ids), 'label')} from keywords and a few "
        f"posts of each: {'that' if len(ids) == 1 else 'those'} of {joined(ids)}."
        for model, ids in by_model.items()
    ]


def _edits(stories: Stories) -> list[str]:
    sentences = [change.sentence for change in history.changes(stories, to_send_on=True)]
    if not sentences:
        return ["We made no edits to the stories."]
    shown = [sentence[0].lower() + sentence[1:] for sentence in sentences[:_EDITS_TOLD]]
    if rest := Counter(edit.action for edit in stories.edits[_EDITS_TOLD:]):
        shown.append(f"and more of these kinds: {joined([f'{a} {n}' for a, n in rest.items()])}")
    return [f"We made {counted(len(sentences), 'edit')}: we {'; '.join(shown)}."]


def _validation(stories: Stories) -> list[str]:
    rows = {id: row for id, row in validations.latest(stories).items() if id not in stories.hidden}
    if not rows:
        return ["No story's count was validated against coded posts."]
    labels = stories.labels(list(rows))
    sentences = [
        "To validate a story we drew a stratified random sample of its posts and of all others, "
        "oversampling those most like it, for coding blind to the model's answer. Each coded "
        "post was weighted by its stratum's size. The intervals combine exact bounds for each "
        "stratum (after Fay et al., 2015), and cover the sampling but not the coders' mistakes."
    ]
    for story, row in rows.items():
        sentence = validations.sentence(stories, row)
        sentences.append(f"For “{labels[story]}”, {sentence[0].lower()}{sentence[1:]}")
    return sentences
