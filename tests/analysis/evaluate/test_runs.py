"""Evaluating whole runs, from Python and from the command line."""

import json
import math

import polars as pl
import pytest
from polars.testing import assert_frame_equal
from sklearn.metrics import adjusted_mutual_info_score

import topictide
from tests import invented
from topictide.analysis.evaluate import seeds, windows
from topictide.cli import main

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    path = tmp_path_factory.mktemp("evaluate") / "planted.tide"
    topictide.track(invented.posts(), path, slot="1d", keep_field="label").close()
    return path


@pytest.fixture(scope="module")
def figures(path):
    return topictide.open(path).evaluate(label_field="label")


def whole_run(figures, column="value"):
    return dict(figures.filter(pl.col("slot").is_null()).select("figure", column).rows())


def cli(capsys, *args):
    with pytest.raises(SystemExit) as stop:
        main(["evaluate", *map(str, args)])
    return stop.value.code, *capsys.readouterr()


def test_planted_stories_score_well(path, figures):
    values = whole_run(figures)
    assert figures.columns == ["figure", "slot", "topics", "value", "note", "story"]
    for name in ("bcubed_f1", "ami", "chain_agreement", "chain_precision", "chain_recall"):
        assert values[name] > 0.8, name
    assert (values["onsets_caught"], values["onset_lag"]) == (1, 0)
    posts = topictide.open(path).posts()
    ami = adjusted_mutual_info_score(posts["label"], posts["chain"].fill_null(-1))
    assert values["ami"] == pytest.approx(ami, abs=1e-4)


def test_labels_that_mean_nothing_score_badly():
    posts = [post | {"label": n % 4} for n, post in enumerate(invented.posts())]
    run = topictide.track(posts, slot="1d", keep_field="label")
    assert abs(whole_run(run.evaluate(label_field="label", windows=1))["ami"]) < 0.05


def test_enough_topics_predict_better_than_one_on_the_same_tokens(path):
    figures = topictide.open(path).evaluate(topics=[1, 4])
    means = figures.filter(pl.col("slot").is_null(), figure="perplexity")
    assert means["topics"].to_list() == [1, 4]
    assert means["value"][1] < 0.8 * means["value"][0]
    each = figures.drop_nulls("slot").filter(figure="perplexity")
    assert each.filter(topics=1)["note"].equals(each.filter(topics=4)["note"])


def test_the_run_s_perplexity_pools_the_tokens_of_its_windows(figures):
    each = figures.drop_nulls("slot").filter(figure="perplexity")
    tokens = each["note"].str.extract(r"\d+", 0).cast(int)
    pooled = math.exp((each["value"].log() * tokens).sum() / tokens.sum())
    assert len(each) == 10
    assert whole_run(figures)["perplexity"] == pytest.approx(pooled, rel=1e-4)


def test_the_topics_measured_are_the_run_s_own(path, figures):
    stored = topictide.open(path).topics().group_by("slot", maintain_order=True)
    terms = pl.col("keywords").explode()
    expected = stored.agg(share=terms.n_unique() / terms.len())["share"].to_list()
    found = figures.drop_nulls("slot").filter(figure="diversity")["value"].to_list()
    assert found == pytest.approx(expected, abs=1e-4)


def test_it_is_repeatable_and_leaves_the_run_alone(path, figures):
    before = path.read_bytes()
    assert_frame_equal(
        topictide.open(path).evaluate(label_field="label"), figures, check_exact=True
    )
    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]


def test_a_long_run_is_sampled_and_says_so(path, figures, monkeypatch):
    monkeypatch.setattr(windows, "_MAX_CHARACTERS", 30_000)
    monkeypatch.setattr(seeds, "_MAX_POSTS", 199)
    sampled = topictide.open(path).evaluate()
    notes = whole_run(sampled, "note")
    assert notes["npmi"] == "over 2 of 10 windows, evenly spaced"
    assert notes["chain_agreement"] == "seeds 0 and 1, on the first 200 posts"
    each = sampled.drop_nulls("slot")
    assert each["slot"].dt.day().unique().to_list() == [3, 8]
    assert_frame_equal(each, figures.filter(pl.col("slot").is_in(each["slot"].implode())))
    assert whole_run(topictide.open(path).evaluate(windows="all"), "note")["npmi"] == (
        "over 10 of 10 windows"
    )


@pytest.mark.parametrize("options", [{}, {"preset": "ddtm"}])
@pytest.mark.parametrize(
    "texts",
    [["flood"], ["the", "of the", "!"], ["river flood"] * 30, ["flood levee", "comet tail", "the"]],
)
def test_a_figure_that_cannot_be_computed_says_why(texts, options):
    posts = [invented.post(text, n / 2, str(n)) | {"label": "x"} for n, text in enumerate(texts)]
    run = topictide.track(posts, slot="1d", keep_field="label", **options)
    figures = run.evaluate(label_field="label", topics="auto,50")
    assert figures["value"].drop_nulls().is_finite().all()
    assert (figures.filter(pl.col("value").is_null())["note"] != "").all()
    assert whole_run(figures)["perplexity"] is None
    assert whole_run(figures, "note")["ami"] == "all labelled posts have the same label"


def test_trial_runs_give_no_advice(caplog):
    run = topictide.track(invented.posts({"flood": [0]}), slot="1d", preset="ddtm", topics=2)
    assert "BIC" in caplog.text
    caplog.clear()
    run.evaluate()
    assert caplog.text == ""


def test_only_modelled_posts_with_a_label_are_scored():
    posts = invented.posts()
    for number, post in enumerate(posts):
        post |= {"status": [post["label"]] if number < 100 else None, "blank": ""}
    run = topictide.track(posts, slot="1d", keep_field=["status", "blank"])
    assert run.add([invented.post("flood", 0.5, "late") | {"status": ["x"], "blank": ""}]).late == 1
    notes = whole_run(run.evaluate(label_field="status", windows=1), "note")
    assert notes["bcubed_f1"] == "100 labelled posts, 2 labels"
    notes = whole_run(run.evaluate(label_field="blank", windows=1), "note")
    assert notes["bcubed_f1"] == "no modelled post has a label"


def test_json_holds_the_rows_of_the_frame(path, figures, capsys):
    status, out, _ = cli(capsys, path, "--label-field", "label", "--json")
    rows = json.loads(out)
    assert status == 0
    assert [row["value"] for row in rows] == figures["value"].to_list()
    assert list(rows[-1]) == figures.columns
    assert rows[-1]["slot"] == "2021-03-10T00:00:00+00:00"


def test_the_table_has_a_line_for_each_window_and_number_of_topics(path, capsys):
    status, out, _ = cli(capsys, path, "--topics", "2, 8")
    lines = [line.split() for line in out.splitlines() if line.startswith("2021")]
    assert status == 0
    assert [line[2] for line in lines] == ["2", "8"] * 10
    assert "A dash under next slot: no slot follows." in out


@pytest.mark.parametrize(
    ("option", "value", "status", "message"),
    [
        ("--topics", "50,many", 2, "--topics 'many'"),
        ("--topics", "0", 2, "--topics '0'"),
        ("--topics", ",", 2, "--topics ','"),
        ("--windows", "0", 2, "give all, or a whole number"),
        ("--label-field", "event", 1, "it kept label"),
    ],
)
def test_a_bad_option_is_named(path, capsys, option, value, status, message):
    found, out, err = cli(capsys, path, option, value)
    assert (found, out) == (status, "")
    assert message in err
