"""A run's trends: its posts' shares, regressed on their time or their group."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from scipy import sparse
from threadpoolctl import threadpool_limits

from topictide import slots
from topictide.analysis.trends import contrasts
from topictide.analysis.trends.contrasts import Contrast, numbered
from topictide.analysis.trends.regression import Regression, false_discovery_rates
from topictide.errors import TopictideError
from topictide.queries import fields, subjects, tables
from topictide.queries.stories import Stories
from topictide.settings import checked, one_of
from topictide.wording import counted, joined

LEVELS = ("subject", "story")
_TIMES = ("time", "slot")
_FIGURES = ("estimate", "low", "high", "p")


class Trends(NamedTuple):
    table: pl.DataFrame
    assumptions: list[str]  # sentences


def trends(
    stories: Stories,
    level: str = "subject",
    by: Any = None,
    adjust: Any = None,
    unit: Any = None,
    before: Any = None,
) -> Trends:
    level = checked("level", level, partial(one_of, choices=LEVELS))
    groups, held, units = map(fields.names_of, (by, adjust, unit))
    if len(groups) > 1 or len(units) > 1:
        raise TopictideError("give one field for --by, and one for --unit; --adjust takes several")
    if before is not None or not groups:
        stories.require_times()
    ids = stories.require_subjects() if level == "subject" else stories.facts("")["story"]
    names = stories.shown(stories.facts("label", ids))
    posts, columns = _posts(stories, {"--by": groups, "--adjust": held, "--unit": units})
    if groups:
        is_known = columns[groups[0]].is_not_null()
        posts, columns = posts.filter(is_known), {k: v.filter(is_known) for k, v in columns.items()}
    if posts.is_empty():
        raise TopictideError(
            f"no post has a value for {groups[0]}" if groups else "no post is modelled"
        )
    outcomes = _outcomes(stories, level, posts["post"], names["story"])
    clusters, unit_name = _clusters(posts, columns, groups, units)
    times = posts["time"].cast(pl.Int64).to_numpy()
    when = _when(stories, times, before) if before is not None or not groups else None
    controls = partial(contrasts.controls, len(posts), {name: columns[name] for name in held})
    pieces = []
    with threadpool_limits(1):
        regression = Regression(outcomes, controls(), clusters)
        for name, x in (
            contrasts.between(groups[0], columns[groups[0]]) if groups else filter(None, [when])
        ):
            if groups and when:  # Did it change more for this group than for the others?
                regression = Regression(outcomes, controls(x, when.x), clusters)
                name, x = f"{when.name}: {name}", x * when.x
            figures = regression.effect(x)._asdict()
            pieces.append(names.with_columns(contrast=pl.lit(name), **figures))
    rows = pl.concat(pieces)
    if len(rows) and rows["estimate"].is_nan().all():
        raise TopictideError(_why_nothing(groups, held))
    share = np.tile(outcomes.sum(axis=0) / len(posts), len(pieces))
    rows = (
        rows.with_columns(q=false_discovery_rates(rows["p"].to_numpy()), share=share)
        .with_columns(pl.col(*_FIGURES, "q", "share").fill_nan(None).round_sig_figs(8))
        .sort("story", maintain_order=True)
        .rename({"story": level})
    )
    size = counted(len(posts), "post")
    if unit_name:
        size += f" in {counted(len(np.unique(clusters[0])), 'cluster')}"
    return Trends(
        rows, assumptions(level, size, unit_name, held, is_linear=not groups and before is None)
    )


def assumptions(
    level: str, size: str, unit: str | None, held: list[str], *, is_linear: bool
) -> list[str]:
    what = (
        "a post's share of the subject" if level == "subject" else "whether a post is in the story"
    )
    alike = (
        f"Posts with one {unit} may be alike, and so may"
        if unit
        else "No author is known or used. Alike may be"
    )
    sentences = [
        f"Each estimate is from a linear regression of {what}, over {size}"
        + f", with {joined(held)} held fixed" * bool(held)
        + ".",
        f"{alike} the copies of a text and the passages of a document. All other posts are taken "
        "to be independent.",
        f"The intervals take each post's {level} as given: they don't cover the model's mistakes.",
        "Shares are of all posts, so when one rises, others fall.",
        "A difference describes these posts, and shows no cause. A q value under 0.05 allows for "
        "the many tests in the table.",
    ]
    straight = "A trend is a straight line, so a rise that falls again may show as none."
    return sentences + [straight] * is_linear


def _posts(
    stories: Stories, options: dict[str, list[str]]
) -> tuple[pl.DataFrame, dict[str, pl.Series]]:
    """Return the counted posts, and the fields that the options name."""
    pieces, columns = [], dict[str, list[pl.Series]]()
    for own, kept in tables.posts(stories, in_full=False):
        found = {
            name: own[name].cast(pl.Int64)
            if name in _TIMES and name not in kept
            else fields.field(stories, own, kept, name, option)
            for option, names in options.items()
            for name in names
        }
        for name, values in found.items():
            values = values.fill_nan(None) if values.dtype.is_float() else values
            columns.setdefault(name, []).append(values.filter(own["is_counted"]))
        posts = own.select("post", "time", "author", evidence=fields.evidence(stories, own, kept))
        pieces.append(posts.filter(own["is_counted"]))
    return pl.concat(pieces), {name: pl.concat(parts) for name, parts in columns.items()}


def _outcomes(stories: Stories, level: str, keys: pl.Series, ids: pl.Series) -> sparse.csr_array:
    if level == "subject":
        rows = subjects.shares(stories).rename({"subject": "story"})
    else:
        rows = stories.read("members", None, columns="post chain").with_columns(share=1.0)
    rows = rows.join(keys.to_frame().with_row_index("row"), on="post").join(
        ids.to_frame().with_row_index("column"), on="story"
    )
    places = rows["row"].to_numpy(), rows["column"].to_numpy()
    return sparse.csr_array((rows["share"].to_numpy(), places), (len(keys), len(ids)))


def _clusters(
    posts: pl.DataFrame, columns: dict[str, pl.Series], groups: list[str], units: list[str]
) -> tuple[list[np.ndarray], str | None]:
    """Return each post's unit, if there are any, and its text or document. Name the unit too."""
    evidence, values = numbered(posts["evidence"]), columns[units[0]] if units else posts["author"]
    n_units = values.drop_nulls().n_unique()
    if units and n_units < 2:
        raise TopictideError(f"--unit {units[0]}: these posts don't have two values of it")
    # Authors who are themselves what is compared are no sample of others.
    are_compared = (
        bool(groups)
        and n_units
        == pl.DataFrame([values.alias(""), columns[groups[0]].alias("x")]).n_unique()
        == columns[groups[0]].n_unique()
    )
    if not units and (n_units < 2 or are_compared):
        return [evidence], None
    places = numbered(values)
    return [np.where(places > 0, places, -evidence), evidence], units[0] if units else "author"


def _when(stories: Stories, times: np.ndarray, before: Any) -> Contrast:
    if before is None:
        return contrasts.over_time(times)
    instant = checked("before", before, partial(slots.parse, zone=stories.settings.timezone))
    if not times.min() < instant <= times.max():
        ends = " to ".join(stories.date(int(end)) for end in (times.min(), times.max()))
        raise TopictideError(f"--before {before} has no posts on one side; they are from {ends}")
    return Contrast(f"after vs before {before}", (times >= instant) * 1.0)


def _why_nothing(groups: list[str], held: list[str]) -> str:
    if held:
        return f"--adjust {', '.join(held)} leaves no difference to measure; leave it out"
    if groups:
        return f"no value of {groups[0]} has posts on both sides of --before"
    return "all posts have one time, so nothing rises or falls; compare groups with --by"
