"""Promise 10: a report, a sheet or a summary has no hidden or excluded post, and no path."""

import re
from pathlib import Path

import polars as pl
import pytest

import topictide
from tests import invented, stranded
from tests.compare import assert_one_count, chain_about
from tests.marked import MARKS, edit_at_random, marked, withheld
from tests.web.report.pages import data_of, everything_in

POSTS = marked(invented.posts(per_day=8))


def marks_in(text):
    return set(re.findall(r"zq\w{3}o", text.lower()))


def sent_on(cli, run):
    """The marks in all that the run gives to send on."""
    path = run._database.path
    texts = [everything_in(run.report()), run.methods(), cli("export", path, "snow").out]
    texts.append(run.summaries().write_json())
    for story in run.stories().filter(~pl.col("hidden"))["story"]:
        for command in ("summarize", path), ("sample", path, "-o", sheet := Path(f"{story}.csv")):
            texts.append(cli(*command, "--story", story).out)
        texts.append(sheet.read_text() if sheet.exists() else "")
        sheet.unlink(missing_ok=True)
    texts.append(cli("summarize", path, "--slot", "2021-03-04").out)
    return marks_in(" ".join(texts))


@pytest.fixture
def run(cli):
    with topictide.track(POSTS, "a.tide", slot="1d", workers=1) as run:
        yield run


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(6))
def test_after_random_edits(cli, seed):
    if seed % 2:
        with stranded.as_planned():
            run = topictide.track(marked(stranded.posts()), "a.tide", slot="1d", workers=1)
    else:
        preset = {"preset": "snow2014", "topics": 20, "partitions": 1} if seed == 4 else {}
        run = topictide.track(POSTS, "a.tide", slot="1d", workers=1, **preset)
    for story in run.stories()["story"]:
        run.summarize(chain=story)
    edit_at_random(run, seed)
    assert withheld(run) and not withheld(run) & sent_on(cli, run)
    assert_one_count(run)


def test_a_hidden_story_is_quoted_nowhere_until_that_is_undone(cli, run):
    comet = chain_about(run, "comet")
    own = marks_in(" ".join(run.posts(story=comet)["id"]))
    run.summarize(slot="2021-03-04")
    summaries = run.summaries()
    wider = run.define("Wider", "comet OR flood")
    size = len(run.posts(story=wider))
    run.hide(comet)
    assert not own & sent_on(cli, run) and "telescope" not in everything_in(run.report())
    assert len(run.posts(story=wider)) == size
    for use in lambda: run.summarize(chain=comet), lambda: run.sample(comet):
        with pytest.raises(topictide.TopictideError, match=r"is hidden.*undo 2"):
            use()
    run.undo(2)
    assert (
        own & sent_on(cli, run) and summaries["text"].is_in(run.summaries()["text"].implode()).all()
    )


@pytest.mark.parametrize("way", ["into", "from", "undone", "split", "rebuilt", "modelled again"])
def test_no_other_edit_unhides_a_story(cli, run, way):
    comet, flood = (chain_about(run, word) for word in ("comet", "flood"))
    own = marks_in(" ".join(run.posts(story=comet)["id"]))
    if way == "undone":
        run.merge(flood, comet)
    run.hide(comet)
    if way in ("into", "from"):
        run.merge(*((flood, comet) if way == "into" else (comet, flood)))
    elif way == "undone":
        run.undo(1)
    elif way == "split":
        with pytest.raises(topictide.TopictideError, match="is hidden"):
            run.split(run.posts(story=comet)["strand"].drop_nulls()[0])
    elif way == "rebuilt":
        run = run.rebuild("b.tide", granularity=10, slot="6h")
    else:
        run.add(invented.posts(per_day=40, seed=1))
    assert not own & sent_on(cli, run)


def test_undoing_a_merge_shows_again_what_only_that_had_hidden(run):
    comet, flood = (chain_about(run, word) for word in ("comet", "flood"))
    run.hide(comet)
    run.merge(flood, comet)
    run.undo()
    assert run.stories().filter("hidden")["story"].to_list() == [comet]


def test_the_word_index_has_nothing_of_a_post_but_what_the_page_shows(tmp_path):
    posts = zip(invented.posts(per_day=60), MARKS, strict=False)
    posts = [post | {"text": f"{post['text']} {mark}"} for post, mark in posts]
    run = topictide.track(posts, slot="1d", workers=1)
    page = run.report(tmp_path / "a.html")
    words, others = (
        data_of(page, "words"),
        [data_of(page, part) for part in ("core", "details", "trees", "strands", "subjects")],
    )
    shown = marks_in(str(others))
    assert 0 < len(shown) < 1_000 and marks_in(" ".join(words["vocabulary"])) <= shown
    stream = " ".join(words["vocabulary"][max(word, 0)] or "|" for word in words["words"])
    passages = [p for one in others[4]["subjects"] for p in (*one["typical"], *one["random"])]
    quoted = {post["id"] for post in (*others[1]["posts"], *passages)}
    for id, text in run.posts()["id", "text"].rows():
        assert (text in stream) == (id in quoted)


def test_no_folder_is_named(cli, tmp_path):
    for number, post in enumerate(invented.posts({"flood": range(2)}, per_day=6)):
        file = (
            tmp_path / "papers" / f"client{number % 2}secret" / f"{post['time'][:10]} {number}.txt"
        )
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(f"{post['text']}.\n\n" * 9)
    for path, *options in ("whole.tide",), ("cut.tide", "--passages"):
        assert cli("run", tmp_path / "papers", "-o", path, *options).status == 0
        run = topictide.open(path)
        story = run.stories()["story"][0]
        sheet = run.sample(story)
        texts = [everything_in(run.report(by=["source", *["document"] * len(options)]))]
        texts += [cli("summarize", path, "--story", story).out, cli("export", path, "snow").out]
        for text in *texts, sheet.write_csv():
            assert ".txt" in text and "secret" not in text and tmp_path.name not in text
        assert run.validate(sheet.with_columns(fits=True))["coded"].item() == len(sheet)
