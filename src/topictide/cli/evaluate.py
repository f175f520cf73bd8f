"""`topictide evaluate`."""

import json
from typing import TYPE_CHECKING, Any

import click

import topictide
from topictide.wording import plain

if TYPE_CHECKING:
    from rich.table import Table

    from topictide.cli.terminal import Terminal

_Rows = list[dict[str, Any]]
_HEADINGS = {"next_slot_likelihood": "next slot", "topic_agreement": "agreement"}
_HEADINGS |= {"story_stability": "stability", "story_coherence": "coherence"}
_HEADINGS |= {"story_source_share": "one source"}
_WIDEST_NAME = 40


@click.command("evaluate")
@click.argument("run")
@click.option(
    "--topics", metavar="N,N,...", help="Numbers of topics to compare.  [default: the run's]"
)
@click.option("--label-field", metavar="NAME", help="Score the chains against this kept field.")
@click.option(
    "--windows",
    metavar="N|all",
    help="Evenly spaced windows to fit again.  [default: up to 50, fewer if they are large]",
)
@click.option(
    "--stories",
    metavar="N",
    help="The largest stories to measure, for which the whole run is modelled again; 0 for none.  "
    "[default: 10]",
)
@click.option("--json", "as_json", is_flag=True, help="Print the figures as one JSON array.")
def command(run: str, as_json: bool, **options: Any) -> None:
    """Measure a run's topics, chains and largest stories.

    Lower is better for perplexity, onset_lag and a story's share from one source, and higher for
    the rest. The run is not changed.

    \b
    Example:
      topictide evaluate news.tide --topics 50,200,1000
      topictide evaluate news.tide --label-field event --json
    """
    from topictide.cli.terminal import Terminal

    with Terminal(stderr=True).status("Modelling the posts again"):
        rows = (opened := topictide.open(run)).evaluate(**options).to_dicts()
    for row in rows:
        row["slot"] = row["slot"] and row["slot"].isoformat()
    if as_json:
        click.echo("[\n" + ",\n".join(json.dumps(row, allow_nan=False) for row in rows) + "\n]")
        return
    out = Terminal()
    if per_window := [row for row in rows if row["slot"]]:
        out.print(_windows(per_window))
        _explain_gaps(out, per_window)
        out.say()
    out.print(_whole_run([row for row in rows if not row["slot"] and not row["story"]]))
    if per_story := [row for row in rows if row["story"]]:
        labels = opened.query("labels", [row["story"] for row in per_story])[1]
        out.say()
        out.print(_stories(per_story, labels))
        _explain_gaps(out, per_story)


def _explain_gaps(out: "Terminal", rows: _Rows) -> None:
    gaps = [row for row in rows if row["value"] is None]
    for name, reason in dict.fromkeys((row["figure"], row["note"]) for row in gaps):
        out.say(f"A dash under {_HEADINGS.get(name, name)}: {reason}.")


def _stories(rows: _Rows, labels: dict[int, str]) -> "Table":
    names = list(dict.fromkeys(row["figure"] for row in rows))
    table = _table("story", *(_HEADINGS[name] for name in names))
    table.add_column("", overflow="fold")
    for start in range(0, len(rows), len(names)):
        *_, source = line = rows[start : start + len(names)]
        name = plain(f"#{source['story']} {labels[source['story']]}")[:_WIDEST_NAME]
        table.add_row(name, *map(_value, line), plain(source["note"]) if source["value"] else "")
    return table


def _windows(rows: _Rows) -> "Table":
    """One line for each window and number of topics, with a column for each figure."""
    names = list(dict.fromkeys(row["figure"] for row in rows))
    table = _table("window", "topics", *(_HEADINGS.get(name, name) for name in names))
    for start in range(0, len(rows), len(names)):
        line = rows[start : start + len(names)]
        slot = line[0]["slot"][:16].replace("T", " ")
        table.add_row(slot, str(line[0]["topics"] or ""), *map(_value, line))
    return table


def _whole_run(rows: _Rows) -> "Table":
    table = _table("whole run", "topics", "value")
    table.add_column("note", overflow="fold")
    for row in rows:
        table.add_row(row["figure"], str(row["topics"] or ""), _value(row), row["note"])
    return table


def _table(first: str, *numbers: str) -> "Table":
    from rich.table import Table

    table = Table(box=None, pad_edge=False)
    table.add_column(first, no_wrap=True)
    for name in numbers:
        table.add_column(name, justify="right", no_wrap=True)
    return table


def _value(row: dict[str, Any]) -> str:
    digits = 1 if row["figure"] == "perplexity" else 3
    return "-" if row["value"] is None else f"{row['value']:,.{digits}f}"
