import gzip
from email.message import EmailMessage

import pytest

from tests.sources.test_documents import zipped
from topictide.sources.formats import mail

OWN = "The pier is damaged."
MICROS = 1709543700_000000


def message(body=OWN, kind="plain", charset="utf-8", number=1, **headers):
    made = EmailMessage()
    usual = {"From": "Zoë Lind <zoe@example.org>", "Subject": "AW: [town] Re: Fähre"}
    usual |= {"Date": "Mon, 4 Mar 2024 10:15:00 +0100", "Message-ID": f"<{number}@example.org>"}
    for name, value in (usual | headers).items():
        made[name] = value
    made.set_content(body, kind, charset=charset, cte="base64")
    made.add_attachment("An attached note", filename="note.txt")
    return made.as_bytes()


def mbox(*messages):
    return b"".join(b"From a at example.org  Mon Mar  4 09:15:00 2024\n%s\n" % m for m in messages)


def test_an_mbox_an_archive_and_a_folder_give_the_same_posts(read, monkeypatch):
    monkeypatch.setattr("topictide.sources.formats.unpacking.BLOCK_BYTES", 400)
    messages = [message("Grüße", charset="latin-1"), message("<p>Grüße</p>", "html", number=2)]
    whole = mbox(*messages)
    files = zipped({f"{at}.eml": one for at, one in enumerate(messages)})
    for source in whole, whole.replace(b"\n", b"\r\n"), gzip.compress(whole), files:
        found = [(p.id, p.time, p.author, p.title, p.text) for p in read(source)]
        assert found == [(f"{n}@example.org", MICROS, "Zoë Lind", "Fähre", "Grüße") for n in (1, 2)]


@pytest.mark.parametrize(
    "rest",
    [
        "On Mon, 4 Mar 2024 at 09:00, Bo <bo@example.org> wrote:\n\n> Earlier\n>> words",
        "On Mon, 4 Mar 2024 at 09:00, Bo Lind <\nbo@example.org> wrote:\n> Earlier",
        "Am 04.03.24 um 09:00 schrieb Bo:\n> Earlier",
        "-----Original Message-----\nFrom: Bo\n\nEarlier",
        "Von: Bo\nGesendet: Montag\nAn: Zoë\nBetreff: Fähre\n\nEarlier",
        "-- \nZoë Lind, 0123 456",
        "_______________________________________________\nTown mailing list",
    ],
)
def test_quoted_replies_and_signatures_are_left_out(read, rest):
    assert read(message(f"{OWN}\n\n{rest}\n"))[0].text == OWN


def test_answers_between_quotations_and_forwarded_text_stay(read):
    assert read(message("> Is it?\nYes.\n> When?\nAt 9.\n"))[0].text == "Yes.\nAt 9."
    page = (
        f'<div>{OWN}</div><div class="gmail_quote">Bo wrote:<blockquote>Is it?</blockquote></div>'
    )
    assert read(message(page, "html"))[0].text == OWN
    forwarded = read(message(f"From: Bo\nSent: Monday\nTo: Zoë\n\n{OWN}", Subject="Fwd: Pier"))[0]
    assert (forwarded.title, forwarded.text.endswith(OWN)) == ("Pier", True)


def test_a_lists_archive_has_spoilt_addresses_no_charset_and_bare_froms(read):
    head = "From: {}\nDate: Mon, 4 Mar 2024 09:15:00 -0000\nSubject: Pier\n\n"
    body = "Die Brücke ist für die Fähre gesperrt.\n\nFrom now on, walk."
    senders = ("zoe at example.org (Zoë Lind)", "bo@example.org")
    posts = read(mbox(*(f"{head.format(one)}{body}".encode() for one in senders)), timezone="CET")
    assert [(p.time, p.author, p.text) for p in posts] == [
        (MICROS, name, body) for name in ("Zoë Lind", "bo")
    ]


def test_a_broken_message_costs_no_other_and_a_huge_one_is_refused(read, refusal, monkeypatch):
    broken, whole = read(mbox(message().replace(b"utf-8", b"klingon"), message(number=2)))
    assert (broken.reason, whole.row, whole.text) == ("unreadable mail", 2, OWN)
    monkeypatch.setattr(mail, "MAX_MESSAGE_BYTES", 100_000)
    assert "message 1 is longer than the limit" in refusal(mbox(message("a" * 1_000_000)))


def test_a_memo_is_no_mail(read):
    [post] = read(zipped({"memo.txt": f"From: The board\nDate: 2024-03-04\n\n{OWN}"}))
    assert post.id == "memo.txt"
