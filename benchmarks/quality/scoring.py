"""Score groups of posts against labels. It shares no code with the product that it judges."""

from collections import Counter, defaultdict
from statistics import fmean

import polars as pl
from sklearn.metrics import adjusted_mutual_info_score, adjusted_rand_score

ONSET_POSTS = 10
EVENT_POSTS = 5
TRUTH = {"id": pl.String, "label": pl.String, "chatter": pl.Boolean, "block": pl.String}


def score(truth: pl.DataFrame, posts: pl.DataFrame, level: str) -> dict[str, float]:
    """`truth` has the columns of `TRUTH`, and `posts` has `id`, `slot` and the level's."""
    found = posts.select("id", "slot", group=pl.col(level).cast(pl.String))
    everything = truth.join(found, on="id", how="left", maintain_order="left")
    labelled = everything.filter(pl.col("label") != "")
    figures = _overlaps(labelled, everything.filter("chatter"))
    figures["ami"] = adjusted_mutual_info_score(*_partitions(labelled))
    figures["onsets"] = _onsets(labelled)
    figures["groups"] = labelled["group"].drop_nulls().n_unique()
    if blocks := labelled.drop_nulls("block").partition_by("block"):
        pairs = [_partitions(block) for block in blocks]
        figures["block_ari"] = fmean(adjusted_rand_score(*pair) for pair in pairs)
        figures["block_ami"] = fmean(adjusted_mutual_info_score(*pair) for pair in pairs)
    return figures


def harmonic_mean(precision: float, recall: float) -> float:
    return 2 * precision * recall / (precision + recall)


def _overlaps(labelled: pl.DataFrame, chatter: pl.DataFrame) -> dict[str, float]:
    """Compare each post's group with its label. A post without a group is alone in one."""

    def posts_of(*columns: str) -> pl.Expr:
        return pl.when(pl.col("group").is_null()).then(1).otherwise(pl.len().over(columns))

    posts = (
        pl.concat([labelled, chatter.with_columns(label=pl.lit(None, pl.String))])
        .with_columns(
            shared=posts_of("group", "label"),
            grouped=posts_of("group"),
            alike=pl.len().over("label"),
        )
        .drop_nulls("label")
    )
    shared, grouped, alike = map(pl.col, ("shared", "grouped", "alike"))
    precision, recall = posts.select(p=(shared / grouped).mean(), r=(shared / alike).mean()).row(0)
    events = (
        posts.filter(alike >= EVENT_POSTS)
        .group_by("label")
        .agg(f1=(2 * shared / (grouped + alike)).max())
    )
    return {
        "f1": harmonic_mean(precision, recall),
        "precision": precision,
        "recall": recall,
        "event_f1": fmean(events["f1"].to_list() or [0]),
    }


def _partitions(labelled: pl.DataFrame) -> tuple[list[str], list[str]]:
    """For AMI and ARI, the posts without a group are all in one."""
    return labelled["label"].to_list(), labelled["group"].fill_null("").to_list()


def _onsets(labelled: pl.DataFrame) -> float:
    """Return the share of labels that lead the groups of half their posts, at their onset."""
    so_far: dict[str | None, Counter[str]] = defaultdict(Counter)
    caught: dict[str, bool] = {}
    for slot in labelled.drop_nulls("slot").sort("slot").partition_by("slot"):
        cells = slot.group_by("group", "label").len().rows()
        for group, label, posts in cells:
            so_far[group][label] += posts
        leading: Counter[str] = Counter()
        for group, label, posts in cells:
            if group is not None and so_far[group][label] == max(so_far[group].values()):
                leading[label] += posts
        for label, posts in slot.group_by("label").len().rows():
            if posts >= ONSET_POSTS:
                caught.setdefault(label, 2 * leading[label] >= posts)
    return fmean(caught.values()) if caught else 0.0
