"""A run whose chains and strands are dictated, for testing all that comes after the tracker."""

import dataclasses
import re
from contextlib import contextmanager
from unittest import mock

import numpy as np

from tests import invented
from topictide.pipeline import ingest, model

VALLEY, DOCKS = 1, 2  # chains
ELECTION, FLOOD, STRIKE = 11, 12, 13  # strands
SPLIT_DAY = 3
# A subject, its days and posts a day, its chain and its strand. The strike grows apart.
PLAN = [
    ("election", (0, 1, 2, 3, 4), 8, VALLEY, ELECTION),
    ("flood", (1, 3, 4), 20, VALLEY, FLOOD),
    ("strike", (0, 2), 5, VALLEY, STRIKE),
    ("strike", (3, 4), 6, DOCKS, STRIKE),
    ("comet", (1,), 2, VALLEY, -1),
    ("comet", (4,), 3, -1, -1),
]


def posts():
    """In time order. An id starts with its post's chain and strand."""
    drawn = [
        post | {"id": f"{chain} {strand} {post['id']}"}
        for seed, (subject, days, per_day, chain, strand) in enumerate(PLAN)
        for post in invented.posts({subject: days}, per_day, seed)
    ]
    return sorted(drawn, key=lambda post: post["time"])


@contextmanager
def as_planned():
    """Overrule the tracker, and leave its chains unsettled."""
    live = model._live

    def overruled(step):
        posts, terms = step.slot.posts, step.slot.terms
        groups = np.zeros((len(terms.corpus), 2), int)
        groups[terms.document_of_post] = [id.split()[:2] for id in posts.ids]
        day = (posts.start / 1e6 - invented.START.timestamp()) // 86_400
        planned = dataclasses.replace(
            step.tracked,
            chain_of_document=groups[:, 0],
            strand_of_document=groups[:, 1],
            events=_events(day, 3),
            strand_events=_events(day, 4),
            merges={},
            splits={DOCKS: VALLEY} if day == SPLIT_DAY else {},
        )
        return step._replace(tracked=planned)

    with (
        mock.patch.object(model, "_live", lambda *args: map(overruled, live(*args))),
        mock.patch.object(ingest.Call, "_settle"),
    ):
        yield


def _events(day, level):
    events = {}
    for group in {line[level] for line in PLAN}:
        days = [each for line in PLAN if line[level] == group for each in line[1]]
        events[group] = "born" if day == min(days) else "continuing" if day - 1 in days else "back"
    return events


def listed(page):
    """The label, id and posts of each strand that a page lists."""
    lines = re.findall(r"(?m)^ +(?:- )?(.+) \(strand (\d+)\) +(\d+) posts?$", page)
    return [(label, int(id), int(posts)) for label, id, posts in lines]
