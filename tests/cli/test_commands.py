import dataclasses
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import topictide
from tests import invented
from tests.compare import assert_same_results
from tests.invented import post
from topictide.cli import COMMANDS, options
from topictide.pipeline.ingest import INPUT_OPTIONS
from topictide.pipeline.options import Options
from topictide.settings import Settings


@pytest.mark.parametrize("name", COMMANDS)
def test_help_has_an_example(cli, name):
    helped = cli(name, "--help")
    assert helped.status == 0
    assert f"topictide {name} " in helped.out.partition("Example")[2]


def test_help_imports_nothing_heavy():
    # The list of commands loads every one of them.
    args = [sys.executable, "-X", "importtime", "-m", "topictide", "--help"]
    report = subprocess.run(args, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in report.splitlines()}
    assert "click" in imported
    assert not imported & {"numpy", "numba", "polars", "scipy", "sklearn", "rich"}


def test_the_command_line_and_python_take_the_same_options():
    assert set(options.SETTINGS) == {field.name for field in dataclasses.fields(Settings)}
    assert set(options.INPUT) == set(INPUT_OPTIONS)
    assert {*options.SETTINGS, *options.INPUT, *options.COMPUTE, "complete"} == set(
        Options.__annotations__
    )


def test_unknown_commands_and_none(cli):
    assert "frobnicate" in cli("frobnicate").error(status=2)
    assert cli().status == 2
    assert cli("--version").out == f"topictide {topictide.__version__}\n"


def test_run_ends_with_the_account_the_stories_and_the_next_command(cli, posts_file, planted):
    made = cli("run", posts_file, "-o", "my news.tide")
    assert made.status == 0
    assert "Read 600 records: 600 stored, 0 already stored, 0 skipped." in made.err
    assert "election" in made.out.partition("Top stories")[2]
    assert made.err.endswith("Next: topictide show 'my news.tide'\n")
    assert_same_results(topictide.open("my news.tide"), planted)


def test_a_terminal_gets_a_progress_bar(cli, posts_file, monkeypatch):
    for name, value in {"FORCE_COLOR": "1", "TERM": "xterm"}.items():
        monkeypatch.setenv(name, value)
    made = cli("run", posts_file, "-o", "a.tide")
    assert "600 of 600 posts" in made.err
    assert "Modelling" not in made.out


def test_late_posts_are_told_of_and_counted(cli, run_file):
    invented.write(Path("late.jsonl"), [post("flood river levee", 1, "late")])
    assert "1 post came late" in cli("run", "late.jsonl", "-o", run_file).err
    assert "601 posts" in cli("show", run_file).out


def test_rebuild_takes_settings_and_a_period(cli, run_file):
    args = ["rebuild", run_file, "-o", "part.tide", "--since=2021-03-03", "--until=2021-03-05"]
    assert cli(*args, "--window=1").status == 0
    part = topictide.open("part.tide")
    assert (part.settings.slot, part.settings.window) == ("1d", 1)
    assert part.slots()["slot"].dt.day().to_list() == [3, 4]
    assert "label" in part.posts().columns
    assert "0 stored, 100 already stored" in cli(*args, "--window=1").err
    assert "exists already" in cli(*args).error()
    assert "exists already" in cli("rebuild", run_file, "-o", run_file).error()
    assert "--since" in cli("rebuild", run_file, "-o", "none.tide", "--since", "2022").error()


@pytest.mark.slow
def test_a_hindsight_run_is_marked_and_takes_no_new_posts(cli, posts_file):
    args = ["run", posts_file, "-o", "past.tide", "--hindsight"]
    assert "leave out --hindsight" in cli(*args).error()
    args += ["--preset", "ddtm", "--topics", 4]
    assert cli(*args).status == 0
    assert "hindsight" in cli("show", "past.tide").out
    before = topictide.open("past.tide").posts()
    assert "0 stored, 600 already stored" in cli(*args).err

    invented.write(Path("more.jsonl"), [post("flood river levee", 11, "more")])
    assert "topictide rebuild" in cli("run", "more.jsonl", "-o", "past.tide").error()
    assert topictide.open("past.tide").posts().equals(before)
    assert cli("rebuild", "past.tide", "-o", "live.tide", "--no-hindsight").status == 0
    assert cli("run", "more.jsonl", "-o", "live.tide").status == 0


def test_read_prints_posts_as_understood(cli):
    Path("in.csv").write_text(
        "id,date,title,body,desk\n7,2021-03-01 09:00,Dam,holds #Flood \x9b1m,north\n8,,x,y,z\n",
        "utf-8",
    )
    read = cli("read", "in.csv", "--timezone", "Europe/Paris", "--keep-field", "desk")
    assert json.loads(read.out) == {
        "id": "7",
        "time": "2021-03-01T09:00:00+01:00",
        "text": "Dam holds #Flood \x9b1m",
        "hashtags": ["Flood"],
        "links": [],
        "images": [],
        "author": None,
        "repost_of": None,
        "desk": "north",
    }
    assert "\x9b" not in read.out
    assert "row 3: no time" in read.err


@pytest.mark.parametrize("name", ["read", "show", "export"])
@pytest.mark.slow
def test_a_closed_pipe_is_no_error(name, run_file, posts_file):
    args = {"read": [posts_file], "show": [run_file], "export": [run_file, "posts"]}[name]
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer) as pipe:
        command = [sys.executable, "-m", "topictide", name, *args]
        ended = subprocess.run(command, stdout=pipe, stderr=subprocess.PIPE)
    said = ended.stderr.splitlines()
    complaints = [line for line in said if b": reading " not in line and b": keeping " not in line]
    assert (ended.returncode, complaints) == (0, [])
