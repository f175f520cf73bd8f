import gzip

import pytest

from topictide.records import Skipped

CLEAN = """id,time,text
1234567890123456789,2024-03-01T09:15:00Z,"Café shut, 5 € lost"
1234567890123456790,2024-03-02T10:00:00Z,"She said ""run""\"
"""
POSTS = [
    ("1234567890123456789", 1709284500_000000, "Café shut, 5 € lost"),
    ("1234567890123456790", 1709373600_000000, 'She said "run"'),
]


def with_delimiter(delimiter):
    return CLEAN.replace(",", delimiter).replace(f"shut{delimiter}", "shut,")


SPELLINGS = {
    "clean": CLEAN,
    "gzip": gzip.compress(CLEAN.encode()),
    "semicolons": with_delimiter(";"),
    "tabs": with_delimiter("\t"),
    "pipes": with_delimiter("|"),
    "padded": with_delimiter(", "),
    "sep line": "sep=^\n" + with_delimiter("^"),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16 big-endian": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "windows-1252": CLEAN.encode("cp1252"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no last newline": CLEAN.rstrip(),
    "header names": CLEAN.replace("id,time,text", "Tweet ID , Created At (UTC),FULL-TEXT"),
    "title": 'Export; of "posts\nMade by,me\n\n' + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n,,\n\n  \n"),
    "trailing delimiter": CLEAN.replace("\n", ",\n"),
    "nul": CLEAN.replace("shut", "sh\0ut"),
    "ids with a point": CLEAN.replace(",2024", ".0,2024"),
    "ids as formulas": CLEAN.replace("\n1", '\n="1').replace(",2024", '",2024'),
    "backslash escapes": CLEAN.replace('""run""', r"\"run\""),
    "unescaped quotes": CLEAN.replace('""run""', '"run"'),
    "unquoted comma": CLEAN.replace('"Café shut, 5 € lost"', "Café shut, 5 € lost"),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_a_table_reads_the_same_however_it_is_saved(read, spelling):
    assert [(post.id, post.time, post.text) for post in read(SPELLINGS[spelling])] == POSTS


def test_rows_are_numbered_as_in_an_editor(read):
    posts = read('Title\n\ndate,text\n2024-03-01,"two\r\n\r\nlines"\n\n2024-03-02,a\u2028b\n')
    assert [(post.row, post.text) for post in posts] == [(4, "two\n\nlines"), (8, "a\u2028b")]


@pytest.mark.parametrize(
    ("cells", "texts"),
    [
        (['"open', "b", "c"], ['"open', "b", "c"]),
        (['"open', "b", '"c, d"'], ['"open', "b", "c, d"]),
        (['"open', '"b\nb"', "c"], ['"open', "b\nb", "c"]),
        (['"open', "b", 'rain of 5"'], ['"open', "b", 'rain of 5"']),
        (['"Go" she said', "b", '"'], ['"Go" she said', "b", '"']),
    ],
)
def test_a_stray_quote_costs_no_row(read, cells, texts):
    table = "date,text\n" + "".join(f"2024-03-01,{cell}\n" for cell in cells)
    assert [post.text for post in read(table)] == texts


def test_a_line_of_quotes_that_never_close_is_read_in_one_pass(read):
    text = ", ".join(['"wet'] * 100_000)  # a search from each quote would take an hour
    posts = read(f"date, text\n2024-03-01, {text}\n2024-03-02, dry\n")
    assert [post.row for post in posts] == [2, 3]
    assert posts[0].reason.startswith("more cells than the header")
    assert posts[1].text == "dry"


def test_ragged_rows(read):
    short, full, long = read("date,text,author\n2024,short\n2024,a,ann,,\n2024,wet, cold,bo\n")
    assert [(post.text, post.author) for post in (short, full)] == [("short", None), ("a", "ann")]
    assert long.reason.startswith("more cells than the header; put quotes")


def test_a_long_cell_is_whole(read):
    text = "a long line\n" * 50_000
    assert [post.text for post in read(f'date,text\n2024-03-01,"{text}"\n2024,b')] == [text, "b"]


def test_bad_rows_are_skipped_with_a_reason(read):
    items = read("date,text\n,a\ndate,text\n\x1b[31m" + "x" * 99 + ",b\n2024-03-01,c\n")
    assert [(item.row, item.reason) for item in items if isinstance(item, Skipped)] == [
        (2, "no time"),
        (3, "repeats the header"),
        (4, f"unreadable time ' [31m{'x' * 35}...'; see --time-format"),
    ]
    assert items[-1].text == "c"


def test_the_first_of_two_columns_with_one_name_is_read(read):
    assert read("date,text,text\n2024-03-01,first,second\n")[0].text == "first"


@pytest.mark.parametrize(
    ("encoding", "texts"),
    [
        ("gbk", "今天北京下了很大的雨 河水上涨，请居民尽快撤离 市长选举的投票已经开始"),
        ("cp932", "今日は東京で大雨が降りました 川の水位が上がっています"),
        ("cp874", "วันนี้ฝนตกหนักที่กรุงเทพ น้ำในแม่น้ำสูงขึ้น"),
        ("cp1251", "Сегодня сильный дождь Вода поднимается"),
        ("cp1250", "Dziś w Łodzi padał ulewny deszcz rzeka wciąż się podnosi"),
        ("cp1252", "Überflutung größer ação …………"),
    ],
)
def test_a_table_in_a_regional_encoding(read, caplog, encoding, texts):
    table = "date,text\n" + "".join(f"2024-03-01,{text}\n" for text in texts.split())
    assert [post.text for post in read(table.encode(encoding))] == texts.split()
    assert "give --encoding" in caplog.text


def test_windows_1252_is_found_far_down(read, caplog):
    table = "date,text\n" + f"2024-03-01,{'a' * 1000}\n" * 600 + "2024-03-01,naïve\n"
    assert read(table.encode("cp1252"))[-1].text == "naïve"
    assert "read as Windows-1252" in caplog.text


@pytest.mark.parametrize(
    "text", ["✈Gate,#LAX,TSA,#B13 ✪x✪ -///////-", "洪水" * 200_000], ids=["symbols", "long"]
)
def test_valid_utf8_is_never_taken_for_another_encoding(read, text):
    assert read(f'date,text\n2024-03-01,"{text}"\n')[0].text == text


def test_with_its_encoding_named_a_damaged_byte_spoils_one_character(read):
    table = "date,text\n2024,café\n".encode() + b"2024,a\xffb\n" + "2024,née\n".encode()
    assert [post.text for post in read(table, encoding="utf-8")] == ["café", "a\ufffdb", "née"]


def test_a_tsv_of_tweets_without_quoting_keeps_its_quotes(read):
    texts = ['"Go" she said', '"We will rebu...', "calm", 'rain of 5"']
    table = "date\ttext\n" + "".join(f"2024-03-01\t{text}\n" for text in texts)
    assert [post.text for post in read(table)] == texts
