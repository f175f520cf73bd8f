"""Invented posts with planted stories. Each post's `label` is the story it was drawn from."""

import json
import random
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

Post = dict[str, Any]

START = datetime(2021, 3, 1, tzinfo=UTC)
# A story's name is its commonest word.
WORDS = {
    "flood": "flood river levee rain evacuation sandbags bridge rescue valley dam boats mud",
    "election": "election ballot mayor candidate debate voters poll campaign turnout council",
    "comet": "comet telescope orbit astronomers tail sky observatory nucleus stars dust",
    "strike": "strike union wages dockers picket harbour talks cargo overtime contract",
}
_CHATTER = "today people city morning report local week update photo video live latest"
# The days on which each story has posts: one lasts, one leaves and returns, two begin later.
DAYS: Mapping[str, Iterable[int]] = {
    "election": range(10),
    "flood": (0, 1, 2, 7, 8, 9),
    "comet": (3, 4, 5),
    "strike": range(5, 10),
}


def posts(days: Mapping[str, Iterable[int]] = DAYS, per_day: int = 25, seed: int = 0) -> list[Post]:
    """Return `per_day` posts for each story on each of its days, in time order."""
    chance = random.Random(seed)
    drawn = []
    for story, its_days in days.items():
        words = WORDS[story].split()
        weights = [1 / (rank + 2) for rank in range(len(words))]
        for day in its_days:
            for _ in range(per_day):
                time = START + timedelta(days=day, seconds=chance.randrange(1, 86_400))
                text = chance.choices(words, weights, k=7) + chance.sample(_CHATTER.split(), 2)
                chance.shuffle(text)
                drawn.append((time, " ".join(text), f"writer{chance.randrange(20)}", story))
    return [
        {"id": f"p{number}", "time": time.isoformat(), "text": text, "author": by, "label": story}
        for number, (time, text, by, story) in enumerate(sorted(drawn))
    ]


def post(text: str, day: float, id: str) -> Post:
    """One post, `day` days after the start."""
    return {"id": id, "time": (START + timedelta(days=day)).isoformat(), "text": text}


def write(path: Path, records: Iterable[Post]) -> Path:
    """Write JSON Lines, and return the path."""
    path.write_text("".join(json.dumps(record) + "\n" for record in records), "utf-8")
    return path
