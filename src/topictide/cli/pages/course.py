"""The course of one story or strand: its episodes, the gaps between them, and its kin."""

from itertools import groupby, pairwise
from math import ceil

from rich.text import Text

from topictide.answers import Course, Episode, Header, Link, SearchPage, StoryPage, StrandPage
from topictide.cli.pages import front, strands
from topictide.cli.pages.layout import heading, paragraph, sparkline, width
from topictide.cli.terminal import Terminal
from topictide.wording import counted, plain, tag


def search_page(out: Terminal, header: Header, page: SearchPage, query: str, top: int) -> None:
    _stories_found(out, header, page, query, top)
    if page.subjects:
        named = (f"{tag(one.id)} {one.label} ({one.share:.1%})" for one in page.subjects)
        heading(out, f"Subjects with '{query}'")
        paragraph(out, "; ".join(named), 2)


def _stories_found(out: Terminal, header: Header, page: SearchPage, query: str, top: int) -> None:
    if page.first is None:
        loose = f"{counted(page.loose, 'post')} in no story {'does' if page.loose == 1 else 'do'}"
        advice = f"only {loose}" if page.loose else "try another word, or fewer words"
        heading(out, f"No story is about '{query}'", advice)
        return
    first, *others = page.entries
    story_page(out, header, page.first, top)
    heading(out, f"Why #{first.story.id} matches '{query}'")
    paragraph(out, front.why_it_matches(first), 2)
    if others:
        heading(out, f"Other stories with '{query}'", f"{len(others)} of {page.total - 1:,}")
        front.story_list(out, header, others, page.first.period)


def story_page(out: Terminal, header: Header, page: StoryPage, top: int) -> None:
    story = page.story
    heading(
        out,
        f"{tag(story.id)} {story.label}",
        "" if header.is_undated else f"{story.state}, {story.kind}",
    )
    _tell_course(out, header, story, top)
    strands.in_time_order(out, header, page)
    if page.period is not None:
        return
    if told := page.merges[:top]:
        note = f"{len(told)} of {len(page.merges):,}, where chains proved to be one story"
        heading(out, "Merges", note)
        _tell_links(out, header, told, "joined", page.chain_labels)
    if told := sorted(page.splits[:top], key=lambda split: split.place):
        heading(out, "Splits", f"{len(told)} of {len(page.splits):,}, where a strand grew apart")
        _tell_links(out, header, told, "split from", page.story_labels)
    if page.subject:
        heading(out, "Subject", f"{tag(page.subject[0])} {plain(page.subject[1])}")
    if page.edits:
        heading(out, "Edits", "hidden from lists and pages" if page.is_hidden else "")
        for change in page.edits:
            paragraph(out, f"{change.edit}. {change.sentence}", 2)
    if page.validation:
        heading(out, "Validation")
        paragraph(out, page.validation, 2)
    if story.state == "dormant" and (quiet := len(header.slots) - 1 - max(story.course)):
        heading(out, "Dormant", f"no posts in the last {counted(quiet, 'slot')}")


def _tell_links(
    out: Terminal, header: Header, links: list[Link], verb: str, labels: dict[int, str]
) -> None:
    for place, *pair in links:
        younger, older = (f"#{id} {labels.get(id, '')}" for id in pair)
        paragraph(out, f"{header.slots[place]}: {younger} {verb} {older}", 2)


def strand_page(out: Terminal, header: Header, page: StrandPage, top: int) -> None:
    strand, labels = page
    heading(out, f"Strand {strand.id}: {strand.label}")
    _tell_course(out, header, strand, top)
    heading(out, "Part of")
    for story, group in groupby(strand.course.values(), lambda row: row["story"]):
        rows = list(group)
        span, posts = header.span(rows[0]["place"], rows[-1]["place"]), _posts(rows)
        whole = f"#{story} {labels[story]}" if story else "No story"
        paragraph(out, f"{whole}: {span}, {counted(posts, 'post')}", 2)


def _tell_course(out: Terminal, header: Header, group: Course, top: int) -> None:
    episodes = group.episodes
    paragraph(out, ", ".join(group.keywords))
    if header.is_undated:
        paragraph(out, f"{counted(group.posts, 'post')}, such as: {group.headline}")
        return
    paragraph(
        out,
        f"{counted(group.posts, 'post')} in {counted(len(group.course), 'slot')} and "
        f"{counted(len(episodes), 'episode')}; peak {header.slots[group.peak['place']]}",
    )
    places = range(min(group.course), max(group.course) + 1)
    if len(places) > 1:
        first, last = f"{header.slots[places[0]]} ", f" {header.slots[places[-1]]}"
        line = sparkline(out, group, places, width(out) - len(first + last), header.first_partial)
        out.print(Text.assemble((first, "dim"), line, (last, "dim")), soft_wrap=True)

    by_size = sorted(range(len(episodes)), key=lambda number: -_posts(episodes[number]))
    told = {0, *by_size[:top]}
    for is_told, numbers in groupby(range(len(episodes)), told.__contains__):
        if not is_told:
            _pass_over(out, header, [episodes[number] for number in numbers])
            continue
        for number in numbers:
            episode = episodes[number]
            gap = episode[0]["place"] - episodes[number - 1][-1]["place"] - 1
            start = "Born" if episode[0]["event"] == "born" else "Under way"
            opening = f"Back after {counted(gap, 'quiet slot')}" if number else start
            moments = ceil(top * _posts(episode) / group.posts)
            _tell(out, header, opening, episode, moments)


def _posts(episode: Episode) -> int:
    return sum(row["posts"] for row in episode)


def _tell(out: Terminal, header: Header, opening: str, episode: Episode, moments: int) -> None:
    """Quote an episode's first slot, and the busiest of each of its parts."""
    span = header.span(episode[0]["place"], episode[-1]["place"])
    heading(out, opening, f"{span}, {counted(_posts(episode), 'post')}")
    moments = min(moments, len(episode))
    edges = [part * len(episode) // moments for part in range(moments + 1)]
    busiest = [max(episode[a:b], key=lambda row: row["posts"]) for a, b in pairwise(edges)]
    for place, row in {row["place"]: row for row in [episode[0], *busiest]}.items():
        partial = " (partial)" if place >= header.first_partial else ""
        facts = f"{header.slots[place]}{partial}, {counted(row['posts'], 'post')}"
        paragraph(out, f"{facts}: {' '.join(row['keywords'][:5])}", 2, "dim")
        paragraph(out, row["headline"], 4)


def _pass_over(out: Terminal, header: Header, episodes: list[Episode]) -> None:
    span = header.span(episodes[0][0]["place"], episodes[-1][-1]["place"])
    posts = counted(sum(map(_posts, episodes)), "post")
    heading(out, counted(len(episodes), "smaller return"), f"{span}, {posts}")
