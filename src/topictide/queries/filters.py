"""Which posts a reader has asked for."""

import dataclasses
from functools import partial
from typing import Any

from topictide import slots
from topictide.answers import Period
from topictide.errors import TopictideError
from topictide.queries.stories import Stories
from topictide.settings import checked
from topictide.view.arguments import as_id, listed
from topictide.view.search import matching_posts


@dataclasses.dataclass(frozen=True)
class Filters:
    """A post must pass all that are given. `story` and `strand` may be several."""

    story: Any = None
    strand: Any = None
    since: Any = None
    until: Any = None
    search: str | None = None
    limit: Any = None
    offset: Any = None
    subject: Any = None

    def among(self, stories: Stories) -> dict[str, Any]:
        """Return the conditions as the store's tables take them."""
        among: dict[str, Any] = {}
        if self.story is not None:
            among["part"] = stories.chains_of(*map(stories.find, listed(self.story)))
        if self.subject is not None:
            among["main"] = stories.chains_of(*map(stories.find_subject, listed(self.subject)))
        if self.search is not None:
            from topictide.text.search.query import parse  # It loads the word lists.

            if not (query := parse(self.search)):
                raise TopictideError(f"the query {self.search!r:.60} is empty: give a word")
            among["post"] = matching_posts(stories.session, query)["post"].to_list()
        if self.strand is not None:
            among["strand"] = [as_id("strand", strand) for strand in listed(self.strand)]
            stories.require_strands(among["strand"])
        if self.since is not None or self.until is not None:
            among["time"] = times(stories, self.since, self.until)
        if self.limit is not None or self.offset is not None:
            start = as_id("offset", 0 if self.offset is None else self.offset)
            size = as_id("limit", 2**62 if self.limit is None else self.limit)
            among["page"] = range(start, start + size)
        return among


def period(stories: Stories, since: Any, until: Any) -> Period:
    """Return the slots that overlap this time, if it has a limit."""
    is_bounded = since is not None or until is not None
    return stories.overlapping(times(stories, since, until)) if is_bounded else None


def times(stories: Stories, since: Any, until: Any) -> range:
    parse = partial(slots.parse, zone=stories.settings.timezone)
    start = -(2**62) if since is None else checked("since", since, parse)
    end = 2**62 if until is None else checked("until", until, parse)
    if end <= start:
        raise TopictideError(f"--until {until} is not after --since {since}; it is not included")
    return range(start, end)
