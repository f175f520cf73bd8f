"""How long each edit takes, in Python and as a command, and what it then costs a reader."""

import time
from collections.abc import Iterator
from pathlib import Path

import polars as pl

import topictide
from benchmarks.metered import Metered


def timings(path: Path) -> Iterator[dict[str, object]]:
    """Each is made on the largest stories, and undone. The times are CPU times."""
    run = topictide.open(path)
    posts = run.posts()
    stories, strands = (
        posts[level].drop_nulls().value_counts(sort=True)[level].head(2).to_list()
        for level in ("story", "strand")
    )
    ids = posts.filter(pl.col("strand") == strands[0])["id"].head(5).to_list()
    yield {"Edit": "none", "In Python": "", "As a command": "", "Then `show`": _cost("show", path)}
    for name, edit, arguments in [
        ("merge", lambda: run.merge(*stories), stories),
        ("split", lambda: run.split(*strands), strands),
        ("hide", lambda: run.hide(stories[0]), stories[:1]),
        ("exclude", lambda: run.exclude(*ids), ids),
        ("define --query", lambda: run.define("A", "libya"), ["A", "--query", "libya"]),
        ("define --like", lambda: run.define("A", like=ids), ["A", "--like", *ids]),
    ]:
        began = time.process_time()
        edit()
        row = {"Edit": name, "In Python": time.process_time() - began}
        run.undo()
        row["As a command"] = _cost("edit", path, name.split()[0], *arguments)
        yield row | {"Then `show`": _cost("show", path)}
        run.undo()


def _cost(*arguments: object) -> float:
    return Metered("-m", "topictide", *arguments).finish()[1].cpu
