"""Score the groups of an unlabelled stream against subjects that keywords identify."""

import re
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

import polars as pl

from benchmarks.quality.scoring import harmonic_mean

BUSY_POSTS = 10
SEEN_SHARE = 0.2

# For each subject: a pattern for the posts that are surely on it, then one for those that may be.
Subjects = Mapping[str, Sequence[str]]


class Match(NamedTuple):
    """The group that fits a subject best."""

    f1: float
    precision: float
    recall: float
    level: str
    group: str | None
    blind: float = 0.0


class Audit:
    def __init__(self, subjects: Subjects, posts: pl.DataFrame) -> None:
        """`posts` has `slot`, `title`, `text`, and a column for each level."""
        self._posts = posts
        texts = [f"{title or ''} {text}".lower() for title, text in posts["title", "text"].rows()]
        self._found = {}
        for subject, patterns in subjects.items():
            # Python's patterns, since those of polars have no look-arounds.
            sure, related = re.compile(patterns[0]), re.compile("|".join(patterns))
            rows = [row for row, text in enumerate(texts) if related.search(text)]
            surely = pl.Series([bool(sure.search(texts[row])) for row in rows], dtype=pl.Boolean)
            self._found[subject] = rows, surely

    def matches(
        self, levels: Sequence[str], groups: pl.DataFrame | None = None
    ) -> dict[str, Match]:
        """Give each subject its best group, at any of the levels. `groups` adds their columns."""
        posts, best = self._posts if groups is None else self._posts.hstack(groups), {}
        for subject, (rows, surely) in self._found.items():
            found = posts[rows].with_columns(sure=surely)
            candidates = (m for level in levels for m in self._candidates(posts, found, level))
            match = max(candidates, default=Match(0.0, 0.0, 0.0, levels[0], None))
            best[subject] = match._replace(blind=_blind(found.filter("sure"), match))
        return best

    def _candidates(self, posts: pl.DataFrame, found: pl.DataFrame, level: str) -> list[Match]:
        sizes = dict(posts.group_by(level).len().rows())
        groups = found.drop_nulls(level).group_by(level).agg(pl.len(), pl.col("sure").sum())
        all_sure, candidates = found["sure"].sum(), []
        for group, related, sure in groups.filter(pl.col("sure") > 0).rows():
            precision, recall = related / sizes[group], sure / all_sure
            f1 = harmonic_mean(precision, recall)
            candidates.append(Match(f1, precision, recall, level, str(group)))
        return candidates


def figures(matches: dict[str, Match]) -> dict[str, float]:
    """Return the means over the subjects as `audit_f1` and so on, and each's as `Ebola f1`."""
    result = {}
    for name in ("f1", "precision", "recall", "blind"):
        own = {f"{subject} {name}": getattr(match, name) for subject, match in matches.items()}
        result |= {f"audit_{name}": fmean(own.values())} | own
    return result


def _blind(posts: pl.DataFrame, match: Match) -> float:
    """Return the share of the subject's busy slots in which its group shows next to nothing."""
    inside = pl.col(match.level).cast(pl.String) == pl.lit(match.group, pl.String)
    busy = posts.group_by("slot").agg(all=pl.len(), seen=inside.sum())
    busy = busy.filter(pl.col("all") >= BUSY_POSTS)
    return fmean((busy["seen"] < SEEN_SHARE * busy["all"]).to_list() or [0])
