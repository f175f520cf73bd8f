"""The stories of new texts."""

from collections.abc import Iterator, Mapping
from typing import Any

import polars as pl

from topictide.pipeline.predict import Predictor, inputs_of
from topictide.results.stories import Stories

COLUMNS = ("story", "label", "chain", "strand", "score")


def predictor(stories: Stories, earlier: Predictor | None) -> Predictor:
    """Loading one takes far longer than a few texts do."""
    is_good = earlier is not None and earlier.extent == stories.session.summaries.extent()
    return earlier if earlier and is_good else Predictor(stories.session)


def predicted(
    stories: Stories, predictor: Predictor, source: Any, options: Mapping[str, Any]
) -> Iterator[pl.DataFrame]:
    """Yield pieces with a row for each input: its `id` and `text`, and the public columns."""
    for piece in predictor.predict(inputs_of(source, options, stories.session)):
        rows = stories.with_home(piece)
        labels = stories.labels(rows["story"].drop_nulls().unique().to_list())
        label = pl.col("story").replace_strict(labels, default=None, return_dtype=pl.String)
        yield rows.with_columns(label=label).select("id", *COLUMNS, "text")
