"""A table without times gives all but a timeline."""

import polars as pl
import pytest

import topictide
from tests import invented
from tests.sources.test_containers import write_files
from topictide.errors import TopictideError


@pytest.fixture(scope="module")
def rows():
    posts = invented.posts(dict.fromkeys(("flood", "strike", "comet"), range(3)))
    return [{"text": one["text"], "party": "ab"["flood" in one["text"]]} for one in posts]


def test_no_command_shows_a_date_and_groups_can_be_compared(cli, rows, tmp_path):
    pl.DataFrame(rows).write_csv(tmp_path / "a.csv")
    options = "--workers", 1, "--subjects", 3, "--timezone", "America/Denver"
    outcomes = [cli("run", "a.csv", "-o", "a.tide", *options), cli("read", "a.csv")]
    assert "there will be no timeline" in outcomes[0].err
    for command in (
        *("show", "show --story 1", "show --subject S1", "show --search flood", "show --by party"),
        *("trends --by party", "summarize --story 1", "methods", "sample --story 1 -o a.xlsx"),
        *("export posts", "export stories", "export timeline", "export strands"),
    ):
        name, *rest = command.split()
        outcomes.append(cli(name, "a.tide", *rest))
    assert [(o.status, "1969-" in o.out, " 1969" in o.out) for o in outcomes] == [
        (0, False, False)
    ] * 15
    run = topictide.open("a.tide")
    assert run.posts()["time"].null_count() == len(rows)
    assert run.trends(by="party")["q"].min() < 0.001
    assert "event" not in run.stories()["kind"]
    assert "have no times; compare groups" in cli("trends", "a.tide").error()


def test_more_can_be_added_but_no_posts_with_times(rows):
    whole, run = topictide.track(rows, workers=1), topictide.track(rows[::2], workers=1)
    run.add(rows, workers=1)
    assert run.posts()["id", "strand"].equals(whole.posts()["id", "strand"])
    with pytest.raises(TopictideError, match="has none"):
        run.add([{"date": "2024-03-04", "text": "a"}])
    assert len(run.posts()) == len(rows)


def test_in_a_folder_an_undated_table_counts_only_where_none_has_times(tmp_path):
    write_files(tmp_path, {"accounts.csv": b"description\nI sail\n", "b.csv": b"text\nlate\n"})
    assert sorted(topictide.track(tmp_path, workers=1).posts()["text"]) == ["I sail", "late"]
    write_files(tmp_path, {"b.csv": b"date,text\n2024-03-04,late\n"})
    run = topictide.track(tmp_path, workers=1)
    assert run.posts()["text"].to_list() == ["late"]
    assert "no time column" in run.skipped()["reason"].item()
