import polars as pl
import pytest

import topictide
from tests import invented, stranded
from tests.compare import assert_same_results
from tests.stranded import DOCKS, ELECTION, FLOOD, STRIKE, VALLEY


@pytest.fixture
def run(strands_file):
    return topictide.open(strands_file)


def test_a_strand_has_the_story_of_its_latest_slot(run):
    strands = run.strands()
    assert strands["strand", "story", "posts"].rows() == [
        (ELECTION, VALLEY, 40),
        (FLOOD, VALLEY, 60),
        (STRIKE, DOCKS, 22),
    ]
    for label, subject in zip(strands["label"], ("election", "flood", "strike"), strict=True):
        assert set(label.lower().replace(",", "").split()) <= set(invented.WORDS[subject].split())
    assert run.chains()["chain", "split_from"].rows() == [(VALLEY, None), (DOCKS, VALLEY)]


def test_a_strand_that_is_its_whole_chain_has_its_words(run):
    columns = ("slot", "posts", "keywords", "headline", "example_id")
    strand = run.timeline(level="strand").filter(chain=DOCKS).select(columns)
    assert strand.rows() == run.timeline().filter(chain=DOCKS).select(columns).rows() != []


def test_the_timeline_is_ranked_and_filled(run):
    second_day = pl.col("slot").dt.day() == 2
    rows = run.timeline(level="strand").filter(second_day)
    assert rows["strand", "event", "rank", "share"].rows() == [
        (FLOOD, "born", 1, 20 / 30),
        (ELECTION, "continuing", 2, 8 / 30),
    ]
    assert run.timeline(level="strand", rank="burst").filter(second_day)["burst"][0] == 20
    filled = run.timeline(level="strand", fill=True).filter(strand=FLOOD)
    assert filled["posts"].to_list() == [0, 20, 0, 20, 20]


def test_they_are_exported(cli, strands_file, run):
    cli("export", strands_file, "strands", "-o", "strands.parquet")
    assert pl.read_parquet("strands.parquet").equals(run.strands())
    timeline = cli("export", strands_file, "timeline", "--level", "strand").out
    assert timeline.startswith("slot,strand,chain,story,")


def test_pieces_equal_the_whole(run):
    posts = stranded.posts()
    with stranded.as_planned():
        pieces = topictide.track(posts[:20], slot="1d", workers=1)
        for start in range(20, len(posts), 25):
            pieces.add(posts[start : start + 25], workers=1)
    assert_same_results(pieces, run)
