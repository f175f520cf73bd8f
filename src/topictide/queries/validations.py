"""The stored estimates, as they are shown with their stories."""

from collections import Counter

from topictide.answers import Row
from topictide.queries.stories import Stories
from topictide.records import SUBJECTS
from topictide.store.draws import Draw, fingerprint
from topictide.store.edits import MADE_STORIES
from topictide.wording import counted, interval, joined

INTERVALS = "melded"  # stored with an estimate, to name the method behind it


def is_current(stories: Stories, story: int, draw: Draw) -> bool:
    return fingerprint(stories.keys_of(story)) == draw.fingerprint


def story_of(stories: Stories, draw: Draw) -> int | None:
    """Return the story that a draw is about. Its id may have changed since, or be another's."""
    own = [
        post for post, stratum in zip(draw.posts, draw.strata, strict=True) if post and not stratum
    ]
    holders = Counter(stories.of_posts(own, subjects=draw.story > SUBJECTS)["story"])
    story = stories.story_of(draw.story)
    if own and 2 * holders[story] >= len(own):
        return story
    if draw.story > MADE_STORIES:
        return None
    found = (id for id in holders if 2 * holders[id] > len(own) and id not in stories.defined)
    return next(found, None)


def latest(stories: Stories) -> dict[int, Row]:
    """Return the estimates of each story's latest coded sheet, and whether it `is_current`."""
    found = {}
    for _, draw, row in stories.session.draws.with_estimates():
        if row and (story := story_of(stories, draw)) is not None:
            found[story] = row | {"story": story, "is_current": is_current(stories, story, draw)}
    return found


def sentence(stories: Stories, row: Row) -> str:
    """Say a row of `latest`, or of the public table, in one or two sentences."""
    parts = [
        f"{words} {row[name]:{form}} ({interval(row, name, form)})"
        for name, words, form in (
            ("precision", "precision", ".2f"),
            ("recall", "recall", ".2f"),
            ("posts_estimate", "a corrected count of", ",.0f"),
        )
        if row[name] is not None
    ]
    text = f"A coded sample of {counted(row['coded'], 'post')}"
    if parts:
        against = f" against the {row['posts']:,} found" * (row["posts_estimate"] is not None)
        text += f" gave {joined(parts)}{against}, with 95% intervals"
    else:
        text += " gave no estimate"
    if row["agreement"] is not None:
        kappa = "" if row["kappa"] is None else f" (Cohen's kappa {row['kappa']:.2f})"
        text += f". Its {row['coders']} coders agreed on {row['agreement']:.0%}{kappa}"
    if row["note"]:
        text += f". {row['note'][0].upper()}{row['note'][1:]}"
    if "is_current" in row and row.get("intervals") != INTERVALS:
        text += (
            ". These intervals assumed that missed posts resemble the story, and may be too "
            "narrow: validate the sheet again"
        )
    if not row.get("is_current", True):
        now = stories.posts_in(row["story"])
        text += f". The story has changed since the draw, from {row['posts']:,} posts to {now:,}"
    return f"{text}."
