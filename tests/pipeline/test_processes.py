import os
import signal
import threading
from concurrent.futures import CancelledError
from contextlib import closing, contextmanager

import pytest

import topictide
from tests import invented
from tests.compare import assert_same_results
from topictide.pipeline import workers
from topictide.pipeline.executor import SharedExecutor
from topictide.pipeline.processes import Process
from topictide.topics import kernels

POSTS = invented.posts(dict.fromkeys(["flood", "comet", "strike"], range(9)), per_day=12)


@contextmanager
def warm_process():
    with closing(Process(os.getpid)) as process:
        process.wait_until_warm()
        yield process


class Held:
    """Stands for a process that is warm only when told so."""

    def __init__(self):
        self.is_warm = threading.Event()
        self.wait_until_warm = self.is_warm.wait

    def compute(self, function, *args):
        return "there", function(*args)


@pytest.fixture
def started(monkeypatch):
    """The processes of a run, each warm from the start, with the calls that it was given."""
    made = []

    class Noted(Process):
        def __init__(self, warm_up):
            super().__init__(warm_up)
            super().wait_until_warm()
            self.pid, self.calls = super().compute(os.getpid), []
            made.append(self)

        def wait_until_warm(self):
            pass

        def compute(self, function, *args):
            self.calls.append(function.__name__)
            return super().compute(function, *args)

    monkeypatch.setattr(workers, "Process", Noted)
    return made


def assert_ended(pid):
    with pytest.raises(ProcessLookupError):
        os.kill(pid, 0)


def test_calls_are_made_here_once_their_process_has_died():
    with warm_process() as process:
        os.kill(process.compute(os.getpid), signal.SIGKILL)
        assert process.compute(divmod, 7, 2) == (3, 1)
        assert process.compute(os.getpid) == os.getpid()


def test_a_faulty_call_raises_its_own_exception_and_closing_ends_the_process():
    with warm_process() as process:
        pid = process.compute(os.getpid)
        assert (pid != os.getpid(), process.compute(bytes, 3 * 2**20)) == (True, bytes(3 * 2**20))
        with pytest.raises(ZeroDivisionError):
            process.compute(divmod, 7, 0)
    assert_ended(pid)


def test_the_caller_works_in_order_while_it_waits_and_no_longer():
    held, done = Held(), []
    with SharedExecutor([held]) as shared:
        first = shared.submit(done.append, 1)
        second = shared.submit(lambda: (first.result(), done.append(2)))
        third = shared.submit(shared.compute, abs, -3)
        second.result()
        assert (done, third.done()) == ([1, 2], False)
        finished = threading.Event()
        third.add_done_callback(lambda _: finished.set())
        held.is_warm.set()
        assert finished.wait(60)
        assert third.result() == ("there", 3)


def test_an_interrupted_executor_leaves_nobody_waiting():
    def interrupt():
        raise KeyboardInterrupt

    held = Held()
    with SharedExecutor([held]) as shared:
        stopped, later = shared.submit(interrupt), shared.submit(int)
        with pytest.raises(KeyboardInterrupt):
            later.result()
        later.add_done_callback(lambda _: held.is_warm.set())
    assert isinstance(stopped.exception(0), KeyboardInterrupt)
    with pytest.raises(CancelledError):
        later.result()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("count", "options"), [(2, {"sentiment": True}), (2, {"preset": "ddtm", "topics": 3}), (6, {})]
)
def test_processes_give_the_tables_of_one_worker(monkeypatch, started, count, options):
    monkeypatch.setattr(workers, "POSTS_FOR_PROCESSES", 20)
    alone, helped = (topictide.track(POSTS, slot="1d", workers=n, **options) for n in (1, count))
    assert len(started) == min(count - 1, 3)
    assert any(process.calls for process in started)
    assert_same_results(helped, alone)
    for process in started:
        assert_ended(process.pid)


@pytest.mark.slow
def test_a_process_starts_while_the_input_is_read_and_ends_if_that_fails(monkeypatch, started):
    def posts():
        yield from POSTS * (1_100 // len(POSTS) + 1)  # more than are looked at ahead
        assert len(started) == 1
        raise OSError("the source broke")

    monkeypatch.setattr(workers, "POSTS_FOR_PROCESSES", 20)
    with pytest.raises(topictide.TopictideError, match="the source broke"):
        topictide.track(posts(), slot="1d", workers=2)
    assert_ended(started[0].pid)


@pytest.mark.slow
@pytest.mark.parametrize("are_compiled", [True, False])
def test_a_small_run_starts_a_process_only_to_share_compiling(monkeypatch, started, are_compiled):
    monkeypatch.setattr(kernels, "are_compiled", lambda: are_compiled)
    assert len(topictide.track(POSTS, slot="1d", workers=4).slots()) == 9
    assert len(started) == (not are_compiled)
