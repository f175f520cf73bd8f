"""The stored tables, as polars frames."""

from collections.abc import Iterator
from typing import Any

import msgspec
import polars as pl

from topictide.records import SENTIMENTS, SUBJECTS
from topictide.slots import Calendar
from topictide.store import meta
from topictide.store.zones import Zones

_BATCH = 20_000
_SLOTS = """(
    SELECT slot, slot_end, posts, texts, partial, 0 AS late FROM slots
    WHERE slot NOT IN (SELECT slot FROM late_slots)
    UNION ALL SELECT slot, slot_end, posts, texts, 0, late FROM late_slots)"""
_QUERIES = {
    "posts": f"""
        SELECT id, time, slot, iif(late, 'late', status) AS status, topic, theme, chain, score,
            sentiment, text, title, author, hashtags, predicted_tags, links, images, repost_of,
            source, row, coalesce(strand, late_strand) AS strand, post, platform,
            slot IS NOT NULL AS is_counted, {meta.PART} AS part, fields,
            (SELECT chain FROM members WHERE post = posts.post AND chain > {SUBJECTS}) AS main
        FROM posts LEFT JOIN assignments USING (post) {{where}} ORDER BY time, id, platform""",
    "plain_posts": f"""
        SELECT id, time, slot, iif(late, 'late', status) AS status, chain, score, sentiment, text,
            title, author, source, coalesce(strand, late_strand) AS strand, post,
            slot IS NOT NULL AS is_counted, {meta.PART} AS part, fields
        FROM posts LEFT JOIN assignments USING (post) {{where}} ORDER BY time, id, platform""",
    "slots": f"SELECT slot, slot_end, posts, texts, partial FROM {_SLOTS} {{where}} ORDER BY slot",
    "slots_and_late": f"SELECT * FROM {_SLOTS} {{where}} ORDER BY slot",
    "modelled_slots": "SELECT slot, slot_end, posts, partial FROM slots {where} ORDER BY slot",
    "topics": """
        SELECT slot, topic, theme, rank, window_share, keywords, sentiment, chain
        FROM topics {where} ORDER BY slot, topic""",
    "themes": "SELECT * FROM themes {where} ORDER BY slot, theme",
    "timeline": "SELECT * FROM timeline {where} ORDER BY slot, rank",
    "assigned": f"""
        SELECT post, slot, chain, {meta.PART} AS part, {meta.STRAND} AS strand
        FROM assignments {{where}}""",
    "terms": "SELECT * FROM terms {where} ORDER BY slot, chain, weight DESC, term",
    "splits": "SELECT * FROM splits {where} ORDER BY slot, chain",
    "boilerplate": """
        SELECT segment, sum(posts) AS posts FROM boilerplate {where}
        GROUP BY segment ORDER BY 2 DESC, segment""",
    "merges": "SELECT * FROM merges {where} ORDER BY slot, chain",
    "bic": "SELECT * FROM bic {where} ORDER BY chains",
    "previews": "SELECT * FROM previews {where} ORDER BY link",
    "skipped": "SELECT source, row, reason FROM skipped {where} ORDER BY source, row, reason",
    "chain_terms": """
        SELECT chain, term, sum(weight * texts) AS weight
        FROM timeline CROSS JOIN terms USING (slot, chain) {where} GROUP BY chain, term""",
    # The rest are of the view.
    "stories": "SELECT {columns} FROM stories {where} ORDER BY story",
    "strands": "SELECT {columns} FROM strands {where} ORDER BY strand",
    "story_slots": "SELECT {columns} FROM story_slots {where}",
    "rises": "SELECT story, slot, voices, past FROM story_slots WHERE may_rise ORDER BY 1, 2",
    "part_rows": "SELECT {columns} FROM part_rows {where}",
    "strand_rows": "SELECT * FROM strand_rows {where} ORDER BY slot, strand",
    "split_parts": """
        SELECT DISTINCT splits.slot, splits.chain, split_from, members.chain AS part
        FROM (SELECT * FROM splits {where}) AS splits CROSS JOIN strand_timeline USING (slot, chain)
        CROSS JOIN assignments USING (strand) CROSS JOIN members USING (post)
        WHERE assignments.slot < splits.slot ORDER BY 1, 2""",
    "withheld": "SELECT post FROM withheld {where}",
    "withheld_strands": "SELECT strand FROM withheld_strands {where}",
    "summaries": """
        SELECT subject, slot, slot_end, chain, event, posts, text, post_ids, method, model, focus,
            without
        FROM (SELECT rowid AS position, * FROM summaries WHERE NOT EXISTS (
            SELECT 1 FROM json_each(post_ids) AS cited CROSS JOIN posts
            WHERE posts.id = cited.value AND post IN (SELECT post FROM withheld)))
        {where} ORDER BY position""",
    "members": "SELECT {columns} FROM members {where}",
    "post_times": "SELECT post, id, time FROM posts {where} ORDER BY time, id, platform",
    "part_shares": "SELECT {columns} FROM part_shares {where}",
    "share_totals": "SELECT chain, sum(share) AS share FROM part_shares {where} GROUP BY chain",
    "slot_shares": "SELECT * FROM slot_shares {where}",
    "strand_headlines": "SELECT slot, strand, headline FROM strand_rows {where}",
    "parts_by_subject": f"""
        SELECT own.chain, other.chain AS main, count(*) AS posts
        FROM (SELECT chain, post FROM members {{where}}) AS own
        CROSS JOIN members AS other USING (post)
        WHERE own.chain < {SUBJECTS} AND other.chain > {SUBJECTS} GROUP BY 1, 2""",
    "typical_passages": """
        SELECT story, post, id, time, author, own.text
        FROM typical_passages AS own CROSS JOIN posts USING (post) {where} ORDER BY story, rank""",
    "part_strands": """
        SELECT slot, strand, chain, count(*) AS posts FROM members {where}
        GROUP BY chain, slot, strand HAVING strand IS NOT NULL""",
    "output": """
        SELECT author, slot, count(*) AS posts FROM posts JOIN assignments USING (post) {where}
        GROUP BY 1, 2""",
    "part_output": """
        SELECT chain, author, slot, count(*) AS posts FROM members CROSS JOIN posts USING (post)
        {where} GROUP BY 1, 2, 3""",
    "part_terms": "SELECT {columns} FROM part_terms {where}",
    # Without the LIMIT, SQLite would sum up both halves of the view before it filters them.
    "part_totals": """
        SELECT chain, term, sum(weight * texts) AS weight
        FROM (SELECT * FROM part_terms {where} LIMIT -1) GROUP BY chain, term""",
}

_TIMES = {"time", "slot", "slot_end", "first_slot", "last_slot", "peak_slot"}
_LISTS = {"keywords", "hashtags", "predicted_tags", "links", "images", "typical_ids"}
_LISTS |= {"post_ids", "focus", "without", "extras", "stems"}
_FLAGS = {"partial", "chosen", "is_counted", "is_quotable", "bursts", "is_main"}
_INTEGERS = {"topic", "theme", "chain", "row", "posts", "texts", "rank", "authors", "late"}
_INTEGERS |= {"merged_into", "split_from", "story", "strand", "chains", "parameters", "post"}
_INTEGERS |= {"slots", "peak_posts", "part", "start", "size", "main"}
_FLOATS = {"score", "window_share", "share", "weight", "log_likelihood", "bic", *SENTIMENTS}
_FLOATS |= {"worth", "voices", "past", "fit"}
_KINDS: dict[str, Any] = {
    "bool": pl.Boolean,
    "int": pl.Int64,
    "float": pl.Float64,
    "list": pl.List(pl.String),
}


class Tables(Zones):
    def read(self, table: str, columns: str = "*", **among: Any) -> pl.DataFrame:
        return pl.concat(self.batches(table, columns, **among))

    def batches(
        self, table: str, columns: str = "*", *, page: range | None = None, **among: Any
    ) -> Iterator[pl.DataFrame]:
        """Yield a table in at least one piece: the rows whose columns have these values."""
        where, values = meta.where(among)
        query = _QUERIES[table].format(where=where, columns=", ".join(columns.split()))
        if page is not None:
            query += f" LIMIT {len(page)} OFFSET {page.start}"
        return self._frames(query, values)

    def posts(
        self, table: str = "posts", **among: Any
    ) -> Iterator[tuple[pl.DataFrame, dict[str, pl.Series]]]:
        """Yield pieces of the posts, each with its kept fields by the names that the user gave."""
        for posts in self.batches(table, **among):
            own = self._with_every_slot(posts.drop("fields"))
            yield own, self._kept_fields(posts["fields"])

    def authors(self, story_of_chain: dict[int, int], *keys: str, **among: Any) -> pl.DataFrame:
        """Count the distinct `authors` of these chains' posts, by `story` and other keys."""
        by, (where, values) = ", ".join(["story", *keys]), meta.where(among)
        query = f"""
            WITH parts AS (
                SELECT CAST(key AS INTEGER) AS chain, value AS story FROM json_each(?) LIMIT -1)
            SELECT {by}, count(DISTINCT author) AS authors
            FROM parts CROSS JOIN members USING (chain) CROSS JOIN posts USING (post)
            {where} GROUP BY {by}"""
        return pl.concat(self._frames(query, [meta.to_json(story_of_chain), *values]))

    def statuses(self, start: int, end: int) -> dict[str, int]:
        query = "SELECT status, count(*) FROM assignments WHERE slot >= ? AND slot < ? GROUP BY 1"
        return dict(self._rows(query, start, end))

    def topic_counts(self, slot: int) -> list[list[int]]:
        """Return, for each topic of a slot, the tokens behind each of its keywords."""
        rows = self._column("SELECT counts FROM topics WHERE slot = ? ORDER BY topic", slot)
        return [*map(msgspec.json.decode, rows)]

    def linkage(self, slot: int) -> bytes:
        return self._value("SELECT linkage FROM linkages WHERE slot = ?", slot)

    def count_late(self) -> int:
        return self._value("SELECT count(*) FROM posts WHERE late = 1")

    def _frames(self, query: str, values: Any = ()) -> Iterator[pl.DataFrame]:
        timezone = self.of_frames
        cursor = self._connection.execute(query, values)
        names = [column[0] for column in cursor.description]
        rows = cursor.fetchmany(_BATCH)
        while True:
            columns = zip(*rows, strict=True) if rows else [()] * len(names)
            yield pl.DataFrame(
                [_series(*pair, timezone) for pair in zip(names, columns, strict=True)]
            )
            if not (rows := cursor.fetchmany(_BATCH)):
                return

    def _with_every_slot(self, posts: pl.DataFrame) -> pl.DataFrame:
        """Give a slot also to the posts that no model has seen."""
        settings = self._meta.settings()
        calendar = Calendar(settings.slot, settings.timezone)
        unseen = posts["slot"].is_null().arg_true()
        starts = [calendar.start(time) for time in posts["time"].gather(unseen).cast(pl.Int64)]
        slots = posts["slot"].cast(pl.Int64).scatter(unseen, pl.Series(starts, dtype=pl.Int64))
        return posts.with_columns(slots.cast(posts["slot"].dtype))

    def _kept_fields(self, stored: pl.Series) -> dict[str, pl.Series]:
        kinds = self._meta.get("kept_fields", {})
        records = [msgspec.json.decode(fields or "{}") for fields in stored] if kinds else []
        kept = {}
        for name, kind in kinds.items():
            values = [record.get(name) for record in records]
            if kind not in _KINDS:
                values = [v if v is None or isinstance(v, str) else meta.to_json(v) for v in values]
            kept[name] = pl.Series(name, values, _KINDS.get(kind, pl.String))
        return kept


def _series(name: str, values: tuple[Any, ...], timezone: str) -> pl.Series:
    if name in _TIMES:
        return pl.Series(name, values, pl.Int64).cast(pl.Datetime("us", timezone))
    if name in _LISTS:
        return pl.Series(name, values, pl.String).fill_null("[]").str.json_decode(_KINDS["list"])
    if name in _FLAGS:
        return pl.Series(name, values, pl.Int64).cast(pl.Boolean)
    kind = pl.Int64 if name in _INTEGERS else pl.Float64 if name in _FLOATS else pl.String
    return pl.Series(name, values, kind)
