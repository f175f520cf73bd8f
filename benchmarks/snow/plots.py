"""One plot for each claim."""

from collections.abc import Callable
from pathlib import Path

import polars as pl
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from benchmarks.snow.claims import SETUPS

_COLOURS = "#0072B2", "#D55E00", "#009E73"  # Okabe and Ito's, for colour-blind readers
_LINES = dict(zip(SETUPS, ("o-", "s--"), strict=True))


def perplexity(rows: pl.DataFrame, folder: Path) -> None:
    def by_topics(axes: Axes, part: pl.DataFrame) -> None:
        for (setup, line), colour in zip(_LINES.items(), _COLOURS, strict=False):
            own = part.filter(settings=setup)
            axes.plot(own["topics"], own["plain"], line, color=colour, label=setup)
        _log_axis(axes, part["topics"])
        axes.set_ylim(0, 1.1 * part["plain"].max())

    def with_tags(axes: Axes, part: pl.DataFrame) -> None:
        for setup, line in _LINES.items():
            own = part.filter(settings=setup)
            for model, colour in zip(("completed", "guided"), _COLOURS, strict=False):
                change = 100 * (own[model] / own["plain"] - 1)
                axes.plot(own["topics"], change, line, color=colour, label=f"{model}, {setup}")
        axes.axhline(0, color="black", linewidth=0.8)
        _log_axis(axes, part["topics"])

    _panels(rows, "corpus", by_topics, "Held-out perplexity", folder / "snow-topics.png")
    _panels(rows, "corpus", with_tags, "Change in perplexity, %", folder / "snow-hashtags.png")


def spaces(rows: pl.DataFrame, folder: Path) -> None:
    def draw(axes: Axes, part: pl.DataFrame) -> None:
        for space, colour, line in zip(
            part.columns[2:], _COLOURS, ("o-", "s--", "^:"), strict=True
        ):
            axes.plot(part["themes"], part[space], line, color=colour, label=space)
        _log_axis(axes, part["themes"])
        axes.set_ylim(0, 1)

    _panels(rows, "settings", draw, "AMI with the events", folder / "snow-spaces.png")


def fineness(rows: pl.DataFrame, folder: Path) -> None:
    def draw(axes: Axes, part: pl.DataFrame) -> None:
        splits = part.partition_by("split", as_dict=True).items()
        for place, (((split,), own), colour) in enumerate(zip(splits, _COLOURS, strict=True)):
            middles = [at + (place - 1) / 4 for at in range(len(own))]
            axes.bar(middles, own["terms a topic"], 1 / 4, color=colour, label=f"split: {split}")
        axes.set_xticks(range(len(SETUPS)), list(SETUPS))

    _panels(rows, "corpus", draw, "Effective terms a topic", folder / "snow-sentiment.png")


def _log_axis(axes: Axes, values: pl.Series) -> None:
    ticks = values.unique().sort().to_list()
    axes.set(xscale="log", xlabel=values.name.capitalize(), xticks=ticks, xticklabels=ticks)
    axes.minorticks_off()


def _panels(
    rows: pl.DataFrame, by: str, draw: Callable[[Axes, pl.DataFrame], None], label: str, path: Path
) -> None:
    parts = rows.partition_by(by, as_dict=True)
    figure = Figure((3.3 * len(parts), 3.2), layout="constrained")
    panels = figure.subplots(1, len(parts))
    for axes, ((title,), part) in zip(panels, parts.items(), strict=True):
        draw(axes, part)
        axes.set_title(title, fontsize=11)
        axes.spines[["top", "right"]].set_visible(False)
    panels[0].set_ylabel(label)
    handles, names = panels[0].get_legend_handles_labels()
    figure.legend(handles, names, loc="outside lower center", ncols=len(names), frameon=False)
    figure.savefig(path, dpi=100)
