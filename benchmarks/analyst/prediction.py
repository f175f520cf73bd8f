"""How often `predict` agrees with the run, leaves foreign chatter alone, and how fast it is."""

import time
from pathlib import Path

import polars as pl

import topictide


def figures(path: Path, chatter: list[str]) -> dict[str, object]:
    """The run at `path` is changed."""
    run = topictide.open(path)
    last = run.slots().filter(~pl.col("partial")).row(-1, named=True)
    seen = run.posts(since=last["slot"], until=last["slot_end"]).drop_nulls("story")
    row = {"Stream": path.stem, "Last closed slot": _agreement(run, seen)}
    began = time.process_time()
    foreign = run.predict(chatter)
    speed = len(chatter) / (time.process_time() - began)
    row["None for chatter"] = foreign["story"].null_count() / len(chatter)

    # The run has seen those posts. So it now forgets the open slot, and predicts that.
    later = run.posts(since=last["slot_end"]).drop_nulls("story")
    with run._database.amending() as session, session.transaction():
        session.results.forget_from(session.results.end_of_closed_slots())
    unseen = later.filter(pl.col("story").is_in(run.stories()["story"].implode()))
    row["Unseen posts of known stories"] = _agreement(run, unseen)
    return row | {"Texts a CPU second": f"{speed:,.0f}"}


def _agreement(run: topictide.Run, posts: pl.DataFrame) -> float:
    texts = posts.select(pl.concat_str("title", "text", separator="\n", ignore_nulls=True))
    return run.predict(texts.to_series())["story"].eq_missing(posts["story"]).mean()
