"""The page's ES modules and styles, each joined into one text, and its templates."""

import posixpath
import re
from graphlib import TopologicalSorter
from importlib.resources import files

import jinja2

TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader(__package__), autoescape=True, undefined=jinja2.StrictUndefined
)
TEMPLATES.filters["number"] = "{:,}".format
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


def style(*more: str) -> str:
    return "".join(_read(f"styles/{name}.css") for name in (*_STYLES.split(), *more))


def _read(name: str) -> str:
    return files(__package__).joinpath(f"ui/{name}").read_text("utf-8")
