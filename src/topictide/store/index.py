"""The search index: where each word stands in each post. It also counts each author's posts."""

from collections.abc import Iterable

import msgspec
import polars as pl

from topictide.store.meta import LISTED, Queries, to_json

_WORDS = pl.Schema(
    {"number": pl.Int64} | dict.fromkeys(["word", "plain", "key", "parts"], pl.String)
)
_LAST_CHARACTER = "\U0010ffff"


class Index(Queries):
    def last_key(self) -> int:
        """Every post up to this one is in the index."""
        return self._meta.get("indexed", 0)

    def add(self, keys: list[int], distinct: pl.DataFrame, texts: pl.DataFrame) -> None:
        """Take the next posts: their distinct words, and each `text` as places among those."""
        known = self._words(plain=distinct["plain"].to_list()).select("word", "number")
        last = self._value("SELECT coalesce(max(number), 0) FROM words")
        words = distinct.join(known, on="word", how="left", maintain_order="left")
        is_new = words["number"].is_null()
        words = words.with_columns(pl.col("number").fill_null(last + is_new.cum_sum().cast(int)))
        run = self._connection.executemany
        run("INSERT INTO words VALUES (?, ?, ?, ?, ?)", words.filter(is_new)[[*_WORDS]].iter_rows())
        numbers = words["number"].cast(pl.String).gather(texts["word"].explode())
        spaced = texts.select(pl.col("text").repeat_by(pl.col("word").list.len()).explode())
        lines = spaced.with_columns(numbers).group_by("text", maintain_order=True)
        found = lines.agg(pl.col("number").str.join(" "))
        rows = zip(pl.Series(keys).gather(found["text"]), found["number"], strict=True)
        run("INSERT INTO post_words (rowid, numbers) VALUES (?, ?)", rows)
        self._meta.put("indexed", keys[-1])

    def count_authors(self) -> None:
        self._connection.execute(
            """INSERT INTO authors SELECT author, count(*) FROM posts
            WHERE post > ? AND author IS NOT NULL GROUP BY author
            ON CONFLICT (author) DO UPDATE SET posts = posts + excluded.posts""",
            (self._meta.get("counted", 0),),
        )
        self._meta.put("counted", self._value("SELECT max(post) FROM posts") or 0)

    def remove(self, keys: list[int]) -> None:
        """Leave no trace of these posts, which must still be stored."""
        self.count_authors()
        execute, run = self._connection.execute, self._connection.executemany
        posts: dict[int, list[str]] = {}
        query = f"SELECT doc, term FROM word_uses WHERE doc IN {LISTED} ORDER BY doc, offset"
        for post, number in self._rows(query, to_json(keys)):
            posts.setdefault(post, []).append(number)
        run(
            "INSERT INTO post_words (post_words, rowid, numbers) VALUES ('delete', ?, ?)",
            ((post, " ".join(numbers)) for post, numbers in posts.items()),
        )
        # Until its pieces are merged, the index only notes what has been deleted.
        execute("INSERT INTO post_words (post_words) VALUES ('optimize')")
        run(
            """DELETE FROM words WHERE number = ?1
            AND NOT EXISTS (SELECT 1 FROM post_words WHERE post_words MATCH ?1)""",
            {(number,) for numbers in posts.values() for number in numbers},
        )
        authors = self._rows(f"SELECT author FROM posts WHERE post IN {LISTED}", to_json(keys))
        run("UPDATE authors SET posts = posts - 1 WHERE author = ?", authors)
        execute("DELETE FROM authors WHERE posts = 0")
        # The keys of the last posts will be used again.
        last = f"SELECT post FROM posts WHERE post <= ? AND post NOT IN {LISTED} ORDER BY 1 DESC"
        for name in "indexed", "counted":
            self._meta.put(name, self._value(last, self._meta.get(name, 0), to_json(keys)) or 0)

    def uses(
        self, plain: Iterable[str], keys: Iterable[str], starts: Iterable[str]
    ) -> pl.DataFrame:
        """Return each use of the words with these plain forms, stems, parts or starts, in order.

        The columns are those of `words_of`, with the post's key as `text`.
        """
        keys = [*keys]
        found = [self._words(plain=[*plain]), self._words(key=keys)]
        compounds = """
            SELECT * FROM words INDEXED BY words_by_parts WHERE parts IS NOT NULL
            AND EXISTS (SELECT 1 FROM json_each(?) WHERE instr(parts, ' ' || value || ' '))"""
        found.append(pl.DataFrame(self._rows(compounds, to_json(keys)), _WORDS, orient="row"))
        query = "SELECT * FROM words WHERE plain >= ? AND plain < ?"
        for start in starts:
            rows = self._rows(query, start, start + _LAST_CHARACTER)
            found.append(pl.DataFrame(rows, _WORDS, orient="row"))
        words = pl.concat(found).unique()
        # One string for a word is read far faster than a row for each of its uses.
        query = (
            "SELECT json_group_array(doc), json_group_array(offset) FROM word_uses WHERE term = ?"
        )
        lists = [self._rows(query, str(number))[0] for number in words["number"]]
        posts, places = ([msgspec.json.decode(pair[at]) for pair in lists] for at in (0, 1))
        return (
            words.with_columns(
                text=pl.Series(posts, dtype=pl.List(pl.Int64)),
                position=pl.Series(places, dtype=pl.List(pl.Int64)),
            )
            .explode("text", "position")
            .sort("text", "position")
        )

    def keys(self) -> list[int]:
        return self._column("SELECT post FROM posts WHERE post <= ?", self.last_key())

    def authors_of_over(self, posts: float, most: int = -1) -> list[str]:
        query = "SELECT author FROM authors WHERE posts > ? ORDER BY 1 LIMIT ?"
        return self._column(query, posts, most)

    def _words(self, **among: list[str]) -> pl.DataFrame:
        ((column, values),) = among.items()
        rows = self._rows(f"SELECT * FROM words WHERE {column} IN {LISTED}", to_json(values))
        return pl.DataFrame(rows, _WORDS, orient="row")
