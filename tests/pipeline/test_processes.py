import os
import signal
import time
from contextlib import closing

import pytest

import topictide
from tests import invented
from tests.compare import assert_same_results
from topictide.pipeline import crew
from topictide.pipeline.processes import Processes


def once_ready(processes):
    while (pid := processes.compute(os.getpid)) == os.getpid():
        time.sleep(0.02)
    return pid


def test_a_call_is_made_here_if_its_process_has_died():
    with closing(Processes(1, os.getpid)) as processes:
        os.kill(once_ready(processes), signal.SIGKILL)
        assert processes.compute(divmod, 7, 2) == (3, 1)


def test_a_faulty_call_raises_its_own_exception_and_closing_ends_the_process():
    with closing(Processes(1, os.getpid)) as processes:
        pid = once_ready(processes)
        with pytest.raises(ZeroDivisionError):
            processes.compute(divmod, 7, 0)
    with pytest.raises(ProcessLookupError):
        os.kill(pid, 0)


@pytest.mark.slow
def test_processes_give_the_tables_of_one_worker(monkeypatch):
    started = []

    def ready(*arguments):
        processes = Processes(*arguments)
        pid, close = once_ready(processes), processes.close
        processes.close = lambda: (started.append(processes.compute(os.getpid) == pid), close())
        return processes

    monkeypatch.setattr(crew, "POSTS_FOR_PROCESSES", 1)
    monkeypatch.setattr(crew, "Processes", ready)
    posts = invented.posts(dict.fromkeys(["flood", "comet", "strike"], range(9)), per_day=12)
    alone, helped = (topictide.track(posts, slot="1d", sentiment=True, workers=n) for n in (1, 2))
    assert started == [True]
    assert_same_results(helped, alone)
