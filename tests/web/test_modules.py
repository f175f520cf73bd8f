import json
import re
import shutil
import subprocess
from importlib.resources import files
from pathlib import Path

import pytest

from topictide.web import modules

UI = Path(str(files("topictide.web") / "ui"))


ENTRIES = {"report.js": {"report.js", "snapshot"}, "app.js": {"app.js", "live", "desk"}}


@pytest.mark.parametrize("entry", ENTRIES)
def test_a_page_has_its_own_and_the_shared_modules_once_and_no_name_twice(entry):
    script, others = modules.script(entry), set().union(*ENTRIES.values()) - ENTRIES[entry]
    for path in UI.rglob("*.js"):
        is_wanted = path.relative_to(UI).parts[0] not in others
        assert script.count(path.read_text("utf-8").partition("\n")[0]) == is_wanted, path
    names = re.findall(r"(?m)^(?:const|let|class|(?:async )?function) (\w+)", script)
    assert len(names) == len(set(names)) > 200


@pytest.mark.skipif(not shutil.which("node"), reason="needs node on PATH")
@pytest.mark.parametrize("entry", ENTRIES)
def test_they_link_as_modules(entry, tmp_path):
    """Linking checks each import, and then the first module to need a page stops the run."""
    folder = shutil.copytree(UI, tmp_path / "ui")
    (folder / "package.json").write_text(json.dumps({"type": "module"}))
    done = subprocess.run(["node", entry], cwd=folder, capture_output=True, text=True)
    assert re.search("ReferenceError: (document|location) is not defined", done.stderr)
