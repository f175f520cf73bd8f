"""A program written against the first release, with its every function, flag and column.

It must keep working as it stands: add to it, and change nothing. Run it in an empty folder.
"""

import csv
import io
import json
import logging
import os
import runpy
import signal
import subprocess
import sys
import threading
from contextlib import redirect_stderr, redirect_stdout
from datetime import UTC, date, datetime, timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer
from importlib.util import find_spec
from pathlib import Path
from random import Random

import numpy as np
import polars as pl

import topictide

COLUMNS = {
    "posts": """id time slot status topic theme chain score sentiment predicted_tags text title
        author hashtags links images repost_of source row""",
    "slots": "slot slot_end posts texts partial",
    "topics": "slot topic theme rank window_share keywords sentiment",
    "themes": "slot theme keywords chain",
    "chains": "chain label keywords state merged_into first_slot last_slot slots posts headline",
    "timeline": """slot chain event rank posts texts authors share keywords headline example_id
        typical_ids link image negative neutral positive""",
    "terms": "slot chain term weight",
    "bic": "chains log_likelihood parameters bic chosen",
    "previews": "link title image error",
    "summaries": "subject slot slot_end chain posts event text post_ids method model focus without",
    "skipped": "source row reason",
}
INTERVAL = "total share_low share_high partial"
SPLIT = f"slot chain posts share chain_share chain_share_low chain_share_high {INTERVAL}"
FIGURE_COLUMNS = "figure slot topics value note"
FIGURES = """perplexity next_slot_likelihood npmi diversity topic_agreement chain_agreement
    bcubed_precision bcubed_recall bcubed_f1 ami onsets_caught onset_lag chain_precision
    chain_recall"""
WORDS = {
    "flood": "flood river levee rain sandbags bridge rescue valley",
    "election": "election ballot mayor candidate debate voters poll council",
}
ARTICLE = """The river broke its levee on Monday. Boats took residents from their roofs. The council
    will meet to discuss the cost. Doctors worked through the night. Grain prices rose on Friday."""
DAY = "2021-03-02"

# None of these is a default, so that each shows in `run.settings`.
SETTINGS = {
    "slot": "1d",
    "window": 2,
    "topics": 6,
    "iterations": 20,
    "min_count": 1,
    "seed": 7,
    "timezone": "Europe/Paris",
    "grace": "1h",
    "similarity": "latent",
    "partitions": 2,
    "granularity": 1.1,
    "sentiment": True,
    "complete_tags": True,
}
MODEL_OPTIONS = SETTINGS | {
    "stopwords": "stop.txt",
    "sentiment_model": "mood.json",
    "preset": "none",
    "workers": 1,
}
INPUT_OPTIONS = {
    "text_field": "words",
    "time_field": "when",
    "id_field": "key",
    "keep_field": ["label", "status"],
    "time_format": "%d/%m/%Y %H:%M",
    "format": "jsonl",
}
QUICK = {"slot": "1d", "iterations": 10, "workers": 1}


def posts(days):
    for day in days:
        chance = Random(day)
        for number in range(40):
            label = list(WORDS)[number % 2]
            mood = "positive" if number % 4 < 2 else "negative"
            word = ["safe", "fair", "awful", "corrupt"][number % 4]
            yield {
                "id": f"{day}-{number}",
                "time": datetime(2021, 3, 1 + day, 12, number, tzinfo=UTC).isoformat(),
                "text": " ".join([*chance.sample(WORDS[label].split(), 5), word, f"#{label}"]),
                "author": f"writer{number % 5}",
                "label": label,
                "mood": mood,
            }


def oddly_named(days):
    for post in posts(days):
        when = datetime.fromisoformat(post["time"]).strftime(INPUT_OPTIONS["time_format"])
        own = {"key": post["id"], "when": when, "words": post["text"], "status": "seen"}
        yield own | {name: post[name] for name in ("author", "label")}


def lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def flags(options):
    for name, values in options.items():
        for value in values if isinstance(values, list) else [values]:
            yield f"--{name.replace('_', '-')}"
            if value is not True:
                yield value


def command(*args, status=0):
    """Give a command in this process, and return its stdout."""
    out, err = io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True), io.StringIO()
    sys.argv, ended = ["topictide", *map(str, args)], 0
    with redirect_stdout(out), redirect_stderr(err):
        try:
            runpy.run_module("topictide", run_name="__main__")
        except SystemExit as exit:
            ended = exit.code or 0
    assert ended == status, (args, ended, err.getvalue())
    return out.buffer.getvalue().decode()


def started(*args):
    pipes = dict.fromkeys(["stdin", "stdout"], subprocess.PIPE)
    return subprocess.Popen([sys.executable, "-m", "topictide", *args], text=True, **pipes)


def has(found, names):
    missing = set(names.split()) - set(getattr(found, "columns", found))
    assert not missing, missing


def header(text):
    return next(csv.reader(io.StringIO(text)))


def has_the_settings(run):
    assert {name: getattr(run.settings, name) for name in SETTINGS} == SETTINGS
    assert (run.settings.stopwords, run.settings.preset) == (("valley",), "none")
    assert run.settings.hindsight is False and json.loads(run.settings.sentiment_model)


def chain_of(run, label):
    return run.posts().filter(label=label)["chain"].drop_nulls().mode().min()


def is_refused(call, *args, **options):
    try:
        call(*args, **options)
    except topictide.TopictideError:
        return True
    return False


def ctrl_c():
    signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)


def reading_and_training():
    Path("stop.txt").write_text("valley\n")
    Path("posts.jsonl").write_text(lines(posts(range(4))))
    Path("odd.jsonl").write_text(lines(oddly_named(range(4))))
    rows = command("read", "odd.jsonl", *flags(INPUT_OPTIONS), "--timezone", "Asia/Tokyo")
    first = json.loads(rows.splitlines()[0])
    has(first, "id time text hashtags links images author repost_of label status")
    assert (first["id"], first["time"]) == ("0-0", "2021-03-01T12:00:00+09:00")

    frame = pl.DataFrame(posts([0]))
    Path("formats").mkdir()
    frame.write_csv("formats/a.csv")
    frame.write_csv("formats/a.tsv", separator="\t")
    frame.write_json("formats/a.json")
    frame.write_parquet("formats/a.parquet")
    from openpyxl import Workbook

    book = Workbook()
    for row in frame.columns, *frame.rows():
        book.active.append(row)
    book.save("formats/a.xlsx")
    for name in "csv", "tsv", "json", "parquet", "xlsx":
        assert command("read", f"formats/a.{name}", "--format", name).count("\n") == 40
    assert command("read", "formats", "posts.jsonl").count("\n") == 360
    Path("feed.xml").write_text(feed())
    assert command("read", "feed.xml", "--format", "feed").count("\n") == 80

    training = "sentiment", "train", "posts.jsonl", "--label-field", "mood"
    assert "macro" in command(*training, "-o", "mood.json")
    command(*training, "--out", "again.json", "--text-field", "text", "--format", "jsonl")


def commands_that_model():
    given = *flags(MODEL_OPTIONS), "--no-hindsight"
    command("run", "odd.jsonl", "-o", "news.tide", *given, *flags(INPUT_OPTIONS))
    command(
        "run", "posts.jsonl", "--out", "ddtm.tide", "--preset", "ddtm", "--topics", 3, *flags(QUICK)
    )
    off = "--no-sentiment", "--no-complete-tags"
    command("run", "posts.jsonl", "-o", "past.tide", *off, *flags(QUICK))
    assert topictide.open("ddtm.tide").bic()["chosen"].sum() == 1
    command(
        "rebuild", "past.tide", "-o", "part.tide", *given, "--since", DAY, "--until", "2021-03-04"
    )
    assert len(topictide.open("part.tide").posts()) == 80
    for path in "news.tide", "part.tide":
        has_the_settings(topictide.open(path))
    command(
        "rebuild", "ddtm.tide", "--out", "fine.tide", "--hindsight", *off, "--granularity", "fine"
    )
    command("rebuild", "fine.tide", "-o", "snow.tide", "--preset", "snow2014", "--until", DAY)
    assert topictide.open("snow.tide").settings.topics == 1000


def commands_that_read():
    flood, election = (chain_of(topictide.open("news.tide"), label) for label in WORDS)
    command("rename", "news.tide", flood, "High water")
    for options in (
        ["--top", 5, "--rank", "share"],
        ["--slot", DAY, "--rank", "burst"],
        ["--chain", flood],
        ["--search", "Levees"],
    ):
        assert "High water" in command("show", "news.tide", *options)
    steering = "--focus", "levee,river", "--without", election
    assert "levee" in command("summarize", "news.tide", "--chain", flood, *steering)
    assert "High water" in command("summarize", "news.tide", "--slot", DAY, "--top", 5)
    command("report", "news.tide", "-o", "a.html", "--title", "Spring")
    command("report", "news.tide", "--out", "b.html")
    assert "Spring" in Path("a.html").read_text("utf-8") and Path("b.html").exists()
    # No post has a link, so nothing is fetched.
    command("previews", "news.tide", "--top", 3, "--rank", "burst", "--retry")

    for table, columns in COLUMNS.items():
        has(header(command("export", "news.tide", table)), columns)
    for ending, read in (
        ("csv", pl.read_csv),
        ("jsonl", pl.read_ndjson),
        ("parquet", pl.read_parquet),
    ):
        command("export", "news.tide", "posts", "-o", f"out.{ending}")
        has(read(f"out.{ending}"), f"{COLUMNS['posts']} label kept_status")
    split = command("export", "news.tide", "timeline", "--by", "author", "--fill")
    has(header(split), f"{SPLIT} author")
    has(header(command("export", "news.tide", "timeline", "--rank", "burst")), COLUMNS["timeline"])
    command("export", "news.tide", "snow", "--out", "snow.txt", "--rank", "share")
    assert {line.count("\t") for line in Path("snow.txt").read_text("utf-8").splitlines()} == {4}

    options = "--topics", "2,4", "--label-field", "label", "--windows", 1
    rows = json.loads(command("evaluate", "news.tide", *options, "--json"))
    has(rows[0], FIGURE_COLUMNS)
    has([row["figure"] for row in rows], FIGURES)
    assert "perplexity" in command("evaluate", "part.tide", "--windows", "all")
    command("rename", "news.tide", flood, "")
    assert "High water" not in command("show", "news.tide")


def feed():
    items = "".join(
        f"<item><guid>{post['id']}</guid><title>{post['text']}</title>"
        f"<pubDate>{post['time']}</pubDate></item>"
        for post in posts(range(2))
    )
    return f"<rss version='2.0'><channel><title>News</title>{items}</channel></rss>"


class Feed(BaseHTTPRequestHandler):
    """Stops the watch when it comes back for more."""

    def do_GET(self):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(feed().encode())
        self.server.polls += 1
        if self.server.polls == 3:
            ctrl_c()

    def log_message(self, *_):
        pass


def watch_a_feed(out, *options):
    with HTTPServer(("127.0.0.1", 0), Feed) as server:
        server.polls = 0
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/news.rss"
        printed = command("watch", url, "--out", out, "--interval", 0.2, *flags(QUICK), *options)
        server.shutdown()
    assert len(topictide.open(out).posts()) == 80
    return printed


def watching():
    options = *map(str, flags(MODEL_OPTIONS | INPUT_OPTIONS)), "--match", "flood", "--json"
    with started("watch", "-", "-o", "live.tide", *options) as process:
        events = list(
            map(json.loads, process.communicate(lines(oddly_named(range(3))))[0].splitlines())
        )
    assert process.returncode == 0
    assert (events[0]["event"], events[-1]["event"]) == ("born", "closed")
    has(events[0], COLUMNS["timeline"])
    has(events[-1], "slot slot_end posts texts chains")
    assert events[-1]["posts"] == 20
    has_the_settings(topictide.open("live.tide"))
    assert "flood" in watch_a_feed("feed.tide", "--top", 4, "--no-sentiment", "--no-complete-tags")


def exit_statuses():
    assert topictide.__version__ in command("--version")
    assert command("-h") == command("--help") != command("run", "--help")
    command("show", "missing.tide", status=1)
    command("run", "posts.jsonl", "-o", "news.tide", "--seed", 8, status=1)
    command("show", "news.tide", "--nonsense", status=2)
    command("run", "posts.jsonl", "-o", "never.tide", "--slot", "soon", status=2)
    with started("read", "-") as process:
        process.stdout.close()
        process.stdin.write(lines(posts([0])))
    assert process.returncode == 0

    def interrupt():
        with Path("pipe").open("w"):  # Returns once the command is reading.
            ctrl_c()

    os.mkfifo("pipe")
    threading.Thread(target=interrupt, daemon=True).start()
    command("run", "pipe", "-o", "never.tide", status=130)


def tracking_in_python():
    options = MODEL_OPTIONS | INPUT_OPTIONS | {"hindsight": False, "cluster": None}
    run = topictide.track(source="odd.jsonl", out=Path("python.tide"), **options)
    has_the_settings(run)
    Path("more.jsonl").write_text(lines(oddly_named([3, 4])))
    assert run.add(source=["odd.jsonl", Path("more.jsonl")], **options).stored == 40
    run.close()
    assert is_refused(run.posts) and is_refused(topictide.open, "missing.tide")

    warnings = []
    handler = logging.Handler()
    handler.emit = warnings.append
    logging.getLogger("topictide").addHandler(handler)
    run = topictide.track(pl.DataFrame(posts([1, 2])), **QUICK, stopwords=["valley"])
    added = run.add([*posts([0, 2, 3]), {"id": "x", "time": "", "text": "undated"}])
    counts = added.read, added.stored, added.already_stored, added.skipped, added.late
    assert counts == (121, 80, 40, 1, 40) and warnings
    assert len(run.skipped()) == 1 and len(run.posts()) == 160
    rebuilt = run.rebuild(
        out="again.tide",
        since=date(2021, 3, 1),
        until="2021-03-03",
        hindsight=False,
        cluster=None,
        **MODEL_OPTIONS,
    )
    has_the_settings(rebuilt)
    assert isinstance(rebuilt, topictide.Run) and len(rebuilt.posts()) == 80
    assert rebuilt.rebuild(None, topics="auto").settings.topics == "auto"
    if find_spec("pandas"):
        import pandas as pd

        assert len(topictide.track(pd.DataFrame(posts([0])), None, **QUICK).posts()) == 40


def reading_in_python():
    with topictide.open(path="python.tide") as run:
        for table, columns in COLUMNS.items():
            assert isinstance(getattr(run, table)(), pl.DataFrame)
            has(getattr(run, table)(), columns)
        slots = run.slots()
        assert slots["slot_end"][0] - slots["slot"][0] == timedelta(days=1)
        assert slots.schema["slot"].time_zone == "Europe/Paris"
        has(run.timeline(by=None, fill=True, rank="burst"), f"{COLUMNS['timeline']} {INTERVAL}")
        for field in "sentiment", "author", "source", "label":
            has(run.timeline(by=field), f"{SPLIT} {field}")

        flood, election = (chain_of(run, label) for label in WORDS)
        run.rename(chain=flood, label="High water")
        assert run.chains().filter(chain=flood)["label"].item() == "High water"
        run.rename(flood, "")
        course = run.summarize(chain=flood, focus=["levee"], without=election, model=None)
        has(course, COLUMNS["summaries"])
        assert set(course["method"]) == {"extractive"}
        assert set(run.summarize(slot=date(2021, 3, 2), top=1)["subject"]) == {"slot"}
        figures = run.evaluate(topics=[2], label_field="label", windows=1)
        has(figures, FIGURE_COLUMNS)
        has(figures["figure"].to_list(), FIGURES)
        assert run.report().name == "python.html" and run.report("c.html").exists()
        assert "Spring" in run.report(out=Path("d.html"), title="Spring").read_text("utf-8")
        assert "<" in run._repr_html_()

        tree = leaves, linkage = run.hierarchy(slots=slots["slot"][-2:], top=3)
        has(tree.leaves, "leaf slot topic theme chain rank window_share sentiment keywords")
        assert tree.linkage.shape == linkage.shape == (len(leaves) - 1, 4)
        assert len(run.hierarchy(DAY, None).leaves) > 1
        for figure in (
            run.plot_timeline(top=2, share=True),
            run.plot_timeline(2),
            run.plot_chain(id=flood, terms=["levee"]),
            run.plot_chain(flood, "river"),
            run.plot_hierarchy(slots=[DAY], top=3),
            run.plot_hierarchy(DAY, None),
        ):
            assert figure.to_dict()["data"]


def the_estimator():
    counts = np.kron(np.eye(2, dtype=int), np.full((4, 3), 5))
    priors = {"doc_topic_prior": 0.1, "topic_word_prior": 0.02, "optimize_priors": False}
    lda = topictide.LDA(
        n_components=2, **priors, max_iter=30, n_partitions=2, n_jobs=1, random_state=0
    )
    shares = lda.fit(X=counts, y=None).transform(X=counts)
    assert shares[0].argmax() != shares[-1].argmax()
    assert np.allclose(
        topictide.LDA(2).set_params(**lda.get_params()).fit_transform(counts), shares
    )
    assert lda.components_.shape == (2, lda.n_features_in_) and lda.n_iter_ == 30
    assert np.allclose([*lda.doc_topic_prior_, lda.topic_word_prior_], [0.1, 0.1, 0.02])
    assert lda.perplexity(X=counts) > 1 and lda.score(X=counts, y=None) < 0
    assert list(lda.get_feature_names_out()) == ["lda0", "lda1"]
    assert is_refused(lda.fit, counts / 2)


def any_document():
    summarize = topictide.Summarizer(model=None).summarize
    for focus in "grain prices", ["grain"], {"grain": 1, "boats": 0.5}, [("grain", 2)]:
        summary = summarize(text=ARTICLE, focus=focus, without=["levee"])
        assert "Grain" in summary and "levee" not in summary
    assert summarize(ARTICLE, ["grain"], "levee") == summarize(
        ARTICLE, focus="grain", without="levee"
    )


def with_a_cluster():
    from distributed import LocalCluster

    local = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_port": 0}
    with LocalCluster(n_workers=1, processes=False, protocol="tcp://", **local) as cluster:
        address = cluster.scheduler_address
        command("run", "posts.jsonl", "-o", "far.tide", *flags(QUICK), "--cluster", address)
        command("rebuild", "far.tide", "-o", "farther.tide", "--cluster", address)
        watch_a_feed("far-feed.tide", "--cluster", address)
        run = topictide.track(posts(range(3)), **QUICK, cluster=address)
        run.add(posts([3]), cluster=address)
        for other in run.rebuild(cluster=address), topictide.open("farther.tide"):
            assert other.timeline().equals(run.timeline())


def with_a_model():
    """An untrained one, which needs no download."""
    from tokenizers import Tokenizer, models, pre_tokenizers
    from transformers import PreTrainedTokenizerFast, T5Config, T5ForConditionalGeneration

    words = ["<pad>", "</s>", "<unk>", ".", *WORDS["flood"].split()]
    tokenizer = Tokenizer(models.WordLevel({word: n for n, word in enumerate(words)}, "<unk>"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    marks = dict(zip(["pad_token", "eos_token", "unk_token"], words, strict=False))
    PreTrainedTokenizerFast(tokenizer_object=tokenizer, **marks).save_pretrained("tiny")
    sizes = {"vocab_size": len(words), "d_model": 8, "d_kv": 4, "d_ff": 8, "num_layers": 1}
    T5ForConditionalGeneration(T5Config(**sizes, decoder_start_token_id=0)).save_pretrained("tiny")

    assert topictide.Summarizer(Path("tiny")).summarize(ARTICLE)
    with topictide.open("news.tide") as run:
        flood = chain_of(run, "flood")
        assert command("summarize", "news.tide", "--chain", flood, "--model", "tiny")
        assert set(run.summarize(chain=flood, model="tiny")["model"]) == {"tiny"}


if __name__ == "__main__":
    os.environ |= {"COLUMNS": "110", "no_proxy": "127.0.0.1", "HF_HUB_OFFLINE": "1"}
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job ignores it.
    reading_and_training()
    commands_that_model()
    commands_that_read()
    watching()
    exit_statuses()
    tracking_in_python()
    reading_in_python()
    the_estimator()
    any_document()
    if find_spec("distributed"):
        with_a_cluster()
    if find_spec("transformers"):
        with_a_model()
    print("It all works.")
