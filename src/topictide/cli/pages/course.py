"""The course of one story: its episodes, the gaps between them, and its merges."""

from itertools import groupby, pairwise
from math import ceil

from rich.text import Text

from topictide.results.stories import Archive, Episode, Story
from topictide.cli.pages import front
from topictide.cli.pages.layout import heading, paragraph, sparkline, width
from topictide.cli.terminal import Terminal
from topictide.cli.wording import counted


def search_page(out: Terminal, archive: Archive, query: str, found: list[int], top: int) -> None:
    if not found:
        heading(out, f"No story is about '{query}'", "try another word, or fewer words")
        return
    story_page(out, archive, archive.story(found[0]), top)
    if others := found[1:]:
        listed = others[: (top + 1) // 2]
        heading(out, f"Other stories with '{query}'", f"{len(listed)} of {len(others):,}")
        front.story_list(out, archive, listed, first_rank=2)


def story_page(out: Terminal, archive: Archive, story: Story, top: int) -> None:
    chain, episodes = story.chain, story.episodes
    label = archive.name_of(chain["chain"]) or chain["label"]
    heading(out, f"#{chain['chain']} {label}", chain["state"])
    paragraph(out, ", ".join(chain["keywords"] or []))
    paragraph(
        out,
        f"{counted(story.posts, 'post')} in {counted(len(story.course), 'slot')} and "
        f"{counted(len(episodes), 'episode')}; peak {archive.when(story.peak['place'])}",
    )
    places = range(min(story.course), max(story.course) + 1)
    if len(places) > 1:
        first, last = f"{archive.when(places[0])} ", f" {archive.when(places[-1])}"
        line = sparkline(out, story, places, width(out) - len(first + last))
        out.print(Text.assemble((first, "dim"), line, (last, "dim")), soft_wrap=True)

    by_size = sorted(range(len(episodes)), key=lambda number: -_posts(episodes[number]))
    told = {0, *by_size[:top]}
    for is_told, numbers in groupby(range(len(episodes)), told.__contains__):
        if not is_told:
            _pass_over(out, archive, [episodes[number] for number in numbers])
            continue
        for number in numbers:
            episode = episodes[number]
            gap = episode[0]["place"] - episodes[number - 1][-1]["place"] - 1
            opening = f"Back after {counted(gap, 'quiet slot')}" if number else "Born"
            moments = ceil(top * _posts(episode) / story.posts)
            _tell(out, archive, opening, episode, moments)
    _tell_merges(out, archive, story)
    if chain["state"] == "dormant" and (quiet := len(archive.slots) - 1 - places[-1]):
        heading(out, "Dormant", f"no posts in the last {counted(quiet, 'slot')}")


def _posts(episode: Episode) -> int:
    return sum(row["posts"] for row in episode)


def _tell(out: Terminal, archive: Archive, opening: str, episode: Episode, moments: int) -> None:
    """Quote an episode's first slot, and the busiest of each of its parts."""
    span = archive.span(episode[0]["place"], episode[-1]["place"])
    heading(out, opening, f"{span}, {counted(_posts(episode), 'post')}")
    moments = min(moments, len(episode))
    edges = [part * len(episode) // moments for part in range(moments + 1)]
    busiest = [max(episode[a:b], key=lambda row: row["posts"]) for a, b in pairwise(edges)]
    for place, row in {row["place"]: row for row in [episode[0], *busiest]}.items():
        partial = " (partial)" if archive.slots["partial"][place] else ""
        facts = f"{archive.when(place)}{partial}, {counted(row['posts'], 'post')}"
        paragraph(out, f"{facts}: {' '.join(row['keywords'][:5])}", 2, "dim")
        paragraph(out, row["headline"], 4)


def _pass_over(out: Terminal, archive: Archive, episodes: list[Episode]) -> None:
    span = archive.span(episodes[0][0]["place"], episodes[-1][-1]["place"])
    posts = counted(sum(map(_posts, episodes)), "post")
    heading(out, counted(len(episodes), "smaller return"), f"{span}, {posts}")


def _tell_merges(out: Terminal, archive: Archive, story: Story) -> None:
    def named(chain: int) -> str:
        return f"#{chain} {archive.chains.get(chain, {}).get('label', '')}".strip()

    merges = [merge for merge in archive.merges if merge["chain"] in story.members]
    if merges:
        heading(out, "Merges", "chains that proved to be one story")
    for merge in sorted(merges, key=lambda merge: merge["place"]):
        joined = f"{named(merge['chain'])} joined {named(merge['merged_into'])}"
        paragraph(out, f"{archive.when(merge['place'])}: {joined}", 2)
