"""The page's subjects, against the run's tables."""

import csv
import io

import pytest

import topictide
from tests.speeches import speeches, subject_about

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def spoken():
    run = topictide.track(speeches(15), slot="1y", keep_field="region", complete=True, workers=1)
    run.rename(subject_about(run, "flood"), "<b>Water</b>")
    return run


def test_a_run_without_events_leads_with_its_subjects_and_their_shares(visit, spoken, planted):
    reader, subjects = visit(spoken), spoken.subjects().sort("share", descending=True)
    assert reader.texts("h2")[0] == "Subjects 4"
    for line, row in zip(reader.texts(".lanes .name p"), subjects.to_dicts(), strict=False):
        assert line.startswith(f"{row['label']} S{row['subject'] % 1000} {row['share']:.0%}")
        assert line.endswith("Rose") == (row["label"] == "<b>Water</b>")
    assert not any(text.startswith("Subjects") for text in visit(planted).texts("h2"))


def test_trends_are_drawn_and_saved_as_the_table_has_them(visit, spoken):
    reader = visit(spoken, "subjects", by="region")
    reader.click(".choices a", "region: North vs others")
    rows = csv.DictReader(io.StringIO(reader.saved(".forest", "csv").decode("utf-8-sig")))
    table = spoken.trends(by="region").filter(contrast="North vs others")
    assert {row["label"]: float(row["low"]) for row in rows} == dict(table["label", "low"].rows())
    assert len(reader.texts(".forest li.sure")) == (table["q"] < 0.05).sum() > 0
    assert b"percentage points" in reader.saved(".forest", "svg").lower()


def test_a_subject_quotes_its_passages_and_not_whole_speeches(visit, spoken):
    reader = visit(spoken, f"subject/{subject_about(spoken, 'flood')}")
    assert reader.text("h1") == "<b>Water</b>"
    texts = reader.texts(".halves .post .text")
    assert len(texts) > 8 and not any("comet" in text or "union" in text for text in texts)


def test_a_story_leads_to_its_subject_and_back(visit, planted):
    story, subject = planted.stories()["story", "subject"].row(0)
    reader = visit(planted, f"story/{story}")
    reader.click(".note a.label")
    assert reader.address == f"#subject/{subject}"
    assert reader.texts(".lanes a.label .id") == [f"#{story}"]
