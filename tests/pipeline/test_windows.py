import dataclasses

import pytest

import topictide
from tests import invented
from tests.compare import assert_same_results
from topictide import text
from topictide.pipeline import windows
from topictide.pipeline.windows import counted_slots, fitted_slots
from topictide.pipeline.workers import executors_for
from topictide.store.posts import BEGINNING, END

FOOTER = "Northgate Holdings accepts no liability"
# Three posts a day are too few to show a footer. No window spans the gap.
DAYS = [*range(6), 9, 10, 11]
POSTS = [
    post | {"text": f"{post['text']}\n{FOOTER}"}
    for post in invented.posts(dict.fromkeys(["flood", "comet", "strike"], DAYS), per_day=1)
]


@pytest.fixture(scope="module")
def run():
    with topictide.track(POSTS, slot="1d", workers=1) as run:
        yield run


def found(slots):
    return [(posts.start, terms.boilerplate, terms.corpus.vocabulary) for posts, terms in slots]


@pytest.mark.parametrize("workers", [1, 3])
@pytest.mark.parametrize("together", [1, 4])
def test_a_slot_is_counted_alike_wherever_the_work_begins(run, workers, together, monkeypatch):
    monkeypatch.setattr(windows, "_BATCH_SLOTS", together)
    settings = dataclasses.replace(run.settings, iterations=1)
    with run._database.reading() as session, executors_for(settings, workers) as executors:
        whole = found(counted_slots(session, settings, BEGINNING, END, executors))
        assert [FOOTER in left_out for _, left_out, _ in whole] == [d not in (0, 9) for d in DAYS]
        last = whole[-1][0]
        for place, (start, *_) in enumerate(whole):
            assert (
                found(counted_slots(session, settings, start, last, executors)) == whole[place:-1]
            )
            fitted = fitted_slots(session, settings, start, executors)
            assert found((slot.posts, slot.terms) for slot in fitted) == whole[place:]


@pytest.mark.parametrize("cut", [4, 12, 14, 22])
def test_pieces_borrow_the_same_evidence_as_the_whole(run, cut):
    with topictide.track(POSTS[:cut], slot="1d") as pieces:
        pieces.add(POSTS[cut:])
        pieces.refresh()
        assert_same_results(pieces, run)


def test_evaluation_counts_slots_as_the_run_did(run, monkeypatch):
    with run._database.reading() as session, executors_for(run.settings, 1) as executors:
        whole = found(counted_slots(session, run.settings, BEGINNING, END, executors))
    seen, slot_terms = [], text.slot_terms

    def recording(posts, *rest):
        seen.append((posts, slot_terms(posts, *rest)))
        return seen[-1][1]

    monkeypatch.setattr(text, "slot_terms", recording)
    run.evaluate(windows=1)
    assert found(seen[:4]) == whole[2:6]  # the middle window, and the slot after it
