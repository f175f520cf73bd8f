"""Seeded changes to invented inputs. TOPICTIDE_FUZZ_SECONDS makes a long hunt of the quick test."""

import itertools
import json
import os
import random
import time
import traceback

import pytest

SECONDS = float(os.environ.get("TOPICTIDE_FUZZ_SECONDS", 0))
# The seconds are of CPU, so that a busy machine tries as many cases as an idle one.
MARKS = [pytest.mark.slow, pytest.mark.timeout(10 * SECONDS + 300)]
_QUICK_CASES = 150
_LONGEST = 60_000  # bytes
_SIGNS = [
    *(bytes([sign]) for sign in b"\"'\\,;\t\n\r{}[]<>&:/*-%#@() \0\x1b\xff\xc3"),
    *(sign.encode() for sign in "\ufeff\u2028\u202e\u0301İ洪😀٣"),
    *(b"\\ud800", b"1e999", b"NaN", b"9" * 30, b"&#xd800;", b"<![CDATA[", b"<!--", b"//[", b" OR "),
]
_VALUES = [None, True, -1, 0, 2**63, 10**30, 1e308, "", " ", "\ud800", "0001-01-01T00:00+23:59"]
_VALUES += ["9999-12-31T23:59:59-23:59", [], {}, [[]], [None], [{}], {"a": {}}]


def hunt(examples, use):
    """Give `use` changed examples, and a source of chance. It must not raise.

    The hunt goes on after a fault, and at its end raises a slow one of each kind.
    """
    for example in examples:
        use(example, random.Random(0))
    began, slowest, faults = time.process_time(), 0.0, {}
    for seed in itertools.count():
        if seed >= _QUICK_CASES and time.process_time() > began + SECONDS:
            break
        chance = random.Random(seed)
        case = chance.choice(examples)
        for _ in range(chance.randint(1, 4)):
            case = _changed(case, examples, chance)[:_LONGEST]
        start = time.process_time()
        try:
            use(case, chance)
            slowest = max(slowest, seconds := time.process_time() - start)
            assert not SECONDS or seconds < 1, f"{seconds:.1f} s"
        except Exception as error:
            error.add_note(f"case {seed}, {len(case)} bytes: {case[:1500]!r}")
            place = traceback.extract_tb(error.__traceback__)[-1]
            kind = type(error), place.filename, place.lineno
            if kind not in faults or time.process_time() - start >= slowest:
                faults[kind] = error
    print(f"{seed} cases in {time.process_time() - began:.0f} s of CPU; slowest {slowest:.2f} s")
    if faults:
        raise ExceptionGroup("the hunt found faults", list(faults.values()))


def _changed(case, examples, chance):
    start = chance.randint(0, len(case))
    end = start + chance.choice([0, 1, 2, 8, 40])
    other = chance.choice(examples)
    middles = [
        b"",
        chance.choice(_SIGNS),
        chance.choice(_SIGNS) * chance.choice([2, 50, 5_000]),
        case[start:end] * chance.choice([2, 50, 5_000]),
        other[chance.randint(0, len(other)) :][:200],
        chance.randbytes(2),
    ]
    if case.startswith(b"{") and chance.random() < 0.6:
        try:
            lines = [_with_odd_value(json.loads(line), chance) for line in case.splitlines()]
            return "\n".join(map(json.dumps, lines)).encode()
        except (ValueError, RecursionError):
            pass
    return case[:start] + chance.choice(middles) + case[end:]


def _with_odd_value(value, chance):
    if not (value and isinstance(value, dict | list)) or chance.random() < 0.1:
        return chance.choice(_VALUES)
    key = chance.choice(list(value) if isinstance(value, dict) else range(len(value)))
    value[key] = _with_odd_value(value[key], chance)
    return value
