"""`--where`: answers about only the posts that have some values."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import polars as pl

from topictide.errors import TopictideError
from topictide.queries import fields
from topictide.queries.stories import Stories, opened
from topictide.settings import SettingError
from topictide.store.database import Database
from topictide.view.arguments import listed

_NAMED = 8  # values


@contextmanager
def limited(
    database: Database, rank: str, where: Any, *, in_full: bool = True
) -> Iterator[Stories]:
    """Give the run with only these posts. Stories and subjects keep their names.

    Unless it is wanted `in_full`, only the tables that are made from the posts are limited.
    """
    with opened(database, rank) as stories:
        if not (wanted := _checked(where)):
            yield stories
            return
        keys = keys_of(stories, wanted)
        if not in_full:
            stories.only = {"post": keys}
            yield stories
            return
        from topictide.pipeline.narrowing import narrowed  # It loads the word lists.

        with narrowed(stories.session, keys) as session:
            stories = Stories(session, stories.name, rank)
            stories.where = [f"{name}={v}" for name, values in wanted.items() for v in values]
            yield stories


def _checked(where: Any) -> dict[str, list[str]]:
    """Take a dict, or texts such as "party=Green". Values of one field are alternatives."""
    pairs: list[tuple[Any, Any]] = []
    for one in [] if where is None else [where] if isinstance(where, Mapping) else listed(where):
        if isinstance(one, Mapping):
            pairs += one.items()
        elif isinstance(one, str) and "=" in one:
            pairs.append((one.partition("=")[0].strip(), one.partition("=")[2]))
        else:
            raise SettingError(f"--where {one!r:.60}: give FIELD=VALUE, such as party=Green")
    wanted: dict[str, list[str]] = {}
    for name, values in pairs:
        texts = ("" if value is None else str(value).strip() for value in listed(values))
        wanted.setdefault(str(name), []).extend(t.encode(errors="replace").decode() for t in texts)
    return wanted


def keys_of(stories: Stories, where: Any) -> list[int]:
    wanted = _checked(where)
    names, keys = list(wanted), set[int]()
    seen = [Counter[str]() for _ in names]
    for posts in fields.valued(stories, names, option="--where"):
        passes = pl.repeat(True, len(posts), eager=True)
        for name, column, values in zip(names, fields.columns_for(names), seen, strict=True):
            texts = posts[column].cast(pl.String).fill_null("").str.strip_chars()
            values.update(dict(texts.value_counts().rows()))
            own = texts.str.to_lowercase().is_in([value.lower() for value in wanted[name]])
            if posts[column].dtype.is_numeric():
                numbers = pl.Series(wanted[name], dtype=pl.String).cast(pl.Float64, strict=False)
                own |= (
                    posts[column]
                    .cast(pl.Float64)
                    .is_in(numbers.drop_nulls().to_list())
                    .fill_null(False)
                )
            passes &= own
        keys.update(posts["post"].filter(passes))
    if not keys:
        asked = " and ".join(f"{name}={' or '.join(values):.80}" for name, values in wanted.items())
        usual = "; ".join(
            f"{name} has {', '.join(f'{value:.40}' for value, _ in values.most_common(_NAMED))}"
            + ", ..." * (len(values) > _NAMED)
            for name, values in zip(names, seen, strict=True)
        )
        raise TopictideError(f"no post has {asked}; {usual}")
    return sorted(keys)
