"""Slots are labelled by the zone data that cut them, whatever polars' own data says."""

import csv
import io
import json
import zoneinfo
from datetime import datetime
from importlib.resources import files

import pytest

import topictide
from tests import invented
from topictide.store import zones

ZONE = "America/Vancouver"


@pytest.fixture
def new_law(tmp_path):
    """Give Vancouver the clocks of another place, as far as Python knows."""

    def forget():
        zoneinfo.ZoneInfo.clear_cache()
        zones._for_frames.cache_clear()
        zones._warn_once.cache_clear()

    def enact(place):
        path = tmp_path / "zoneinfo" / ZONE
        path.parent.mkdir(parents=True)
        path.write_bytes(files("tzdata.zoneinfo").joinpath(place).read_bytes())
        zoneinfo.reset_tzpath([tmp_path / "zoneinfo"])
        forget()

    yield enact
    zoneinfo.reset_tzpath()
    forget()


def made(cli, tmp_path):
    path = invented.write(tmp_path / "a.jsonl", invented.posts({"flood": range(3)}))
    assert cli("run", path, "-o", "a.tide", "--slot", "1d", "--timezone", ZONE).status == 0
    return topictide.open("a.tide")


def test_frames_take_a_zone_with_the_right_clock(cli, tmp_path, new_law, caplog):
    new_law("America/Phoenix")
    run = made(cli, tmp_path)
    for table in (run.slots(), run.posts(), run.timeline(fill=True)):
        assert table["slot"].dt.hour().unique().to_list() == [0]
    assert run.slots()["slot"][1] == datetime.fromisoformat("2021-03-01T00:00-07:00")
    assert run.stories()["first_slot"].dtype.time_zone == "Etc/GMT+7"
    assert "disagree" not in caplog.text


@pytest.mark.parametrize("has_a_stand_in", [True, False])
def test_all_that_is_written_is_at_midnight(
    cli, tmp_path, new_law, monkeypatch, caplog, has_a_stand_in
):
    new_law("America/Phoenix")
    if not has_a_stand_in:
        monkeypatch.setattr(zones, "available_timezones", set)
    run = made(cli, tmp_path)
    days = ["2021-02-28", "2021-03-01", "2021-03-02", "2021-03-03"]
    midnights = [f"{day}T00:00:00-07:00" for day in days]
    rows = csv.DictReader(io.StringIO(cli("export", "a.tide", "slots").out))
    assert [row["slot"] for row in rows] == midnights
    assert cli("export", "a.tide", "snow").out.startswith("28-02-2021 00:00")
    assert "Slot 2021-03-02" in cli("show", "a.tide", "--slot", "2021-03-02").out
    assert {time.hour for time in run.plot_timeline().data[0].x} == {0}
    assert cli("report", "a.tide").status == 0
    options = "--slot", "1d", "--timezone", ZONE, "--json"
    with (tmp_path / "a.jsonl").open() as posts:
        monkeypatch.setattr("sys.stdin", posts)
        events = cli("watch", "-", "-o", "b.tide", *options).out.splitlines()
    assert sorted({json.loads(event)["slot"] for event in events}) == midnights[:-1]
    assert caplog.text.count("disagree") == (not has_a_stand_in)


def test_a_zone_on_which_they_agree_is_kept(cli, tmp_path):
    assert made(cli, tmp_path).slots()["slot"].dtype.time_zone == ZONE
