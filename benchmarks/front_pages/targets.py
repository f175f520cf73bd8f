"""What the front pages of the audited streams should show."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import polars as pl

import topictide
from benchmarks.quality.audits import Audit, Match, Subjects
from topictide.queries import ranking
from topictide.queries.stories import Stories

_LEVELS = ("story", "strand")
_FOUND = 0.5  # F1
_EXCHANGES = {"insurance exchanges": [r"exchange|marketplace|healthcare\.gov", "obamacare|insur"]}
# A story is a template if half of its posts are filings or company notices by these signs.
_NOTICE = (
    r"^(?:REG|TABLE|RPT-TABLE|Research and Markets|Form \d|NYSE ORDER)\b|Net Asset Value"
    r"|\b(?:Announces|Reports|Declares|Appoints|Launches|Completes|to Present|to Host|Webcast)\b"
)


class Figure(NamedTuple):
    target: str
    measured: str
    holds: bool


def wire(run: topictide.Run, subjects: Subjects) -> Iterator[Figure]:
    posts = run.posts()
    best = Audit(subjects, posts).matches(["story"])
    notices = posts.group_by("story").agg(pl.col("text").str.contains(_NOTICE).mean())
    with run._view() as stories:
        top = ranking.top(stories, 30).stories
        for subject in "Egypt", "Libya", "Fukushima":
            yield _place(stories, top, best[subject], f"{subject} is in the top 5", 5)
        found = notices.filter(pl.col("story").is_in(top), pl.col("text") >= 0.5)["story"].to_list()
        named = "; ".join(stories.labels(found).values())
        yield Figure("No template is in the top 30", named or "none", not found)

        day = stories.place_of("2011-03-11")
        first = ranking.top_of_slot(stories, 1, day).stories[0]
        mark = ranking.marks(stories, day)[first]
        label = stories.labels([first], (day, day))[first]
        holds = mark == "born" and bool(re.search("quake|tsunami", label.lower()))
        yield Figure("On 11 March the earthquake is first, and new", f"{label}, {mark}", holds)


def demo(run: topictide.Run, subjects: Subjects) -> Iterator[Figure]:
    posts = run.posts()
    with run._view() as stories:
        ebola = Audit(subjects, posts).matches(["story"])["Ebola"]
        yield _place(stories, ranking.top(stories, 30).stories, ebola, "Ebola is first", 1)
        for subject, year in ("measles", 2015), ("MERS", 2014), ("insurance exchanges", 2013):
            in_year = pl.col("slot").dt.year() == year
            places = stories.slots.filter(in_year)["place"]
            audit = Audit({subject: {**subjects, **_EXCHANGES}[subject]}, posts.filter(in_year))
            top = ranking.top(stories, 30, (places[0], places[-1])).stories
            target = f"In {year}, top 20: {subject}"
            yield _place(stories, top, audit.matches(["story"])[subject], target, 20)


def _place(stories: Stories, top: list[int], match: Match, target: str, last: int) -> Figure:
    story = int(match.group or -1)
    if story not in top:
        return Figure(target, f"not in the top {len(top)}", False)
    rank = top.index(story) + 1
    return Figure(target, f"{rank}: {stories.label(story)}", rank <= last)


def subject_labels(run: topictide.Run, subjects: Subjects) -> Iterator[Figure]:
    """Say of each subject that was found whether its story's or strand's label names it."""
    matches = Audit(subjects, run.posts()).matches(_LEVELS)
    found = {name: (m.level, int(m.group or -1)) for name, m in matches.items() if m.f1 > _FOUND}
    tables = {"story": run.stories(), "strand": run.strands()}
    labels = {level: dict(table[level, "label"].rows()) for level, table in tables.items()}
    for subject, (level, id) in found.items():
        label = labels[level][id]
        words = [*subjects[subject], *re.findall(r"\w{4,}", subject.lower())]
        yield Figure(subject, label, bool(re.search("|".join(words), label.lower())))
