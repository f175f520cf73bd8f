import json

import pytest

from topictide.records import Post

RECORDS = [
    {"id": 1234567890123456789, "time": "2024-03-01T09:15:00Z", "text": 'Café [shut] "{'},
    {"Body": "b", "created_at": 1709373600, "id_str": "7", "user": {"screen_name": "ann"}},
]
LINES = "".join(json.dumps(record) + "\n" for record in RECORDS)
INDENTED = json.dumps(RECORDS, indent=2)
SPELLINGS = {
    "lines": LINES,
    "lines with gaps": "\n" + LINES.replace("\n", "\r\n \r\n"),
    "lines with commas": LINES.replace("\n", ",\n"),
    "joined files": "".join(f"\ufeff{line}\n" for line in LINES.splitlines()),
    "utf-16": LINES.encode("utf-16"),
    "array": json.dumps(RECORDS),
    "indented array": INDENTED,
    "comment": "// exported today\n" + INDENTED,
    "fence": f"```json\n{INDENTED}\n```\n",
    "indented objects": "\n".join(json.dumps(record, indent=2) for record in RECORDS),
    "envelope": json.dumps({"ok": True, "meta": {"n": 2}, "articles": RECORDS, "next": {"a": []}}),
    "pages": "".join(json.dumps({"data": [record], "n": 1}, indent=1) for record in RECORDS),
}


def outcomes(items):
    return [(item.row, item.text if isinstance(item, Post) else item.reason) for item in items]


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_records_read_the_same_however_they_are_saved(read, spelling):
    assert [(p.id, p.time, p.text, p.author) for p in read(SPELLINGS[spelling])] == [
        ("1234567890123456789", 1709284500_000000, 'Café [shut] "{', None),
        ("7", 1709373600_000000, "b", "ann"),
    ]


def test_a_bad_line_costs_no_other(read):
    lines = [
        'cut"}',
        r'{"time": 2024, "text": "half \ud83d\u0000"}',
        "[1]",
        '{"time": 2024, "text": NaN}',
        "[" * 100_000,
        '{"text": "a"}',
        '{"time": 2024}',
        '{"time": 2024, "te',
    ]
    assert outcomes(read("\n".join(lines))) == [
        (1, "not valid JSON: 'cut\"}'"),
        (2, "half \ufffd"),
        (3, "not a JSON object: '[1]'"),
        (4, ""),
        (5, "nested more than 100 levels deep"),
        (6, "no time"),
        (7, ""),
        (8, 'not valid JSON: \'{"time": 2024, "te\''),
    ]


GOOD = '{"time": 2024, "text": "a"}'


@pytest.mark.parametrize("bad", ['{"time": oops}', '{"time": 2024', '{"text": "a "b"\n}'])
def test_a_broken_array_is_refused_with_its_row(refusal, bad):
    assert "row 2 is cut short or not valid JSON" in refusal(f"[{GOOD},\n{bad},\n{GOOD}]")


def test_an_array_as_scripts_and_editors_leave_it(read):
    array = f'[{GOOD},\nnull,\n{{"time": 2024, "text": NaN}},\n{{"time": 2024, "text": "b,]"}},]'
    assert outcomes(read(array)) == [
        (1, "a"),
        (2, "not a JSON object: 'null'"),
        (3, ""),
        (4, "b,]"),
    ]


def test_an_array_is_read_across_blocks(read):
    records = [{"time": 2024, "text": f'{n} "\\],' * 500} for n in range(300)]
    assert outcomes(read(json.dumps(records))) == [(1, record["text"]) for record in records]
    assert [post.row for post in read(json.dumps(records, indent=1))] == list(range(2, 1200, 4))


@pytest.mark.parametrize(("lost", "row"), [(30, 7), (1, 15)])
def test_an_array_that_is_cut_is_refused(refusal, lost, row):
    assert f"row {row} is cut short" in refusal(INDENTED[:-lost])


def test_a_post_with_a_list_is_no_envelope(read):
    record = {"time": 2024, "text": "a", "items": [{"time": 2023, "text": "b"}]}
    assert outcomes(read(json.dumps(record, indent=1))) == [(1, "a")]


def test_format_overrides_detection(read, refusal):
    table = "{a},date,text\n1,2024,b\n"
    assert "--format" in refusal(table)
    assert read(table, format="csv")[0].text == "b"
