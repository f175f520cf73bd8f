"""Post ids: as given, or made from the post where the input has none that can be trusted."""

import re
from collections import defaultdict
from collections.abc import Iterable
from hashlib import blake2b
from typing import Any

from topictide.records import Post
from topictide.sources.faults import quoted, warn
from topictide.sources.fields.cells import MISSING_WORDS, as_text, plain

_ROUNDED = re.compile(r"\d[.,]\d+[eE]\+?\d\d|\d[eE]\+\d\d")
# A spreadsheet or a float is sure to keep only 15 digits.
_LONG, _ZEROED = re.compile(r"\d{17,}"), re.compile(r"\d{15}00+")
_WHOLE_NUMBER = re.compile(r"""(?:="|')?(\d+)(?:\.0|")?""")
_NO_ID = MISSING_WORDS | {"N/A", "None", "null", "-"}


class IdColumn:
    """The ids of one input."""

    def __init__(self, source: str) -> None:
        self._source = source
        self._warned = False
        self._zeroed = False
        # Digests packed end to end take 8 bytes a post, where a set would take 80.
        self._seen: defaultdict[bytes, bytearray] = defaultdict(bytearray)
        self._repeats: dict[bytes, int] = {}

    def inspect(self, first_ids: Iterable[Any]) -> None:
        # One long id may end in zeros by chance. If they all do, a spreadsheet has cut them.
        texts = (as_text(id) for id in first_ids if isinstance(id, str | int))
        long_ids = list(filter(_LONG.fullmatch, texts))
        self._zeroed = len(long_ids) > 1 and all(map(_ZEROED.fullmatch, long_ids))

    def read(self, value: Any) -> str:
        """The id in a cell, or "" if the post needs a made one."""
        if type(value) is str and value.isalnum() and not self._zeroed and value not in _NO_ID:
            return value
        value = plain(value)
        text = as_text(value).strip()
        is_zeroed = self._zeroed and _ZEROED.fullmatch(text)
        if is_zeroed or _ROUNDED.fullmatch(text) or _was_large_float(value):
            self._warn_of_rounding(value)
            return ""
        if number := _WHOLE_NUMBER.fullmatch(text):
            return number[1]
        return "" if text in _NO_ID else text

    def make(self, post: Post) -> str:
        """The same for the same post in any file; its repeats within a file are numbered."""
        content = f"{post.time}\0{post.author or ''}\0{post.full_text}"
        digest = blake2b(content.encode(), digest_size=8).digest()
        bucket = self._seen[digest[:2]]
        occurrence = 1
        if digest in bucket:
            occurrence = self._repeats[digest] = self._repeats.get(digest, 1) + 1
        else:
            bucket += digest
        return f"{digest.hex()}-{occurrence}"

    def _warn_of_rounding(self, value: Any) -> None:
        if not self._warned:
            cause = f"ids such as {quoted(value)} were rounded by a spreadsheet or a float column"
            effect = "these posts get ids made from their content; store ids as text to keep them"
            warn(self._source, f"{cause}, so {effect}")
        self._warned = True


def _was_large_float(value: Any) -> bool:
    if isinstance(value, str) and re.fullmatch(r"\d{17,20}\.0", value):
        return int(value[:-2]) == float(value)
    return isinstance(value, float) and abs(value) >= 2**53
