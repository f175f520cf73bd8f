"""Train a sentiment model on the user's labelled posts, and write its file."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from topictide.errors import TopictideError
from topictide.pipeline.outputs import replacing
from topictide.settings import BUILT_IN, sentiment_model
from topictide.sources import InputOptions, read_posts
from topictide.text.sentiment import labelled, naive_bayes
from topictide.text.sentiment.classifier import Classifier, classifier


class Training(NamedTuple):
    posts: int
    left_out: int
    held_out: int
    recalls: dict[str, float]  # on the held-out posts, by class
    built_in_recalls: dict[str, float]


def train(inputs: Sequence[str], out: str, label_field: str, options: dict[str, Any]) -> Training:
    """Score a model on posts that it has not seen, then write one trained on all of them."""
    path = Path(out).expanduser()
    if any(path.resolve() == Path(name).resolve() for name in inputs):
        raise TopictideError(f"-o {out} is the input itself; give another name")
    if _holds_other_data(path):
        raise TopictideError(f"-o {out} exists and is not a sentiment model; give another name")
    records = read_posts(inputs, InputOptions(**options, keep_field=(label_field,), undated=True))
    try:
        posts, left_out = labelled.collect(records, label_field)
    except TopictideError as error:
        raise TopictideError(str(error).replace("--keep-field", "--label-field")) from error
    training, held_out = labelled.split(posts)
    ours, built_in = (
        labelled.recalls(held_out.labels, model.classify(held_out.texts))
        for model in (Classifier(naive_bayes.train(*training)), classifier(BUILT_IN))
    )
    with replacing(path) as file:
        file.write(naive_bayes.train(*posts).to_json().encode())
    return Training(len(posts.texts), left_out, len(held_out.texts), ours, built_in)


def _holds_other_data(path: Path) -> bool:
    """Say if writing a model there would destroy something else, such as a run."""
    try:
        if path.is_file() and path.stat().st_size:
            sentiment_model(path)
    except OSError:
        return False  # Writing will name the cause.
    except TopictideError:
        return True
    return False
