"""Refresh which posts are in which story, and describe anew the rows that have other posts."""

from hashlib import blake2b
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from topictide.store.session import Session
from topictide.store.undescribed import Undescribed
from topictide.view.grouping import Grouping, defined_posts
from topictide.view.starmap import Starmap

if TYPE_CHECKING:
    from topictide.view.descriptions import Described

_Value = TypeVar("_Value")
_FROM_THE_START = -(2**62)


class Touched(NamedTuple):
    stories: dict[int, int]  # each with the first slot in which it has changed
    since: int | None  # the first slot whose own posts have changed


class Placed(NamedTuple):
    strands: set[int]  # those whose posts or words have changed
    moved_strands: set[int]  # those that have been split off, or put back
    since: int | None


def place(session: Session, old: Grouping, new: Grouping) -> Placed:
    """Afterwards each strand has its posts and words."""
    members, written = session.members, session.view.written()
    hidden_before, hidden = old.chains_of(*old.hidden), new.chains_of(*new.hidden)
    members.begin(new.part_of_strand, new.moved, new.excluded, hidden)

    moved_strands = differing(old.part_of_strand, new.part_of_strand)
    posts = {*old.excluded} ^ {*new.excluded} | {*old.hidden_posts} ^ {*new.hidden_posts}
    posts.update(members.of_strands(moved_strands), differing(old.moved, new.moved))
    posts |= session.subjects.keep_moves(new.moved_shares(session))
    defined = defined_posts(session)
    for story in old.definitions | new.definitions:
        posts |= defined.get(story, set()).symmetric_difference(members.of_part(story))
    members.place(posts, defined)
    members.withhold(new.hidden_posts, {*hidden_before} ^ {*hidden})

    if written.since is not None and _has_new_boilerplate(session):
        members.touch_all_new_words()
    strands = members.withhold_strands()
    if undescribed := members.undescribed_strands():
        members.describe_strands(_described(undescribed, *_unwanted(session)).words)
    return Placed(strands | written.strands, moved_strands, written.since)


def recount(
    session: Session, old: Grouping, new: Grouping, since: int | None, spread: Starmap
) -> Touched:
    members, unwanted = session.members, _unwanted(session)
    first_slots = members.recount()
    members.sum_shares()
    for described in spread(_described, ((rows, *unwanted) for rows in members.undescribed())):
        members.describe(*described)

    first_slots |= dict.fromkeys(differing(old.leaders, new.leaders), _FROM_THE_START)
    stories: dict[int, int] = {}
    for part, slot in first_slots.items():
        for story in old.story_of(part), new.story_of(part):
            stories[story] = min(stories.get(story, slot), slot)
    return Touched(stories, since)


def differing(old: dict[int, _Value], new: dict[int, _Value]) -> set[int]:
    return {key for key, _ in old.items() ^ new.items()}


def _has_new_boilerplate(session: Session) -> bool:
    """New words are chosen without the boilerplate of the whole run."""
    segments = sorted(session.tables.read("boilerplate")["segment"])
    digest = blake2b("\0".join(segments).encode(), digest_size=8).hexdigest()
    is_new = digest != session.meta.get("boilerplate")
    session.meta.put("boilerplate", digest)
    return is_new


def _unwanted(session: Session) -> tuple[Any, ...]:
    return session.settings.stopwords, session.tables.read("boilerplate")["segment"].to_list()


def _described(posts: Undescribed, *unwanted: Any) -> "Described":
    from topictide.view import descriptions  # SciPy is slow to import.

    return descriptions.described(posts, *unwanted)
