"""The stories of new texts."""

from collections.abc import Iterator, Mapping
from typing import Any

import polars as pl

from topictide.pipeline.predict import Predictor, extent_of, inputs_of
from topictide.queries.stories import Stories

COLUMNS = ("story", "label", "chain", "strand", "score", "subject")


class Predictions:
    """Keeps the tracker between calls: loading it takes far longer than the texts do."""

    def __init__(self) -> None:
        self._predictor: Predictor | None = None

    def of(
        self, stories: Stories, source: Any, options: Mapping[str, Any]
    ) -> Iterator[pl.DataFrame]:
        """Yield pieces with a row for each input: its `id` and `text`, and the public columns."""
        inputs, predictor = inputs_of(source, options, stories.session), self._predictor
        if predictor is None or predictor.extent != extent_of(stories.session):
            predictor = self._predictor = Predictor(stories.session)
        for piece in predictor.predict(inputs):
            rows = stories.with_home(piece)
            labels = stories.facts("label", rows["story"].drop_nulls().unique())
            rows = rows.join(labels, on="story", how="left", maintain_order="left")
            rows = rows.with_columns(
                subject=predictor.subjects(piece["text"].to_list(), stories.grouping, stories.edits)
            )
            yield rows.select("id", *COLUMNS, "text")
