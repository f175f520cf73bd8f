"""Ranked lists of stories: over the whole run, and in one slot."""

from topictide.answers import Entry, Header, Listing, Overview, Period, Row
from topictide.cli.pages import strands
from topictide.cli.pages.layout import entry, heading, paragraph
from topictide.cli.terminal import Terminal
from topictide.records import ROUTINE, SENTIMENTS
from topictide.wording import command_line, counted

_RECENT_SLOTS = 12
_KEYWORDS = 6
_SEGMENTS = 3
_LONGEST_SEGMENT = 70
_WHY = {"name": "By its name", "subject": "By its subject", "mention": "In passing"}


def top_stories(out: Terminal, header: Header, overview: Overview, rank: str | None = None) -> None:
    """Print the first stories of the whole run or of a period."""
    listing, period = overview.top, overview.top.period
    if listing.entries:
        title = "Top stories by burst" if rank == "burst" else "Top stories"
        span = header.span(*period or (0, len(header.slots) - 1))
        heading(out, title, f"{len(listing.entries)} of {listing.total:,}, {span}")
        story_list(out, header, listing.entries, period)
        if listing.standing:
            heading(out, "Standing stories")
            story_list(out, header, listing.standing, period)
        _passed_over(out, listing, header.name, *_options(header, period))
    else:
        heading(out, "No stories" if period else "No stories yet", listing.why_none)
    if segments := overview.boilerplate:
        note = f"{min(_SEGMENTS, len(segments))} of {counted(len(segments), 'repeated phrase')}"
        heading(out, "Left out of the model as boilerplate", note)
    for segment, posts in segments[:_SEGMENTS]:
        line = " ".join(segment.split())
        line = line if len(line) <= _LONGEST_SEGMENT else line[: _LONGEST_SEGMENT - 1] + "…"
        paragraph(out, f'"{line}" in {counted(posts, "post")}', 4, "dim")


def limits(header: Header) -> list[str]:
    return [word for one in header.where for word in ("--where", one)]


def _options(header: Header, period: Period) -> list[str]:
    if period is None:
        return limits(header)
    until = ["--until", header.slots[period[1] + 1]] if period[1] + 1 < len(header.slots) else []
    return ["--since", header.slots[period[0]], *until, *limits(header)]


def _passed_over(out: Terminal, listing: Listing, *arguments: object) -> None:
    if count := listing.passed_over:
        heading(out, f"{counted(count, 'routine story', 'routine stories')} passed over")
        named = "; ".join(f"#{id} {label}" for id, label in listing.routine.items())
        paragraph(out, f"{named}; ..." if count > len(listing.routine) else named, 4, "dim")
        out.say(f"    All by size: {command_line('show', *arguments, '--rank', 'share')}", "dim")


def story_list(out: Terminal, header: Header, entries: list[Entry], period: Period) -> None:
    places = range(len(header.slots)) if period is None else range(period[0], period[1] + 1)
    for listed in entries:
        story = listed.story
        entry(out, header, listed.rank, story, figure=counted(story.posts, "post"), places=places)
        paragraph(out, story.headline, 4)
        facts = [header.span(min(story.course), max(story.course))]
        if len(story.course) > 1:
            facts.append(f"peak {header.slots[story.peak['place']]}")
        facts += [story.state, ROUTINE] if story.kind == ROUTINE else [story.state]
        if not header.is_undated:
            paragraph(out, ", ".join(facts), 4, "dim")
        if listed.hit:
            paragraph(out, why_it_matches(listed), 4, "dim")
        strands.within_entry(out, header, listed)


def why_it_matches(listed: Entry) -> str:
    assert listed.hit is not None
    _, matches, why, words = listed.hit
    posts = f"{matches:,} of its {counted(listed.story.posts, 'post')}"
    spellings = f" ({', '.join(words)})" if words else ""
    return f"{_WHY[why]}: {posts} {'matches' if matches == 1 else 'match'}{spellings}"


def slot_stories(
    out: Terminal, header: Header, listing: Listing, rank: str | None = None, title: str = "Slot"
) -> None:
    assert listing.period is not None
    when = header.slots[place := listing.period[0]]
    note = f"{counted(listing.posts, 'post')}, {counted(listing.total, 'story', 'stories')}"
    if rank == "burst":
        note += ", by burst"
    if place >= header.first_partial:
        note += ", partial (open to more posts)"
    heading(out, f"{title} {when}", note)
    if not listing.total:
        paragraph(out, f"No story: {listing.why_none}.", 4)
    recent = range(max(place + 1 - _RECENT_SLOTS, 0), place + 1)
    for listed in listing.entries:
        row = listed.story.course[place]
        share = f"{row['share']:.0%}" if row["share"] >= 0.01 else "<1%"
        figure = f"{counted(row['posts'], 'post')} {share:>4}"
        entry(
            out, header, listed.rank, listed.story, figure=figure, places=recent, mark=row["mark"]
        )
        paragraph(out, row["headline"], 4)
        paragraph(out, ", ".join(row["keywords"][:_KEYWORDS]), 4, "dim")
        _details(out, header, row, listed.link_title)
        strands.within_entry(out, header, listed)
    if listing.left:
        more = command_line("show", header.name, "--slot", when, "--top", listing.total)
        out.say(f"    {listing.left:,} more: {more}{f' --rank {rank}' if rank else ''}", "dim")
    _passed_over(out, listing, header.name, "--slot", when)


def _details(out: Terminal, header: Header, row: Row, link_title: str | None) -> None:
    if header.settings.sentiment:
        paragraph(out, ", ".join(f"{row[name]:.0%} {name}" for name in SENTIMENTS), 4, "dim")
    if link_title:
        paragraph(out, f"Linked page: {link_title}", 4, "dim")
    if row["link"]:
        out.say(f"    {row['link']}", "dim")
