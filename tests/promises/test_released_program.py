"""A program written against the first release keeps working."""

import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.slow
def test_a_program_that_uses_all_of_the_first_release(tmp_path):
    program = Path(__file__).with_name("released_program.py")
    ended = subprocess.run(
        [sys.executable, program], cwd=tmp_path, capture_output=True, text=True, timeout=280
    )
    assert ended.returncode == 0, ended.stderr
    assert ended.stdout.endswith("It all works.\n")
