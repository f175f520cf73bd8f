"""What is news in a story's counts: its rise above its usual level, a return, a surge."""

import polars as pl

_VOICES_OF_A_CHORUS = 5  # authors; a text has its full worth only among so many
_RECENT_SLOTS = 8
# So many voices are expected of any story: in a larger slot, more posts are alike by chance.
_UNSEEN = 0.5 + 0.03 * pl.col("volume").sqrt()
# The worth of a voice against a unit of rise: in a period, and in one slot.
_WORTH_OF_SIZE, _WORTH_IN_A_SLOT = 0.1, 0.5
_RISEN = 2.0  # times the expected voices, for a slot to count as a rise
_SETTLING = 1.5  # times its share of all earlier slots is the most that is usual for a story
_NOISE = 2.0  # so much of a slot's rise is chance
_EVENT = 0.3  # rise for each voice
_BRIEF = 0.2  # of the run's slots is the life of a story that is too small to show a rise
OUTLET = 0.01  # of a run's posts come from an author that is one
_OF_OUTLETS = 0.8  # of a story's posts, for it to be judged by their output
_FEWEST_SLOTS = 3  # of a run, for anything in it to be called steady
_SILENT_SLOTS, _SILENT_VOLUME, _SURPRISING = 3, 1.5, 0.1
_BREAKING = 8  # times its highest slot so far, and a story is new: the earlier posts were strays
_SURGE, _RISE_OF_A_SURGE = 2.5, 6.0
_STILL_RISING = 1.25  # times the slot before, or a new story's second day would be a surge


def _measured(counts: pl.DataFrame, slots: pl.DataFrame) -> pl.DataFrame:
    """Return each story's `voices` in each slot, with those `expected` from the slots before.

    Voices are distinct texts, a little more for their copies, and less if few authors wrote them.
    """
    texts, authors, place = pl.col("texts"), pl.col("authors"), pl.col("place").cast(pl.Int64)
    chorus = pl.min_horizontal(texts, _VOICES_OF_A_CHORUS)
    breadth = pl.when(authors > 0).then((authors / chorus).clip(upper_bound=1).sqrt()).otherwise(1)
    volumes = slots.select(
        "place",
        volume=texts,
        before=texts.cum_sum() - texts,
        recent=texts.rolling_sum(_RECENT_SLOTS, min_samples=1).shift(),
    )
    rows = (
        counts.select(
            "story", "place", voices=texts * (1 + (pl.col("posts") / texts).log10()) * breadth
        )
        .join(volumes, on="place")
        .sort("story", "place")
    )
    # One clock on which stories lie far apart is much faster than a window for each.
    clock = pl.col("story").rle_id().cast(pl.Int64) * (len(slots) + _RECENT_SLOTS + 1) + place
    own = pl.col("voices").rolling_sum_by(clock, f"{_RECENT_SLOTS + 1}i") - pl.col("voices")
    # In a quiet slot a steady story's share rises, and in a busy one its count: both must.
    scale = pl.max_horizontal(pl.col("volume") / pl.col("recent"), 1 / place.clip(1, _RECENT_SLOTS))
    earlier = pl.col("voices").cum_sum() - pl.col("voices")
    earlier -= pl.when(pl.col("story").is_first_distinct()).then(earlier).forward_fill()
    rows = rows.with_columns(expected=own.round(4) * scale + _UNSEEN, earlier=earlier.round(4))
    so_far = pl.col("earlier") / pl.col("before") * pl.col("volume") + _UNSEEN
    past = pl.when(place >= _FEWEST_SLOTS).then(pl.min_horizontal("expected", _SETTLING * so_far))
    return rows.with_columns(past=past)


def weighed(rows: pl.DataFrame, totals: pl.DataFrame, slots: pl.DataFrame) -> pl.DataFrame:
    """Add each row's `rise`, and its `weight`: a story's worth in a period is the sum of those.

    A rise is over the story's share of the whole run, or over its `past` if that is less. `totals`
    has each story's `voices` in the whole run.
    """
    overall = pl.col("total") / slots["texts"].sum() * pl.col("volume") + _UNSEEN
    usual = pl.min_horizontal(overall, "past")
    risen = pl.when(pl.col("voices") >= _RISEN * usual).then(_rise(usual) - _NOISE).otherwise(0)
    return (
        rows.join(totals.select("story", total="voices"), on="story", maintain_order="left")
        .join(slots.select("place", volume="texts"), on="place", maintain_order="left")
        .with_columns(rise=risen.clip(0))
        .with_columns(weight=pl.col("rise") + _WORTH_OF_SIZE * pl.col("voices"))
    )


def in_the_run(rows: pl.DataFrame, totals: pl.DataFrame, slots: pl.DataFrame) -> pl.DataFrame:
    """Add to each story's `voices` and `slots` its `worth`, and whether it `bursts`.

    The rows need be only those that `may_rise`.
    """
    rises = weighed(rows, totals, slots).group_by("story").agg(pl.sum("rise"))
    rise, voices = pl.col("rise").fill_null(0), pl.col("voices")
    is_brief = pl.col("slots") <= min(max(_BRIEF * len(slots), 1), _FEWEST_SLOTS)
    return totals.join(rises, on="story", how="left").select(
        *totals.columns,
        worth=(rise + _WORTH_OF_SIZE * voices).round(6),
        bursts=(rise >= _EVENT * voices) | is_brief | (len(slots) < _FEWEST_SLOTS),
    )


def against_sources(
    standing: pl.DataFrame, own: pl.DataFrame, output: pl.DataFrame
) -> pl.DataFrame:
    """Judge some stories again, by what their outlets were writing on other subjects.

    A subject that comes with an outlet's joining the collection is no event. `own` has each
    `story`'s `posts` by `author` and `slot`, and `output` those outlets' in the whole run.
    """
    posts, totals = pl.col("posts"), output.group_by("author").agg(total=pl.sum("posts"))
    rates = own.group_by("story", "author").agg(pl.sum("posts")).join(totals, on="author")
    own_by_slot = own.group_by("story", "author", "slot").agg(own=pl.sum("posts"))
    expected = (
        rates.select("story", "author", rate=posts / (pl.col("total") - posts + 1))
        .join(output, on="author")
        .join(own_by_slot, on=["story", "author", "slot"], how="left")
        .group_by("story", "slot")
        .agg(
            usual=(pl.col("rate") * (posts - pl.col("own").fill_null(0))).sum().round(6),
            volume=posts.sum(),
        )
    )
    usual, by_outlets = (
        pl.col("usual") + _UNSEEN,
        pl.col("author").is_in(totals["author"].to_list()),
    )
    risen = pl.when(pl.col("voices") >= _RISEN * usual).then(_rise(usual) - _NOISE).otherwise(0)
    rises = (
        own.filter(
            ((by_outlets * posts).sum() >= _OF_OUTLETS * posts.sum()).over("story"), by_outlets
        )
        .group_by("story", "slot")
        .agg(voices=posts.sum())
        .join(expected, on=["story", "slot"])
        .group_by("story")
        .agg(rise=risen.clip(0).sum(), posts=pl.sum("voices"))
    )
    worth = (pl.col("rise") + _WORTH_OF_SIZE * pl.col("voices")).round(6)
    # It stays an event unless the outlets explain most of its rise.
    before = pl.min_horizontal(posts, pl.col("worth") - _WORTH_OF_SIZE * pl.col("voices"))
    return standing.join(rises, on="story", how="left").select(
        *standing.drop("worth", "bursts").columns,
        worth=pl.min_horizontal("worth", worth),
        bursts=pl.col("bursts") & (pl.col("rise") >= _EVENT * before).fill_null(True),
    )


def of_newcomers(output: pl.DataFrame, slots: pl.DataFrame) -> pl.DataFrame:
    """Keep the rows of the outlets that joined the collection well after its start."""
    return output.filter(pl.min("slot").over("author") > slots["slot"][int(_BRIEF * len(slots))])


def long_bursts(standing: pl.DataFrame, slots: pl.DataFrame) -> pl.Series:
    return standing.filter("bursts", pl.col("slots") > max(_BRIEF * len(slots), _FEWEST_SLOTS))[
        "story"
    ]


def by_slot(counts: pl.DataFrame, slots: pl.DataFrame) -> pl.DataFrame:
    """Judge each story in each of its slots by the earlier ones. The rows go by story and place.

    The `mark` is `born`, `back` after a surprising silence, `surge`, or else `continuing`.
    """
    place, expected = pl.col("place").cast(pl.Int64), pl.col("expected")
    is_first, row = pl.col("story").is_first_distinct(), pl.int_range(pl.len())
    seen = row - pl.when(is_first).then(row).forward_fill()
    age = place.shift() - pl.when(is_first).then(place).forward_fill() + 1
    missed = pl.col("before") - (pl.col("before") + pl.col("volume")).shift()
    silence = missed / (pl.col("before") / place)  # in slots of the usual volume
    chance = (1 - seen / (age + 1)) ** silence
    is_back = (place.diff() > _SILENT_SLOTS) & (silence >= _SILENT_VOLUME) & (chance < _SURPRISING)
    is_surge = (pl.col("voices") >= _SURGE * expected) & (_rise(expected) >= _RISE_OF_A_SURGE)
    is_surge &= (place.diff() != 1) | (pl.col("voices") >= _STILL_RISING * pl.col("voices").shift())
    # Lifted apart, each story's running maximum is its own.
    lift = pl.col("story").rle_id() * pl.max("voices")
    highest = ((pl.col("voices") + lift).cum_max().shift() - lift).round(4)
    dwarfs = pl.col("voices") >= pl.max_horizontal(_BREAKING * highest, "earlier")
    is_new = is_first | (is_surge & dwarfs)
    mark = pl.when(is_new).then(pl.lit("born")).when(is_back).then(pl.lit("back"))
    return _measured(counts, slots).select(
        "voices",
        "past",
        worth=(_rise(expected) + _WORTH_IN_A_SLOT * pl.col("voices")).round(6),
        mark=mark.when(is_surge).then(pl.lit("surge")).otherwise(pl.lit("continuing")),
        may_rise=_rise(_UNSEEN) > _NOISE,  # Nothing is usual that is less.
    )


def _rise(expected: pl.Expr) -> pl.Expr:
    """Poisson's log-likelihood ratio for so many voices, or 0 if they are fewer than expected."""
    voices = pl.max_horizontal("voices", expected)
    return voices * (voices / expected).log() - (voices - expected)
