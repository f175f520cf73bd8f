import copy
import json

import msgspec
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import topictide
from tests.sources import records as r
from tests.sources.test_properties import seeded, values
from topictide.records import Post
from topictide.sources import InputOptions

SPELLINGS = {
    "line": json.dumps,
    "indented": lambda record: json.dumps(record, indent=2),
    "array": lambda record: json.dumps([record]),
    "encoded twice": lambda record: json.dumps(json.dumps(record)),
    "dict": lambda record: [record],
}
REPOSTS = {
    "v1": r.V1,
    "v1 search": {"statuses": [r.V1], "search_metadata": {}},
    "v2 page": r.V2_PAGE,
    "v2 stream": r.V2_PAGE | {"data": r.V2_RETWEET},
    "v2 flat": r.V2_FLAT,
    "twarc-csv": r.TWARC_ROW,
    "mastodon": r.BOOST,
    "mastodon context": {"ancestors": [], "descendants": [r.BOOST]},
    "mastodon search": {"accounts": [{"id": "5"}], "statuses": [r.BOOST], "hashtags": []},
    "mastodon frame": {"event": "update", "payload": json.dumps(r.BOOST)},
}


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def content(post):
    return post.time, post.text, post.hashtags, post.links


CONTENT = (r.MICROS, r.TEXT, ("Flood",), (r.LINK,))


@pytest.mark.parametrize("spelling", SPELLINGS)
@pytest.mark.parametrize("name", REPOSTS)
def test_a_repost_has_its_own_id_and_the_whole_original(read, name, spelling):
    [post] = read(SPELLINGS[spelling](REPOSTS[name]))
    assert content(post) == CONTENT
    ids = (r.BOOST["uri"], r.TOOT["uri"]) if "mastodon" in name else (r.ID, r.ORIGINAL)
    assert (post.id, post.repost_of, post.author) == (*ids, "ferry")
    assert post.images == (r.IMAGE,)


def test_twarc_tables_old_and_new(read):
    new = r.TWARC_ROW | {"text": "Boats\\nmud"}
    old = {
        "id": r.ID,
        "created_at": r.ISO,
        "text": json.dumps("Boats\nmud"),
        "public_metrics.retweet_count": "1",
        "referenced_tweets": json.dumps([{"type": "retweeted", "id": r.ORIGINAL}]),
        "entities.hashtags": '[{"start": 0, "tag": "Flood"}]',
    }
    for row in (new, old):
        [post] = read(pl.DataFrame([row]).write_csv(separator=";"))
        assert (post.text, post.hashtags, post.repost_of) == ("Boats\nmud", ("Flood",), r.ORIGINAL)


def test_a_v2_tweet_without_its_time_or_its_original(read):
    bare = {"id": r.ID, "text": "Boats", "edit_history_tweet_ids": [r.ID]}
    dated, cut = read(lines({"data": [bare]}, {"data": [r.V2_RETWEET], "errors": [{}]}))
    assert dated.time == ((int(r.ID) >> 22) + 1288834974657) * 1000
    assert (cut.text, cut.repost_of, cut.author) == ("RT @mill: Boa…", r.ORIGINAL, "5")


@pytest.mark.parametrize("spelling", SPELLINGS)
@pytest.mark.parametrize(
    "record",
    [r.JETSTREAM, r.JETSTREAM_V2, r.VIEW, {"posts": [r.VIEW]}, {"feed": [{"post": r.VIEW}]}],
)
def test_bluesky_takes_the_servers_time_for_a_later_claim(read, record, spelling):
    [post] = read(SPELLINGS[spelling](record))
    assert (post.id, content(post), len(post.images)) == (r.URI, CONTENT, 1)


@pytest.mark.parametrize(
    ("created", "time"),
    [
        ("2014-01-01T00:00:00Z", 1388534400_000000),
        ("0001-01-01T00:00:00Z", r.MICROS),
        ("?", r.MICROS),
    ],
)
def test_bluesky_takes_an_earlier_claim_that_can_be_true(read, created, time):
    record = r.BLUESKY_RECORD | {"createdAt": created}
    update = r.JETSTREAM | {"commit": r.COMMIT | {"operation": "update", "record": record}}
    assert [post.time for post in read([update, r.VIEW | {"record": record}])] == [time] * 2


def test_x_under_its_new_names(read):
    page = json.dumps(r.V2_PAGE)
    for old, new in ("referenced_tweets", "referenced_posts"), ('"tweets"', '"posts"'):
        assert old in page
        page = page.replace(old, new)
    [repost] = read(page.replace("note_tweet", "note_post"))
    assert (content(repost), repost.repost_of) == (CONTENT, r.ORIGINAL)
    [post] = read([{"id": r.ID, "text": "Boa…", "note_post": {"text": "Boats"}}])
    assert (post.text, post.platform) == ("Boats", "twitter")


@pytest.mark.parametrize("history", ["edit_history_tweet_ids", "edit_history_post_ids"])
def test_the_versions_of_an_edited_post_are_one(history):
    versions = [r.ORIGINAL, r.ID]
    edits = [{"id": id, "text": f"Boats {id}", history: versions} for id in versions]
    assert topictide.track(edits, workers=1).posts()["id"].to_list() == [r.ORIGINAL]


def test_a_status_from_two_servers_is_one():
    posts = topictide.track([r.TOOT, r.TOOT | {"id": "77"}], workers=1).posts()
    assert posts["id"].to_list() == [r.TOOT["uri"]]


def test_bluesky_threads_and_reposts(read):
    def node(key, **more):
        return {"post": r.VIEW | {"uri": f"at://{key}"}, **more}

    replies = [node(4, replies=[node(5)]), {"notFound": True}, node(6)]
    thread = {"thread": node(3, parent=node(2, parent=node(1)), replies=replies)}
    ids = [item.id[5:] if isinstance(item, Post) else "-" for item in read([thread])]
    assert "".join(ids) == "12345-6"
    reason = {"by": {"did": "did:plc:mill", "handle": "mill"}, "indexedAt": "2024-03-01T10:00:01Z"}
    [post] = read([{"feed": [{"post": r.VIEW, "reason": reason}]}])
    assert (post.repost_of, post.author, post.time) == (r.URI, "mill", r.MICROS + 10**6)
    assert post.id != r.URI


def test_a_view_under_the_python_sdks_names(read):
    view = {key.replace("indexedAt", "indexed_at"): value for key, value in r.VIEW.items()}
    assert content(read([view])[0]) == CONTENT


def test_a_tweet_without_its_user_or_entities(read):
    [retweet] = read([{key: value for key, value in r.V1.items() if key != "user"}])
    assert (content(retweet), retweet.repost_of) == (CONTENT, r.ORIGINAL)
    tweet = {"id_str": r.ID, "created_at": r.TWITTER_TIME, "full_text": r.ESCAPED}
    [post] = read(f"window.YTD.tweets.part0 = {json.dumps([{'tweet': tweet}])};\n")
    assert (post.id, post.text) == (r.ID, r.TEXT)


@pytest.mark.parametrize("before", ["", lines(r.V1)], ids=["first line", "later line"])
def test_records_without_a_line_end_between_them(read, before):
    posts = read(before + json.dumps(r.COMMENT) + lines(r.SUBMISSION))
    assert [post.id for post in posts[-2:]] == ["t1_a1", "t3_a1"]


def test_mastodons_http_stream(read):
    post, deletion = read(r.EVENT_STREAM)
    assert (content(post), post.row) == (CONTENT, 3)
    assert deletion.reason == "not a post: delete event"


def test_a_file_of_notices_is_no_mistake_in_the_options(cli, tmp_path):
    (tmp_path / "notices").write_text(lines({"limit": {"track": 9}}))
    assert cli("read", tmp_path / "notices").status == 0
    outcome = cli("run", tmp_path / "notices", "-o", "none.tide")
    assert outcome.status == 1
    assert outcome.err.endswith("(row 1: not a post: limit notice)\n")


def test_reddit(read):
    comment, submission, gone = read(
        lines(r.COMMENT, r.SUBMISSION, r.COMMENT | {"body": "[deleted]"})
    )
    assert (comment.id, submission.id, gone.text) == ("t1_a1", "t3_a1", "")
    assert (comment.text[-6:], comment.links) == (" & mud", (f"{r.LINK}?a=1&copy=2",))
    assert (submission.full_text, submission.author) == ("Levee > river", None)
    assert (submission.links, submission.images) == ((r.LINK,), (r.IMAGE,))
    assert comment.time == submission.time == r.MICROS


def test_signal_media(read):
    marked_up, plain = read(lines(r.ARTICLE, r.ARTICLE | {"content": "3 < 4, <ann@example.org>"}))
    assert (marked_up.full_text, marked_up.author) == ("Levee holds Boats & mud", "Valley Post")
    assert plain.text == "3 < 4, <ann@example.org>"


@pytest.mark.parametrize(
    ("record", "kind"),
    [
        ({"delete": {"status": {"id": 1}}}, "delete notice"),
        ({"limit": {"track": 9}}, "limit notice"),
        ({"limit": {"track": 9}, "timestamp_ms": "1709287200000"}, "limit notice"),
        (
            {"event": "follow", "created_at": r.TWITTER_TIME, "source": {}, "target": {}},
            "follow event",
        ),
        (
            {"title": "Too Many Requests", "detail": "", "type": "about:blank", "status": 429},
            "errors",
        ),
        ({"id": "5", "username": "a", "description": "b", "__twarc": {}}, "a user or a list"),
        ({"$type": "error", "error": "ConsumerTooSlow"}, "error ConsumerTooSlow"),
        ({"errors": [{"title": "Not Found"}]}, "errors"),
        ({"meta": {"result_count": 0}}, "an empty page"),
        ({"data": [{"tweet_count": 3}], "meta": {"total_tweet_count": 3}}, "a count of tweets"),
        ({"data": [{"id": "5", "username": "a"}], "meta": {"result_count": 1}}, "a user or a list"),
        ({"did": "did:plc:a", "time_us": r.MICROS, "kind": "identity"}, "identity event"),
        (
            r.JETSTREAM | {"commit": {"operation": "delete", "collection": "app.bsky.feed.post"}},
            "app.bsky.feed.post delete",
        ),
        ({"event": "delete", "payload": "17"}, "delete event"),
    ],
)
def test_notices_are_skipped(read, record, kind):
    assert [item.reason for item in read(lines(record))] == [f"not a post: {kind}"]


@pytest.mark.parametrize(
    "lookalike",
    [
        {"id": 1, "created_at": r.ISO, "user": {"name": "ferry"}, "text": "a &amp; b"},
        {"id": "1", "created_at": r.ISO, "author_id": "5", "text": "a &amp; b"},
        {"time": r.ISO, "account": "ferry", "uri": "/1", "content": "a &amp; b"},
        {"created_at": r.ISO, "user": "ferry", "warning": "", "text": "a &amp; b"},
        {"id": 1, "type": "note", "date": r.ISO, "sender_name": "ferry", "text": "a &amp; b"},
        {"time": r.ISO, "feed": "rivers", "post": "a &amp; b"},
        {"data": [{"id": "1", "time": r.ISO, "text": "a &amp; b"}], "meta": {"page": 1}},
    ],
)
def test_other_records_with_the_same_names_are_read_plainly(read, lookalike):
    [post] = read(lines(lookalike))
    assert (post.text, post.platform, post.time) == ("a &amp; b", "", r.MICROS)


def test_options_reach_into_a_platforms_records(read, refusal):
    [post] = read([r.V1], keep_field=("user.location",), time_format="%d/%m/%Y")
    assert (post.fields, content(post)) == ({"user.location": "Valley"}, CONTENT)
    [post] = read([r.V2_PAGE], keep_field=("author.username",), text_field="text")
    assert (post.fields, post.text) == ({"author.username": "ferry"}, "RT @mill: Boa…")
    [post] = read([r.JETSTREAM], time_field="commit.record.createdAt", id_field="commit.rkey")
    assert (post.time, post.id, post.platform) == (1735689600_000000, "3k", "")
    [post] = read([r.V1], earlier=InputOptions(text_field="text"))
    assert post.text == r.TEXT
    assert "no column 'user.town'" in refusal([r.V1], keep_field=("user.town",))


def test_a_tweet_is_one_post_in_any_format():
    posts = topictide.track([r.V1, r.V2_FLAT, r.TWARC_ROW], slot="1d", workers=1).posts()
    assert posts["id"].to_list() == [r.ID]


def places(value, path=()):
    inner = value.items() if isinstance(value, dict) else enumerate(value)
    for key, item in inner:
        yield (*path, key)
        if isinstance(item, dict | list):
            yield from places(item, (*path, key))


@seeded
@given(st.data())
def test_any_value_anywhere_costs_no_record(read, data):
    records = copy.deepcopy(r.ALL)
    for record in records:
        *path, key = data.draw(st.sampled_from(list(places(record))))
        for step in path:
            record = record[step]
        record[key] = data.draw(values)
    items = read(lines(*[{"time": "25/01/2024", "text": "a"}] * 20, *records))
    assert {item.row for item in items} == set(range(1, len(records) + 21))
    assert len(msgspec.json.decode(msgspec.json.encode(items))) == len(items)
