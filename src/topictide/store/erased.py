"""Which posts were erased, so that no later input brings them back, and which are to be."""

import re
from collections.abc import Iterable, Iterator

from topictide.records import Deletion, Post
from topictide.store import ids
from topictide.store.meta import LISTED, Queries, to_json
from topictide.store.posts import END

_BLUESKY = "at://"
_RETWEET = re.compile(r"RT @([\w.]+):")


class Erased(Queries):
    """Only digests are kept: an id or an author's name can say who it was."""

    def has_any(self) -> bool:
        return bool(self._value("SELECT 1 FROM erased"))

    def includes(self, post: Post) -> bool:
        digests = [ids.digest(sign) for sign in _signs(post)]
        query = f"SELECT max(until) FROM erased WHERE digest IN ({', '.join('?' * len(digests))})"
        until = self._value(query, *digests)
        return until is not None and post.time <= until

    def knows(self, id: str) -> bool:
        return self._has(f"id {id}")

    def knows_author(self, name: str) -> bool:
        return self._has(f"author {_plain_name(name)}")

    def note_posts(self, posts: Iterable[Post]) -> None:
        for post in posts:
            self._note(f"post {ids.identity(post)}")
            self._note(f"id {post.id}")

    def note_ids(self, given: Iterable[str]) -> None:
        for id in given:
            self._note(f"id {id}")

    def note_author(self, name: str) -> None:
        self._note(f"author {_plain_name(name)}")

    def note_deletion(self, deletion: Deletion) -> None:
        if deletion.account:
            self._note(f"account {deletion.account}", deletion.time or END)
        else:
            id = self._unaliased(deletion.id)
            self._note(f"post {deletion.platform} {id}")
            self._note(f"id {id}")

    def note_alias(self, post: Post) -> None:
        query = "INSERT OR IGNORE INTO aliases VALUES (?, ?)"
        self._connection.execute(query, (post.alias, post.id))

    def copy(self, other: "Erased") -> None:
        for table in ("erased", "aliases", "fingerprints"):
            rows = other._connection.execute(f"SELECT * FROM {table}")
            holes = ", ".join("?" * len(rows.description))
            self._connection.executemany(f"REPLACE INTO {table} VALUES ({holes})", rows)

    def honour_if_stored(self, deletions: list[Deletion]) -> int:
        """Where few of a stream's posts are kept, its other deletions are not worth noting."""
        keys: list[int] = []
        for deletion in deletions:
            if named := self.keys_of_deletion(deletion):
                self.note_deletion(deletion)
                keys += named
        return self.enqueue(keys) if keys else 0

    def keys_of_deletion(self, deletion: Deletion) -> list[int]:
        """Return the stored posts that it names, with their passages, and their reposts."""
        self._index_reposts()
        id, until = self._unaliased(deletion.id), deletion.time or END
        within = f"{_BLUESKY}{deletion.account}/" if deletion.account else f"{id}#"
        test = "({0} = :id OR {0} >= :within AND {0} < :within || char(1114111))".format
        query = f"""
            SELECT post FROM posts WHERE {test("id")} AND platform = :platform AND time <= :until
            UNION SELECT post FROM posts WHERE {test("repost_of")} AND repost_of IS NOT NULL
                AND platform = :platform AND time <= :until"""
        values = {"id": id, "within": within, "platform": deletion.platform, "until": until}
        return [key for (key,) in self._connection.execute(query, values)]

    def keys_of_passages(self, id: str) -> list[int]:
        query = "SELECT post, id FROM posts WHERE id > ?1 || '#' AND id < ?1 || '$'"
        return [key for key, own in self._rows(query, id) if ids.document_of(own) == id]

    def keys_of_author(self, name: str) -> list[int]:
        stored = self._rows("SELECT DISTINCT author FROM posts WHERE author IS NOT NULL")
        names = [author for (author,) in stored if _plain_name(author) == _plain_name(name)]
        retweets = self._rows("SELECT post, substr(text, 1, 99) FROM posts WHERE text LIKE 'RT @%'")
        keys = [key for key, text in retweets if _retweeted(text) == _plain_name(name)]
        own = self._rows(f"SELECT post FROM posts WHERE author IN {LISTED}", to_json(names))
        return keys + [key for (key,) in own]

    def keys_of_reposts(self, posts: list[Post]) -> list[int]:
        """A repost carries its original's text. Another file's serial ids say nothing of ours."""
        originals = {(p.platform, ids.document_of(p.id), _scope(p, p.id)) for p in posts}
        query = f"SELECT post, platform, repost_of, source FROM posts WHERE repost_of IN {LISTED}"
        return [
            key
            for key, platform, id, source in self._rows(query, to_json([o[1] for o in originals]))
            if not originals.isdisjoint([(platform, id, ""), (platform, id, source)])
        ]

    def waiting(self) -> list[int]:
        """Return the keys of the stored posts that are yet to be taken out."""
        return self._meta.get("to_erase", [])

    def enqueue(self, keys: Iterable[int]) -> int:
        """Return how many of them were not waiting already."""
        waiting = self.waiting()
        if new := sorted(set(keys).difference(waiting)):
            self._meta.put("to_erase", waiting + new)
        return len(new)

    def _unaliased(self, id: str) -> str:
        return self._value("SELECT id FROM aliases WHERE alias = ?", id) or id

    def _index_reposts(self) -> None:
        """Only a run that gets deletions needs it."""
        self._connection.execute(
            "CREATE INDEX IF NOT EXISTS posts_by_original ON posts (repost_of) "
            "WHERE repost_of IS NOT NULL"
        )

    def _has(self, sign: str) -> bool:
        return bool(self._value("SELECT 1 FROM erased WHERE digest = ?", ids.digest(sign)))

    def _note(self, sign: str, until: int = END) -> None:
        self._connection.execute(
            "INSERT INTO erased VALUES (?1, ?2) "
            "ON CONFLICT (digest) DO UPDATE SET until = max(until, ?2)",
            (ids.digest(sign), until),
        )


def _plain_name(author: str) -> str:
    return author.strip().removeprefix("@").casefold()


def _retweeted(text: str) -> str:
    """Tables and archives mark a retweet only in its text."""
    found = _RETWEET.match(text)
    return _plain_name(found[1]) if found else ""


def _scope(post: Post, id: str) -> str:
    """Return the input within which alone this id means something, if there is one."""
    return post.source if not post.platform and ids.serial(id) is not None else ""


def _signs(post: Post) -> Iterator[str]:
    """Yield each thing whose erasure would cover the post."""
    yield f"post {ids.identity(post)}"
    for author in filter(None, (post.author, _retweeted(post.text))):
        yield f"author {_plain_name(author)}"
    if post.repost_of and not _scope(post, post.repost_of):
        yield f"id {post.repost_of}"
    for id in {ids.document_of(post.id), post.alias} - {post.id, ""} if post.platform else ():
        yield f"post {post.platform} {id}"
    for id in (post.id, post.repost_of or ""):
        if id.startswith(_BLUESKY):
            yield f"account {id.split('/')[2]}"
