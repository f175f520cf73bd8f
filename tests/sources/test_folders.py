"""Every file is read once or named, no post is lost to another's id, and private ones stay out."""

import json
from pathlib import Path

import pytest

import topictide
from tests.sources.test_containers import write_files
from tests.sources.test_documents import word, zipped
from topictide.records import PRIVATE, Post

TABLE = b"date,text\n2024-03-04,A survey answer\n"
MESSAGE = {"type": "message", "user": "U1", "ts": "1710364500.000000", "text": "Ferry news"}
THREAD = {
    "messages": [{"sender_name": "Ann", "timestamp_ms": 1710364500000, "content": "Ferry news"}]
}
TELEGRAM = {
    "id": 1,
    "type": "message",
    "date": "2024-03-13T22:15:00",
    "from_id": "u",
    "text": "Ferry news",
}
TWEET = {"id_str": "1", "created_at": "Fri Mar 01 10:00:00 +0000 2024", "full_text": "Ferry news"}
# Each export's file of posts, and a file of its own that holds none.
EXPORTS = {
    "whatsapp": {
        "WhatsApp Chat with Ann.txt": "13/03/2024, 21:15 - Ann: 2021 menu.docx (file attached)\n"
        "Ferry news\n",
        "2021 menu.docx": word("Soup"),
    },
    "messenger": {"message_1.json": THREAD, "files/2021.txt": "Soup"},
    "facebook": {
        "your_facebook_activity/messages/inbox/a/message_1.json": THREAD,
        "logged_information/search/history.json": [{"timestamp": 1710364500, "text": "Soup"}],
    },
    "telegram": {
        "result.json": {"messages": [TELEGRAM | {"file": "files/2021.txt"}]},
        "files/2021.txt": "Soup",
    },
    "slack": {"general/2024-03-13.json": [MESSAGE], "users.json": []},
    "twitter": {
        "data/tweets.js": f"window.YTD.tweets.part0 = {json.dumps([{'tweet': TWEET}])}",
        "data/direct-messages.js": "window.YTD.direct_messages.part0 = []",
    },
}


def as_bytes(files):
    texts = {k: v if isinstance(v, str | bytes) else json.dumps(v) for k, v in files.items()}
    return {
        name: text if isinstance(text, bytes) else text.encode() for name, text in texts.items()
    }


def numbered(outlet, rows=6, prefix=""):
    lines = [f"{prefix}{n},2024-03-04,{outlet} story {'abcdefgh'[n]}\n" for n in range(1, rows + 1)]
    return f"id,date,text\n{''.join(lines)}".encode()


@pytest.mark.parametrize("export", EXPORTS)
def test_an_export_hides_no_file_beside_it(read, tmp_path, caplog, export):
    others = {
        "survey.csv": TABLE,
        "2024-03-05 notes.docx": word("Notes"),
        "chats/2024.txt": b"Minutes",
    }
    unread = {"a.png": b"", ".notes.txt": b"Hidden", "model.bin": b"\0\1\2"}
    write_files(tmp_path, as_bytes(EXPORTS[export]) | others | unread)
    (tmp_path / "elsewhere").symlink_to(tmp_path.parent)
    texts = sorted(item.text for item in read(tmp_path))
    assert texts == ["A survey answer", "Ferry news", "Minutes", "Notes"]
    for name in [*EXPORTS[export]][1], *unread, "elsewhere":
        assert name in caplog.text


def test_read_names_every_file_that_run_only_counts(cli, tmp_path):
    write_files(tmp_path / "in", {"a.csv": TABLE} | {f"{n}.png": b"" for n in range(30)})
    assert "and 10 more" in cli("run", "in", "-o", "a.tide").err
    assert cli("read", "in").err.count(".png") == 30


@pytest.mark.parametrize(
    "calls",
    [
        [["in", "in/sub"]],
        [["in/sub", "in"]],
        [["in"], ["in/sub"]],
        [["in/sub"], ["in"]],
        [["in/sub/2024-03-05.txt"], ["in"]],
    ],
)
@pytest.mark.parametrize("passages", [False, True])
def test_a_subfolder_is_read_once(cli, tmp_path, calls, passages):
    long = b"The ferry was halted for the whole of the day. " * 4
    write_files(
        tmp_path / "in", {"2024-03-04.txt": b"Pier", "sub/2024-03-05.txt": long + b"\n\n" + long}
    )
    for paths in calls:
        run = topictide.track(paths, "a.tide", slot="1d", passages=passages, workers=1)
    assert len(run.posts()) == 2 + passages and run.skipped().is_empty()


@pytest.mark.parametrize("prefix", ["", "doc"])
@pytest.mark.parametrize("way", ["together", "in turn", "one name"])
def test_files_that_each_number_their_rows_lose_nothing(cli, tmp_path, prefix, way):
    files = {
        f"{outlet}.csv": numbered(outlet, prefix=prefix) for outlet in ("Post", "Times", "Wire")
    }
    write_files(tmp_path, files)
    for _ in range(2):
        for names in [list(files)] if way == "together" else [[name] for name in files]:
            if way == "one name":
                Path("today.csv").write_bytes(files[names[0]])
            run = topictide.track("today.csv" if way == "one name" else names, "a.tide", slot="1d")
        assert (
            run.posts()["text"].n_unique() == run.posts()["id"].n_unique() == len(run.posts()) == 18
        )
        assert run.skipped().is_empty()
    assert run.erase(run.posts().filter(text="Times story b")["id"].item()) == 1
    assert run.add(list(files)).skipped == 1 and len(run.posts()) == 17


def test_a_correction_in_a_later_export_is_no_second_post(cli, tmp_path):
    write_files(
        tmp_path, {"a.csv": numbered("Post"), "b.csv": numbered("Post", 7).replace(b"y c", b"y z")}
    )
    account = topictide.track("a.csv", slot="1d").add("b.csv")
    assert (account.stored, account.already_stored, account.skipped) == (1, 5, 1)


def test_two_folders_with_the_same_names(cli, tmp_path):
    write_files(tmp_path, {"a/2024-03-04.txt": b"Pier", "b/2024-03-04.txt": b"Ferry"})
    run = topictide.track("a", slot="1d")
    assert [run.add(folder).stored for folder in "bba"] == [1, 0, 0]


def status(visibility, **more):
    record = {"id": "1", "uri": f"https://a.test/{visibility}", "account": {"acct": "ann"}}
    return (
        record
        | {"content": visibility, "created_at": "2024-03-01", "visibility": visibility}
        | more
    )


SLACK = {
    "channels.json": [{"name": "general"}, {"name": "locked", "is_private": True}],
    "groups.json": [{"id": "G1", "name": "board"}],
    "dms.json": [{"id": "D1"}],
    "mpims.json": [{"name": "trio"}],
} | {
    f"{channel}/2024-03-13.json": [MESSAGE | {"text": channel, "ts": f"1710364500.00000{n}"}]
    for n, channel in enumerate(
        ["general", "locked", "board", "D1", "trio", "mpdm-a--b-1", "D024BE91L"]
    )
}
STATUSES = [
    *map(status, ("public", "unlisted", "private", "direct")),
    status("public", uri="b", reblog=status("private")),
]


@pytest.mark.parametrize(
    ("source", "public", "private"),
    [
        (STATUSES, ["public", "unlisted"], 3),
        (zipped(as_bytes(SLACK)), ["general"], 6),
        ("URI,created_at,Visibility ,content\na,2024,public,one\nb,2024,Direct,two\n", ["one"], 1),
        ([TWEET | {"user": {"protected": flag}} for flag in (True, False)], ["Ferry news"], 1),
    ],
    ids=["mastodon", "slack", "a table of statuses", "twitter"],
)
def test_private_posts_are_skipped_and_counted(read, caplog, source, public, private):
    items = read(source)
    assert [item.text for item in items if isinstance(item, Post)] == public
    assert [item.reason for item in items if not isinstance(item, Post)] == [PRIVATE] * private
    assert f"--include-private: {private}" in caplog.text
    assert all(isinstance(item, Post) for item in read(source, include_private=True))


def test_each_call_must_ask_for_private_posts(cli, tmp_path):
    write_files(tmp_path / "slack", as_bytes(SLACK))
    assert "1 stored, 0 already stored, 6 skipped" in cli("run", "slack", "-o", "a.tide").err
    assert "6 stored" in cli("run", "slack", "-o", "a.tide", "--include-private").err
    run = topictide.open("a.tide")
    assert run.skipped().is_empty()
    assert run.add([status("direct")]).skipped == 1
