"""The plain data that queries return. A slot is given as its `place` among those with posts."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from topictide.settings import Settings

Row = dict[str, Any]
Episode = list[Row]  # the rows from a birth or a return to the next return
Period = tuple[int, int] | None  # the places of its first and last slot; None is the whole run


@dataclass(frozen=True)
class Header:
    """The run as it was when an answer was given."""

    name: str
    settings: Settings
    posts: int
    stories: int
    slots: list[str]  # each as --slot takes it
    first_partial: int
    is_unfinished: bool
    is_older: bool  # its file is in an earlier format, which stores no view
    unfiled: int  # late posts that no story counts yet
    sizes: list[int]  # the posts of each slot
    where: list[str]  # as FIELD=VALUE, if the answer is of only some posts
    is_undated: bool

    def span(self, first: int, last: int) -> str:
        return " to ".join(self.slots[place] for place in dict.fromkeys((first, last)))


@dataclass(frozen=True)
class Course:
    """What stories and strands have in common: posts that are followed from slot to slot."""

    id: int
    label: str
    posts: int
    keywords: list[str]
    headline: str
    course: dict[int, Row]  # its rows of the timeline, by place
    returns: Collection[int]  # the places at which it is back after a surprising silence

    @property
    def peak(self) -> Row:
        return max(self.course.values(), key=lambda row: row["posts"])

    @property
    def episodes(self) -> list[Episode]:
        episodes: list[Episode] = []
        for place, row in self.course.items():
            if not episodes or place in self.returns:
                episodes.append([])
            episodes[-1].append(row)
        return episodes


@dataclass(frozen=True)
class Story(Course):
    state: str
    kind: str
    chains: list[int]  # the leading one first


class Subject(NamedTuple):
    id: int
    label: str
    keywords: list[str]
    headline: str
    posts: int  # of which it is the main subject
    share: float  # the mean of all posts' shares
    course: dict[int, float]  # that mean, by place


class StrandEntry(NamedTuple):
    strand: Course
    posts: int  # in the story and the period that were asked about
    places: list[int]
    headline: str


class Strands(NamedTuple):
    """The largest of a story's strands, and the number and the posts of them all."""

    listed: list[StrandEntry]
    total: int
    posts: int


class Hit(NamedTuple):
    story: int
    matches: int  # of its posts
    why: str  # name, subject or mention
    words: list[str]  # the commonest spellings that were found


class Entry(NamedTuple):
    rank: int
    story: Story
    strands: Strands | None = None  # if it holds so much that one line would hide the news
    hit: Hit | None = None
    link_title: str | None = None


@dataclass(frozen=True)
class Listing:
    """The top stories of the run, of a period or of a slot."""

    period: Period
    posts: int
    total: int  # stories
    entries: list[Entry] = field(default_factory=list)
    standing: list[Entry] = field(default_factory=list)  # listed apart
    routine: dict[int, str] = field(default_factory=dict)  # the first that were passed over
    passed_over: int = 0
    left: int = 0  # neither listed nor passed over
    why_none: str = ""


class Overview(NamedTuple):
    top: Listing
    latest: Listing | None
    boilerplate: list[tuple[str, int]]  # each phrase with its posts, the commonest first
    subjects: list[Subject]  # the largest first
    subjects_lead: bool


class Change(NamedTuple):
    """An edit, in words."""

    edit: int
    stories: list[int]  # those that it has made or changed
    sentence: str
    suggested: list[str]  # terms that would widen a definition


class Link(NamedTuple):
    """A merge or a split."""

    place: int
    younger: int
    older: int


@dataclass(frozen=True)
class StoryPage:
    story: Story
    period: Period
    strands: Strands
    merges: list[Link] = field(default_factory=list)  # of chains, in time order
    splits: list[Link] = field(default_factory=list)  # of stories, its own origin first
    chain_labels: dict[int, str] = field(default_factory=dict)  # for the first few merges
    story_labels: dict[int, str] = field(default_factory=dict)  # and splits
    edits: list[Change] = field(default_factory=list)
    is_hidden: bool = False
    validation: str = ""
    subject: tuple[int, str] | None = None  # that it sits under, with its label


class SubjectPage(NamedTuple):
    subject: Subject
    period: Period
    typical: list[Row]
    stories: list[Entry]  # the largest under it,
    total: int  # of so many
    edits: list[Change]
    is_hidden: bool
    validation: str


class StrandPage(NamedTuple):
    strand: Course  # each row of its course has its `story`
    labels: dict[int, str]  # of those stories


class SearchPage(NamedTuple):
    first: StoryPage | None
    entries: list[Entry]  # the first included
    total: int  # stories
    loose: int  # matching posts that are in no story
    subjects: list[Subject]  # that are about the query
