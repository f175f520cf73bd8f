"""Keep the labels of different groups different."""

import re
from collections.abc import Iterable

import polars as pl

from topictide.view.periods import Periods


def family(label: str) -> str:
    """Return what is left of a label without what tells it from others of its name."""
    return re.split("[(#]", label)[0].strip().casefold()


def unique_labels(
    periods: Periods, rows: pl.DataFrame, reserved: Iterable[str] = ()
) -> dict[int, str]:
    """Return a label for each `id`. Of those with one `name`, that with most `posts` keeps it.

    The others gain one of their `extras`, their `peak_slot` or their id in brackets. So a label
    depends only on the larger groups that have its name. If the rows have a `scope`, only those of
    one scope are rivals, and each scope has a `reserved` label of its own, or null.
    """
    if "scope" not in rows.columns:
        rows = rows.with_columns(scope=None, reserved=None)
    taken = {(None, label.casefold()) for label in reserved}
    taken |= {(s, label.casefold()) for s, label in rows["scope", "reserved"].rows() if label}
    ordered = periods.placed(rows.rename({"peak_slot": "slot"})).sort(-pl.col("posts"), "id")
    labels = {}
    for id, name, extras, scope, peak in ordered["id", "name", "extras", "scope", "place"].rows():
        label = name
        if (scope, label.casefold()) in taken:
            choices = (
                f"{name} ({x})".lstrip()
                for x in (*extras, *[periods.when(peak)] * (not periods.is_undated), f"#{id}")
            )
            label = next(
                (x for x in choices if (scope, x.casefold()) not in taken), f"{name} #{id}"
            )
        taken.add((scope, label.casefold()))
        labels[id] = label
    return labels
