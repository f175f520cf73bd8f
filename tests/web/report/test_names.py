import pytest
from polars.testing import assert_frame_equal

import topictide
from tests import invented
from tests.compare import chain_about
from tests.web.report.pages import data_of
from topictide import TopictideError


def labels(run):
    return dict(run.chains().select("chain", "label").iter_rows())


def test_a_name_shows_everywhere_and_survives_an_append(cli, run_file, planted):
    flood = chain_about(planted, "flood")
    assert cli("rename", run_file, flood, " The\nspring floods ").status == 0
    run = topictide.open(run_file)
    assert_frame_equal(run.timeline(), planted.timeline())
    run.add(invented.posts({"flood": [10, 11]}, seed=1), workers=1)
    name = "The spring floods"
    assert labels(run)[flood] == name
    assert name in cli("show", run_file).out and name in cli("export", run_file, "chains").out
    assert name in [chain["label"] for chain in data_of(run.report())["stories"]]
    assert name in run.plot_chain(flood).layout.title.text
    run.rename(flood, "")
    assert labels(run)[flood].startswith("flood ")


def test_a_provisional_chain_is_refused_until_its_slot_closes():
    run = topictide.track(invented.posts({"flood": [0, 1], "comet": [1]}), slot="1d", workers=1)
    with pytest.raises(TopictideError, match="still open"):
        run.rename(chain_about(run, "comet"), "Comet")
    run.add([invented.post("comet", 2.5, "later")])
    run.rename(chain_about(run, "comet"), "Comet")
    assert "Comet" in labels(run).values()


def test_refusals(cli, run_file, tmp_path):
    assert "no chain 99" in cli("rename", run_file, 99, "A").error()
    assert "200 characters" in cli("rename", run_file, 1, "A" * 201).error()
    assert "no such run" in cli("rename", "absent.tide", 1, "A").error()
    assert "no story 'flood'" in cli("rename", run_file, "flood", "A").error()
    with pytest.raises(TopictideError, match="no chain"):
        topictide.open(run_file).rename([1], "A")
    assert list(tmp_path.iterdir()) == [run_file]


def test_rebuild_carries_names_by_their_posts_and_lists_the_lost(cli, run_file, planted):
    old = {word: chain_about(planted, word) for word in ("strike", "comet")}
    for word, chain in old.items():
        cli("rename", run_file, chain, word.upper())
    command = ("rebuild", run_file, "-o", "new.tide", "--since", "2021-03-07", "--workers", 1)
    done = cli(*command)
    assert f'#{old["comet"]} "COMET"' in done.err and '"STRIKE"' not in done.err
    new = topictide.open("new.tide")
    strike = chain_about(new, "strike")
    assert strike != old["strike"]
    assert {chain: name for chain, name in labels(new).items() if name.isupper()} == {
        strike: "STRIKE"
    }
    new.rename(strike, "Docks")
    assert cli(*command).status == 0
    assert labels(new)[strike] == "Docks"
