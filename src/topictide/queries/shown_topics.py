"""The keywords of LDA topics as they may be sent on: without those of withheld posts."""

from collections import Counter
from functools import cache

import polars as pl

from topictide.queries.stories import Stories
from topictide.slots import Calendar


class ShownTopics:
    def __init__(self, stories: Stories) -> None:
        self._stories, self._tables = stories, stories.session.tables
        self._calendar = Calendar(stories.settings.slot, stories.settings.timezone)
        withheld = self._tables.read("assigned", post=stories.withheld.to_list())
        by_slot = withheld.group_by(pl.col("slot").cast(pl.Int64)).agg("post")
        self._withheld: dict[int, list[int]] = dict(by_slot.rows())
        self._tokens = cache(self._tokens_in)

    def window(self, slot: int) -> int:
        """Return the start of the window that ends with this slot."""
        return self._calendar.before(slot, self._stories.settings.window - 1)

    def of(self, slot: int) -> list[list[str]]:
        """Return each topic's keywords, by rank. A topic of a hidden story has none."""
        rows = self._stories.with_story(self._tables.read("topics", slot=slot))
        keywords, since = rows["keywords"].to_list(), self.window(slot)
        if slots := [start for start in self._withheld if since <= start <= slot]:
            from topictide.pipeline.erasing import less_tokens  # SciPy is slow to import.

            pairs = zip(keywords, self._tables.topic_counts(slot), strict=True)
            topics = [dict(zip(*pair, strict=True)) for pair in pairs]
            keywords = [*map(list, less_tokens(topics, sum(map(self._tokens, slots), Counter())))]
        is_hidden = (story in self._stories.hidden for story in rows["story"])
        return [[] if hidden else own for own, hidden in zip(keywords, is_hidden, strict=True)]

    def _tokens_in(self, slot: int) -> Counter[str]:
        from topictide.pipeline.erasing import tags_of, tokens_of

        posts = self._stories.session.posts.with_keys(self._withheld[slot])
        settings = self._stories.settings
        return tokens_of(posts, settings, tags_of(posts) if settings.complete_tags else ())
