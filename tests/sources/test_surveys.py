"""Surveys, and the columns that are kept unasked."""

import io
from pathlib import Path

import openpyxl
import polars as pl
import pytest

import topictide
from topictide.records import UNDATED, Post

FILES = Path(__file__).with_name("cases") / "files"
SCALE = ["Neither agree nor disagree", "I do not agree", "Agree"]


def answers(count=30):
    return [
        {
            "What is your name?": f"Anna Maria Lind{'a' * at}",
            "Do you work?": "Full time",
            "The ferry is good value for money": SCALE[at % 3],
            "How do you come?": ", ".join(["On my own feet", "By the bus", "In a car"][at % 3 :]),
            "What do you like?": f"The crew are kind on trip {at}",
            "Anything else?": f"The roof leaks over seat {at}" * (at % 2),
        }
        for at in range(count)
    ]


@pytest.mark.parametrize("name", ["qualtrics.csv", "survey-two-questions.csv"])
def test_each_open_answer_is_a_post_with_its_question(read, name):
    posts = read(FILES / name)
    assert [type(post) for post in posts] == [Post] * 9
    assert (posts[1].text, posts[1].fields["question"]) == (
        *("Tickets cost too much for families", "What should we change?"),
    )
    assert posts[0].author == posts[1].author != posts[2].author
    assert len({post.id for post in posts}) == 9


def test_qualtrics_names_its_zone_and_a_question_can_be_chosen(read):
    text = (FILES / "qualtrics.csv").read_text()
    zoned = text.replace('""startDate""', '""startDate"",""timeZone"":""America/Denver""')
    assert read(zoned)[0].time - read(text)[0].time == 7 * 3600 * 10**6
    assert [post.text[:7] for post in read(text, text_field="Q3")][:3] == ["Tickets", "The wai", ""]
    assert len({post.id for post in read(text, id_field="ResponseId")}) == 9


@pytest.mark.parametrize("kind", ["csv", "xlsx", "dicts"])
def test_a_survey_without_times_keeps_its_closed_questions_and_no_names(read, kind):
    rows, book, file = answers(), openpyxl.Workbook(), io.BytesIO()
    for row in ["Ferry survey"], [], list(rows[0]), *(list(row.values()) for row in rows):
        book.active.append(row)
    book.save(file)
    table = f"Ferry survey\n\n{pl.DataFrame(rows).write_csv(separator=';')}"
    posts = read({"csv": table, "xlsx": file.getvalue(), "dicts": rows}[kind])
    assert (len(posts), {post.time for post in posts}) == (45, {UNDATED})
    assert posts[2].fields == {
        "question": "Anything else?",
        "Do you work?": "Full time",
        "The ferry is good value for money": SCALE[1],
        "How do you come?": "By the bus, In a car",
    }
    assert "Lind" not in str(posts)


def row(at):
    return {
        "date": "2024-03-04",
        "text": f"We mend the pier in week {at}",
        "Party": f"P{at}",
        "wing": "ab"[at % 2],
        "story": "x",
        "retweet_count": at % 2,
        "serial": f"n{at}",
        "weight": 0.12345,
        "E-Mail": "none given",
        "reach": "ann@example.org",
        "ring": "+44 7700 900000",
        "Last Name": "Lind",
        "remark": "a long remark that a clerk typed into every row of it",
    }


def test_groups_are_kept_and_said_but_no_contacts_counts_or_free_text(cli, tmp_path):
    pl.DataFrame(map(row, range(30))).write_csv(tmp_path / "a.csv")
    assert "keeping 'Party', 'wing', 'kept_story' to" in cli("run", "a.csv", "-o", "a.tide").err
    run = topictide.open("a.tide")
    assert run.posts().columns[-6:] == ["story", "strand", "subject", "Party", "wing", "kept_story"]
    # A later file is too short to show its groups, and one cell holds an address.
    run.add(
        [row(1) | {"text": "New", "more": 1}, row(2) | {"text": "New", "wing": "a@example.org"}]
    )
    assert set(run.posts().filter(text="New")["wing"]) == {"b", None}


def test_none_keeps_only_what_is_named_and_the_model_reads_no_field(read):
    rows = [row(at) | {"text": f"ferry {'late' if at % 3 else 'pier'} storm"} for at in range(30)]
    assert read(rows, keep_field=("none", "serial"))[0].fields == {"serial": "n0"}
    bare = topictide.track(rows, keep_field="none", workers=1).posts()
    assert topictide.track(rows, workers=1).posts().select(bare.columns).equals(bare)


def test_a_later_export_with_more_columns_gives_the_same_posts_and_no_name_is_an_author(read):
    rows = [{"Title": "Ms", "Name": "Ann Lind"} | row for row in answers()]
    first, later = read(rows), read([row | {"Finished": "yes"} for row in rows])
    assert [post.id for post in first] == [post.id for post in later]
    assert (len(first), first[0].title, "Lind" in str(first)) == (45, None, False)


def test_surveymonkeys_second_header_and_a_length_of_time(read):
    table = (
        "Respondent ID,Time taken,Which boats?,,Tell us more\n,,Ferry,Other,Open-Ended Response\n"
        "1,1200,Ferry,my own small boat,The crew are kind\n2,1650,,,Mend the roof now\n"
    )
    assert [(post.time, post.fields["question"]) for post in read(table)] == [
        (UNDATED, question) for question in ("Which boats? Other", "Tell us more", "Tell us more")
    ]
