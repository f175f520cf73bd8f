import re
import sqlite3
from contextlib import closing

import pytest

import topictide
from tests import invented
from tests.compare import chain_about


def line_of(page, chain):
    return next(line for line in page.splitlines() if f" #{chain} " in line)


def merge(run_file, younger, older):
    with closing(sqlite3.connect(run_file)) as connection, connection:
        insert = "INSERT INTO merges (slot, chain, merged_into) SELECT max(slot), ?, ? FROM slots"
        connection.execute(insert, (younger, older))


def test_the_front_page_ranks_the_whole_run_then_the_latest_slot(cli, run_file, planted):
    whole, latest = cli("show", run_file).out.split("Latest slot")
    ranked = [int(chain) for chain in re.findall(r" #(\d+) ", whole)]
    assert set(ranked[:2]) == {chain_about(planted, word) for word in ("strike", "comet")}
    assert f" #{chain_about(planted, 'election')} " in whole.partition("Standing stories")[2]
    by_size = cli("show", run_file, "--rank", "share").out.partition("Latest slot")[0]
    assert [int(chain) for chain in re.findall(r" #(\d+) ", by_size)] == [
        chain_about(planted, word) for word in ("election", "flood", "strike", "comet")
    ]
    assert re.search(
        r"[▁-█]{3}····[▁-█]{2}\[[▁-█]]$", line_of(whole, chain_about(planted, "flood"))
    )
    assert re.match(" 2021-03-10 .*partial", latest)


@pytest.mark.parametrize(
    ("time", "word", "mark"),
    [("2021-03-04", "comet", "NEW"), ("2021-03-08 17:30", "flood", "BACK")],
)
def test_a_slot_marks_new_and_returning_stories(cli, run_file, planted, time, word, mark):
    page = cli("show", run_file, "--slot", time).out
    assert mark in line_of(page, chain_about(planted, word))
    assert mark not in line_of(page, chain_about(planted, "election"))
    assert "partial" not in page.partition("\nSlot ")[2]


@pytest.mark.parametrize("query", ["flood", "#Floods", "river levee"])
def test_search_tells_a_course(cli, run_file, planted, query):
    page = cli("show", run_file, "--search", query).out
    assert "Born  2021-03-01 to 2021-03-03" in page
    assert "Back after 4 quiet slots  2021-03-08 to 2021-03-10" in page
    assert page.startswith(cli("show", run_file, "--chain", chain_about(planted, "flood")).out)


def test_a_merged_chain_counts_towards_the_older_one(cli, run_file, planted):
    older, younger = chain_about(planted, "flood"), chain_about(planted, "comet")
    merge(run_file, younger, older)
    chains = topictide.open(run_file).chains()
    assert chains.filter(chain=younger).select("state", "merged_into").row(0) == ("merged", older)
    together = chains.filter(chains["chain"].is_in([older, younger]))["posts"].sum()
    assert f"{together} posts" in line_of(cli("show", run_file).out, older)
    for view in (["--search", "comet"], ["--chain", younger]):
        assert re.search(f"#{younger} .* joined #{older} ", cli("show", run_file, *view).out)


def test_what_is_not_there(cli, run_file):
    assert "No story is about 'zebra'" in cli("show", run_file, "--search", "zebra").out
    assert "no chain 99" in cli("show", run_file, "--chain", 99).error()
    assert "try --slot '2021-03-10'" in cli("show", run_file, "--slot", "2022").error()
    assert "--slot" in cli("show", run_file, "--slot", "soon").error(status=2)
    assert "only one" in cli("show", run_file, "--chain=1", "--search=a").error(status=2)


def test_posts_are_never_taken_for_markup_or_escape_codes(cli, run_file):
    with closing(sqlite3.connect(run_file)) as connection, connection:
        headline = "[/bold] [red]a :fire: \x1b[2J\x9b2J\u202e b"
        connection.execute("UPDATE timeline SET headline = ?", (headline,))
    for view in ([], ["--search", "flood"], ["--search", "[/b]\x1b"]):
        shown = cli("show", run_file, *view)
        assert "[/bold] [red]a :fire:" in shown.out or "'[/b] '" in shown.out
        assert shown.out.replace("\n", "").isprintable()


def test_the_hour_that_the_clocks_repeat_is_named_with_its_offset(cli):
    posts = [invented.post("river flood", 244 + hour / 24, str(hour)) for hour in (0, 1)]
    topictide.track(posts, "a.tide", slot="1h", timezone="Europe/London")
    assert "2021-10-31 01:00+01:00 to 2021-10-31 01:00+00:00" in cli("show", "a.tide").out


def test_a_given_name_heads_the_story_and_is_searched(cli, run_file, planted):
    comet, flood = chain_about(planted, "comet"), chain_about(planted, "flood")
    cli("rename", run_file, comet, "Visitors of 2021: no flood")
    for view in (["--chain", comet], ["--search", "2021 visitor"], ["--search", "comet"]):
        assert f"#{comet} Visitors of 2021" in cli("show", run_file, *view).out
    both = cli("show", run_file, "--search", "flood").out
    assert both.index(f"#{comet} ") < both.index(f"#{flood} ")
    assert "No story" in cli("show", run_file, "--search", "visitors zebra").out


def test_a_name_outlives_a_merge(cli, run_file, planted):
    older, younger = chain_about(planted, "flood"), chain_about(planted, "comet")
    cli("rename", run_file, younger, "Omens")
    merge(run_file, younger, older)
    assert "Omens" in line_of(cli("show", run_file).out, older)
    assert f"#{older} Omens" in cli("show", run_file, "--search", "omens").out


def test_a_period_has_its_own_front_page_course_and_search(cli, run_file, planted):
    period = ["--since", "2021-03-02", "--until", "2021-03-05"]
    flood, strike = chain_about(planted, "flood"), chain_about(planted, "strike")
    for order in [], ["--rank", "share"], ["--rank", "burst"]:
        page = cli("show", run_file, *period, *order).out
        assert "of 3, 2021-03-02 to 2021-03-04" in page and f" #{strike} " not in page
        assert " 50 posts" in line_of(page, flood)
    assert "50 posts in 2 slots" in cli("show", run_file, *period, "--story", flood).out
    assert " of its 50 posts" in cli("show", run_file, *period, "--search", "river").out
    assert "no posts in 2021-03-02 to" in cli("show", run_file, *period, "--story", strike).error()
    assert "its slots are 2021-03-01" in cli("show", run_file, "--since", "2022").error()
    assert "either --slot" in cli("show", run_file, *period, "--slot", "2021").error(status=2)


def test_a_slot_without_a_story_says_why(cli):
    posts = invented.posts({"flood": [0]})
    posts += [invented.post(f"https://a.test/{n} 👍", 1.5, f"link{n}") for n in range(3)]
    topictide.track(posts, "a.tide", slot="1d", workers=1)
    for command in "show", "summarize":
        assert "post has a usable word" in cli(command, "a.tide", "--slot", "2021-03-02").out


def test_routine_is_folded_away_and_ranked_last(cli):
    posts = invented.posts({"flood": range(4), "comet": [3]})
    posts += [invented.post("Thank you, friend!", n / 50, f"thanks{n}") for n in range(200)]
    run = topictide.track(posts, "a.tide", slot="1d", workers=1)
    story, kind = run.stories().sort("rank")["story", "kind"].row(-1)
    assert (story, kind) == (run.posts().filter(id="thanks0")["story"][0], "routine")
    listed, folded = cli("show", "a.tide").out.split("1 routine story passed over")[:2]
    assert f"#{story} " in folded and f"#{story} " not in listed
    assert line_of(cli("show", "a.tide", "--rank", "share").out, story).startswith(" 1. ")
