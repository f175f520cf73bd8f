"""Count and page through some of the posts, without reading the others."""

from typing import Any, NamedTuple

from topictide.records import SUBJECTS
from topictide.store.meta import LISTED, Queries, to_json

ORDERS = ("time", "latest", "typical", "random")
_PRIME = 2**31 - 1
_VALUES_SEEN = 50_000  # posts
_TOPICS_SEEN = 5_000


class Field(NamedTuple):
    name: str
    is_kept: bool  # else it is a column


class Selection(NamedTuple):
    """A counted post must meet all that are given."""

    parts: list[int] | None = None  # of a story or a subject
    strand: int | None = None
    slots: tuple[int, int] | None = None  # the starts of the first and the last
    times: range | None = None
    keys: list[int] | None = None
    values: tuple[tuple[Field, str], ...] = ()
    only_quotable: bool = False


def _values(field: Field) -> tuple[str, list[Any]]:
    """Return a table of a post's values for a field, with `value` null if it has none."""
    if not field.is_kept:
        assert field.name in ("author", "source", "sentiment")
        return f"json_each(json_array({field.name}))", []
    own = "FROM json_each(posts.fields) WHERE key = ?"
    spelled = "CASE WHEN type IN ('true', 'false') THEN type ELSE value END"
    listed = f"iif(type = 'array' AND value != '[]', value, json_array(nullif({spelled}, '[]')))"
    return f"json_each(coalesce((SELECT {listed} {own}), '[null]'))", [field.name]


def _rows_of(of: Selection, *, with_posts: bool = False) -> tuple[str, str, list[Any]]:
    """Return the tables, the test and its values. The narrowest index leads."""
    tests, values = ["1"], list[Any]()
    with_posts = with_posts or bool(of.times or of.values)
    if of.parts is not None:
        tables = "members AS own"
        if with_posts:
            tables += " CROSS JOIN posts USING (post) CROSS JOIN assignments USING (post)"
        tests.append(f"own.chain IN {LISTED}")
        values.append(to_json(of.parts))
    elif of.strand is None and of.keys is None and of.times:
        tables = "posts CROSS JOIN assignments AS own USING (post)"
        tests.append("late IN (0, 1)")
    else:
        tables = "assignments AS own" + " CROSS JOIN posts USING (post)" * with_posts
    for test, given in (
        ("own.strand = ?", None if of.strand is None else [of.strand]),
        ("own.slot BETWEEN ? AND ?", of.slots),
        ("time >= ? AND time < ?", of.times and [of.times.start, of.times.stop]),
        # The + keeps every match from being looked up in every part and slot.
        (
            f"{'+' * bool(of.parts)}post IN {LISTED}",
            None if of.keys is None else [to_json(of.keys)],
        ),
    ):
        if given:
            tests.append(test)
            values += given
    for field, value in of.values:
        table, given = _values(field)
        same = "lower(trim(coalesce(value, ''))) = lower(trim(?))"
        tests.append(f"EXISTS (SELECT 1 FROM {table} WHERE {same})")
        values += [*given, value]
    tests += ["post NOT IN (SELECT post FROM withheld)"] * of.only_quotable
    return tables, " AND ".join(tests), values


class Browsing(Queries):
    def revision(self) -> str:
        """It changes with anything that a reader could see."""
        query = """
            SELECT (SELECT max(rowid) FROM summaries), (SELECT count(*) FROM previews),
                (SELECT total(length(estimate)) FROM draws)"""
        return to_json([self._meta.get("revision"), *self._rows(query)[0]])

    def count(self, of: Selection) -> tuple[int, int]:
        """Return the posts, and their authors if those were read anyway."""
        tables, test, values = _rows_of(of)
        authors = "count(DISTINCT author)" if "posts" in tables else "0"
        return self._rows(f"SELECT count(*), {authors} FROM {tables} WHERE {test}", *values)[0]

    def page(self, of: Selection, order: str, start: int, size: int, seed: int = 0) -> list[int]:
        scattered = f"((post * 48271 + {seed % _PRIME:d} * 7919) % {_PRIME})"
        sort = {
            "time": "time, posts.id, platform",
            "latest": "time DESC, posts.id DESC, platform DESC",
            "typical": "own.score DESC, post",
            "random": f"{scattered} * {scattered} % {_PRIME}, post",
        }[order]
        if of == Selection() and order in ("time", "latest") and size > 0:
            of = self._up_to(start + size, is_latest=order == "latest")
        tables, test, values = _rows_of(of, with_posts=order in ("time", "latest"))
        query = f"SELECT post FROM {tables} WHERE {test} ORDER BY {sort} LIMIT ? OFFSET ?"
        return self._column(query, *values, size, start)

    def _up_to(self, size: int, *, is_latest: bool) -> Selection:
        """Return a time that holds at least so many first posts, so that only those are sorted."""
        query = f"""
            SELECT time FROM posts CROSS JOIN assignments USING (post) WHERE late = 0
            ORDER BY time {"DESC" * is_latest} LIMIT 1 OFFSET ?"""
        for edge in self._column(query, size):
            return Selection(times=range(edge, 2**62) if is_latest else range(-(2**62), edge + 1))
        return Selection()

    def by_slot(self, of: Selection) -> list[tuple[int, int]]:
        tables, test, values = _rows_of(of)
        query = f"SELECT own.slot, count(*) FROM {tables} WHERE {test} GROUP BY 1 ORDER BY 1"
        return self._rows(query, *values)

    def by_value(self, of: Selection, field: Field, columns: str) -> list[Any]:
        """Return each value as text, with these aggregates or keys of its posts."""
        tables, test, values = _rows_of(of, with_posts=True)
        table, given = _values(field)
        keys = {"slots": "own.slot, count(*)", "extent": "min(time), max(time), count(*)"}
        group = {"slots": "1, 2", "extent": "1", "times": "1, post"}[columns]
        query = f"""
            SELECT CAST(item.value AS TEXT), {keys.get(columns, "time")}
            FROM {tables} CROSS JOIN {table} AS item WHERE {test} GROUP BY {group}"""
        return self._rows(query, *given, *values)

    def usual_values(self, field: Field, most: int) -> list[str]:
        """Return the commonest values among posts that are spread over the run."""
        table, given = _values(field)
        last = self._value("SELECT max(post) FROM posts") or 0
        query = f"""
            SELECT CAST(item.value AS TEXT) FROM posts LEFT JOIN assignments USING (post)
            CROSS JOIN {table} AS item WHERE post IN {LISTED} AND item.value IS NOT NULL
            GROUP BY 1 ORDER BY count(*) DESC, 1 LIMIT ?"""
        keys = to_json([*range(1, last + 1, last // _VALUES_SEEN + 1)])
        return self._column(query, *given, keys, most)

    def slot_sizes(self, defined: list[int], hidden: list[int]) -> list[tuple[int, int, int]]:
        """Return each slot's number of shown stories, and its posts in any found one."""
        query = f"""
            SELECT slot, sum(story NOT IN {LISTED}), sum(posts * (story NOT IN {LISTED}))
            FROM story_slots WHERE story < {SUBJECTS} GROUP BY slot"""
        return self._rows(query, to_json(hidden), to_json(defined))

    def of_times(self, times: range) -> dict[str, list[Any]]:
        """Count the posts of this time by part and strand, by strand, and by subject."""
        posts = "(SELECT post FROM posts WHERE late IN (0, 1) AND time >= ? AND time < ?)"

        def counted(columns: str, table: str) -> list[Any]:
            query = f"SELECT {columns} FROM {posts} CROSS JOIN {table} USING (post) GROUP BY 1, 2"
            return self._rows(query, times.start, times.stop)

        return {
            "parts": counted("chain, strand, count(*)", "members"),
            "strands": counted("NULL, strand, count(*)", "assignments"),
            "shares": counted("chain, NULL, sum(share)", "part_shares"),
        }

    def shared_links(self, **among: list[int]) -> set[tuple[int, int, str]]:
        """Return the slot, part and link of these rows, if several of their posts have that."""
        tests = "".join(f" AND {name} IN {LISTED}" for name in among)
        query = f"""
            SELECT slot, chain, link FROM part_rows AS own
            WHERE link IS NOT NULL AND posts > 1 {tests} AND EXISTS (
                SELECT 1 FROM members CROSS JOIN posts USING (post)
                WHERE (chain, slot) = (own.chain, own.slot) AND instr(links, json_quote(link))
                LIMIT 1 OFFSET 1)"""
        return set(self._rows(query, *map(to_json, among.values())))

    def topics_and_parts(self, start: int, end: int) -> list[tuple[int, int | None, int]]:
        """Count some of a slot's posts by their topic and their part of a found story."""
        query = f"""
            SELECT topic, (
                SELECT min(chain) FROM members WHERE post = own.post AND chain < {SUBJECTS}
            ), count(*)
            FROM (SELECT post FROM posts WHERE late = 0 AND time >= ? AND time < ? LIMIT ?)
            CROSS JOIN assignments AS own USING (post) WHERE topic IS NOT NULL GROUP BY 1, 2"""
        return self._rows(query, start, end, _TOPICS_SEEN)

    def strands_of(self, stories: list[int]) -> dict[int, int]:
        query = f"SELECT story, count(*) FROM strands WHERE story IN {LISTED} GROUP BY story"
        return dict(self._rows(query, to_json(stories)))
