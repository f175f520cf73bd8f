"""Promise 3 across processors."""

import os
import subprocess
import sys

import numpy as np
import pytest
from numpy._core._multiarray_umath import __cpu_dispatch__

import topictide
from tests import invented
from tests.compare import assert_same_results
from topictide.tracking import evidence

# NumPy has code of its own for these on some processors, which rounds float32 otherwise.
UNSTEADY = {np.power, np.log, np.log1p, np.log2, np.log10, np.exp, np.expm1, np.tanh}


def test_the_tracker_takes_no_power_or_logarithm_in_float32(monkeypatch):
    """This holds on any machine, whereas the next test needs one with AVX-512 to fail."""
    seen = set()

    class Watched(np.ndarray):
        def __array_ufunc__(self, function, method, *given, out=None, **options):
            options |= {"out": tuple(map(np.asarray, out))} if out else {}
            plain = [np.asarray(one) if isinstance(one, Watched) else one for one in given]
            result = getattr(function, method)(*plain, **options)
            if function in UNSTEADY:
                seen.add(result.dtype.name)
            return result.view(Watched) if isinstance(result, np.ndarray) else result

    joined = evidence.joined
    monkeypatch.setattr(evidence, "joined", lambda *parts: joined(*parts).view(Watched))
    run = topictide.track(invented.posts(), slot="1d", workers=1)
    run.predict("flood river levee")
    assert seen == {"float64"}


@pytest.mark.slow
def test_the_tables_are_the_same_without_numpys_vector_code(tmp_path):
    posts = invented.write(tmp_path / "posts.jsonl", invented.posts(per_day=150))
    command = [sys.executable, "-m", "topictide", "run", posts, "-o", tmp_path / "plain.tide"]
    without = os.environ | {"NPY_DISABLE_CPU_FEATURES": " ".join(__cpu_dispatch__)}
    subprocess.run([*command, "--slot", "1d"], env=without, check=True, capture_output=True)
    assert_same_results(topictide.open(tmp_path / "plain.tide"), topictide.track(posts, slot="1d"))
