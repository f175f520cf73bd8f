"""The subjects of a run, and one subject's page."""

from itertools import pairwise

from rich.text import Text

from topictide.answers import Header, Period, Row, Subject, SubjectPage
from topictide.cli.pages import front, trends
from topictide.cli.pages.layout import bars, heading, justified, paragraph, width
from topictide.cli.terminal import Terminal
from topictide.wording import command_line, counted, tag

_SPARKLINE = 12
_LONGEST_PASSAGE = 400


def listing(
    out: Terminal,
    header: Header,
    subjects: list[Subject],
    total: int,
    period: Period,
    changes: list[Row],
) -> None:
    """`changes` has the rows of `trends`, if they are wanted."""
    places = _places(header, period)
    heading(
        out,
        "Subjects",
        f"{len(subjects)} of {total}, by share, {header.span(places[0], places[-1])}",
    )
    sure = {row["subject"]: row for row in changes if trends.is_sure(row)}
    for rank, subject in enumerate(subjects, 1):
        tail = Text(f" {tag(subject.id)}", "dim")
        if change := sure.get(subject.id):
            tail.append(
                *((" ROSE", "bold green") if change["estimate"] > 0 else (" FELL", "bold yellow"))
            )
        course = "" if header.is_undated else _course(out, header, subject, places, _SPARKLINE)
        right = Text.assemble(f" {subject.share:>6.1%} ", (course, "cyan"))
        justified(out, f"{rank:>2}. ", subject.label, tail, right)
    if changes:
        told = (
            f"{len(sure)} rose or fell (q under {trends.SURE})"
            if sure
            else "None surely rose or fell"
        )
        out.say(f"    {told}: {command_line('trends', header.name, *front.limits(header))}", "dim")
    if subjects:
        follow = command_line("show", header.name, "--subject", tag(subjects[0].id))
        out.say(f"    Read one: {follow}", "dim")


def _places(header: Header, period: Period) -> range:
    return range(len(header.slots)) if period is None else range(period[0], period[1] + 1)


def _course(out: Terminal, header: Header, subject: Subject, places: range, cells: int) -> str:
    """A cell has the share of all its posts, so that a slot with few does not stand out."""
    cells = min(cells, len(places))
    edges = [cell * len(places) // cells for cell in range(cells + 1)]
    stretches = [places[start:end] for start, end in pairwise(edges)]
    sums = (sum(subject.course.get(at, 0) * header.sizes[at] for at in own) for own in stretches)
    return bars(
        out,
        [x / sum(header.sizes[at] for at in own) for x, own in zip(sums, stretches, strict=True)],
    )


def page(out: Terminal, header: Header, page: SubjectPage, changes: list[Row]) -> None:
    subject, places = page.subject, _places(header, page.period)
    heading(out, f"{tag(subject.id)} {subject.label}", "subject" + ", hidden" * page.is_hidden)
    paragraph(out, ", ".join(subject.keywords))
    paragraph(
        out,
        f"{subject.share:.1%} of what the posts are about; "
        f"the main subject of {counted(subject.posts, 'post')}",
    )
    if len(places) > 1 and subject.course:
        first, last = f"{header.slots[places[0]]} ", f" {header.slots[places[-1]]}"
        line = _course(out, header, subject, places, width(out) - len(first + last))
        out.print(Text.assemble((first, "dim"), (line, "cyan"), (last, "dim")), soft_wrap=True)
    for row in (row for row in changes if row["subject"] == subject.id and row["p"] is not None):
        estimate, low, high = (
            trends.points(row[n], abs(row["estimate"])) for n in ("estimate", "low", "high")
        )
        verdict = (
            ("It rose" if row["estimate"] > 0 else "It fell")
            if trends.is_sure(row)
            else "No sure trend"
        )
        paragraph(
            out,
            f"{verdict}: {estimate} points {row['contrast']} ({low} to {high}), q = {row['q']:.2g}",
        )
    if page.typical:
        heading(out, "Typical posts")
    for post in page.typical:
        text = " ".join(post["text"].split())
        paragraph(out, ", ".join(filter(None, [post["date"], post["author"]])) or "-", 2, "dim")
        paragraph(
            out, text if len(text) <= _LONGEST_PASSAGE else text[: _LONGEST_PASSAGE - 1] + "…", 4
        )
    if page.stories:
        heading(out, "Stories", f"{len(page.stories)} of {page.total:,}, by size")
        front.story_list(out, header, page.stories, page.period)
    if page.edits:
        heading(out, "Edits")
        for change in page.edits:
            paragraph(out, f"{change.edit}. {change.sentence}", 2)
    if page.validation:
        heading(out, "Validation")
        paragraph(out, page.validation, 2)
    if subject.posts and not header.is_undated:
        out.say()
        out.say(
            f"Slot by slot: {command_line('show', header.name, '--story', tag(subject.id))}", "dim"
        )
