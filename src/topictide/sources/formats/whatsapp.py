"""WhatsApp's export of a chat, from Android or iOS."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from topictide.sources.faults import check_length
from topictide.sources.platforms.parts import not_a_post, written
from topictide.sources.record import Found, Record

_DATE = r"\d{1,4}\u200f?[./-]\s?\d\d?\u200f?[./-]\s?\d{1,4}\.?"
# A phone puts its language's words for the time of day before the clock, or after it.
_WORDS = r"(?:\s?[^\s\d:\]–-]{1,12}+){0,3}"
_CLOCK = rf"{_WORDS}\s?\d\d?(?:[:.]|\sh\s)\d\d(?:[:.]\d\d)?{_WORDS}"
_MESSAGE = re.compile(
    rf"[\s\u200e\u200f\ufeff]*+\[?({_DATE}[,،]?\s{_CLOCK}|\d\d?[:.]\d\d{_WORDS}\s{_DATE})"
    r"(?:\]|\s[-–]|(?<=:\d\d:\d\d):|(?<=[AP]M):)\s(.*)"
)
# A notice has no sender, but may quote a colon: `A changed the subject to "Ferry: news"`.
_SENDER = re.compile(
    r'((?:(?! changed | created )(?:[^:"“„«]|["“„«][^:"“”»]{1,30}["“”»])){1,80}):(?:\s|$)'
)
_MARKS = re.compile("[\u200e\u200f\u202a-\u202e\u2068\u2069]")
# Its caption follows on the next line.
_ATTACHMENT = re.compile(
    r"\A\u200e?(?:[A-Z]{3}-\d{8}-WA\d+\.\w* \([^()\n]*\)|.*\.\w{3,4} \([^()\n]* "
    r"(?:attached|angehängt|adjunto|anexado|joint|bijgevoegd|allegato)\)) *$",
    re.MULTILINE,
)
_OPTION = re.compile(r"(?m)^\u200e?[A-ZÀ-ÞА-Я]{4,}\s?: (.*) \(\u200e?\d+\s\w+\)$")
# iOS sets its own words off with U+200E, in any language. Android has brackets or set phrases.
_PLACEHOLDER = re.compile(
    r"(?s:\A\u200e.*)|\A<[^<>\n]*>$|<[^\W\d]++(?: [^\W\d]++){1,5}\.?>\Z|\A(?:image|video) omitted$"
    r"|(?:\A.{1,200}\.\w{3,4} (?:• .{1,20} )?)?\u200e(?:<[^<>]*>|[^\W\d]++(?: [^\W\d]++){1,2})$"
    r"|\A(?:null|This message was deleted|You deleted this message|Missed (?:group )?\w+ call|POLL:"
    r"|Waiting for this message|(?:live )?location(?:: http\S+| shared)"
    r"|Diese Nachricht wurde gelöscht|Du hast diese Nachricht gelöscht|Verpasster \w+anruf"
    r"|(?:Se eliminó|Eliminaste) este mensaje|(?:Llamada(?: de voz)?|Videollamada) perdida"
    r"|Mensagem apagada|Você apagou esta mensagem|(?:Chamada|Ligação) de \w+ perdida"
    r"|Ce message a été supprimé|Vous avez supprimé ce message|Appel \w+ manqué"
    r"|Questo messaggio è stato eliminato|Hai eliminato questo messaggio|Chiamata vocale persa"
    r"|Dit bericht is verwijderd|Je hebt dit bericht verwijderd|Gemiste \w+oproep)\.?$",
    re.MULTILINE,
)


def recognises(head: list[str]) -> bool:
    messages = [_MESSAGE.match(line) for line in head if line.strip()]
    return any(messages[:1]) and any(found and _SENDER.match(found[2]) for found in messages)


def records_of(lines: Iterable[str]) -> Iterator[Record]:
    """A message goes on until the next line that begins with a time."""
    first, time, taken = 0, "", [""]
    for row, line in enumerate(chain(lines, ["[1/1/1 0:00] "]), 1):
        if found := _MESSAGE.match(line):
            if first:
                yield first, _message(time, "\n".join(taken))
            first, time, taken = row, _MARKS.sub("", found[1]), [found[2]]
        else:
            taken.append(line)
            if len(taken).bit_count() == 1:
                check_length(first, taken)


def _message(time: str, content: str) -> Found | str:
    if not (sender := _SENDER.match(content)):
        return not_a_post("a notice")
    text = _ATTACHMENT.sub("", content[sender.end() :]).rstrip()
    if _OPTION.search(text):  # A poll's first line only says that it is one.
        text = _OPTION.sub(r"\1", text.partition("\n")[2])
    text = _MARKS.sub("", _PLACEHOLDER.sub("", text)).strip()
    author = _MARKS.sub("", sender[1]).strip("~ \u202f\xa0")
    fields = {"time": time, "author": author, "text": text}
    return written("", time, text, author, fields) if text else not_a_post("media or a notice")
