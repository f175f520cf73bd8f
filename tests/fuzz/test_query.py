"""Every string is a query."""

from tests.fuzz.mutating import MARKS, hunt
from topictide.results import search

pytestmark = MARKS

QUERIES = [
    "flood",
    '"river levee" OR dam -boats',
    "evac* AND #Comet @writer1 -“union wages”",
    "e-mail U.S.A. l'été 100% _a_ 洪水 Паводок*",
]


def test_queries(planted):
    with planted._view() as stories:

        def use(case, chance):
            query = search.parse(case.decode(errors="surrogateescape"))
            if chance.random() < 0.2:  # A search takes far longer than reading its query.
                search.matching_posts(stories.session, query)

        hunt([query.encode() for query in QUERIES], use)
