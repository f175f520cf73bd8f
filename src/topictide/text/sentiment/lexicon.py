"""The VADER lexicon (Hutto and Gilbert, 2014), as the features of `cues`."""

from functools import cache
from importlib.resources import files

from topictide.text.sentiment.cues import NEGATED, cues

# "Not good" is a complaint, but "not bad" is faint praise.
_NEGATED_PRAISE, _NEGATED_BLAME = -0.75, -0.4


@cache
def valences() -> dict[str, float]:
    """Return how positive each feature is, from -4 to 4."""
    rated = {entry.lower(): float(mean) for entry, mean in _entries("vader_lexicon.txt")}
    # The lexicon rates no emoji, but names them: "face with tears of joy".
    for emoji, name in _entries("emoji_utf8_lexicon.txt"):
        if len(emoji) == 1 and (rating := sum(rated.get(word, 0.0) for word in name.split())):
            rated[emoji] = max(-4.0, min(rating, 4.0))
    entries = list(rated)
    found = cues(entries, pairs=False).rows()
    seen = {feature: rated[feature] for place, feature in found if feature == entries[place]}
    return seen | {
        NEGATED + word: rating * (_NEGATED_PRAISE if rating > 0 else _NEGATED_BLAME)
        for word, rating in seen.items()
        if word.isalpha()
    }


def _entries(name: str) -> list[list[str]]:
    lines = files("vaderSentiment").joinpath(name).read_text("utf-8").splitlines()
    return [line.split("\t")[:2] for line in lines if line]
