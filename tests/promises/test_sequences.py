"""Whatever befalls a run and its watched file, no row is lost and the tables are one run's.

TOPICTIDE_SEQUENCES sets how many sequences are tried.
"""

import itertools
import json
import os
import random
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Event

import pytest
from polars.testing import assert_frame_equal

import topictide
from tests import invented
from tests.compare import assert_subjects_add_up, table
from tests.sources.live.conftest import Watcher, wait_until
from topictide.pipeline.watch import watch
from topictide.records import TABLES
from topictide.sources.live import growing, inbox, tail
from topictide.store.database import Database
from topictide.store.meta import Meta
from topictide.store.results import Results

pytestmark = [pytest.mark.slow, pytest.mark.skipif(os.name != "posix", reason="renames open files")]

SEQUENCES = int(os.environ.get("TOPICTIDE_SEQUENCES", 12))
STEPS = 14
OPTIONS = {"slot": "1d", "workers": 1, "topics": 2, "iterations": 2}
HEADER = "id,time,text\n"


class Killed(BaseException):
    pass


class Executioner:
    """After so many more writes, keeps the run's files as a kill would leave them."""

    def __init__(self, run, monkeypatch):
        self.writes_left, self._remains = None, None
        self._files = [run, Path(f"{run}-wal")]
        for owner, name in (Meta, "put"), (Results, "write_slot"):
            monkeypatch.setattr(owner, name, self._counted(getattr(owner, name)))

    def _counted(self, write):
        def counted(*args):
            write(*args)
            if self.writes_left == 0:
                self.writes_left = None
                self._remains = {path: path.read_bytes() for path in self._files if path.exists()}
                raise Killed
            if self.writes_left:
                self.writes_left -= 1

        return counted

    @contextmanager
    def after(self, writes):
        self.writes_left = writes
        try:
            yield
        except Killed:
            for path in self._files:
                path.unlink(missing_ok=True)
            for path, content in self._remains.items():
                path.write_bytes(content)
        finally:
            self.writes_left = None


class Log:
    """The watched file, in the hands of a collector, of logrotate and of an editor."""

    def __init__(self, path, chance):
        self.path, self._chance = path, chance
        self._is_table = chance.random() < 0.5
        self._lines = {}  # of the file, by id
        self._has_header = self._is_table
        self._rotations = 0
        self.kept = set()  # the ids of the rows that nothing has destroyed
        self.path.write_text(HEADER * self._has_header)

    def append(self, posts):
        lines = {post["id"]: self._line(post) for post in posts}
        text = "".join(lines.values())
        cut = self._chance.randrange(len(text))
        with self.path.open("a") as file:
            file.write(text[:cut])
            file.flush()
            time.sleep(self._chance.choice([0, 0.01]))
            file.write(text[cut:])
        self._lines |= lines
        self.kept |= set(lines)

    def rotate(self):
        names = [Path(f"{self.path}.{number}") for number in range(self._rotations + 1, 0, -1)]
        for older, newer in itertools.pairwise(names):
            newer.rename(older)
        self._chance.choice([shutil.move, shutil.copy])(self.path, names[-1])
        self._rotations += 1
        self._start_again()

    def truncate(self):
        self.kept -= set(self._lines)
        self._start_again()

    def rewrite(self):
        gone = {id for id in self._lines if self._chance.random() < 0.3}
        self._lines = {id: line for id, line in self._lines.items() if id not in gone}
        self.kept -= gone
        draft = self.path.with_name("draft") if self._chance.random() < 0.5 else self.path
        draft.write_text(HEADER * self._has_header + "".join(self._lines.values()))
        draft.replace(self.path)

    def _start_again(self):
        time.sleep(0.01)  # Files' times tick only every few milliseconds.
        self._lines, self._has_header = {}, self._is_table and self._chance.random() < 0.5
        self.path.write_text(HEADER * self._has_header)

    def _line(self, post):
        return (",".join(post.values()) if self._is_table else json.dumps(post)) + "\n"


class Sequence:
    def __init__(self, seed, folder, monkeypatch):
        self.chance = random.Random(seed)
        self.path, self.log = folder / "live.tide", Log(folder / "posts.log", self.chance)
        self.executioner = Executioner(self.path, monkeypatch)
        self.audience = Watcher(self.path)
        self.posts, self.day = {}, 0.0
        self.undated, self.added, self.overtaken = set(), set(), set()
        self.edits = {}

    def new_posts(self):
        posts = []
        for _ in range(self.chance.randint(1, 12)):
            self.day += self.chance.expovariate(12)
            words = invented.WORDS[self.chance.choice(["flood", "comet"])].split()[:6]
            id = f"p{len(self.posts):03}"
            posts.append(invented.post(" ".join(self.chance.sample(words, 4)), self.day, id))
            self.posts[id] = posts[-1]
        return posts

    def stored(self):
        with Database(self.path).reading() as session:
            return {post.id for post in session.posts.between(0, 2**62)}

    def accounted_for(self):
        with Database(self.path).reading() as session:
            reasons = " ".join(session.tables.read("skipped")["reason"])
        return self.stored() | {id for id in self.undated if id in reasons}

    # The steps

    def append(self):
        posts = self.new_posts()
        if len(posts) > 1 and self.chance.random() < 0.3:
            posts[-1]["time"] = f"never {posts[-1]['id']}"
            self.undated.add(posts[-1]["id"])
        self.log.append(posts)

    def change_the_file(self):
        steps = [self.append] * 3 + [self.log.rotate, self.log.truncate, self.log.rewrite]
        self.chance.choice(steps)()

    def add(self):
        self.overtaken |= set(self.posts) - self.stored()
        posts = self.new_posts()
        again = self.chance.sample(sorted(self.added), min(len(self.added), 2))
        posts += [self.posts[id] for id in again]
        self.chance.shuffle(posts)
        with self.executioner.after(self.chance.randrange(12)):
            topictide.track(posts, self.path, **OPTIONS)
        with topictide.open(self.path) as run:
            account = run.add(posts, workers=1)
        assert account.read == account.stored + account.already_stored == len(posts)
        self.added |= {post["id"] for post in posts}

    def watch(self, changes=0, killed_after=None, to_the_end=True):
        stop = Event()
        self.audience.has_started.clear()
        arguments = self.path, [str(self.log.path)], OPTIONS, self.audience, stop

        def has_caught_up():
            return self.path.exists() and self.log.kept <= self.accounted_for()

        with self.executioner.after(killed_after), ThreadPoolExecutor(1) as pool:
            watching = pool.submit(watch, *arguments)
            try:
                wait_until(lambda: watching.done() or self.audience.has_started.is_set())
                for _ in range(changes):
                    time.sleep(self.chance.choice([0, 0.005, 0.05]))
                    self.change_the_file()
                if to_the_end:
                    wait_until(lambda: watching.done() or has_caught_up())
            finally:
                stop.set()
            account, _ = watching.result()
            assert account.read == account.stored + account.already_stored + account.skipped

    def watch_for_a_while(self):
        killed_after = self.chance.choice([None, self.chance.randrange(15)])
        self.watch(self.chance.randrange(5), killed_after, self.chance.random() < 0.7)

    def edit(self):
        run, pick = topictide.open(self.path), self.chance.choice
        stories, strands = (table(run, name)[:, 0].to_list() for name in ("stories", "strands"))
        action, arguments = pick(
            [
                ("merge", self.chance.sample(stories, min(len(stories), 2))),
                ("hide", stories and [pick(stories)]),
                ("split", strands and [pick(strands)]),
                ("exclude", [pick(sorted(self.stored()))]),
                ("define", [f"Defined {self.chance.random()}", pick(["river", "orbit OR levee"])]),
                ("undo", []),
            ]
        )
        # Some make no sense, such as a merge of one story, and must then change nothing.
        with suppress(topictide.TopictideError):
            getattr(run, action)(*arguments)
            self.edits = dict(run.edits()["edit", "action"].rows())

    # The end

    def assert_nothing_is_lost(self):
        assert self.log.kept | self.added <= self.accounted_for()
        run = topictide.open(self.path)
        assert dict(run.edits()["edit", "action"].rows()) == self.edits
        posts = run.posts()
        assert posts["id"].is_unique().all()
        assert all(self.posts[id]["text"] == text for id, text in posts["id", "text"].rows())
        assert set(posts.filter(status="late")["id"]) <= self.overtaken
        assert self.audience.announced == sorted(self.audience.announced)
        own = run.stories().filter(run.stories()["kind"] != "defined")
        counted = posts["story"].drop_nulls().value_counts()
        assert dict(own["story", "posts"].rows()) == dict(counted.rows())
        with Database(self.path).reading() as session:
            assert list(session.findings()) == []

    def assert_equals_one_run(self):
        run = topictide.open(self.path)
        for _ in self.edits:
            run.undo()
        assert_subjects_add_up(run)
        posts = table(run, "posts")
        posts = posts.filter(posts["status"] != "late")
        clean = topictide.track([self.posts[id] for id in posts["id"]], **OPTIONS)
        # These count or follow the late posts.
        views = (
            {"slots", "stories", "chains", "strands"} if run.posts().height > len(posts) else set()
        )
        for name in set(TABLES) - {"skipped", "subjects", "post_subjects"} - views:
            own = posts if name == "posts" else table(run, name)
            assert_frame_equal(own, table(clean, name), check_exact=True)


@pytest.mark.parametrize("seed", range(SEQUENCES))
def test_a_sequence(seed, tmp_path, monkeypatch):
    for module in (tail, growing):
        monkeypatch.setattr(module, "POLL_SECONDS", 0.005)
    monkeypatch.setattr(inbox, "_GATHER_SECONDS", 0.02)
    sequence = Sequence(seed, tmp_path, monkeypatch)
    sequence.append()
    sequence.watch()
    steps = [sequence.change_the_file] * 5 + [sequence.watch_for_a_while] * 2
    for step in sequence.chance.choices([*steps, sequence.add, *[sequence.edit] * 2], k=STEPS):
        step()
    sequence.append()
    sequence.watch()
    sequence.assert_nothing_is_lost()
    sequence.assert_equals_one_run()
