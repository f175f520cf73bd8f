import datetime as dt
from decimal import Decimal

import pytest

from topictide.sources import InputOptions


def record(**fields):
    return {"time": "2024-03-01T09:15:00Z", "text": "a"} | fields


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        *((blank, "") for blank in (None, float("nan"), " ", "NaN")),
        *((number, "42") for number in (42, 42.0)),
        (" a &amp; b ", " a &amp; b "),
        (["one", "two"], "one two"),
        ("\ud83d\ude00 \ud83d", "😀 \ufffd"),
    ],
)
def test_text_cells(read, cell, text):
    assert read([record(text=cell)])[0].text == text


def test_a_title_is_enough(read):
    [post] = read("published,headline\n2024-03-01,Dam holds #flood\n")
    assert (post.title, post.text, post.hashtags) == ("Dam holds #flood", "", ("flood",))


def test_only_a_synonym_stands_in_for_a_blank_text(read):
    posts = read([record(full_text=None), record(text="", description="the author's profile")])
    assert [post.text for post in posts] == ["a", ""]


def test_named_fields_match_in_any_case_and_by_path(read):
    nested = {"Doc": {"Words": "b", "at": 2023}, "doc.key": 5}
    names = {"text_field": "doc.words", "time_field": "DOC.AT", "id_field": "Doc.Key"}
    [post] = read([record(**nested)], **names)
    assert (post.id, post.time, post.text) == ("5", 1672531200_000000, "b")


def test_a_title_named_as_the_text_is_not_read_twice(read):
    assert read([record(title="b")], text_field="title")[0].full_text == "b"


def test_kept_fields_are_json_under_the_given_name(read):
    rich = record(label="x", geo={"at": (Decimal("1.5"), float("nan"))}, on=dt.date(2024, 1, 2))
    posts = read([record(), rich], keep_field=("Geo.at", "on"))
    assert [post.fields for post in posts] == [
        {"Geo.at": None, "on": None},
        {"Geo.at": [1.5, None], "on": "2024-01-02"},
    ]
    assert read([rich])[0].fields is None


def test_a_kept_field_that_holds_itself_is_skipped(read):
    loop = []
    loop.append(loop)
    assert "nested" in read([record(loop=loop)], keep_field=("loop",))[0].reason


def test_earlier_options_are_soft_defaults(read):
    earlier = InputOptions(text_field="note", id_field="key", keep_field=("lang",))
    [same] = read([record(note="b", key=1, id=2, lang="en")], earlier=earlier)
    assert (same.text, same.id, same.fields) == ("b", "1", {"lang": "en"})
    [other] = read([record(id=2)], earlier=earlier)
    assert (other.text, other.id, other.fields) == ("a", "2", None)
    assert read([record(note="b")], earlier=earlier, text_field="text")[0].text == "a"


def test_hashtags_and_links_from_the_text(read):
    text = (
        "#Flood #1 it&#39;s #बाढ़ #Flood (https://example.org/a#top), "
        "https://example.org/b_(c). https://example.org/cu…"
    )
    [post] = read([record(text=text)])
    assert post.hashtags == ("Flood", "बाढ़")
    assert post.links == ("https://example.org/a#top", "https://example.org/b_(c)")


@pytest.mark.parametrize(
    "tags",
    ["#b #c", "b,c", "['b', 'c']", ["#b", "c"], [{"text": "b"}, {"tag": "c"}], "#b#c"],
)
def test_hashtags_from_a_column(read, tags):
    assert read([record(text="#a #b", hashtags=tags)])[0].hashtags == ("a", "b", "c")


def test_links_images_and_reposts_from_columns(read):
    urls = "https://example.org/a,b,https://example.org/c"
    [post] = read([record(links=urls, images=["a.png"], repost_of=7.0)])
    assert post.links == ("https://example.org/a,b", "https://example.org/c")
    assert (post.images, post.repost_of) == (("a.png",), "7")


def test_made_ids_depend_on_content_and_occurrence_only(read):
    records = [record(), record(text="b"), record(author="ann"), record(time=2020), record(id="")]
    ids = [post.id for post in read(records)]
    assert len(set(ids)) == 5
    assert {post.id for post in read(records[::-1])} == set(ids)
    # Stored runs rely on this value to know a post again.
    assert (ids[0], ids[4]) == ("b5fe66fa14f81c4b-1", "b5fe66fa14f81c4b-2")


@pytest.mark.parametrize("rounded", ["5.70306E+17", 5.703061336777605e17, "570306133677760000"])
def test_rounded_ids_lose_no_post(read, caplog, rounded):
    posts = read([record(id=rounded), record(id=rounded, text="b")])
    assert posts[0].id != posts[1].id
    assert caplog.text.count("rounded") == 1


def test_ids_that_only_look_rounded_are_kept(read, caplog):
    ids = ["570306133677760000", "570306133677760001", "12e45", "007", "1.2"]
    assert [post.id for post in read([record(id=id) for id in ids])] == ids
    assert not caplog.text
