"""The page's ES modules and styles, joined for a page that is one file."""

import posixpath
import re
from graphlib import TopologicalSorter
from importlib.resources import files

_IMPORT = re.compile(r'(?m)^import \{[^}]*\} from "([^"]+)";\n')
_STYLES = "base controls charts lanes dendrogram summaries views print"


def script(entry: str) -> str:
    """Return a module after all that it imports, in one scope. No two modules share a name.

    A page on disk may load no module, and its content policy admits one script by its digest.
    """
    texts, needs, waiting = dict[str, str](), dict[str, list[str]](), [entry]
    for name in (name for name in waiting if name not in texts):
        texts[name], folder = _read(name), posixpath.dirname(name)
        imported = _IMPORT.findall(texts[name])
        needs[name] = [posixpath.normpath(posixpath.join(folder, path)) for path in imported]
        waiting += needs[name]
    joined = "".join(texts[name] for name in TopologicalSorter(needs).static_order())
    return re.sub(r"(?m)^export ", "", _IMPORT.sub("", joined))


def style() -> str:
    return "".join(_read(f"styles/{name}.css") for name in _STYLES.split())


def _read(name: str) -> str:
    return files(__package__).joinpath(f"ui/{name}").read_text("utf-8")
