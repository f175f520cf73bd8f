"""A user's labelled posts: checking the labels, and scoring a model on held-out ones."""

import zlib
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from topictide.errors import TopictideError
from topictide.records import SENTIMENTS, Post, Skipped

HELD_OUT_ONE_IN = 5
_SPELLINGS = {word: at for at, name in enumerate(SENTIMENTS) for word in (name, name[:3])}
_UNKNOWN_SHOWN = 4


class Labelled(NamedTuple):
    texts: list[str]
    labels: np.ndarray  # places in `SENTIMENTS`

    def select(self, chosen: np.ndarray) -> "Labelled":
        return Labelled([self.texts[at] for at in np.flatnonzero(chosen)], self.labels[chosen])


def collect(records: Iterable[Post | Skipped], field: str) -> tuple[Labelled, int]:
    """Return the posts with a label in this kept field, and how many records were left out."""
    pairs, left_out = [], 0
    for record in records:
        if isinstance(record, Post) and record.full_text and (label := _label(record, field)):
            pairs.append((record.full_text, label))
        else:
            left_out += 1
    if unknown := sorted({label for _, label in pairs} - _SPELLINGS.keys()):
        shown = ", ".join(repr(label[:30]) for label in unknown[:_UNKNOWN_SHOWN])
        more = " and more" if len(unknown) > _UNKNOWN_SHOWN else ""
        raise TopictideError(
            f"--label-field {field}: unknown labels {shown}{more}; "
            "use negative, neutral and positive, or name another column"
        )
    sizes = Counter(label for _, label in {(text, _SPELLINGS[label]) for text, label in pairs})
    if len(sizes) < 2:
        found = f"every label is {SENTIMENTS[min(sizes)]}" if sizes else "no post has a label"
        raise TopictideError(f"--label-field {field}: {found}; training needs two classes or three")
    rarest, size = sizes.most_common()[-1]
    if size < HELD_OUT_ONE_IN:
        raise TopictideError(
            f"--label-field {field}: too few different posts are {SENTIMENTS[rarest]} ({size}); "
            f"each class needs at least {HELD_OUT_ONE_IN}"
        )
    labels = np.array([_SPELLINGS[label] for _, label in pairs])
    return Labelled([text for text, _ in pairs], labels), left_out


def _label(post: Post, field: str) -> str:
    value = (post.fields or {}).get(field)
    return "" if value is None else str(value).strip().lower()


def split(posts: Labelled) -> tuple[Labelled, Labelled]:
    """Hold out a fifth of each class, chosen by content, with a text's copies on one side."""
    hashes = np.array([zlib.crc32(text.encode()) for text in posts.texts])
    held = [
        np.unique(hashes[posts.labels == label])[::HELD_OUT_ONE_IN]
        for label in np.unique(posts.labels)
    ]
    is_held = np.isin(hashes, np.concatenate(held))
    return posts.select(~is_held), posts.select(is_held)


def recalls(truth: np.ndarray, predicted: np.ndarray) -> dict[str, float]:
    """Return the recall of each class that is in `truth`, then their mean as `macro`."""
    found = {
        SENTIMENTS[label]: float(np.mean(predicted[truth == label] == label))
        for label in np.unique(truth)
    }
    return found | {"macro": float(np.mean(list(found.values())))}
