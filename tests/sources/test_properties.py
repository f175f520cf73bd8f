import csv
import datetime as dt
import io
import json

import msgspec
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from topictide.errors import TopictideError
from topictide.records import Post

seeded = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=50,
    suppress_health_check=list(HealthCheck),
)
texts = st.text(st.sampled_from('ab1 ,;\t"\\\né洪#{}[]\u2028')).map("x{}".format)
near_times = st.lists(
    st.sampled_from([*"-/.:+ TZe0", "1", "13", "2024", "99999", "Oct", "pm", "EST", "a/b", "²"])
).map("".join)
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters()) | near_times,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(), inner, max_size=2),
    max_leaves=3,
)
names = st.sampled_from(["id", "time", "date", "text", "title", "user", "hashtags", "links", "x"])


@seeded
@given(st.lists(texts, min_size=1), st.sampled_from(",;\t"), st.sampled_from(["utf-8", "utf-16"]))
def test_any_written_table_reads_back(read, cells, delimiter, encoding):
    table = io.StringIO()
    rows = [("text", "date"), *((cell, "2024-03-01") for cell in cells)]
    csv.writer(table, delimiter=delimiter).writerows(rows)
    assert [post.text for post in read(table.getvalue().encode(encoding))] == cells


@seeded
@given(st.lists(texts.map(lambda text: text.replace("\n", '"')[1:]), min_size=1))
def test_unescaped_text_loses_no_row(read, cells):
    posts = read("date,text\n" + "".join(f"2024-03-01,{cell}\n" for cell in ["a", *cells]))
    assert [post.row for post in posts] == list(range(2, len(cells) + 3))


@seeded
@given(st.lists(st.dictionaries(names, values), max_size=5))
def test_every_record_is_accounted_for_and_storable(read, records):
    # The sound records also settle the order of day and month.
    records = [{"time": "25/01/2024", "text": "a", "x": 1}] * 20 + records
    for source in (records, "\n".join(map(json.dumps, records)), json.dumps(records)):
        items = read(source, keep_field=("x",))
        assert len(msgspec.json.decode(msgspec.json.encode(items))) == len(records)


@seeded
@given(
    st.sampled_from([b"", b"time,text\n2024,", b'[{"time": 2024, "text": "a"},', b'{"data": [{']),
    st.binary() | texts.map(str.encode),
)
def test_any_bytes_give_rows_in_order_or_a_message(read, opening, rest):
    try:
        rows = [item.row for item in read(opening + rest)]
    except TopictideError as error:
        assert str(error).isprintable()
    else:
        assert rows == sorted(rows) != []


@seeded
@given(
    st.datetimes(dt.datetime(1900, 1, 1), dt.datetime(2024, 1, 1)),
    st.integers(-47, 56).map(lambda quarters: dt.timezone(dt.timedelta(minutes=15 * quarters))),
)
def test_times_round_trip(read, moment, zone):
    moment = moment.replace(tzinfo=zone)
    spellings = [
        "%Y-%m-%dT%H:%M:%S.%f%z",
        "%a %b %d %H:%M:%S.%f %z %Y",
        "%A, %d %B %Y %I:%M:%S.%f %p %z",
        "%Y/%m/%d %H:%M:%S,%f GMT%z",
    ]
    micros = (moment - dt.datetime(1970, 1, 1, tzinfo=dt.UTC)) // dt.timedelta(microseconds=1)
    items = read([{"time": moment.strftime(spelling), "text": ""} for spelling in spellings])
    assert [item.time if isinstance(item, Post) else 0 for item in items] == [micros] * 4
