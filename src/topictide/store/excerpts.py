"""The counts and the posts that a report or a SNOW submission needs."""

from topictide.store.meta import LISTED, Queries, to_json
from topictide.store.undescribed import Undescribed, undescribed_posts


class Excerpts(Queries):
    def statuses(self) -> dict[str, int]:
        """Count the posts by status. Those that wait to be modelled or filed are `pending`."""
        counts = dict(
            self._connection.execute("SELECT status, count(*) FROM assignments GROUP BY status")
        )
        stored = self._value("SELECT count(*) FROM posts")
        return counts | {"pending": stored - sum(counts.values())}

    def topics_per_slot(self) -> dict[int, int]:
        return dict(self._connection.execute("SELECT slot, count(*) FROM topics GROUP BY slot"))

    def posts_of_topics(
        self, keywords: dict[int, list[str]], since: int, start: int, end: int
    ) -> Undescribed | None:
        """Return some posts of each of a slot's topics, whose window begins at `since`.

        Only the slot's own posts have their topic stored. A topic with none of those gets the
        window's posts that have most of its keywords.
        """
        shown = f"late = 0 AND time < {end} AND post NOT IN (SELECT post FROM withheld)"
        query = f"""
            SELECT post, topic FROM posts CROSS JOIN assignments USING (post)
            WHERE {shown} AND time >= {start} AND topic IN {LISTED}"""
        members = self._rows(query, to_json([*keywords]))
        for topic in keywords.keys() - {topic for _, topic in members}:
            held = (
                "(SELECT total(1.0 / (key + 2)) FROM json_each(?) WHERE instr(lower(text), value))"
            )
            query = f"""
                SELECT post, {topic} FROM posts WHERE {shown} AND time >= {since}
                ORDER BY {held} DESC, time, id LIMIT 1"""
            members += self._rows(query, to_json(keywords[topic]))
        return undescribed_posts(
            lambda query: self._rows(query, to_json(members)),
            f"""SELECT posts.*, {start} AS slot, json_extract(value, '$[1]') AS own
            FROM json_each(?) CROSS JOIN posts ON post = json_extract(value, '$[0]')""",
        )
