"""Posts that each have a word of their own, and random edits of their run."""

import random
from contextlib import suppress
from itertools import product

import topictide
from tests import invented

MARKS = ["zq" + "".join(letters) + "o" for letters in product("bcdfghklmnprt", repeat=3)]
ACTIONS = ("merge", "split", "hide", "exclude", "empty", "query", "like", "rename", "undo")
ACTIONS += ("late", "erase", "summarize")


def marked(posts, first=0):
    """Its mark is in a post's text twice, so that LDA keeps it, and in its link and id."""
    return [
        post
        | {"id": f"{post['id']} {mark}"}
        | {"text": f"{mark} {post['text']} {mark} https://news.test/{mark}"}
        for post, mark in zip(posts, MARKS[first:], strict=False)
    ]


def edit_at_random(run, seed, actions=ACTIONS):
    list(edits_at_random(run, seed, actions))


def edits_at_random(run, seed, actions, first=0):
    """Make each kind of edit, in a random order. Those that make no sense are refused."""
    chance, actions = random.Random(seed), [*actions, "hide", "merge"]
    for number, action in enumerate(chance.sample(actions, len(actions)), first):
        with suppress(topictide.TopictideError):
            _edit(run, chance, action, number)
        yield action


def _edit(run, chance, action, number):
    def some(column, count=1):
        values = column.drop_nulls().unique().sort().to_list()
        return chance.sample(values, min(count, len(values)))

    stories, posts = some(run.stories()["story"], 2), some(run.posts()["id"], 12)
    late = [invented.post("flood river levee rain", day, f"late {day}") for day in (-2.5, 1.5)]
    {
        "merge": lambda: run.merge(*stories),
        "split": lambda: run.split(*some(run.posts()["strand"])),
        "hide": lambda: run.hide(stories[:1]),
        "exclude": lambda: run.exclude(
            *posts, *some(run.timeline(level="strand")["example_id"], 4)
        ),
        "empty": lambda: run.exclude(*run.posts(strand=some(run.posts()["strand"]))["id"]),
        "query": lambda: run.define(f"Mine {number}", chance.choice(["today", "flood OR comet"])),
        "like": lambda: run.define(f"Mine {number}", like=posts[:3]),
        "rename": lambda: run.rename(stories[0], f"Named {number}"),
        "undo": lambda: run.undo(*some(run.edits()["edit"])),
        "late": lambda: run.add(marked(late, len(MARKS) - 2)),
        "erase": lambda: run.erase(*posts),
        "summarize": lambda: [run.summarize(slot="2021-03-04"), run.summarize(chain=stories[0])],
    }[action]()


def withheld(run):
    """The marks of the posts that are hidden or excluded."""
    ids = set(run.edits()["posts"].explode().drop_nulls())
    for story in run.stories().filter("hidden")["story"]:
        ids.update(run.posts(story=story)["id"])
    return {id.split()[-1] for id in ids}
