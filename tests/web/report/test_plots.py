from datetime import datetime

import pytest
from scipy.cluster.hierarchy import dendrogram

import topictide
from tests import invented
from tests.compare import chain_about
from topictide import TopictideError


def named(figure, name):
    return [trace for trace in figure.data if trace.name == name]


@pytest.mark.parametrize("column", ["posts", "share"])
def test_the_timeline_has_a_lane_for_each_top_story(planted, column):
    figure = planted.plot_timeline(2, share=column == "share")
    assert len(figure.layout.annotations) == 3
    flood = chain_about(planted, "flood")
    (bars,) = named(figure, f"#{flood}")
    assert list(bars.y) == planted.timeline().filter(chain=flood)[column].to_list()
    assert bars.marker.pattern.shape == ("",) * 5 + ("/",)
    assert [trace.x for trace in named(figure, "back")] == [(datetime(2021, 3, 8, 12),)]


def test_a_merged_chain_shares_the_lane_of_its_heir(merged):
    figure = merged.plot_timeline()
    (bars,) = named(figure, f"#{chain_about(merged, 'election')}")
    assert bars.yaxis == named(figure, "merge")[0].yaxis
    assert not named(figure, f"#{chain_about(merged, 'comet')}")


def test_a_chain_with_sentiment_and_a_stretch_without_data(moody):
    flood = chain_about(moody, "flood")
    figure = moody.plot_chain(flood, "Rivers")
    weights = moody.terms().filter(chain=flood, term="river")["weight"].to_list()
    assert list(named(figure, "Rivers")[0].y) == [*weights[:3], None, *weights[3:]]
    shares = moody.timeline().filter(chain=flood)["negative"].to_list()
    assert list(named(figure, "negative")[0].y) == shares
    gap, partial = figure.layout.shapes
    assert partial.x0 == datetime(2021, 3, 8)
    assert (gap.x0, gap.x1) == (datetime(2021, 3, 4), datetime(2021, 3, 7))


def test_the_dendrogram_agrees_with_scipy(planted):
    days = ["2021-03-04", "2021-03-09"]
    leaves, linkage = planted.hierarchy(days)
    expected = dendrogram(linkage, no_plot=True)
    figure = planted.plot_hierarchy(days)
    (lines,) = figure.data
    joins = {(lines.x[at : at + 4], lines.y[at : at + 4]) for at in range(0, len(lines.x), 5)}
    assert joins == {
        (tuple(heights), tuple((y - 5) / 10 for y in ys))
        for heights, ys in zip(expected["dcoord"], expected["icoord"], strict=True)
    }
    for label, leaf in zip(figure.layout.yaxis.ticktext, expected["leaves"], strict=True):
        assert label.endswith(f"({leaves['slot'][leaf]:%F}, topic {leaves['topic'][leaf]})")


def test_plotly_takes_no_text_for_markup(run_file):
    run = topictide.open(run_file)
    run.rename(1, "<a href=x>$5")
    assert run.plot_chain(1).layout.title.text == "&lt;a href=x&gt;&#36;5 #1"


def test_refusals_and_empty_runs(planted):
    for call, words in [
        (lambda: planted.plot_chain(99), "no chain 99"),
        (lambda: planted.plot_chain(1, ["zebra"]), "never a top term"),
        (lambda: planted.plot_timeline(0), "top"),
        (lambda: planted.plot_hierarchy("1999"), "no slot"),
    ]:
        with pytest.raises(TopictideError, match=words):
            call()
    empty = topictide.track([invented.post("the", 0, "a")], workers=1)
    assert empty.plot_timeline().layout.title.text == "No stories"
    assert empty.plot_hierarchy("2021-03-01").layout.title.text == "No topics"
