"""WhatsApp's export of a chat, from Android or iOS."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from topictide.sources.faults import check_length
from topictide.sources.platforms.parts import not_a_post, written
from topictide.sources.record import Found, Record

_MESSAGE = re.compile(
    r"[\s\u200e\u200f\ufeff]*+\[?(\d{1,4}[./-] ?\d\d?[./-] ?\d{1,4})\.?,?\s(?:\w{1,3}\s)?"
    r"(\d\d?[:.]\d\d(?:[:.]\d\d)?(?:\s?[aApP]\.?\s?[mM]\.?)?)(?:\]|\s[-–])\s(.*)"
)
# A notice has no sender, but may quote a colon: `A changed the subject to "Ferry: news"`.
_SENDER = re.compile(r'((?:(?! changed | created )[^:"“„«]){1,80}):(?:\s|$)')
_MARKS = re.compile("[\u200e\u200f\u202a-\u202e\u2068\u2069]")
# iOS sets its own words off with U+200E, in any language. Android has brackets or set phrases.
_PLACEHOLDER = re.compile(
    r"(?s:\A\u200e.*)|\A<[^<>\n]*>$|<This message was edited>$|\A(?:image|video) omitted$"
    r"|(?:\A.{1,200}\.\w{3,4} (?:• .{1,20} )?)?\u200e(?:<[^<>]*>|[^\W\d]++(?: [^\W\d]++){1,2})$"
    r"|\A.*\.\w{3,4} \([^()\n]* (?:attached|angehängt|adjunto|anexado|joint|bijgevoegd)\)$"
    r"|\A(?:null|This message was deleted|You deleted this message|Missed \w+ call|POLL:"
    r"|Waiting for this message|(?:live )?location(?:: http\S+| shared)|Diese Nachricht wurde "
    r"gelöscht|Se eliminó este mensaje|Mensagem apagada|Ce message a été supprimé)\.?$",
    re.MULTILINE,
)


def recognises(head: list[str]) -> bool:
    messages = [_MESSAGE.match(line) for line in head if line.strip()]
    return any(messages[:1]) and any(found and _SENDER.match(found[3]) for found in messages)


def records_of(lines: Iterable[str]) -> Iterator[Record]:
    """A message goes on until the next line that begins with a time."""
    first, time, taken = 0, "", [""]
    for row, line in enumerate(chain(lines, ["[1/1/1 0:00] "]), 1):
        if found := _MESSAGE.match(line):
            if first:
                yield first, _message(time, "\n".join(taken))
            first, time, taken = row, f"{found[1]} {found[2]}", [found[3]]
        else:
            taken.append(line)
            if len(taken).bit_count() == 1:
                check_length(first, taken)


def _message(time: str, content: str) -> Found | str:
    if not (sender := _SENDER.match(content)):
        return not_a_post("a notice")
    text = _MARKS.sub("", _PLACEHOLDER.sub("", content[sender.end() :])).strip()
    author = _MARKS.sub("", sender[1]).strip("~ \u202f\xa0")
    fields = {"time": time, "author": author, "text": text}
    return written("", time, text, author, fields) if text else not_a_post("media or a notice")
