"""After edits of every kind, every view of the page opens."""

import pytest

import topictide
from tests import invented, stranded
from tests.marked import edit_at_random, marked


def addresses(run):
    stories, strands = run.stories()["story"], run.strands()["strand"]
    days = [slot.date() for slot in run.slots()["slot"]]
    yield from ("about", "overview", f"overview?open={','.join(map(str, stories))}&order=size")
    yield from (f"overview?from={days[1]}&to={days[-2]}", "search?q=flood+OR+today", "search?q=-x")
    yield from (f"{view}/{day}" for view in ("slot", "hierarchy") for day in days)
    yield f"hierarchy/{days[-1]}?windows=several&top=all"
    for level, ids in ("story", stories), ("strand", strands):
        yield from (f"{level}/{id}?term=today" for id in ids)
        yield from (f"{level}/{id}?slot={day}" for id in ids[:6] for day in days[:5])
        yield from (f"compare?items={level}:{id}&by=author" for id in ids[:3])
        yield f"compare?add=flood&items={';'.join(f'{level}:{id}' for id in ids[:4])};term:river"


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(7))
def test_every_view_opens(visit, seed):
    if seed % 2 == 0:
        with stranded.as_planned():
            run = topictide.track(marked(stranded.posts()), slot="1d", workers=1)
    else:
        run = topictide.track(marked(invented.posts(per_day=8)), slot="1d", workers=1)
    if seed == 0:  # The strike's strand then lies in a hidden story and in a shown one.
        run.hide(stranded.DOCKS)
    else:
        edit_at_random(run, seed)
    reader = visit(run, "hierarchy")
    for address in addresses(run):
        text = reader.go(address)
        assert not any(word in text for word in ("could not be opened", "undefined", "NaN")), (
            address
        )
    for story, label, posts in run.stories().filter(hidden=False)["story", "label", "posts"].rows():
        assert label in (text := reader.go(f"story/{story}")) and f"Posts\n{posts}\n" in text
