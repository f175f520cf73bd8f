"""The samples to code, their posts without the model's answer, and what the codes show."""

from topictide.analysis.validation import judging, reading
from topictide.answers import Row
from topictide.queries import validations
from topictide.queries.stories import Stories
from topictide.store.draws import Draw
from topictide.text.words import unescape

_LONGEST_TEXT = 30_000


def _head(stories: Stories, number: int, draw: Draw) -> Row:
    story, places = validations.story_of(stories, draw), judging.open_places(stories.session, draw)
    codes = stories.session.draws.codes(number)
    return {
        "number": number,
        "story": story,
        "label": "A story that is gone" if story is None else stories.label(story),
        "size": len(places),
        "coders": [[name, len(own.keys() & places)] for name, own in codes.items()],
    }


def samples(stories: Stories) -> list[Row]:
    draws = stories.session.draws.with_estimates()
    return [
        _head(stories, number, draw) | {"isValidated": bool(row)}
        for number, draw, row in reversed(draws)
    ]


def sample(stories: Stories, number: int, coder: str) -> Row:
    """A coder is told neither a post's story nor another coder's codes."""
    session = stories.session
    draw, name = judging.draw_of(session, number), judging.coder_named(session, number, coder)
    texts, own = session.texts.of(draw.posts), session.draws.codes(number).get(name, {})
    posts = [
        {"place": place, "text": unescape(texts[draw.posts[place]][1][:_LONGEST_TEXT])}
        | ({"fits": own[place]} if place in own else {})
        for place in judging.open_places(session, draw)
    ]
    return _head(stories, number, draw) | {"coder": name, "posts": posts}


def results(stories: Stories, number: int) -> Row:
    session = stories.session
    draw, codes = judging.draw_of(session, number), session.draws.codes(number)
    # A sheet that was read back has its figures, but not its codes.
    stored = {at: row for at, _, row in session.draws.with_estimates()}[number]
    row = judging.estimates(session, number) or stored
    texts = session.texts.of(draw.posts)
    disputed = [
        {"text": unescape(texts[draw.posts[place]][1][:_LONGEST_TEXT])}
        | {"codes": [[name, own[place]] for name, own in codes.items() if place in own]}
        for place in judging.open_places(session, draw)
        if {True, False} <= {own.get(place) for own in codes.values()}
    ]
    figures = row and reading.table(stories, {number: row}).row(0, named=True)
    return _head(stories, number, draw) | {
        "figures": figures,
        "disputed": disputed,
        "isValidated": bool(stored),
    }
