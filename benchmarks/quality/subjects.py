"""Subjects against coders' categories, and trends against shuffled data.

python -m benchmarks.quality.subjects CORPORA [--embeddings NAME]
"""

import argparse
import random
import time
from pathlib import Path
from statistics import correlation, fmean

import polars as pl
from sklearn.metrics import adjusted_mutual_info_score

import topictide
from benchmarks.quality.streams import Posts, read
from topictide.pipeline.passages import passages

_CODED = {"bills_2007": "1w", "nyt_front": "3mo", "reuters": "1d"}
# The ten largest areas. The words were written once, from their names.
_CODEBOOK = {
    "Health": "health medicare medical disease hospital",
    "Taxation": "tax revenue deduction income credit",
    "Foreign trade and international finance": "duty tariff trade import export",
    "Armed forces and national security": "military veterans armed defense army",
    "Public lands and natural resources": "land park wilderness forest conservation",
    "Crime and law enforcement": "crime criminal police offense prison",
    "Education": "education school student teacher college",
    "Government operations and politics": "election government employee agency campaign",
    "Energy": "energy fuel oil electric renewable",
    "Commemorations": "commemorate medal honor anniversary memorial",
}
_KEYWORDS = {
    "council": "security council.*reform|reform.*security council",
    "nuclear": "nuclear",
    "palestinian": "palestin",
    "refugees": "refugee|migra",
    "climate": "climate",
}
_SHUFFLED = {"un_speeches": "1y", "bills_2007": "1w"}
_SHUFFLES = 100


def _posts(corpora: Path, name: str) -> Posts:
    return read(corpora / f"{name}.jsonl.gz")


def agreement(corpora: Path, embeddings: str | None) -> None:
    for name, slot in _CODED.items():
        if embeddings and name == "reuters":
            continue
        options = {"slot": slot, "keep_field": "label", "embeddings": embeddings}
        with topictide.track(_posts(corpora, name), **options) as run:
            posts = run.posts().drop_nulls("label")
            ami = adjusted_mutual_info_score(posts["label"], posts["subject"].fill_null(0))
            print(f"{name}: AMI {ami:.3f} with {len(run.subjects())} subjects", flush=True)
            if name == "bills_2007":
                run.refresh(codebook=_CODEBOOK)
                print(f"  codebook of words: macro F1 {_macro_f1(run):.3f}")
                own = {
                    area: posts.filter(label=area)["text"].sample(5, seed=0) for area in _CODEBOOK
                }
                run.refresh(codebook={area: texts.to_list() for area, texts in own.items()})
                print(f"  codebook of five random examples: macro F1 {_macro_f1(run):.3f}")


def _macro_f1(run: topictide.Run) -> float:
    sizes = dict(run.posts()["label"].value_counts().rows())
    found = {area: run.posts(subject=area)["label"] for area in _CODEBOOK}
    return fmean(2 * (own == area).sum() / (len(own) + sizes[area]) for area, own in found.items())


def courses(corpora: Path, _: str | None) -> None:
    """Set a subject's yearly share beside that of the passages with its keyword."""
    posts = _posts(corpora, "un_speeches")
    pieces = [
        (post["id"], post["time"][:4], own) for post in posts for own in passages(post["text"])
    ]
    texts = pl.DataFrame(pieces, ["id", "year", "text"], orient="row")
    size = pl.col("text").str.len_chars()
    with topictide.track(posts, slot="1y") as run:
        subjects, timeline = run.subjects(), run.timeline(level="subject", fill=True)
    for keyword, pattern in _KEYWORDS.items():
        has = pl.col("text").str.contains(f"(?i){pattern}")
        shares = texts.group_by("year", "id").agg(share=(size * has).sum() / size.sum())
        counted = shares.group_by("year").agg(pl.mean("share")).sort("year")["share"]
        row = subjects.filter(pl.col("keywords").list.head(3).list.contains(keyword)).row(
            0, named=True
        )
        own = timeline.filter(subject=row["subject"])["share"]
        print(
            f"{row['label']}: {own[0]:.1%} to {own[-1]:.1%}; keyword {counted[0]:.1%} to "
            f"{counted[-1]:.1%}; r = {correlation(list(own), list(counted)):.2f}"
        )


def false_alarms(corpora: Path, _: str | None) -> None:
    """Subjects ignore time, so a kept field of shuffled times stands for a shuffled run."""
    for name, slot in _SHUFFLED.items():
        posts, chance = _posts(corpora, name), random.Random(0)
        times = pl.Series([post["time"] for post in posts]).rank("dense").to_list()
        authors = sorted({post.get("author", "") for post in posts})
        for draw in range(_SHUFFLES):
            sides = {author: chance.random() < 0.3 for author in authors}
            for post, moment in zip(posts, chance.sample(times, len(times)), strict=True):
                post[f"time{draw}"] = moment + chance.random()
                post[f"group{draw}"] = sides[post.get("author", "")]
        fields = [f"{kind}{draw}" for kind in ("time", "group") for draw in range(_SHUFFLES)]
        with topictide.track(posts, slot=slot, keep_field=fields) as run:
            for kind in "time", "group":
                rows = pl.concat(run.trends(by=f"{kind}{draw}") for draw in range(_SHUFFLES))
                print(f"{name}, shuffled {kind}s: {(rows['p'] < 0.05).mean():.1%}", flush=True)


def cost(corpora: Path, _: str | None) -> None:
    def seconds(posts: Posts, slot: str, subjects: str) -> float:
        start = time.process_time()
        topictide.track(posts, slot=slot, subjects=subjects, workers=1).close()
        return time.process_time() - start

    for name, slot in {
        "health_tweets": "1w",
        "reuters": "1d",
        "airline_sentiment": "1d",
        **_SHUFFLED,
    }.items():
        posts = _posts(corpora, name)
        seconds(posts[:300], slot, "auto")
        ratio = seconds(posts, slot, "auto") / seconds(posts, slot, "none")
        print(f"{name}: {ratio:.2f} times the CPU time without subjects", flush=True)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (agreement, courses, false_alarms, cost)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--parts", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--embeddings")
    options = parser.parse_args()
    for part in options.parts:
        parts[part](options.corpora, options.embeddings)
