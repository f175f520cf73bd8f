"""Erase posts, with every word that the run has taken from them. The others keep their stories."""

from collections import Counter
from collections.abc import Iterable
from itertools import groupby

from msgspec.structs import replace

from topictide import text
from topictide.records import Post
from topictide.settings import Settings
from topictide.slots import Calendar
from topictide.store.edits import Profile
from topictide.store.session import Session
from topictide.text.documents import every_term
from topictide.text.standalone import standalone_terms
from topictide.view.descriptions import describe_again
from topictide.view.refresh import refresh


def enqueue(session: Session, keys: list[int]) -> int:
    """Leave these posts and their reposts waiting to be erased. Return how many that is."""
    keys = keys + session.erased.keys_of_reposts(session.posts.with_keys(keys))
    session.erased.note_posts(session.posts.with_keys(keys))
    return session.erased.enqueue(keys)


def finish(session: Session) -> None:
    """Erase the posts that are waiting, and leave none of their bytes in the file."""
    if keys := session.erased.waiting():
        with session.transaction():
            _erase(session, keys)
    session.removal.sweep()


def take_out(session: Session, keys: list[int]) -> None:
    """Remove posts, and count and describe again the slots, chains and strands that had them."""
    removal = session.removal
    removal.remove(keys)
    if undescribed := removal.undescribed("chain"):
        removal.describe_chains(*describe_again(session, undescribed)[:2])
    if undescribed := removal.undescribed("strand"):
        removal.describe_strands(describe_again(session, undescribed).words)
    for start, end in session.late.slots():
        session.late.recount(start, end)


def _erase(session: Session, keys: list[int]) -> None:
    settings, removal = session.settings, session.removal
    posts, modelled = session.posts.with_keys(keys), session.posts.with_keys(removal.modelled(keys))
    if session.view.exist():
        session.index.remove(keys)
    take_out(session, keys)
    calendar = Calendar(settings.slot, settings.timezone)
    modelled.sort(key=lambda post: post.time)
    for start, own in groupby(modelled, lambda post: calendar.start(post.time)):
        _take_from_topics(session, calendar, start, list(own))
    _take_from_work(session, set(keys), posts)
    removal.conclude()
    refresh(session)  # The view has their words too.


def tokens_of(posts: list[Post], settings: Settings, lent_tags: Iterable[str]) -> Counter[str]:
    """Count the posts' terms. Their hashtags may have been lent to any number of other posts."""
    texts = [f"{post.title}\n{post.text}" if post.title else post.text for post in posts]
    return Counter(every_term(texts, settings) | dict.fromkeys(lent_tags, 2**31))


def tags_of(posts: list[Post]) -> set[str]:
    return set(text.terms_of(" ".join(tag for post in posts for tag in post.hashtags)))


def less_tokens(topics: list[dict[str, int]], tokens: Counter[str]) -> list[dict[str, int]]:
    """Take some posts' tokens off the keywords of a window's topics.

    Which topics had them is not stored, so they come off the smallest counts. A keyword that still
    has tokens is then sure to be in some other post.
    """
    topics, left = [dict(topic) for topic in topics], Counter(tokens)
    uses = ((n, term, at) for at, topic in enumerate(topics) for term, n in topic.items())
    for count, term, at in sorted(use for use in uses if use[1] in left):
        topics[at][term] -= max(left[term], 0)
        left[term] -= count
    return [{term: count for term, count in topic.items() if count > 0} for topic in topics]


def _take_from_topics(session: Session, calendar: Calendar, start: int, posts: list[Post]) -> None:
    """Mend each window that held these posts of one slot."""
    settings, removal, end = session.settings, session.removal, start
    for _ in range(settings.window):
        end = calendar.bounds(end)[1]
    for slot, topics in list(removal.topics(start, end)):
        lost: set[str] = set()
        if settings.complete_tags:
            since, until = calendar.before(slot, settings.window - 1), calendar.bounds(slot)[1]
            lost = tags_of(posts) - set(text.terms_of(" ".join(removal.hashtags(since, until))))
            removal.drop_predicted_tags(slot, until, lost)
        tokens = tokens_of(posts, settings, lost)
        topics = less_tokens(topics, tokens)
        removal.keep_topics(slot, topics, set(tokens).difference(*topics))


def _take_from_work(session: Session, keys: set[int], posts: list[Post]) -> None:
    """The keys of the last posts will be used again, so nothing may still refer to them."""
    ids, last_key = {post.id for post in posts}, session.texts.last_key()
    if (fit := session.subjects.fit()).number:
        session.subjects.note(
            replace(fit, until=min(fit.until, last_key), scored=min(fit.scored, last_key))
        )
    for edit in session.edits.stored():
        # A rebuilt run may have lost some of a definition's examples, and kept their ids.
        own = edit.posts if len(edit.posts) == len(edit.ids) else [0] * len(edit.ids)
        pairs = zip(own, edit.ids, strict=True)
        named = [id for key, id in pairs if (key not in keys if key else id not in ids)]
        changed = replace(edit, posts=[key for key in edit.posts if key not in keys], ids=named)
        if edit.pins:
            pins = {id: sorted(set(own) - keys) for id, own in edit.pins.posts.items()}
            changed = replace(changed, pins=replace(edit.pins, posts=pins))
        if edit.has_matches:
            until, matches = session.edits.matches(edit.edit)
            left = [key for key in matches if key not in keys]
            session.edits.keep_matches(edit.edit, min(until, last_key), left)
            if len(left) < len(matches) or changed.posts != edit.posts:
                changed = replace(
                    changed, suggested=[], profile=_borne_out(session, edit.profile, left)
                )
        session.edits.update(changed)
    for number, draw, estimate in session.draws.with_estimates():
        if not keys.isdisjoint(draw.posts):
            left = [0 if key in keys else key for key in draw.posts]
            session.draws.put(number, replace(draw, posts=left), estimate)


def _borne_out(session: Session, profile: Profile | None, keys: list[int]) -> Profile | None:
    """Keep of a defined story's stems those that its remaining posts have."""
    if profile is None:
        return None
    texts = [words for _, words in session.texts.of(keys).values()]
    stems = set(standalone_terms(texts).features.names) if texts else set()
    return replace(profile, weights={s: w for s, w in profile.weights.items() if s in stems})
