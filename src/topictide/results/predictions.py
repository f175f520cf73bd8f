"""The stories of new texts."""

from collections.abc import Iterator, Mapping
from typing import Any

import polars as pl

from topictide.pipeline.predict import Predictor, inputs_of
from topictide.results.stories import Stories

COLUMNS = ("story", "label", "chain", "strand", "score")


class Predictions:
    """Keeps the tracker and the labels between calls: they take far longer than the texts do."""

    def __init__(self) -> None:
        self._predictor: Predictor | None = None
        self._labels: tuple[object, dict[int, str]] = None, {}  # with what they depend on

    def of(
        self, stories: Stories, source: Any, options: Mapping[str, Any]
    ) -> Iterator[pl.DataFrame]:
        """Yield pieces with a row for each input: its `id` and `text`, and the public columns."""
        extent, predictor = stories.session.summaries.extent(), self._predictor
        inputs = inputs_of(source, options, stories.session)
        if predictor is None or predictor.extent != extent:
            predictor = self._predictor = Predictor(stories.session)
        basis, (earlier, labels) = (extent, stories.edits, stories.names), self._labels
        self._labels = basis, (labels := labels if basis == earlier else {})
        for piece in predictor.predict(inputs):
            rows = stories.with_home(piece)
            if new := sorted(set(rows["story"].drop_nulls().unique()) - labels.keys()):
                labels |= stories.labels(new)
            label = pl.col("story").replace_strict(labels, default=None, return_dtype=pl.String)
            yield rows.with_columns(label=label).select("id", *COLUMNS, "text")
