"""Which kind of source the user has named."""

from collections.abc import Sequence
from functools import partial
from urllib.parse import urlsplit

from topictide.errors import TopictideError
from topictide.settings import SettingError
from topictide.sources.formats import files
from topictide.sources.live import jetstream, lines, polling
from topictide.sources.live.arrivals import Source
from topictide.sources.reading import naming

_DEFAULTS = {"slot": "15m"}
# Feeds list an entry some time after its date, and are polled some time after that.
_FEED_DEFAULTS = {"slot": "1h", "grace": "1h"}


def choose(given: Sequence[str], interval: float) -> tuple[Source, dict[str, str]]:
    """Return the source, and the settings that suit a new run of it."""
    schemes = [_scheme(source) for source in given]
    if set(schemes) <= {"http", "https"}:
        return partial(polling.follow, given, interval), _FEED_DEFAULTS
    if len(given) > 1:
        raise SettingError("give one source, or the URLs of several feeds")
    [source] = given
    if schemes[0] in ("ws", "wss"):
        return partial(jetstream.follow, source), _DEFAULTS
    with naming(source):
        files.check_file(source)
    if files.is_folder(source):
        raise TopictideError(f"{source}: is a folder; name one file in it")
    return lines.source(source), _DEFAULTS


def _scheme(source: str) -> str:
    if "://" not in source:
        return ""
    try:
        parts = urlsplit(source)
        if parts.scheme in ("http", "https", "ws", "wss") and parts.hostname and parts.port != 0:
            parts.hostname.encode("idna")
            return parts.scheme
    except ValueError:
        pass
    raise SettingError(f"{source}: give a feed's URL (https://...) or Jetstream's (wss://...)")
