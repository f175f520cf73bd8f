"""Long documents as passages, each a post of its own."""

import re
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from topictide.records import Post, Skipped
from topictide.settings import Settings

# In characters. A heading or a line of dialogue joins what follows it.
_SHORTEST = 120
_LONGEST = 2000
_ON_ONE_SUBJECT = 1500
_SENTENCE_END = r"[.!?…。！？][\"”’')]?"
# Where to cut, best first. Text without blank lines may be wrapped, or have a paragraph a line.
_PARAGRAPHS = re.compile(r"\n[^\S\n]*+\n")
_LINES = re.compile(rf"{_SENTENCE_END}[^\S\n]*+\n")
_SENTENCES = re.compile(r"[.!?…。！？](?:[\"”’')]?\s|(?<=[。！？]))")
_BETWEEN_ITEMS = re.compile(r"[,;|•·] ")
_SMALL_WORD = re.compile(r" [^\W\dA-Z]")
_FEWEST_ITEMS = 3
_WORDS = re.compile(r"\s")


def in_passages(records: Iterable[Post | Skipped], settings: Settings) -> Iterable[Post | Skipped]:
    if not settings.passages:
        return records
    return (part for each in records for part in (_cut(each) if isinstance(each, Post) else [each]))


def _cut(post: Post) -> Iterator[Post]:
    """Passages are `ID#1`, `ID#2`..., with the id in the field `document`."""
    name = "topictide_document" if "document" in (post.fields or ()) else "document"
    whole = replace(post, fields={**(post.fields or {}), name: post.id})
    texts = passages(post.text)
    if len(texts) < 2:
        yield whole
        return
    # A title on every passage would make each document a story.
    digits = len(str(len(texts)))
    for number, text in enumerate(texts, 1):
        yield replace(
            whole,
            id=f"{post.id}#{number:0{digits}}",
            text=text,
            title=post.title if number == 1 else None,
            hashtags=tuple(tag for tag in post.hashtags[:1000] if f"#{tag}" in text),
            links=tuple(link for link in post.links[:1000] if link in text) or post.links[:1],
            images=post.images if number == 1 else (),
        )


def spans(text: str) -> list[tuple[int, int]]:
    """Return the start and the length of each passage that subjects are found in."""
    found, end = [], 0
    for piece in passages(text) if len(text) > _ON_ONE_SUBJECT else _items(text):
        found.append((start := text.index(piece, end), len(piece)))
        end = start + len(piece)
    return found


def _items(text: str) -> list[str]:
    """Cut a bulletin that lists headlines under its title: "Ferry stays in port, Zoo..."."""
    items = _BETWEEN_ITEMS.split(text.split("\n", 1)[-1])
    if len(items) < _FEWEST_ITEMS or not all(item[:1].isupper() and " " in item for item in items):
        return [text]
    # Names and places are listed so too, and have no small letter to begin a word.
    is_list = sum(len(_SMALL_WORD.findall(item)) > 1 for item in items) >= _FEWEST_ITEMS
    return items if is_list else [text]


def passages(text: str) -> list[str]:
    """Cut at paragraphs, and a very long paragraph at sentences. Only spaces are lost."""
    pieces = _split(text, _PARAGRAPHS if _PARAGRAPHS.search(text) else _LINES, _SHORTEST)
    for breaks, shortest in ((_LINES, _SHORTEST), (_SENTENCES, 500), (_WORDS, 500)):
        pieces = [
            part
            for piece in pieces
            for part in (_split(piece, breaks, shortest) if len(piece) > _LONGEST else [piece])
        ]
    return [piece.strip() for piece in pieces if piece.strip()]


def _split(text: str, breaks: re.Pattern[str], shortest: int) -> list[str]:
    cuts = [0]
    for found in breaks.finditer(text):
        if min(found.end() - cuts[-1], len(text) - found.end()) >= shortest:
            cuts.append(found.end())
    return [text[start:end] for start, end in zip(cuts, [*cuts[1:], len(text)], strict=True)]
