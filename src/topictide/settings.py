"""The settings of a run: checked once, stored with it, and never changed."""

import dataclasses
import difflib
import operator
import os
import re
import zlib
import zoneinfo
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import msgspec

from topictide.encoding import encoding_of
from topictide.errors import TopictideError
from topictide.records import SentimentModel

AUTO = "auto"
BUILT_IN = "vader"  # the sentiment model that needs no training
NO_EMBEDDINGS = "none"
GIVEN = "given"  # embeddings that come with the posts
SHORT_NAMES = {
    "english": "Xenova/all-MiniLM-L6-v2",
    "multilingual": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
}
NO_SUBJECTS = "none"
MAX_SUBJECTS = 200
LOCAL_ENDPOINT = "http://localhost:11434/v1"  # Ollama's
LONGEST_LABEL = 200
MAX_TOPICS = 5_000  # the dendrogram needs memory for every pair of topics
MINUTES_PER_DAY = 1440
MINUTES = {"m": 1, "h": 60, "d": MINUTES_PER_DAY, "w": 7 * MINUTES_PER_DAY}
MONTHS = {"mo": 1, "y": 12}
SIMILARITIES = ("latent", "terms")


@dataclasses.dataclass(frozen=True)
class Preset:
    """Runs a paper's method through the same stages. Other options override its `settings`."""

    settings: dict[str, Any] = dataclasses.field(default_factory=dict)
    english_with_stopwords: bool = False  # other characters are stripped, and LDA sees stop words
    terms_start_with_a_letter: bool = False
    keeps_boilerplate: bool = False
    tags_from_nmf: bool = False  # a post's neighbours are found in a latent space
    merges_topics: bool = True  # into themes
    chains_of_topics: bool = False  # in hindsight, an HMM links topics instead of posts
    submits_topics: bool = False  # in the SNOW format, headed by their linked pages


PRESETS = {
    "none": Preset(),
    "snow2014": Preset(
        {
            "slot": "15m",
            "window": 3,
            "topics": 1000,
            "min_count": 1,
            "similarity": "latent",
            "partitions": 20,
            "iterations": 100,
            "subjects": NO_SUBJECTS,
        },
        english_with_stopwords=True,
        keeps_boilerplate=True,
        tags_from_nmf=True,
        submits_topics=True,
    ),
    "ddtm": Preset(
        {"window": 1, "topics": 30, "min_count": 5, "hindsight": True, "iterations": 100}
        | {"subjects": NO_SUBJECTS},
        terms_start_with_a_letter=True,
        keeps_boilerplate=True,
        merges_topics=False,
        chains_of_topics=True,
    ),
}

_TRAINED = '{"format":"topictide-sentiment",'
_LARGEST_MODEL = 50_000_000
_GRANULARITIES = {"broad": "0.5", "normal": "1", "fine": "2"}
_UNIT_SPELLINGS = {
    "m": "m min mins minute minutes",
    "h": "h hr hrs hour hours",
    "d": "d day days",
    "w": "w wk week weeks",
    "mo": "mo month months",
    "y": "y yr year years",
}
_UNITS = {word: unit for unit, words in _UNIT_SPELLINGS.items() for word in words.split()}


class SettingError(TopictideError):
    """A value that no run could take, which the command line reports as bad usage."""


@dataclasses.dataclass(frozen=True, kw_only=True)
class Settings:
    """Everything that decides a run's results, apart from its posts."""

    slot: str = AUTO
    window: int = 3
    topics: int | str = AUTO
    iterations: int = 20
    min_count: int = 2
    seed: int = 0
    timezone: str = "UTC"
    grace: str = "0m"
    stopwords: tuple[str, ...] = ()
    similarity: str = "terms"
    partitions: int = 1
    granularity: float = 1.0
    hindsight: bool = False
    preset: str = "none"
    sentiment: bool = False
    sentiment_model: str = dataclasses.field(default=BUILT_IN, repr=False)  # or the model, as JSON
    complete_tags: bool = False
    passages: bool = False
    embeddings: str = NO_EMBEDDINGS  # a hub name or an absolute path; in a run, with "@revision"
    subjects: int | str = AUTO
    # Each subject's name, with its words and example posts
    codebook: tuple[tuple[str, tuple[str, ...]], ...] = dataclasses.field(default=(), repr=False)

    def updated(self, given: Mapping[str, Any]) -> "Settings":
        """Return these settings with the given ones in their place. None means not given."""
        values = _checked(given)
        if values.get("preset", self.preset) != self.preset:
            undone = {name: getattr(Settings, name) for name in PRESETS[self.preset].settings}
            values = undone | PRESETS[values["preset"]].settings | values
        if (
            values.get("codebook")
            and "subjects" not in _checked(given)
            and (values.get("subjects", self.subjects) == NO_SUBJECTS)
        ):
            values["subjects"] = AUTO
        new = dataclasses.replace(self, **values)
        if (
            new.codebook
            and "subjects" in values
            and new.subjects == NO_SUBJECTS
            and "codebook" not in values
        ):
            new = dataclasses.replace(new, codebook=())
        if (
            new.codebook
            and new.subjects != AUTO
            and len(new.codebook) > (0 if new.subjects == NO_SUBJECTS else int(new.subjects))
        ):
            raise SettingError(
                f"--subjects {new.subjects} has no room for the codebook's {len(new.codebook)}: "
                "the number includes them"
            )
        return new

    def refuse_conflicts(self, given: Mapping[str, Any]) -> None:
        for name, value in _checked(given).items():
            stored = getattr(self, name)
            if name == "embeddings" and may_be_model(value, stored):
                continue
            if value != stored and (name, value) != ("slot", AUTO):
                way = "`topictide rebuild` to model the posts anew"
                if name in ("subjects", "codebook"):
                    way = f"`topictide refresh RUN {flag(name)}` to change it"
                raise TopictideError(
                    f"{flag(name)} {_shown(value)} conflicts with this run's {_shown(stored)}: "
                    f"leave it out, or use {way}"
                )

    def shown(self) -> dict[str, str]:
        """Return each option's name, and its value in a few words."""
        # A report is passed around, and the way to a folder is nobody else's business.
        model = Path(self.embeddings).name if is_folder(self.embeddings) else self.embeddings
        values = vars(self) | {"embeddings": model}
        return {flag(name)[2:]: _shown(value) for name, value in values.items()}

    def __str__(self) -> str:
        return ", ".join(f"{name} {value}" for name, value in self.shown().items())


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def split_length(text: object) -> tuple[int, str]:
    """Read a length of time such as `15m` or `2 weeks` as a count and a unit."""
    match = re.fullmatch(r"(\d{0,6})\s*([A-Za-z]+)", str(text).strip())
    # A capital M is a month to pandas users and a minute to others.
    if not match or match[2] == "M" or match[2].lower() not in _UNITS:
        raise ValueError("give a number and a unit, such as 15m, 1h, 1d, 1w, 1mo or 1y")
    return int(match[1] or 1), _UNITS[match[2].lower()]


def _in_largest_unit(amount: int, units: Mapping[str, int]) -> str:
    unit = max((unit for unit in units if amount % units[unit] == 0), key=units.__getitem__)
    return f"{amount // units[unit]}{unit}"


def _slot(value: object) -> str:
    if str(value).lower() == AUTO:
        return AUTO
    return fixed_length(value)


def fixed_length(value: object) -> str:
    count, unit = split_length(value)
    units = MONTHS if unit in MONTHS else MINUTES
    amount = count * units[unit]
    if not 0 < amount <= (1200 if unit in MONTHS else 36500 * MINUTES_PER_DAY):
        raise ValueError("a slot is from 1m to 100y long")
    if unit in MINUTES and MINUTES_PER_DAY % amount and amount % MINUTES_PER_DAY:
        raise ValueError("a slot divides a day evenly, or is a whole number of days")
    return _in_largest_unit(amount, units)


def _grace(value: object) -> str:
    count, unit = (0, "m") if str(value) == "0" else split_length(value)
    if unit in MONTHS:
        raise ValueError("give it in minutes, hours, days or weeks, such as 10m")
    return _in_largest_unit(count * MINUTES[unit], MINUTES) if count else "0m"


def whole_number(value: Any, low: int, high: int) -> int:
    try:
        number = int(value) if isinstance(value, str) else operator.index(value)
    except (TypeError, ValueError):
        number = low - 1
    if isinstance(value, bool) or not low <= number <= high:
        raise ValueError(f"give a whole number from {low} to {high:,}")
    return number


def _topics(value: object) -> int | str:
    return AUTO if str(value).lower() == AUTO else whole_number(value, 1, MAX_TOPICS)


def _subjects(value: object) -> int | str:
    if isinstance(value, str) and value.lower() in (AUTO, NO_SUBJECTS):
        return value.lower()
    try:
        return whole_number(value, 1, MAX_SUBJECTS)
    except ValueError:
        raise ValueError(f"give auto, none, or a number from 1 to {MAX_SUBJECTS}") from None


def _codebook(value: Any) -> tuple[tuple[str, tuple[str, ...]], ...]:
    """Take names with their cells. Rows of one name are one subject; a bare name is its words."""
    if isinstance(value, str) and value.lower() in ("", "none"):
        return ()
    names, cells = dict[str, str](), dict[str, list[str]]()
    try:
        for name, own in value.items() if isinstance(value, Mapping) else value:
            name = " ".join(name.encode(errors="replace").decode().split())
            own = [own] if isinstance(own, str) else own or ()
            first = names.setdefault(name.casefold(), name)
            cells.setdefault(first, []).extend(c.encode(errors="replace").decode() for c in own)
    except (TypeError, ValueError, AttributeError):
        raise ValueError("give a file, a frame, or a dict of names and their words") from None
    if len(cells) > MAX_SUBJECTS or not all(0 < len(name) <= LONGEST_LABEL for name in cells):
        raise ValueError(f"give at most {MAX_SUBJECTS} names, of 1 to {LONGEST_LABEL} characters")
    return tuple((name, tuple(own or [name.replace(" ", ", ")])) for name, own in cells.items())


def _granularity(value: Any) -> float:
    try:
        number = float(_GRANULARITIES.get(str(value).lower(), str(value).replace(",", ".")))
    except ValueError:
        number = 0.0
    if not 0.1 <= number <= 10:
        raise ValueError("give broad, fine, or a number from 0.1 (broadest) to 10 (finest)")
    return number


def _timezone(value: object) -> str:
    wanted = str(value).strip().replace(" ", "_").lower()
    if wanted == "utc":
        return "UTC"
    # "localtime" differs from machine to machine, and a run has to travel.
    names = {name.lower(): name for name in zoneinfo.available_timezones() - {"localtime"}}
    if wanted not in names:
        cities = [name for key, name in sorted(names.items()) if key.endswith(f"/{wanted}")]
        close = cities or [names[key] for key in difflib.get_close_matches(wanted, names, 1)]
        raise ValueError(f"give a zone's name, such as {(close or ['Europe/London'])[0]}")
    return names[wanted]


def _stopwords(value: Any) -> tuple[str, ...]:
    if isinstance(value, str | os.PathLike):
        value = _words_in_file(Path(value))
    if not isinstance(value, Iterable):
        raise ValueError("give a file or a list of words")
    return tuple(sorted({str(word).strip().lower() for word in value} - {""}))


def _words_in_file(path: Path) -> list[str]:
    try:
        data = path.read_bytes()
    except OSError as error:
        raise TopictideError(f"--stopwords {path}: {error.strerror}") from error
    if not (encoding := encoding_of(data)):
        raise TopictideError(f"--stopwords {path}: not a text file; give one word a line")
    text = data.decode(encoding, "replace")
    return re.findall(r'[^\s,;"\ufeff]+', re.sub(r"(?m)^[ \t]*#+[ \t].*", "", text))


def sentiment_model(value: object) -> str:
    """Return `BUILT_IN`, or the model in one spelling, given its path or another run's setting."""
    if not isinstance(value, str | os.PathLike):
        raise ValueError("give a file made by `topictide sentiment train`")
    if value == BUILT_IN:
        return BUILT_IN
    is_text = isinstance(value, str) and value.startswith(_TRAINED)
    name = "--sentiment-model" if is_text else f"--sentiment-model {value}"
    try:
        return SentimentModel.from_json(str(value) if is_text else _text_of(Path(value))).to_json()
    except OSError as error:
        raise TopictideError(f"{name}: {error.strerror}") from error
    except (ValueError, RecursionError, msgspec.DecodeError) as error:
        raise TopictideError(
            f"{name}: not a sentiment model ({error}); make one with `topictide sentiment train`"
        ) from error


def _text_of(path: Path) -> str:
    with path.expanduser().open(encoding="utf-8-sig") as file:
        return file.read(_LARGEST_MODEL)


def split_revision(model: str) -> tuple[str, str]:
    """Read `NAME@REVISION` as its two parts. The revision is "" if there is none."""
    match = re.fullmatch(r"(.+)@([0-9a-f]{40})", model)
    return (match[1], match[2]) if match else (model, "")


def has_model(settings: Settings) -> bool:
    return settings.embeddings not in (NO_EMBEDDINGS, GIVEN)


def is_folder(model: str) -> bool:
    return Path(model).is_absolute()


def may_be_model(given: str, stored: str) -> bool:
    """Tell whether `given` can mean the stored model. Only its files say what a folder holds."""
    (name, revision), (its_name, its_revision) = split_revision(given), split_revision(stored)
    same_name = name == its_name or (is_folder(name) and is_folder(its_name))
    return same_name and revision in ("", its_revision)


def _embeddings(value: object) -> str:
    if not isinstance(value, str | os.PathLike) or not str(value).strip():
        raise ValueError("give english, multilingual, a name on Hugging Face, a folder, or none")
    if isinstance(value, str) and value.lower() in (NO_EMBEDDINGS, GIVEN, *SHORT_NAMES):
        return SHORT_NAMES.get(value.lower(), value.lower())
    name, revision = split_revision(os.fspath(value))
    if not name.isprintable():
        raise ValueError("the name has characters that a run can't store")
    is_hub_name = isinstance(value, str) and re.fullmatch(r"(\w[\w.-]*/)?\w[\w.-]*", name, re.A)
    if not is_hub_name or os.path.isdir(name):  # noqa: PTH112 (it never raises)
        name = os.path.realpath(os.path.expanduser(name))  # noqa: PTH111
    elif "/" not in name:
        name = f"sentence-transformers/{name}"  # as that library reads it
    return f"{name}@{revision}" if revision else name


def one_of(value: object, choices: tuple[str, ...]) -> str:
    if str(value).lower() not in choices:
        raise ValueError(f"give one of {', '.join(choices)}")
    return str(value).lower()


def switch(value: object) -> bool:
    if value not in (True, False):
        raise ValueError("give True or False")
    return bool(value)


_CHECKS: dict[str, Callable[[Any], Any]] = {
    "slot": _slot,
    "window": partial(whole_number, low=1, high=1000),
    "topics": _topics,
    "iterations": partial(whole_number, low=1, high=100_000),
    "min_count": partial(whole_number, low=1, high=1_000_000),
    "seed": partial(whole_number, low=0, high=2**63 - 1),
    "timezone": _timezone,
    "grace": _grace,
    "stopwords": _stopwords,
    "similarity": partial(one_of, choices=SIMILARITIES),
    "partitions": partial(whole_number, low=1, high=1000),
    "granularity": _granularity,
    "hindsight": switch,
    "preset": partial(one_of, choices=tuple(PRESETS)),
    "sentiment": switch,
    "sentiment_model": sentiment_model,
    "complete_tags": switch,
    "passages": switch,
    "embeddings": _embeddings,
    "subjects": _subjects,
    "codebook": _codebook,
}


def checked(name: str, value: Any, check: Callable[[Any], Any]) -> Any:
    """Return `check(value)`, or raise an error that names the option."""
    try:
        return check(value)
    except ValueError as error:
        raise SettingError(f"{flag(name)} {value!r:.200}: {error}") from None


def _checked(given: Mapping[str, Any]) -> dict[str, Any]:
    for name in given.keys() - _CHECKS.keys():
        raise SettingError(f"unknown option {name!r}: the settings are {', '.join(_CHECKS)}")
    values = {
        name: checked(name, value, _CHECKS[name])
        for name, value in given.items()
        if value is not None
    }
    return {"sentiment": True} | values if "sentiment_model" in values else values


def _shown(value: object) -> str:
    if isinstance(value, tuple) and value and isinstance(value[0], tuple):
        return f"({len(value)} subjects, checksum {zlib.crc32(repr(value).encode()):08x})"
    if isinstance(value, tuple):
        return f"({len(value)} words)" if value else "(none added)"
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, str) and value.startswith(_TRAINED):
        return f"(trained, checksum {zlib.crc32(value.encode()):08x})"
    return str(value)


def preset_of(settings: Settings) -> Preset:
    return PRESETS[settings.preset]


def links_topics(settings: Settings) -> bool:
    """Say if the chains are dDTM's, which are the stories as they stand."""
    return settings.hindsight and preset_of(settings).chains_of_topics
