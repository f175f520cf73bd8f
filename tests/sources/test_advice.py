"""A refusal's advice is followed, and the same posts are then read."""

import io
import re
import shlex
import tarfile

import pytest

from tests.sources.test_containers import write_files
from tests.sources.test_documents import zipped

TEXT = "Işık söndü ve iskele kapandı"
TABLE = f"date,text\n2024-03-04,{TEXT}\n"
PAGE = f'<html><meta name="date" content="2024-03-04"><p>{TEXT}</p></html>'


def tarred():
    with tarfile.open(fileobj=(file := io.BytesIO()), mode="w") as archive:
        archive.addfile(tarfile.TarInfo("a.csv"))
    return file.getvalue()


# The files; what the refusal says; then the options to add, or the files as they are mended.
REFUSALS = {
    "order": ({"a": TABLE.replace("2024-03-04", "04/03/2024")}, r"give (--time-format \S+)", None),
    "no text": (
        {"a": f"date,x\n2024-03-04,{TEXT[:4]}"},
        "name it with --text-field",
        "--text-field x",
    ),
    "format": (
        {"a": TABLE.replace("2024-03-04", "4~3~2024 x")},
        "--time-format",
        "--time-format '%d~%m~%Y x'",
    ),
    "blank times": ({"a": f"date,text\n,{TEXT}"}, "do without: (--time-field none)", None),
    "no dates": ({"a.txt": TEXT}, "do without: (--time-field none)", None),
    "a name": ({"a.txt": TEXT}, "begin its name with one", {"2024-03-04 a.txt": TEXT}),
    "a page": ({"a": PAGE}, r"its name lacks \.html", {"a.html": PAGE}),
    "zone": ({"a": TABLE.replace("-04", "-04 09:00 IST")}, "--timezone", "--timezone Asia/Kolkata"),
    "no header": ({"a": TABLE.partition("\n")[2]}, "add one that names", {"a": TABLE}),
    "only texts": (
        {"a": f"{TEXT}\n{TEXT} yine\n"},
        "add a line that names",
        {"a": f"text\n{TEXT}"},
    ),
    "a tar": ({"a": tarred()}, "unpack it, and name the folder", {"a/a.csv": TABLE}),
    "two zips": (
        {"a": zipped({"b.zip": zipped({"a.csv": TABLE})})},
        "unpack the outer",
        {"b.zip": zipped({"a.csv": TABLE})},
    ),
    "commas": (
        {"a": "text,date\nIşık,söndü,2024-03-04"},
        "put quotes around",
        {"a": 'text,date\n"Işık,söndü",2024-03-04'},
    ),
    "a mix": ({"a": TABLE, "b": f"text\n{TEXT}"}, "new run with (--time-field none)", None),
}


@pytest.mark.parametrize("name", REFUSALS)
def test_advice_works(cli, tmp_path, name):
    def run(files, folder, *options):
        write_files(
            tmp_path / folder, {k: v.encode() if type(v) is str else v for k, v in files.items()}
        )
        inputs = sorted((tmp_path / folder).iterdir())
        return cli("run", *inputs, "-o", "a.tide", "--workers", 1, "--subjects", "none", *options)

    files, advice, remedy = REFUSALS[name]
    refused = run(files, "first")
    given = re.search(advice, refused.err.splitlines()[-1])
    assert (refused.status, bool(given)) == (1, True)
    is_mended = isinstance(remedy, dict)
    options = [] if is_mended else shlex.split(remedy or given[1])
    assert ", 0 skipped" in run(remedy if is_mended else files, "then", *options).err
    assert "Işık" in cli("export", "a.tide", "posts").out
