"""What researchers download: invented files in the shape of each maker's own."""

import datetime as dt
import io
import json
import shutil
from pathlib import Path

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from tests.sources.test_documents import zipped
from topictide.records import Post
from topictide.sources.formats import documents, stack_exchange

FILES = Path(__file__).with_name("cases") / "files"
LATE, SHUT = "The ferry is late", "The bridge is shut"
PAPERS = [
    "Tides and piers We measure how tides wear wooden piers.",
    "Ferry timetables We compare the timetables of island ferries.",
    "Harbour silt We model how silt fills small harbours.",
    "Storm walls We test concrete walls against storm waves.",
]
OWN_DAYS = ["2015-06-02", "2016-01-01", "2018-01-01", "2021-11-20"]
# Each post's day, or all of them at once, and its title and text.
RIGHT = {
    "2024-03-14_tracked.docx": (
        "2024-03-14",
        [
            "The board approved the ferry. A whole new paragraph. It sails to Bergen on "
            "Mondays BOXED CELL"
        ],
    ),
    "2024-03-14_hyphens.pdf": ("2024-03-14", ["The government closed the harbour bridge."]),
    "2024-03-14_lead.pdf": ("2024-03-14", ["The government closed the harbour bridge."]),
    "2024-03-14_minutes.txt": (
        "2024-03-14",
        [
            "Minutes of the harbour board The board met and agreed to buy a ferry. "
            "*** End of Document ***"
        ],
    ),
    "openalex.json": ([f"{year}-03-04" for year in (2015, 2016, 2018, 2021)], PAPERS),
    "zotero-items.json": (OWN_DAYS, PAPERS),
    "date-or-year.csv": (OWN_DAYS, PAPERS),
    "ProQuestDocuments-2024-06-01.txt": (
        ["2021-03-04", "2022-09-15", "2023-01-09"],
        [
            "Ferry halted Storm damage closed the pier, the operator said.",
            "Budget delayed The council waits for missing figures.",
            "Teachers walk out Most schools stayed shut on Monday.",
        ],
    ),
    "discourse-topic.json": (
        ["2024-03-04", "2024-03-05", "2024-03-13"],
        [
            "Ferry cancellations The ferry is cancelled again this morning.",
            "The pier was damaged in the storm.",
            "Crossings resume on Friday, the operator says.",
        ],
    ),
    "wos_early_access.txt": (
        ["2023-01-01", "2019-01-01"],
        ["Ferries and tides Ferries run late.", "Bridges in wind Bridges shut."],
    ),
    "ris_provider.ris": (
        ["2024-03-14", "2024-09-02", "2024-01-01"],
        [
            "Ferry late The ferry is late.",
            "Bridge shut The bridge is shut.",
            "Wrapped Levels of DNA damage rose in crews, and the UK fleet was hit worst, as ER "
            "visits show",
        ],
    ),
    "nexis_update.txt": (
        ["2024-03-14", "2024-03-15"],
        [
            "Ferry late The ferry was late. UPDATE: The ferry has sunk. All were saved.",
            "Bridge shut UPDATE: The bridge is open again. It was shut at dawn.",
        ],
    ),
    "nexis_de.txt": (
        ["2024-03-14", "2024-03-15"],
        ["Ferry late Die Fähre kam spät.", "Bridge shut Die Brücke ist zu."],
    ),
    "whatsapp/notices.txt": (
        "2024-03-14",
        [
            *("Die Fähre ist spät", "Die Brücke ist zu", SHUT, "Das ist die neue Fähre im Hafen"),
            *("The new ferry in port", "first line second line", "Which ferry? Early Late"),
        ],
    ),
    "slack": (
        "2024-03-14",
        [
            "Ferry late, @bo see @harbour @here the notice https://example.org/a?b=1&c=2",
            *("reply in thread", "Pier four is flooded", "Pier five is flooded"),
            *("New alert Crane two is down The crane lost power at dawn", "Great"),
            "Due 14 March ask desk@example.org in @harbour or @harbour",
            *("edited text", "Plan of the pier", "The tide table is wrong"),
        ],
    ),
    "slack_grid": ("2024-03-14", ["Ferry late @bo"]),
    "telegram_chat": (
        "2024-03-14",
        ["Ferry late", "The harbour bridge is closed all week", "Which ferry", "Pier shut"],
    ),
    "telegram_pictures": ("2024-03-14", ["Ferry late again"] * 3),
    "front-matter": (
        [f"2024-03-{day}" for day in range(14, 19)],
        [
            "Ferry late Text one",
            "Bridge Text two",
            "Pandoc Text three",
            "Hugo Text four",
            "Note Text five",
        ],
    ),
    "epoch1904.xlsx": ("2024-03-14", ["Formatted", "Serial, General format"]),
    "europresse.html": (
        ["2024-03-04", "2024-03-05", "2024-03-13"],
        [
            "Le bac reste à quai La tempête a endommagé la jetée.",
            "Le budget est reporté Le conseil attend encore des chiffres.",
            "Les enseignants en grève La plupart des écoles sont fermées.",
        ],
    ),
    "list.mbox": (
        ["2024-03-04", "2024-03-04", "2024-03-05"],
        [
            "Ferry cancelled The ferry is cancelled again.",
            "Ferry cancelled The pier is damaged.",
            "Budget vote The council has put off the vote.",
        ],
    ),
    "Posts.xml": (
        ["2024-03-04", "2024-03-04", "2024-03-05"],
        [
            "Why is my loaf flat? The dough rises, then sinks in the oven.",
            "It has proved for too long.",
            "Can I freeze yeast? I bought far too much.",
        ],
    ),
}


def posts_of(items):
    assert all(isinstance(item, Post) or item.reason.startswith("not a post") for item in items)
    return [item for item in items if isinstance(item, Post)]


def when(post, form="%Y-%m-%d"):
    return dt.datetime.fromtimestamp(post.time // 10**6, dt.UTC).strftime(form)


def said(items):
    return [(when(post), " ".join(post.full_text.split())) for post in posts_of(items)]


@pytest.mark.parametrize("name", RIGHT)
def test_a_download_reads_right_as_it_is_and_from_a_zip_of_a_later_day(read, tmp_path, name):
    days, texts = RIGHT[name]
    right = list(zip([days] * len(texts) if isinstance(days, str) else days, texts, strict=True))
    assert said(read(FILES / name)) == right
    assert (
        said(read(Path(shutil.make_archive(tmp_path / "2025-01-02", "zip", FILES, name)))) == right
    )


@pytest.mark.parametrize(
    "name", ["de12", "fr_ca", "ko", "old_ios", "pt12", "tr", "zh", "zh_spaced"]
)
def test_a_phones_words_for_the_time_of_day(read, name):
    found = [(when(p, "%d %H:%M"), p.author, p.text) for p in read(FILES / f"whatsapp/{name}.txt")]
    assert found == [("14 09:05", "Ann", LATE), ("14 21:05", "Bo", SHUT)]


@pytest.mark.parametrize(
    ("time", "clock"),
    [
        ("2024. 3. 14 오전 12:05:00", "00:05"),
        ("2024/03/14 中午12:05", "12:05"),
        ("2024/03/14 凌晨1:05", "01:05"),
        ("14.03.24, 1:05 nachts", "01:05"),
        ("14.03.24, 1:05 nachm.", "13:05"),
        ("14/3/2024، 9:05 م", "21:05"),
        ("14 марта 2024 г., 21:05", "21:05"),
        ("jeudi 14 mars 2024 à 21h05", "21:05"),
        ("14 marca 2024, 21:05", "21:05"),
    ],
)
def test_those_words_count_in_a_table_too(read, time, clock):
    assert when(*read([{"time": time, "text": "a"}]), "%Y-%m-%d %H:%M") == f"2024-03-14 {clock}"


def test_a_name_may_have_quotes_and_slack_has_names_for_a_whole_organisation(read):
    assert posts_of(read(FILES / "whatsapp/notices.txt"))[2].author == 'Bo "Skipper" Lind'
    assert read(FILES / "slack_grid")[0].author == "ann"


def test_only_a_senders_own_action_is_a_notice(read):
    texts = [post.text for post in posts_of(read(FILES / "messenger"))]
    assert (len(texts), texts[1], texts[29]) == (33, "да", "No sé…")
    assert texts[30:] == [
        *("Ann started a new campaign.", "Government removed the subsidy from the group."),
        "Ann started a cult.",
    ]


@pytest.mark.parametrize(("name", "start"), [("turkish", "Boğaz köprüsü ş"), ("lithuanian", "Dėl")])
def test_turkish_and_baltic_code_pages(read, name, start):
    assert read(FILES / f"enc_{name}.csv")[0].text.startswith(start)


def test_word_shows_no_moved_text_twice_and_no_prompt_of_an_empty_field(read, tmp_path):
    document, run = docx.Document(), "<w:r><w:t>{}</w:t></w:r>".format
    inner = (
        f"<w:moveFrom>{run('Moved')}</w:moveFrom><w:hyperlink>{run('Linked ')}</w:hyperlink>"
        f"<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr><w:sdtContent>{run('Click here')}"
        f"</w:sdtContent></w:sdt><w:moveTo>{run('Moved')}</w:moveTo>"
    )
    document.element.body.insert(0, parse_xml(f"<w:p {nsdecls('w')}>{inner}</w:p>"))
    document.save(file := io.BytesIO())
    assert read(zipped({"2024.docx": file.getvalue()}))[0].text == "Linked Moved"


@pytest.mark.parametrize(
    ("text", "whole"),
    [
        ("the govern-\nment", "the government"),
        ("a long-term plan is long-\nterm", "a long-term plan is long-term"),
        ("north and east: north-\neast", "north and east: north-east"),
        ("Anglo-\nSaxon, Ein- \nund Ausfahrt", "Anglo-Saxon, Ein- \nund Ausfahrt"),
    ],
)
def test_a_hyphen_at_a_lines_end(text, whole):
    assert documents._unhyphenated(text) == whole


def test_front_matter_that_is_no_yaml_or_nests_without_end(read):
    aliases = "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))
    notes = {
        "a.md": "---\ntitle: Ferry: late\ndate: 2024-03-14\n---\nOne",
        "b.md": f"---\ndate: 2024-03-15\na0: &a0 x\n{aliases}title: *a60\n---\nTwo",
    }
    assert said(read(zipped(notes))) == [("2024-03-14", "Ferry: late One"), ("2024-03-15", "Two")]


def test_crossref_and_csl_are_dated_by_their_issue(read):
    later = {"date-time": "2024-03-04T10:00:00Z", "date-parts": [[2024, 3, 4]]}
    works = [
        {"DOI": "10.1/a", "title": ["Tides"], "abstract": "<jats:p>We measure.</jats:p>"}
        | {"issued": {"date-parts": [[2011, 12]]}, "created": later, "indexed": later},
        {"id": "b", "title": "Silt", "issued": {"date-parts": [["2018"]]}, "accessed": later},
    ]
    answer = json.dumps({"status": "ok", "message": {"items": works}})
    right = [("2011-12-01", "Tides We measure."), ("2018-01-01", "Silt")]
    assert said(read(answer)) == said(read(works)) == right


def test_a_table_is_not_dated_by_when_its_rows_were_added(read):
    rows = [{"Date Added": "2024-03-04 10:00", "Issued On": "2015-06-02", "Title": "Tides"}]
    assert said(read(rows)) == [("2015-06-02", "Tides")]


def test_a_forums_quotations_whispers_and_absent_posts(read):
    topic = json.loads((FILES / "discourse-topic.json").read_text())
    posts = topic["post_stream"]["posts"]
    posts[1]["cooked"] = f'<aside class="quote"><blockquote>a</blockquote></aside><p>{LATE}</p>'
    posts[2]["post_type"] = 4
    topic["post_stream"]["stream"].append(103)
    _, reply, whisper, absent = read([topic])
    assert (reply.text, whisper.reason[:7], "print=true" in absent.reason) == (
        LATE,
        "private",
        True,
    )


def test_a_whole_dump_of_stack_exchange(read, refusal, monkeypatch, caplog):
    row = '<row Id="1" PostId="1" Text="a &lt; b" CreationDate="2024-03-06T23:30:00.000" />'
    dump = {
        "Comments.xml": f'\ufeff<?xml version="1.0"?>\r\n<comments>\r\n  {row}\r\n</comments>',
        "Posts.xml": (FILES / "Posts.xml").read_text(),
        "Users.xml": '<users><row Id="1" AboutMe="I bake" CreationDate="2024-03-04"/></users>',
    }
    posts = read(zipped(dump), timezone="Asia/Tokyo")
    assert [post.id for post in posts] == ["comment-1", "1", "2", "3"]
    assert (posts[0].text, when(posts[0], "%d %H:%M")) == ("a < b", "06 23:30")
    assert "Users.xml" in caplog.text
    assert "cut short" in refusal(dump["Posts.xml"][:-20])
    monkeypatch.setattr(stack_exchange, "MAX_RECORD_CHARS", 300_000)
    assert "longer than the limit" in refusal(f'<posts><row Id="1" Body="{"a" * 2_000_000}"/>')
