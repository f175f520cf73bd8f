"""The benchmarks' scorer, on planted answers and beside the scripts that come with the corpora."""

import random
import runpy
from pathlib import Path

import polars as pl
import pytest

from benchmarks.quality import audits, scoring

TOOLS = Path(__file__).parents[3] / "shared/tools"
needs_tools = pytest.mark.skipif(not TOOLS.is_dir(), reason="no reference scorer")
SUBJECTS = {"flood": ["flood", "levee"], "comet": [r"comet(?! cleaner)", "orbit"], "none": ["zzz"]}


def score(*cells):
    """Each cell is a number of posts, and their fields."""
    rows = [{"slot": 0, "chain": None} | fields for n, fields in cells for _ in range(n)]
    rows = [row | {"id": str(number)} for number, row in enumerate(rows)]
    return scoring.score(pl.DataFrame(rows, scoring.TRUTH), pl.DataFrame(rows), "chain")


def audit(levels, *cells):
    blank = {"slot": 0, "title": None, "story": None, "strand": None}
    posts = pl.DataFrame([blank | fields for n, fields in cells for _ in range(n)])
    return audits.Audit(SUBJECTS, posts).matches(levels)


def test_the_true_groups_score_one():
    figures = score(*((10, {"label": str(n), "chain": n, "block": "a"}) for n in range(3)))
    assert figures.pop("groups") == 3
    assert len(figures) == 8
    assert figures == pytest.approx(dict.fromkeys(figures, 1))


def test_one_group_for_a_large_and_a_small_event():
    figures = score((30, {"label": "a", "chain": 1}), (10, {"label": "b", "chain": 1}))
    expected = {"precision": 5 / 8, "recall": 1, "f1": 10 / 13, "ami": 0, "onsets": 1 / 2}
    assert figures == pytest.approx(expected | {"event_f1": (6 / 7 + 2 / 5) / 2, "groups": 1})


def test_posts_without_a_group_are_alone():
    figures = score((10, {"label": "a"}))
    assert (figures["precision"], figures["onsets"], figures["groups"]) == (1, 0, 0)
    assert (figures["recall"], figures["event_f1"]) == pytest.approx((1 / 10, 2 / 11))


def test_chatter_costs_precision_and_other_unlabelled_posts_do_not():
    event = (6, {"label": "a", "chain": 1})
    assert score(event, (2, {"chain": 1}))["precision"] == 1
    assert score(event, (2, {"chain": 1, "chatter": True}))["precision"] == 3 / 4


def test_an_event_that_starts_in_an_older_ones_group_is_missed_for_good():
    figures = score(
        (20, {"label": "a", "chain": 1, "slot": 0}),
        (10, {"label": "b", "chain": 1, "slot": 1}),
        (50, {"label": "b", "chain": 2, "slot": 2}),
    )
    assert figures["onsets"] == 1 / 2


def test_an_audit_finds_a_silence_that_did_not_happen():
    matches = audit(
        ["story"],
        (30, {"text": "Flood", "story": 0}),
        (5, {"text": "the levee", "story": 0}),
        (5, {"text": "lunch", "story": 0}),
        (10, {"title": "FLOOD", "text": "", "story": 2, "slot": 1}),
        (10, {"text": "comet", "slot": 1}),
    )
    assert matches["flood"] == (pytest.approx(21 / 26), 7 / 8, 3 / 4, "story", "0", 1 / 2)
    assert (matches["comet"].f1, matches["comet"].blind) == (0, 1)
    assert (matches["none"].f1, matches["none"].blind) == (0, 0)


def test_each_subject_takes_its_best_level():
    matches = audit(
        ["story", "strand"],
        (5, {"text": "flood", "story": 1, "strand": 1}),
        (5, {"text": "flood", "story": 1, "strand": 2}),
        (5, {"text": "comet", "story": 2, "strand": 3}),
        (5, {"text": "comet cleaner", "story": 2}),
    )
    assert (matches["flood"].level, matches["comet"].level) == ("story", "strand")
    assert audits.figures(matches)["audit_f1"] == pytest.approx(2 / 3)


def random_posts(seed):
    chance, words = random.Random(seed), ["flood", "levee", "comet", "orbit", "cleaner", "tea"]
    for number in range(600):
        kind = chance.randrange(len(words))
        yield {
            "id": str(number),
            "slot": str(chance.randrange(6)),
            "label": words[kind] if kind else None,
            "chatter": not kind and chance.random() < 0.5,
            "block": str(number % 3),
            "title": chance.choice([None, None, None, chance.choice(words).upper()]),
            "text": f"{words[kind]} {chance.choice(words)}",
            "story": chance.choice([None, kind, kind // 2, chance.randrange(12)]),
            "strand": chance.choice([None, kind, chance.randrange(40)]),
        }


def as_csv(rows):
    return [{key: "" if cell is None else str(cell) for key, cell in row.items()} for row in rows]


@needs_tools
@pytest.mark.parametrize("seed", range(8))
def test_the_scores_agree_with_the_reference(seed):
    corpus = list(random_posts(seed))
    if seed % 2:  # The reference takes blocks only where every post has a label.
        corpus = [post for post in corpus if post["label"]]
    else:
        corpus = [{key: post[key] for key in post.keys() - {"block"}} for post in corpus]
    rows = corpus[20:]
    expected = runpy.run_path(str(TOOLS / "score.py"))["score_rows"](corpus, as_csv(rows), "story")
    del expected["assigned"]
    figures = scoring.score(pl.DataFrame(corpus, scoring.TRUTH), pl.DataFrame(rows), "story")
    assert figures == pytest.approx(expected, abs=0.000501)


@needs_tools
@pytest.mark.parametrize("levels", [["story"], ["story", "strand"]])
@pytest.mark.parametrize("seed", range(4))
def test_the_audit_agrees_with_the_reference(seed, levels):
    rows = list(random_posts(seed))
    expected = runpy.run_path(str(TOOLS / "audit.py"))["audit"](SUBJECTS, as_csv(rows), levels)
    keys = "f1", "precision", "recall", "column", "group", "blind"
    assert audits.Audit(SUBJECTS, pl.DataFrame(rows)).matches(levels) == {
        subject: pytest.approx(tuple(result[key] for key in keys))
        for subject, result in expected.items()
    }
