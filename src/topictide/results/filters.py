"""Which posts a reader has asked for."""

import dataclasses
from functools import partial
from typing import Any

from topictide import slots
from topictide.errors import TopictideError
from topictide.results import search
from topictide.results.edits.making import listed, require_strands, strand_id
from topictide.results.stories import Stories
from topictide.settings import checked


@dataclasses.dataclass(frozen=True)
class Filters:
    """A post must pass all that are given. `story` and `strand` may be several."""

    story: Any = None
    strand: Any = None
    since: Any = None
    until: Any = None
    search: str | None = None

    def among(self, stories: Stories) -> dict[str, Any]:
        """Return the conditions as the store's tables take them."""
        chosen: list[set[int]] = []
        if self.story is not None:
            ids = [stories.find(story) for story in listed(self.story)]
            chosen.append(set(stories.read("places", ids)["post"]))
        if self.search is not None:
            if not (query := search.parse(self.search)):
                raise TopictideError(f"the query {self.search!r:.60} is empty: give a word")
            chosen.append(set(search.matching_posts(stories.session, query)["post"]))
        among: dict[str, Any] = {"post": list(set.intersection(*chosen))} if chosen else {}
        if self.strand is not None:
            among["strand"] = [strand_id(strand) for strand in listed(self.strand)]
            require_strands(stories, among["strand"])
        if self.since is not None or self.until is not None:
            among["time"] = times(stories, self.since, self.until)
        return among


def times(stories: Stories, since: Any, until: Any) -> range:
    parse = partial(slots.parse, zone=stories.settings.timezone)
    start = -(2**62) if since is None else checked("since", since, parse)
    end = 2**62 if until is None else checked("until", until, parse)
    if end <= start:
        raise TopictideError(f"--until {until} is not after --since {since}; it is not included")
    return range(start, end)
