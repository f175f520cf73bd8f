"""Every string is a query, or gets a refusal."""

from contextlib import suppress

from tests.fuzz.mutating import MARKS, hunt
from topictide import TopictideError
from topictide.text.search.query import parse
from topictide.view import search

pytestmark = MARKS

QUERIES = [
    "flood",
    "(flood OR (comet NOT tail)) AND NOT -(dam boats)",
    '"river levee" OR dam -boats',
    "evac* AND #Comet @writer1 -“union wages”",
    "e-mail U.S.A. l'été 100% _a_ 洪水 Паводок*",
]


def test_queries(planted):
    with planted._view() as stories:

        def use(case, chance):
            with suppress(TopictideError):
                query = parse(case.decode(errors="surrogateescape"))
                if chance.random() < 0.2:  # A search takes far longer than reading its query.
                    search.matching_posts(stories.session, query)

        hunt([query.encode() for query in QUERIES], use)
