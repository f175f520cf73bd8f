"""Promise 5 under SIGKILL at moments that no one chose."""

import os
import subprocess
import sys

import pytest

import topictide
from tests import invented
from tests.compare import assert_same_results

pytestmark = pytest.mark.slow

KILLS = 25
# Victims are forked, to spare each the start-up, in which a kill would prove nothing. The parent
# must not use polars, whose threads a fork would lose.
KILLER = """
import os, random, signal, sys, time
import numpy, topictide.pipeline.ingest

topictide.LDA(2, max_iter=1, n_jobs=1).fit(numpy.eye(3, dtype=int))

def start(path):
    if child := os.fork():
        return child
    for piece in sys.argv[2:]:
        topictide.track(piece, path, slot="1d", workers=1)
    os._exit(0)

began = time.monotonic()
assert os.waitpid(start("unbroken.tide"), 0)[1] == 0
seconds, chance, kills = time.monotonic() - began, random.Random(0), 0
while kills < int(sys.argv[1]):
    child = start(f"{kills}.tide")
    time.sleep(chance.uniform(0, seconds))
    os.kill(child, signal.SIGKILL)
    if status := os.waitpid(child, 0)[1]:
        assert os.WTERMSIG(status) == signal.SIGKILL
        kills += 1
    else:
        os.remove(f"{kills}.tide")
        seconds *= 0.9
"""


@pytest.mark.skipif(sys.platform != "linux", reason="forks and kills")
def test_a_run_killed_at_random_moments_opens_and_finishes(tmp_path):
    posts = invented.posts({"flood": (0, 1, 3), "election": (0, 1, 2, 3)}, per_day=12)
    pieces = [
        invented.write(tmp_path / "first", posts[:35]),
        invented.write(tmp_path / "second", posts[35:]),
    ]
    command = [sys.executable, "-c", KILLER, str(KILLS), *pieces]
    subprocess.run(command, cwd=tmp_path, env=os.environ | {"OMP_NUM_THREADS": "1"}, check=True)
    unbroken = topictide.open(tmp_path / "unbroken.tide")
    stages = set()
    for path in (tmp_path / f"{kill}.tide" for kill in range(KILLS)):
        if path.exists():
            with topictide.open(path) as run:
                stages.add((len(run.posts()), len(run.slots())))
        for piece in pieces:
            run = topictide.track(piece, path, slot="1d", workers=1)
        assert_same_results(run, unbroken)
        assert list(tmp_path.glob(f"{path.name}*")) == [path]
    assert {stored for stored, _ in stages} == {35, len(posts)}
