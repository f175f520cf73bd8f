"""Whatever a file holds, it is stored, skipped or refused in a line."""

import json
from contextlib import suppress

from tests.fuzz.mutating import MARKS, hunt
from tests.fuzz.test_live import ATOM, LINES, PAGE, RSS
from tests.sources import records
from tests.sources.test_cases import CASES
from tests.sources.test_citations import PUBMED, RIS, SCIENCE
from topictide.analysis.validation import codes
from topictide.errors import TopictideError
from topictide.sources import InputOptions, read_posts
from topictide.sources.sheets import read_sheet

pytestmark = MARKS

TIMES = [
    *(records.ISO, records.TWITTER_TIME, "Friday, 1st of March 2024 at 2:02 pm EST", "1709287200"),
    *("1. März 2024, 10.00 Uhr", "25/03/21 10:00:00,5 GMT+0100", "20240301T100000Z", "45352.5"),
    *("1,7E+12", "2019-20", "2024-03", "2024年3月1日 10:00", "2024-03-31 02:30 Europe/Oslo"),
]
SHEETS = [
    'id,text,fits,fits_2,note\np1,"river\nflood",yes,1.0,\np2,dam,no,0,unsure\np3,levee,,?,\n',
    "\ufeffid;coder A\r\np1;x\r\np2;\r\n",
]


def test_files(store, tmp_path):
    def use(case, chance):
        path = tmp_path / f"2024-03-01{chance.choice(['', '.csv', '.txt', '.json', '.html'])}"
        path.write_bytes(case)
        with suppress(TopictideError):
            store(list(read_posts(path, InputOptions())))

    files = [path.read_bytes() for path in sorted(CASES.rglob("*")) if path.is_file()]
    texts = [*LINES, RSS, ATOM, PAGE, RIS, PUBMED, SCIENCE, json.dumps(list(records.ALL), indent=1)]
    hunt([*files, *(text.encode() for text in texts)], use)


def test_times(store):
    def use(case, chance):
        zone = chance.choice(["UTC", "America/Vancouver"])
        post = {"time": case.decode(errors="surrogateescape"), "text": "dam"}
        with suppress(TopictideError):
            store(list(read_posts([post], InputOptions(time_field="time", timezone=zone))))

    hunt([time.encode() for time in TIMES], use)


def test_coding_sheets(tmp_path):
    def use(case, _):
        (path := tmp_path / "sheet.csv").write_bytes(case)
        with suppress(TopictideError):
            name, rows = read_sheet(path)
            places = dict(zip(rows, range(len(rows)), strict=True))
            strata = [place % 2 for place in range(len(rows))]
            codes.by_coder(name, rows, codes.columns(name, rows), [places], strata)

    hunt([sheet.encode() for sheet in SHEETS], use)
