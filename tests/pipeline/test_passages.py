import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import topictide
from tests import invented
from topictide.pipeline.passages import passages, spans

ONE, TWO = ("The ferry sails. " * 9).strip(), ("The school is shut. " * 9).strip()


@pytest.mark.parametrize("gap", ["\n\n", "\r\n \r\n", "\n"])
def test_a_heading_or_a_last_line_joins_its_neighbour(gap):
    text = gap.join(["Boats", ONE, TWO, "Thank you."])
    assert passages(text) == [f"Boats{gap}{ONE}", f"{TWO}{gap}Thank you."]


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.lists(st.sampled_from(["\n", "\n\n", ". ", "word " * 450, "港。" * 600, ONE])))
def test_passages_are_short_and_lose_only_spaces(parts):
    cut = passages("".join(parts))
    assert "".join("".join(cut).split()) == "".join("".join(parts).split())
    assert all(0 < len(passage) <= 2000 for passage in cut)


def test_the_setting_is_stored_and_passages_keep_their_documents_id():
    def speech(id, text):
        return {"id": id, "date": "2024-03-01", "title": "Address", "text": text}

    run = topictide.track([speech("a", f"{ONE}\n\n{TWO}")], passages=True, workers=1)
    account = run.add([speech("a", f"{ONE}\n\n{TWO}"), speech("b", ONE)], workers=1)
    assert (account.stored, account.already_stored) == (1, 2)
    assert run.posts().select("id", "document").rows() == [("a#1", "a"), ("a#2", "a"), ("b", "b")]
    assert run.rebuild(workers=1).posts()["id"].to_list() == ["a#1", "a#2", "b"]
    with pytest.raises(topictide.TopictideError, match="holds only passages"):
        run.rebuild(passages=False)


def test_watch_cuts_them_too(cli, tmp_path, monkeypatch):
    post = {"id": "a", "date": "2024-03-01", "text": f"{ONE}\n\n{TWO}"}
    with invented.write(tmp_path / "in.jsonl", [post]).open() as lines:
        monkeypatch.setattr("sys.stdin", lines)
        assert cli("watch", "-", "-o", "a.tide", "--passages").status == 0
    assert topictide.open("a.tide").posts()["id"].to_list() == ["a#1", "a#2"]


@pytest.mark.parametrize(
    ("text", "count"),
    [
        (
            "News\nFerry stays in port, Zoo welcomes a giraffe; Court fines a man, The weather",
            4,
        ),
        ("Mayor Orla Venwick, Judge Tom Halloran, Captain Ines Marr", 1),
        ("It rained all day, so we stayed in, and nobody came to call", 1),
        ("", 1),
    ],
)
def test_only_a_list_of_headlines_is_cut_into_items(text, count):
    assert len(spans(text)) == count
