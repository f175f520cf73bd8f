import json
import re
import shutil
import subprocess
from importlib.resources import files
from pathlib import Path

import pytest

from topictide.web import modules

UI = Path(str(files("topictide.web") / "ui"))


def test_the_report_has_every_module_once_and_no_name_twice():
    script = modules.script("report.js")
    for path in UI.rglob("*.js"):
        assert script.count(path.read_text("utf-8").partition("\n")[0]) == 1, path
    names = re.findall(r"(?m)^(?:const|let|class|(?:async )?function) (\w+)", script)
    assert len(names) == len(set(names)) > 200


def test_only_the_entry_knows_which_source_there_is():
    outside = (path for path in UI.rglob("*.js") if path.parent.name != "snapshot")
    assert [path.name for path in outside if "snapshot/" in path.read_text("utf-8")] == [
        "report.js"
    ]


@pytest.mark.skipif(not shutil.which("node"), reason="needs node on PATH")
def test_they_link_as_modules(tmp_path):
    """Linking checks each import, and then the first module to need a page stops the run."""
    folder = shutil.copytree(UI, tmp_path / "ui")
    (folder / "package.json").write_text(json.dumps({"type": "module"}))
    done = subprocess.run(["node", "report.js"], cwd=folder, capture_output=True, text=True)
    assert "ReferenceError: document is not defined" in done.stderr
