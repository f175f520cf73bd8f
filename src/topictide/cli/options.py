"""The options that commands share. Values stay text: the library checks them, for Python too."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

import click

from topictide.records import RANKINGS
from topictide.settings import PRESETS, SIMILARITIES, Settings, flag

if TYPE_CHECKING:
    from topictide.run import Run

# name: (what the value looks like, or None for a switch; help)
_Table = dict[str, tuple[str | None, str]]
_Function = TypeVar("_Function", bound=Callable[..., Any])

SUBJECTS: _Table = {
    "subjects": ("auto|N|none", "How many broad subjects to find in the whole run."),
    "codebook": ("FILE", "A table of subjects to keep: a name, then words or example posts."),
}
SETTINGS: _Table = {
    "slot": ("LENGTH", "Length of a time slot: 15m, 1h, 1d, 1w, 1mo, 1y or auto."),
    "window": ("N", "Slots that each LDA sees: its own and those just before."),
    "topics": ("N", "LDA topics in a window, or auto."),
    "iterations": ("N", "Gibbs sweeps over a window."),
    "min_count": ("N", "Leave out terms seen fewer times in a window."),
    "seed": ("N", "The same seed gives the same result."),
    "timezone": ("ZONE", "Zone of the slots, and of times without an offset."),
    "grace": ("LENGTH", "Keep a slot open this long for posts that arrive late."),
    "stopwords": ("FILE", "More words to ignore, one a line."),
    "similarity": ("|".join(SIMILARITIES), "Compare topics by NMF factors, or by terms."),
    "partitions": ("N", "Split each window's LDA into this many parts (AD-LDA)."),
    "granularity": ("broad|normal|fine|X", "Fewer, broader stories (0.1) to more, finer (10)."),
    "hindsight": (None, "Part of --preset ddtm: link the topics of all slots. Refuses appends."),
    "preset": ("|".join(PRESETS), "The settings of a published method."),
    "sentiment": (None, "Label posts negative, neutral or positive, and fit topics within each."),
    "sentiment_model": ("FILE", "A model from `topictide sentiment train`; vader is for English."),
    "complete_tags": (None, "Add to each post the commonest hashtags of its nearest posts."),
    "passages": (None, "Cut long documents at paragraphs into posts."),
    "embeddings": (
        "MODEL",
        "Also compare posts by meaning: english, multilingual, a name on Hugging Face, a folder, "
        "or your own vectors in a .npy file.",
    ),
} | SUBJECTS
INPUT: _Table = {
    "text_field": ("NAME", "Column or dotted path of the text. Repeat it to join several."),
    "title_field": ("NAME", "Column or dotted path of the title."),
    "author_field": ("NAME", "Column or dotted path of the author."),
    "time_field": ("NAME", "Column or dotted path of the time, or none."),
    "id_field": ("NAME", "Column or dotted path of the id."),
    "vector_field": ("NAME", "Column or dotted path of embeddings that you already have."),
    "keep_field": ("NAME", "Keep this field too, or with none only those named. Can be repeated."),
    "time_format": ("CODES", "strptime codes, such as '%d/%m/%Y %H:%M'."),
    "format": ("FORMAT", "Such as csv or jsonl. Found from the content if left out."),
    "encoding": ("NAME", "Such as utf-8 or cp1250. Found from the content if left out."),
    "include_private": (None, "Read direct messages, private channels and followers-only posts."),
}
COMPUTE: _Table = {
    "workers": ("N", "Threads to use. Results don't depend on it.  [default: all cores]"),
    "cluster": ("ADDRESS", "Fit the windows on this Dask scheduler's workers."),
}
_REPEATABLE = {"keep_field", "text_field"}

complete_option = click.option(
    "--complete",
    is_flag=True,
    default=None,
    help="The collection is finished: its last slot is whole, and not partial.",
)
where_option = click.option(
    "--where",
    metavar="FIELD=VALUE",
    multiple=True,
    help="Only the posts with this value of a kept field, or this author. Can be repeated.",
)
rank_option = click.option(
    "--rank",
    type=click.Choice(RANKINGS, case_sensitive=False),
    help="Order stories by their share of posts, or by their rise against their own past.  "
    "[default: share]",
)


subject_option = click.option(
    "--subject", metavar="ID|LABEL", help="A subject, in place of a story."
)


def story_or_subject(run: "Run", story: str | None, subject: str | None) -> int | str:
    if (story is None) == (subject is None):
        raise click.UsageError("Give either --story or --subject.")
    return run.query("subject_id", subject)[1] if story is None else story


def options(table: _Table, *, defaults: bool = False) -> Callable[[_Function], _Function]:
    """Add a table's options to a command. One that is left out arrives as None."""

    def decorate(function: _Function) -> _Function:
        for name, (metavar, text) in reversed(table.items()):
            if metavar is None:
                both = f"{flag(name)}/{flag('no_' + name)}"
                function = click.option(both, default=None, help=text)(function)
                continue
            if defaults and (default := getattr(Settings, name)) != ():
                text = f"{text}  [default: {default}]"
            many = name in _REPEATABLE
            function = click.option(flag(name), metavar=metavar, multiple=many, help=text)(function)
        return function

    return decorate
