"""Look for regular expressions of ours whose time grows faster than their input.

Each is tried on texts that it matches in part, with one piece repeated. Those given to polars run
on an engine that never backtracks, and are left out.

    python -m benchmarks.patterns
"""

import ast
import inspect
import pkgutil
import random
import re
import signal
import string
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from importlib import import_module
from re import _parser
from types import ModuleType
from typing import Any

import regex

import topictide

ANCHORED = ("match", "fullmatch")
METHODS = (*ANCHORED, "search", "sub", "subn", "split", "findall", "finditer")
LENGTH, SUSPECT_SECONDS, LINEAR_GROWTH = 3_000, 0.002, 9  # the last for four times the length
PIECES = [*" \n\t.,-#@\"'<[({&/\\:0aA", "a.", "a ", "0 ", "A. ", "a-", " \n"]
LETTERS = string.printable + "éЯ洪“”…’"


def modules() -> Iterator[ModuleType]:
    for found in pkgutil.walk_packages(topictide.__path__, "topictide."):
        if not found.name.endswith("__main__"):
            with suppress(ImportError):  # of an extra
                yield import_module(found.name)


def uses(module: ModuleType) -> Iterator[tuple[int, Any, str]]:
    """Yield the line, pattern and method of each call. A pattern that is built there is None."""
    for node in ast.walk(ast.parse(inspect.getsource(module))):
        if not isinstance(node, ast.Attribute | ast.Call):
            continue
        called = node.func if isinstance(node, ast.Call) else node
        if not isinstance(called, ast.Attribute) or called.attr not in METHODS:
            continue
        owner = value_of(called.value, module)
        if isinstance(owner, re.Pattern | regex.Pattern):
            yield node.lineno, owner, called.attr
        elif owner in (re, regex) and isinstance(node, ast.Call):
            pattern = value_of(node.args[0], module)
            yield node.lineno, pattern and owner.compile(pattern), called.attr


def value_of(node: ast.expr, module: ModuleType) -> Any:
    with suppress(Exception):  # It needs a local name.
        return eval(ast.unparse(node), dict(vars(module)))
    return None


def example(tree: Any, chance: random.Random) -> str:
    """Return a text that goes far into the pattern."""
    text = ""
    for code, value in tree:
        name = str(code)
        if name == "LITERAL":
            text += chr(value)
        elif name in ("IN", "ANY", "NOT_LITERAL"):
            one = re._compiler.compile(_parser.SubPattern(_parser.State(), [(code, value)]))
            text += chance.choice(one.findall("aaa000    " * 5 + LETTERS) or ["洪"])
        elif name.endswith("REPEAT"):
            text += example(value[2], chance) * max(value[0], chance.random() < 0.8)
        elif name == "BRANCH":
            text += example(chance.choice(value[1]), chance)
        elif name in ("SUBPATTERN", "ATOMIC_GROUP"):
            text += example(value[-1] if name == "SUBPATTERN" else value, chance)
    return text


def attacks(pattern: Any) -> set[tuple[str, str]]:
    """Return starts, each with a piece to repeat."""
    source, chance = pattern.pattern, random.Random(0)
    source = source.decode("latin-1") if isinstance(source, bytes) else source
    found = {("", piece) for piece in PIECES}
    with suppress(re.error):  # It has syntax that only `regex` knows.
        tree = _parser.parse(re.sub(r"\\[pP]\{[^}]*\}", r"\\w", source), pattern.flags & re.VERBOSE)
        for _ in range(60):
            text = example(tree, chance)
            for _ in range(5):
                start, end = sorted(chance.choices(range(len(text) + 1), k=2))
                pieces = text[start:end], text[start : start + 1], chance.choice(PIECES)
                found |= {(text[:start], piece) for piece in pieces if piece}
                found.add(("", text[: end + 1] or " "))
    return found


def seconds(use: Callable[[Any], Any], text: Any) -> float:
    began = time.process_time()
    signal.setitimer(signal.ITIMER_VIRTUAL, 5)
    with suppress(KeyboardInterrupt):
        use(text)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    return time.process_time() - began


def worst(pattern: Any, method: str) -> str | None:
    use = getattr(pattern, method if method in (*ANCHORED, "search") else "findall")

    def timed(start: str, piece: str, length: int) -> float:
        text = start + piece * (length // len(piece)) + "\x01~"
        is_bytes = isinstance(pattern.pattern, bytes)
        return seconds(use, text.encode("latin-1", "replace") if is_bytes else text)

    for attack in sorted(attacks(pattern)):
        if timed(*attack, LENGTH) > SUSPECT_SECONDS:
            short, long = (min(timed(*attack, n) for _ in range(2)) for n in (LENGTH, 4 * LENGTH))
            if long > max(LINEAR_GROWTH * short, 10 * SUSPECT_SECONDS) or long > 4:
                return (
                    f"{attack[0]!r} + {attack[1]!r} * n: {long:.2f} s at {4 * LENGTH:,} characters"
                )
    return None


def main() -> None:
    signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    places: dict[tuple[Any, str], set[str]] = defaultdict(set)
    for module in modules():
        used = set()
        for line, pattern, method in uses(module):
            places[pattern, method].add(f"{module.__name__}:{line}")
            used.add(pattern)
        for name, value in vars(module).items():  # Those that are passed around.
            if isinstance(value, re.Pattern | regex.Pattern) and value not in used:
                places[value, "findall"].add(f"{module.__name__}.{name}")
    slow = 0
    for (pattern, method), where in places.items():
        finding = worst(pattern, method) if pattern else "built as it runs, so not tried"
        if finding:
            slow += bool(pattern)
            print(", ".join(sorted(where)), method, finding)
    print(f"{slow} of {len(places)} uses are not linear")
    sys.exit(bool(slow))


if __name__ == "__main__":
    main()
