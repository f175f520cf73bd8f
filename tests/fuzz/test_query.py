"""Every string is a query."""

import pytest

from tests.fuzz.mutating import SECONDS, hunt
from topictide.results import search

pytestmark = [pytest.mark.slow, pytest.mark.timeout(SECONDS + 300)]

QUERIES = [
    "flood",
    '"river levee" OR dam -boats',
    "evac* AND #Comet @writer1 -“union wages”",
    "e-mail U.S.A. l'été 100% _a_ 洪水 Паводок*",
]


def test_queries(planted):
    with planted._view() as stories:

        def use(case, _):
            search.matching_posts(
                stories.session, search.parse(case.decode(errors="surrogateescape"))
            )

        hunt([query.encode() for query in QUERIES], use)
