"""The public tables, as polars frames."""

from collections.abc import Iterator
from sqlite3 import Connection
from typing import Any

import msgspec
import polars as pl

from topictide.records import SENTIMENTS
from topictide.slots import Calendar
from topictide.results import naming as chain_names
from topictide.store import meta, names

_BATCH = 20_000
_QUERIES = {
    "posts": """
        SELECT id, time, slot, iif(late, 'late', status) AS status, topic, theme, chain, score,
            sentiment, text, title, author, hashtags, predicted_tags, links, images, repost_of,
            source, row, fields
        FROM posts LEFT JOIN assignments USING (post) {where} ORDER BY time, id, platform""",
    "slots": "SELECT * FROM slots {where} ORDER BY slot",
    "topics": """
        SELECT slot, topic, theme, rank, window_share, keywords, sentiment
        FROM topics {where} ORDER BY slot, topic""",
    "themes": "SELECT * FROM themes {where} ORDER BY slot, theme",
    "timeline": "SELECT * FROM timeline {where} ORDER BY slot, rank",
    "terms": "SELECT * FROM terms {where} ORDER BY slot, chain, weight DESC, term",
    "merges": "SELECT * FROM merges {where} ORDER BY slot, chain",
    "bic": "SELECT * FROM bic {where} ORDER BY chains",
    "previews": "SELECT * FROM previews {where} ORDER BY link",
    "summaries": """
        SELECT subject, slot, slot_end, chain, event, posts, text, post_ids, method, model, focus,
            without
        FROM summaries {where} ORDER BY rowid""",
    "skipped": "SELECT source, row, reason FROM skipped {where} ORDER BY source, row, reason",
}
_CHAINS = """
    SELECT chain, min(slot) AS first_slot, max(slot) AS last_slot, count(*) AS slots,
        sum(posts) AS posts, max(slot) = (SELECT max(slot) FROM slots) AS active
    FROM timeline GROUP BY chain ORDER BY chain"""
_BUSIEST = """
    SELECT chain, posts, headline FROM (
        SELECT chain, slot, posts, headline,
            row_number() OVER (PARTITION BY chain ORDER BY posts DESC, slot) AS place
        FROM timeline)
    WHERE place <= 8 ORDER BY chain, slot"""
_CHAIN_TERMS = """
    SELECT chain, term, weight FROM (
        SELECT chain, term, sum(weight * texts) AS weight,
            row_number() OVER (PARTITION BY chain ORDER BY sum(weight * texts) DESC, term) AS place
        FROM terms JOIN timeline USING (slot, chain) GROUP BY chain, term)
    WHERE place <= 30"""

_TIMES = {"time", "slot", "slot_end", "first_slot", "last_slot"}
_LISTS = {"keywords", "hashtags", "predicted_tags", "links", "images", "typical_ids"}
_LISTS |= {"post_ids", "focus", "without"}
_FLAGS = {"partial", "active", "chosen"}
_INTEGERS = {"topic", "theme", "chain", "row", "posts", "texts", "rank", "authors", "slots"}
_INTEGERS |= {"merged_into", "chains", "parameters"}
_FLOATS = {"score", "window_share", "share", "weight", "log_likelihood", "bic", *SENTIMENTS}
_KINDS: dict[str, Any] = {
    "bool": pl.Boolean,
    "int": pl.Int64,
    "float": pl.Float64,
    "list": pl.List(pl.String),
}


def read(connection: Connection, table: str, **equal_to: int) -> pl.DataFrame:
    return pl.concat(batches(connection, table, **equal_to))


def batches(connection: Connection, table: str, **equal_to: int) -> Iterator[pl.DataFrame]:
    """Yield a table in at least one piece, keeping the rows whose columns have these values."""
    if table == "chains":
        yield _chains(connection)
        return
    where = " AND ".join(f"{column} = :{column}" for column in equal_to)
    query = _QUERIES[table].format(where=where and f"WHERE {where}")
    for frame in _frames(connection, query, equal_to):
        if table == "posts":
            frame = _with_kept_fields(connection, _with_every_slot(connection, frame))
        yield frame


def posts_per_term(connection: Connection, terms: list[str]) -> dict[int, float]:
    """Return, for each chain with any of these among its top terms, how much they weigh in it."""
    query = f"""
        SELECT chain, sum(weight * posts) FROM terms JOIN timeline USING (slot, chain)
        WHERE term IN ({", ".join("?" * len(terms))}) GROUP BY chain"""
    return dict(connection.execute(query, terms).fetchall())


def posts_containing(connection: Connection, phrase: str) -> dict[int, float]:
    """Count each chain's posts that hold a phrase. Only the case of ASCII letters is ignored."""
    query = """
        SELECT chain, count(*) FROM posts JOIN assignments USING (post)
        WHERE chain IS NOT NULL AND instr(lower(coalesce(title, '') || ' ' || text), lower(?))
        GROUP BY chain"""
    return dict(connection.execute(query, (phrase,)).fetchall())


def topic_counts(connection: Connection, slot: int) -> list[list[int]]:
    """Return, for each topic of a slot, the tokens behind each of its keywords."""
    rows = connection.execute("SELECT counts FROM topics WHERE slot = ? ORDER BY topic", (slot,))
    return [msgspec.json.decode(counts) for (counts,) in rows]


def linkage(connection: Connection, slot: int) -> bytes:
    return connection.execute("SELECT linkage FROM linkages WHERE slot = ?", (slot,)).fetchone()[0]


def count_late(connection: Connection) -> int:
    return connection.execute("SELECT count(*) FROM posts WHERE late = 1").fetchone()[0]


def vocabulary(connection: Connection) -> list[str]:
    return [term for (term,) in connection.execute("SELECT DISTINCT term FROM terms")]


def _frames(connection: Connection, query: str, values: Any = ()) -> Iterator[pl.DataFrame]:
    timezone = meta.settings(connection).timezone
    cursor = connection.execute(query, values)
    names = [column[0] for column in cursor.description]
    rows = cursor.fetchmany(_BATCH)
    while True:
        columns = zip(*rows, strict=True) if rows else [()] * len(names)
        yield pl.DataFrame([_series(*pair, timezone) for pair in zip(names, columns, strict=True)])
        if not (rows := cursor.fetchmany(_BATCH)):
            return


def _series(name: str, values: tuple[Any, ...], timezone: str) -> pl.Series:
    if name in _TIMES:
        return pl.Series(name, values, pl.Int64).cast(pl.Datetime("us", timezone))
    if name in _LISTS:
        return pl.Series(name, values, pl.String).fill_null("[]").str.json_decode(_KINDS["list"])
    if name in _FLAGS:
        return pl.Series(name, values, pl.Int64).cast(pl.Boolean)
    kind = pl.Int64 if name in _INTEGERS else pl.Float64 if name in _FLOATS else pl.String
    return pl.Series(name, values, kind)


def _with_every_slot(connection: Connection, posts: pl.DataFrame) -> pl.DataFrame:
    """Give a slot also to the posts that no model has seen."""
    settings = meta.settings(connection)
    calendar = Calendar(settings.slot, settings.timezone)
    unseen = posts["slot"].is_null().arg_true()
    starts = [calendar.start(time) for time in posts["time"].gather(unseen).cast(pl.Int64)]
    slots = posts["slot"].cast(pl.Int64).scatter(unseen, pl.Series(starts, dtype=pl.Int64))
    return posts.with_columns(slots.cast(posts["slot"].dtype))


def kept_column(name: str, taken: list[str]) -> str:
    while name in taken:
        name = f"kept_{name}"
    return name


def _with_kept_fields(connection: Connection, posts: pl.DataFrame) -> pl.DataFrame:
    kinds = meta.get(connection, "kept_fields", {})
    records = [msgspec.json.decode(fields or "{}") for fields in posts["fields"]] if kinds else []
    posts = posts.drop("fields")
    for name, kind in kinds.items():
        values = [record.get(name) for record in records]
        if kind not in _KINDS:
            values = [v if v is None or isinstance(v, str) else meta.to_json(v) for v in values]
        column = kept_column(name, posts.columns)
        posts = posts.with_columns(pl.Series(column, values, _KINDS.get(kind, pl.String)))
    return posts


def _chains(connection: Connection) -> pl.DataFrame:
    survivors: dict[int, int] = {}
    # A chain merges into an older one, whose own survivor is therefore known by then.
    for chain, older in connection.execute("SELECT chain, merged_into FROM merges ORDER BY chain"):
        survivors[chain] = survivors.get(older, older)
    keywords = chain_names.keywords(pl.concat(_frames(connection, _CHAIN_TERMS)))
    headlines = chain_names.headlines(pl.concat(_frames(connection, _BUSIEST)), keywords)
    label = pl.col("chain").replace_strict(
        names.read(connection),
        default=pl.col("keywords").list.head(3).list.join(" "),
        return_dtype=pl.String,
    )
    merged_into = pl.col("chain").replace_strict(survivors, default=None, return_dtype=pl.Int64)
    state = pl.when("active").then(pl.lit("active")).otherwise(pl.lit("dormant"))
    return (
        pl.concat(_frames(connection, _CHAINS))
        .join(keywords, on="chain", how="left", maintain_order="left")
        .join(headlines, on="chain", how="left", maintain_order="left")
        .select(
            "chain",
            label.alias("label"),
            pl.when(merged_into.is_null()).then(state).otherwise(pl.lit("merged")).alias("state"),
            merged_into.alias("merged_into"),
            *["first_slot", "last_slot", "slots", "posts", "keywords", "headline"],
        )
    )
