"""Chains against the labels that came with the posts.

`counts` has the labelled `posts` of each `slot topic theme chain label`.
"""

from collections import Counter, defaultdict

import numpy as np
import polars as pl

from topictide.analysis.evaluate import groupings
from topictide.analysis.evaluate.figures import Figure, Row, missing
from topictide.errors import TopictideError
from topictide.store.session import Session
from topictide.wording import counted

NAMES = (
    *("bcubed_precision", "bcubed_recall", "bcubed_f1", "ami"),
    *("onsets_caught", "onset_lag", "chain_precision", "chain_recall"),
)
ONSET_POSTS = 10


def label_rows(counts: pl.DataFrame, topics: pl.DataFrame, slots: pl.Series) -> list[Row]:
    """`topics` is the run's table, and `slots` are all its slots with posts."""
    if counts.is_empty():
        figures = [missing("no modelled post has a label")] * len(NAMES)
    else:
        figures = [*post_figures(counts), *onset_figures(counts, slots)]
        figures += topic_figures(counts, topics)
    return [Row(*pair) for pair in zip(NAMES, figures, strict=True)]


def post_figures(counts: pl.DataFrame) -> list[Figure]:
    """Return B-cubed precision, recall and F1, and AMI."""
    labels, chains = (
        np.repeat(column.cast(pl.Int64).to_numpy(), counts["posts"].to_numpy())
        for column in (counts["label"].rank("dense"), counts["chain"].fill_null(-1))
    )
    precision, recall = groupings.bcubed(labels, chains)
    note = f"{counted(len(labels), 'labelled post')}, {counted(labels.max(), 'label')}"
    f1 = 2 * precision * recall / (precision + recall)
    single = missing("all labelled posts have the same label")
    ami = single if labels.max() == 1 else groupings.ami(labels, chains, note)
    return [Figure(precision, note), Figure(recall, note), Figure(f1, note), ami]


def onset_figures(counts: pl.DataFrame, slots: pl.Series) -> list[Figure]:
    """Return the share of labels caught at their onset, and the mean lag of those ever caught."""
    lags = onset_lags(counts, slots)
    if not lags:
        return [missing(f"no label has {ONSET_POSTS} posts in one slot")] * 2
    caught = [lag for lag in lags.values() if lag is not None]
    of_all = f"of {counted(len(lags), 'label')}"
    at_once = Figure(caught.count(0) / len(lags), f"{caught.count(0):,} {of_all}")
    if not caught:
        return [at_once, missing("no label was ever caught")]
    note = f"slots, over the {len(caught):,} {of_all} ever caught"
    return [at_once, Figure(sum(caught) / len(caught), note)]


def onset_lags(counts: pl.DataFrame, slots: pl.Series) -> dict[str, int | None]:
    """Count the slots from each label's onset until half its posts are in chains that it leads."""
    steps = counts.with_columns(slot=slots.search_sorted(counts["slot"]))
    history: dict[int, Counter[str]] = defaultdict(Counter)
    onsets: dict[str, int] = {}
    lags: dict[str, int] = {}
    for (step,), slot in steps.sort("slot").group_by("slot", maintain_order=True):
        cells = slot.select("chain", "label", "posts").rows()
        sizes: Counter[str] = Counter()
        led: Counter[str] = Counter()
        for chain, label, posts in cells:
            history[chain][label] += posts
            sizes[label] += posts
        most = {chain: max(history[chain].values()) for chain in set(slot["chain"].drop_nulls())}
        for chain, label, posts in cells:
            if history[chain][label] == most.get(chain):
                led[label] += posts
        for label, size in sizes.items():
            if size >= ONSET_POSTS:
                onsets.setdefault(label, step)
            if label in onsets and led[label] >= size / 2:
                lags.setdefault(label, step - onsets[label])
    return {label: lags.get(label) for label in onsets}


def topic_figures(counts: pl.DataFrame, fitted: pl.DataFrame) -> list[Figure]:
    """Return the precision and recall of chains, as the dDTM paper defines them.

    The paper judges by eye whether a topic fits a chain. Here it does if they share their
    commonest label.
    """
    counts = counts.drop("chain").join(fitted["slot", "topic", "chain"], on=["slot", "topic"])
    topics = _commonest_label(counts, ["slot", "topic", "chain"])
    chains = _commonest_label(counts.drop_nulls("chain"), ["chain"]).rename({"label": "story"})
    chained = topics.join(chains, on="chain")
    if chained.is_empty():
        return [missing("no topic with a labelled post is in a chain")] * 2
    hits = int((chained["label"] == chained["story"]).sum())
    # For each chain in each slot, all the slot's topics that fit it, taken or missed.
    appearances = chained.select("slot", "chain", label="story").unique()
    fitting = len(appearances.join(topics, on=["slot", "label"]))
    precision = Figure(hits / len(chained), f"{hits:,} of {counted(len(chained), 'topic')}")
    if not fitting:
        return [precision, missing("no topic fits a chain of its slot")]
    return [precision, Figure(hits / fitting, f"{hits:,} taken, {fitting - hits:,} missed")]


def _commonest_label(counts: pl.DataFrame, keys: list[str]) -> pl.DataFrame:
    totals = counts.group_by(*keys, "label").agg(pl.col("posts").sum())
    ranked = totals.sort("posts", "label", descending=[True, False])
    return ranked.unique(keys, keep="first", maintain_order=True).drop("posts")


def label_counts(session: Session, field: str) -> pl.DataFrame:
    """Count the modelled `posts` that have a label, by `slot topic theme chain label`."""
    keys = ["slot", "topic", "theme", "chain", "label"]
    counts = []
    for posts, kept in session.tables.posts():
        if field not in kept:
            has = f"it kept {', '.join(kept)}" if kept else "it kept none"
            raise TopictideError(
                f"--label-field {field}: not a kept field of this run ({has}); "
                f"make the run with --keep-field {field}"
            )
        labels = kept[field]
        labels = labels.list.join(", ") if labels.dtype == pl.List else labels.cast(pl.String)
        counts.append(
            posts.select(*keys[:-1], "status", label=labels)
            .filter(pl.col("status") != "late", pl.col("label") != "")
            .group_by(keys)
            .agg(posts=pl.len().cast(pl.Int64))
        )
    return pl.concat(counts).group_by(keys).sum().sort(keys)
