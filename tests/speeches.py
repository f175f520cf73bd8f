"""Invented speeches: long documents with planted shares of four subjects."""

import random

from tests import invented

NAMES = list(invented.WORDS)


def paragraph(chance, name):
    words = chance.choices(invented.WORDS[name].split(), k=30)
    return f"{' '.join(words[:15]).capitalize()}. {' '.join(words[15:]).capitalize()}."


def speeches(speakers=30, years=range(2011, 2019), seed=0):
    """The flood rises with time, the North says more of the strike, and speakers have habits."""
    chance, found = random.Random(seed), []
    for speaker in range(speakers):
        region = ("North", "South", "West")[speaker % 3]
        habits = {name: chance.uniform(0.7, 1.3) for name in NAMES}
        for age, year in enumerate(years):
            weights = {"flood": 0.3 + 0.25 * age, "strike": 3 if region == "North" else 1}
            names = chance.choices(NAMES, [habits[n] * weights.get(n, 1) for n in NAMES], k=12)
            found.append(
                {"id": f"s{speaker}-{year}", "time": f"{year}-09-25", "author": f"c{speaker}"}
                | {"text": "\n\n".join(paragraph(chance, name) for name in names)}
                | {"region": region, "seats": speaker}
                | {name: names.count(name) / len(names) for name in NAMES}
            )
    return found


def subject_about(run, word):
    (id,) = (row["subject"] for row in run.subjects().to_dicts() if word in (row["keywords"] or ()))
    return id
