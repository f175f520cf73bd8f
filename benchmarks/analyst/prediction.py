"""How often `predict` agrees with the run, leaves foreign chatter alone, and how fast it is."""

import time
from pathlib import Path

import polars as pl

import topictide

_TIMED = 20_000


def figures(path: Path, chatter: list[str]) -> dict[str, object]:
    """The run at `path` is changed. Times are CPU times."""
    run = topictide.open(path)
    last = run.slots().filter(~pl.col("partial")).row(-1, named=True)
    seen = run.posts(since=last["slot"], until=last["slot_end"]).drop_nulls("story")
    row = {"Stream": path.stem, "Last closed slot": _agreement(run, seen)}
    row["None for chatter"] = run.predict(chatter)["story"].null_count() / len(chatter)
    # A run that is opened anew loads its tracker, and names each story that it gives.
    texts, fresh, speeds = _texts(run.posts().tail(_TIMED)), topictide.open(path), {}
    for name in "Texts a second, at first", "once stories are named":
        began = time.process_time()
        fresh.predict(texts)
        speeds[name] = f"{len(texts) / (time.process_time() - began):,.0f}"

    # The run has seen those posts. So it now forgets the open slot, and predicts that.
    later = run.posts(since=last["slot_end"]).drop_nulls("story")
    with run._database.amending() as session, session.transaction():
        session.results.forget_from(session.results.end_of_closed_slots())
    unseen = later.filter(pl.col("story").is_in(run.stories()["story"].implode()))
    row["Unseen posts of known stories"] = _agreement(run, unseen)
    return row | speeds


def _agreement(run: topictide.Run, posts: pl.DataFrame) -> float:
    return run.predict(_texts(posts))["story"].eq_missing(posts["story"]).mean()


def _texts(posts: pl.DataFrame) -> pl.Series:
    return posts.select(pl.concat_str("title", "text", separator="\n", ignore_nulls=True))[:, 0]
