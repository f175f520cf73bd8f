"""The package as users get it: in a new environment, outside the checkout."""

import subprocess
import sys
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[1]


@pytest.mark.install
@pytest.mark.timeout(1800)
@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_an_installed_copy_runs(origin, tmp_path, posts_file):
    def call(*args):
        ended = subprocess.run(args, cwd=tmp_path, capture_output=True, text=True)
        assert ended.returncode == 0, ended.stderr
        return ended.stdout

    if origin == "wheel":
        call(sys.executable, "-m", "build", "--outdir", "dist", CHECKOUT)
        (package,) = tmp_path.glob("dist/*.whl")
    elif (CHECKOUT / ".git").exists():
        package = f"git+{CHECKOUT.as_uri()}"
    else:
        pytest.skip("not a git checkout")
    call(sys.executable, "-m", "venv", "env")
    python, program = tmp_path / "env/bin/python", tmp_path / "env/bin/topictide"
    call(python, "-m", "pip", "install", "--no-compile", package)

    assert str(tmp_path) in call(python, "-c", "import topictide; print(topictide.__file__)")
    call(program, "run", posts_file, "-o", "news.tide")
    assert "Back after" in call(program, "show", "news.tide", "--search", "flood")
    assert call(program, "export", "news.tide", "chains").startswith("chain,label,")
