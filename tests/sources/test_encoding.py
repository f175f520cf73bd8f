import json

import pytest

import topictide
from topictide.sources import InputOptions

TEXT = "Işık söndü"  # in an encoding that is never found without the option
TABLE = f"date,text\n2024-03-01,{TEXT}\n"


@pytest.mark.parametrize("encoding", ["cp1254", "mac-turkish", "UTF-32", "utf-16-le", "utf-8"])
def test_a_named_encoding_is_used_without_a_warning(read, caplog, encoding):
    lines = json.dumps({"time": 2024, "text": TEXT}, ensure_ascii=False)
    for content in (TABLE, lines, f"[{lines}]"):
        assert read(content.encode(encoding), encoding=encoding)[0].text == TEXT
    assert not caplog.text


def test_a_named_encoding_overrides_a_feeds_own(read):
    feed = (
        '<?xml version="1.0" encoding="iso-8859-1"?><rss version="2.0"><channel><item>'
        f"<title>{TEXT}</title><pubDate>2024-03-01</pubDate></item></channel></rss>"
    )
    assert read(feed.encode("cp1254"), encoding="cp1254")[0].title == TEXT


@pytest.mark.parametrize("name", ["klingon", "hex", "idna", "a\0", 8])
def test_an_unknown_encoding_is_refused(refusal, name):
    assert refusal(TABLE, encoding=name).startswith("unknown --encoding")


def test_an_encoding_that_cannot_be_the_files_is_refused(refusal):
    assert "is not in utf-16" in refusal(TABLE, encoding="utf-16")


@pytest.mark.parametrize("encoding", ["cp1254", "utf-8", "utf-16"])
def test_an_earlier_encoding_applies_to_all_but_unicode(read, encoding):
    assert read(TABLE.encode(encoding), earlier=InputOptions(encoding="cp1254"))[0].text == TEXT


def test_a_run_remembers_its_encoding(cli, tmp_path):
    for day, options in ((1, ("--encoding", "cp1254")), (2, ())):
        (tmp_path / "day.csv").write_text(TABLE.replace("03-01", f"03-0{day}"), "cp1254")
        assert cli("run", "day.csv", "-o", "a.tide", "--workers", 1, *options).status == 0
    assert topictide.open("a.tide").posts()["text"].to_list() == [TEXT] * 2
