"""The tables that the benchmark prints, as Markdown. Each figure is a mean over the seeds."""

from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import NamedTuple

from benchmarks.quality.streams import AUDITED

EITHER = "story or strand"


class Scored(NamedTuple):
    """One run of one system on one stream."""

    figures: dict[str, dict[str, float]]  # by level
    seconds: float
    megabytes: float


class Row(NamedTuple):
    streams: tuple[str, ...]  # several give their mean
    level: str
    figures: tuple[str, ...]


SUMMARY = [
    *(Row((stream,), EITHER, ("audit_f1",)) for stream in AUDITED),
    Row(AUDITED, EITHER, ("audit_blind",)),
    Row(("health_tweets",), "story", ("audit_f1",)),
    Row(("wire_2011",), "story", ("audit_f1",)),
    Row(("health_tweets",), "story", ("Ebola precision", "Ebola recall")),
    Row(("event2012",), "strand", ("event_f1",)),
    Row(("event2012_chatter",), "strand", ("event_f1",)),
    Row(("google_news",), "strand", ("event_f1",)),
    Row(("wiki_events_2025",), "strand", ("f1",)),
    Row(("event2012",), "story", ("block_ari", "block_ami")),
    Row(("crisis_mix",), "story", ("f1", "onsets")),
    Row(("gun_incidents",), "strand", ("f1",)),
    Row(("reuters",), "story", ("ami",)),
    Row(("bills_2007",), "story", ("ami",)),
    Row(("timeline17",), "story", ("f1",)),
    Row(("allsides_roundups",), "strand", ("f1",)),
    Row(("nyt_front",), "story", ("ami",)),
]
# The level and figure by which each stream is mainly judged.
FIRST_FIGURE = {row.streams[0]: (row.level, row.figures[0]) for row in reversed(SUMMARY)}
_TITLES = {
    "f1": "F1",
    "precision": "Precision",
    "recall": "Recall",
    "event_f1": "Event F1",
    "ami": "AMI",
    "onsets": "Onsets",
    "block_ari": "Block ARI",
    "block_ami": "Block AMI",
    "groups": "Groups",
    "audit_f1": "Audit F1",
    "audit_precision": "Audit precision",
    "audit_recall": "Audit recall",
    "audit_blind": "Blind",
}
# What is scored in place of a level that a system lacks, the nearest first.
_STAND_INS = {EITHER: ("story", "chain"), "story": ("chain",), "strand": ("chain",), "chain": ()}

Systems = dict[str, list[Scored]]


def print_stream(stream: str, systems: Systems, subjects: Iterable[str]) -> None:
    """Print every figure at every level, and each of the subjects at the finest."""
    sample = next(iter(systems.values()))[0].figures["chain"]
    names = [name for name in _TITLES if name in sample]
    rows, by_subject = [], []
    for system, runs in systems.items():
        cost = fmean(run.seconds for run in runs), max(run.megabytes for run in runs)
        for level in runs[0].figures:
            first = [run.figures[level][names[0]] for run in runs]
            spread = f"{min(first):.3f} to {max(first):.3f}" if len(runs) > 1 else ""
            cells = [_mean(runs, level, name) for name in names]
            rows.append([system, level, *cells, spread, f"{cost[0]:,.1f}", f"{cost[1]:,.0f}"])
        level = _level(runs, EITHER)
        for subject in subjects:
            parts = (f"{subject} {part}" for part in ("f1", "precision", "recall", "blind"))
            by_subject.append([system, subject, *(_mean(runs, level, part) for part in parts)])
    titles = [_TITLES[name] for name in names]
    print(f"### {stream}\n")
    print_table(["System", "Level", *titles, f"{titles[0]} range", "CPU s", "Peak MB"], rows)
    if by_subject:
        print_table(["System", "Subject", "F1", "Precision", "Recall", "Blind"], by_subject)


def print_summary(results: dict[str, Systems]) -> None:
    """Print the rows of `SUMMARY` whose streams were run."""
    names = list(dict.fromkeys(system for systems in results.values() for system in systems))
    rows = []
    for row in SUMMARY:
        if results.keys() >= set(row.streams):
            streams = ", ".join(f"`{stream}`" for stream in row.streams)
            figures = ", ".join(_TITLES.get(name, name) for name in row.figures)
            cells = [_cell(row, [results[s].get(name) for s in row.streams]) for name in names]
            rows.append([streams, figures, row.level, *cells])
    if rows:
        print("### Summary\n")
        print_table(["Stream", "Figure", "Level", *names], rows)


def _cell(row: Row, by_stream: list[list[Scored] | None]) -> str:
    if not all(by_stream):
        return ""
    runs = [run for runs in by_stream for run in runs or ()]
    level = _level(runs, row.level)
    if any(name not in runs[0].figures[level] for name in row.figures):
        return ""
    cell = ", ".join(_mean(runs, level, name) for name in row.figures)
    return cell if level == row.level else f"{cell} ({level})"


def _level(runs: list[Scored], wanted: str) -> str:
    return next(level for level in (wanted, *_STAND_INS[wanted]) if level in runs[0].figures)


def _mean(runs: list[Scored], level: str, name: str) -> str:
    return f"{fmean(run.figures[level][name] for run in runs):.{0 if name == 'groups' else 3}f}"


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    for cells in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(cells)} |")
    print(flush=True)
