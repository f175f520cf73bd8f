"""Measure each way of steering a summary on NEWTS, and print Markdown tables."""

import argparse
import gzip
import json
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import mean

import torch
from rouge_score.rouge_scorer import RougeScorer

from topictide import Summarizer
from topictide.analysis.summaries import loading, sentences, writer
from topictide.analysis.summaries.material import Material
from topictide.analysis.summaries.model import Model
from topictide.analysis.summaries.steering import Steering, weights_of
from topictide.analysis.summaries.summarizer import SENTENCES
from topictide.analysis.summaries.words import WORD, stems_of

Article = dict[str, str]
_ROUGE = RougeScorer(["rouge1"], use_stemmer=True)
_NONE, _ALL = writer.Levers(False, 0), writer.Levers()
_LEVERS = {
    "unsteered": _NONE,
    "steered": _ALL,
    "selection alone": _NONE._replace(selection=True),
    "attention alone": _NONE._replace(attention=_ALL.attention),
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.summaries", description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder of newts.jsonl.gz")
    parser.add_argument("--model", default="google/flan-t5-base")
    parser.add_argument("--articles", type=int, default=100, help="from the start of the file")
    parser.add_argument("--timed", type=int, default=10, help="articles summarised one by one")
    parser.add_argument("--levers", nargs="*", choices=_LEVERS, default=list(_LEVERS))
    options = parser.parse_args()
    with gzip.open(options.corpora / "newts.jsonl.gz") as lines:
        articles = [json.loads(line) for line in lines][: options.articles]
    torch.set_num_threads(1)
    model = loading.load(options.model)
    cases = [(article, topic) for article in articles for topic in "12"]

    print("| Summary | ROUGE-1 F1 | Closer to the asked topic | Words |\n|---|---|---|---|")
    quote = Summarizer().summarize
    leads = [sentences.joined(sentences.split(article["article"])[:2]) for article, _ in cases]
    _score("First two sentences", cases, leads)
    _score("Extractive, unsteered", cases, [quote(article["article"]) for article, _ in cases])
    _score("Extractive, steered", cases, [quote(a["article"], a[f"words{t}"]) for a, t in cases])
    _score("Model, bare", cases, [text for text in _bare(model, articles) for _ in "12"])
    generate = partial(_generate, model, cases)
    for name in options.levers:
        _score(f"Model, {name}", cases, generate(_LEVERS[name], "focus"))

    print("\n| Summary | The topic's words | With `without` |\n|---|---|---|")
    quoted = [quote(a["article"], without=a[f"words{t}"]) for a, t in cases]
    _count("Extractive", cases, [quote(article["article"]) for article, _ in cases], quoted)
    _count("Model", cases, generate(_NONE, "focus"), generate(_ALL, "without"))
    _time(Summarizer(options.model).summarize, articles[: options.timed])


_generated: dict[tuple[writer.Levers, str], list[str]] = {}


def _generate(
    model: Model, cases: list[tuple[Article, str]], levers: writer.Levers, side: str
) -> list[str]:
    """As `Summarizer` does, but side by side. Unsteered, an article's two cases are one."""
    if (levers, side) not in _generated:
        step = 2 if levers == _NONE else 1
        passages = [
            writer.Passage(
                [writer.Part(Material.of_document(article["article"]), SENTENCES)],
                Steering(**{side: weights_of(side, article[f"words{topic}"])}),
            )
            for article, topic in cases[::step]
        ]
        written = writer.generate(model, passages, levers)
        _generated[levers, side] = [paragraph.text for paragraph in written for _ in range(step)]
    return _generated[levers, side]


def _bare(model: Model, articles: list[Article]) -> Iterator[str]:
    """Call `generate` with the model's own settings, on as much of each article as fits."""
    for start in range(0, len(articles), 16):
        texts = [model._prefix + article["article"] for article in articles[start : start + 16]]
        tokens = model._tokenizer(texts, truncation=True, padding=True, return_tensors="pt")
        written = model._network.generate(**tokens, max_length=180)
        yield from model._tokenizer.batch_decode(written, skip_special_tokens=True)


def _score(name: str, cases: list[tuple[Article, str]], summaries: list[str]) -> None:
    asked, closer = [], []
    for (article, topic), summary in zip(cases, summaries, strict=True):
        scores = {t: _ROUGE.score(article[f"summary{t}"], summary)["rouge1"].fmeasure for t in "12"}
        asked.append(scores.pop(topic))
        closer.append(asked[-1] > max(scores.values()))
    words = mean(len(summary.split()) for summary in summaries)
    print(f"| {name} | {100 * mean(asked):.1f} | {mean(closer):.1%} | {words:.0f} |", flush=True)


def _count(name: str, cases: list[tuple[Article, str]], *columns: list[str]) -> None:
    topics = [set(stems_of(WORD.findall(article[f"words{t}"]))) - {""} for article, t in cases]
    before, after = (
        sum(
            stem in topic
            for topic, summary in zip(topics, summaries, strict=True)
            for stem in stems_of(WORD.findall(summary))
        )
        for summaries in columns
    )
    print(f"| {name} | {before} | {after} |", flush=True)


def _time(summarize: Callable[..., str], articles: list[Article]) -> None:
    seconds = dict.fromkeys(["unsteered", "focus", "without"], 0.0)
    for article in articles:
        for side in seconds:
            steering = {} if side == "unsteered" else {side: article["words1"]}
            start = time.process_time()
            summarize(article["article"], **steering)
            seconds[side] += (time.process_time() - start) / len(articles)
    print("\n| Model | CPU s a summary | Against unsteered |\n|---|---|---|")
    for side, spent in seconds.items():
        print(f"| {side} | {spent:.2f} | {spent / seconds['unsteered']:.2f} |")


if __name__ == "__main__":
    main()
