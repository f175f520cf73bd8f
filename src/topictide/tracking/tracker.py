"""The live tracker: hard EM with a likelihood score, one slot at a time."""

import dataclasses

import numpy as np

from topictide.text.corpus import SlotTerms
from topictide.tracking import evidence, transitions
from topictide.tracking.assignment import Contest
from topictide.tracking.candidates import COURSE, FADE, Past, recall
from topictide.tracking.evidence import Evidence
from topictide.tracking.state import ChainMemory, Changes, TrackerState

MAX_CHAINS = 2_000
MAX_FEATURES = 400_000
FEATURES_PER_CHAIN = 2_000
DOCUMENTS_PER_CHAIN = 3_000
_VIRAL_COPIES = 10
_VIRAL_SHARE = 0.005


@dataclasses.dataclass(frozen=True)
class SlotChains:
    chain_of_document: np.ndarray  # -1 for none
    rarity: np.ndarray  # per term of the slot: how unusual it is in the stream so far
    events: dict[int, str]  # for each chain with posts here: born, continuing or back
    merges: dict[int, int]  # the younger chain to the older
    strand_of_document: np.ndarray  # -1 for none. A strand has one chain in a slot
    strand_events: dict[int, str]  # as `events`
    splits: dict[int, int]  # a chain that is born here, to the one that its strand was in


def track_slot(
    state: TrackerState, slot: SlotTerms, theme_of_document: np.ndarray, granularity: float = 1.0
) -> tuple[SlotChains, Changes]:
    """Give the documents of the next slot their chains, and move `state` past that slot."""
    state.tally.clock += 1
    documents, rarity = evidence.observe(state, slot)
    counted = evidence.counted_documents(documents)
    documents, theme_of_document = documents[counted], theme_of_document[counted]
    themes, candidates = np.unique(np.append(theme_of_document, -1), return_inverse=True)
    viral = is_viral(slot)[counted]
    seen, past = recall(state, documents, slot.features.keys, len(themes) - 1 + int(viral.sum()))
    first_new = np.count_nonzero(past.ids)
    contest = Contest(
        seen, past, np.where(theme_of_document < 0, -1, first_new - 1 + candidates[:-1])
    )
    contest.settle(granularity)
    past = contest.past
    # Copies are one document, which can't vouch for itself: a much-shared text is a story anyway.
    lonely = np.flatnonzero(viral & (contest.members < 0))
    rows = len(past.ids) - 1 - np.arange(len(lonely))
    contest.members[lonely] = contest.leaders[rows] = rows

    members = np.full(len(slot.corpus), -1)
    members[counted] = contest.members
    ids = _numbered(state, past, np.bincount(members + 1, slot.copies, len(past.ids) + 1)[1:])
    present = np.flatnonzero(contest.sizes())
    events = {
        int(ids[row]): "born"
        if not past.ids[row]
        else "back"
        if past.absence[row]
        else "continuing"
        for row in present
    }
    merges = {
        int(ids[row]): int(ids[leader])
        for row, leader in enumerate(contest.leaders[:first_new])
        if past.ids[row] and leader not in (-1, row) and ids[leader] in events
    }
    evidence.discount_large_stories(state, documents, slot.features.keys, contest.members)
    _learn_transitions(state, events.keys() | merges.keys())
    for chain in merges:
        del state.chains[chain]
    _remember(state, seen, past, contest, ids)
    changes = Changes(
        slot.features.keys, _forget_features(state), [*events, *merges, *_forget_chains(state)]
    )
    chains = np.append(ids, -1)[members]
    return SlotChains(chains, rarity, events, merges, chains, events, {}), changes


def is_viral(slot: SlotTerms) -> np.ndarray:
    """Mark the documents with so many copies that they are a story, even if like no other."""
    copies = slot.copies * (slot.corpus.lengths > 0)
    return copies >= max(_VIRAL_COPIES, _VIRAL_SHARE * copies.sum())


def _numbered(state: TrackerState, past: Past, posts: np.ndarray) -> np.ndarray:
    """Return each row's chain, giving the next ids to the new ones, the largest first."""
    born = np.flatnonzero((past.ids == 0) & (posts > 0))
    ids = past.ids.copy()
    ids[born[np.argsort(-posts[born], kind="stable")]] = state.tally.next_chain + np.arange(
        len(born)
    )
    state.tally.next_chain += len(born)
    return ids


def _learn_transitions(state: TrackerState, present: set[int]) -> None:
    absences = [state.tally.clock - 1 - memory.last_seen for memory in state.chains.values()]
    appeared = [chain in present for chain in state.chains]
    transitions.learn(state.tally, np.array(absences, int), np.array(appeared, bool))


def _remember(
    state: TrackerState, seen: Evidence, past: Past, contest: Contest, ids: np.ndarray
) -> None:
    counts, sizes = contest.counts(), contest.sizes()
    documents = sizes + contest.pooled(past.documents)
    activity = (1 - FADE) * sizes / len(contest.members) + FADE * contest.pooled(past.activity)
    courses = np.column_stack([contest.pooled(past.courses)[:, 1:], sizes]).astype(np.int64)
    for row in np.flatnonzero(sizes):
        entries = slice(*counts.indptr[row : row + 2])
        keys, values = seen.keys[counts.indices[entries]], counts.data[entries]
        kept = np.argsort(keys)
        if len(kept) > FEATURES_PER_CHAIN:
            kept = kept[np.sort(np.argsort(-values[kept], kind="stable")[:FEATURES_PER_CHAIN])]
        fading = min(1.0, DOCUMENTS_PER_CHAIN / documents[row])
        slots = np.flatnonzero(courses[row])
        state.chains[int(ids[row])] = ChainMemory(
            features=keys[kept],
            counts=(values[kept] * fading).astype(np.float32),
            documents=float(documents[row] * fading),
            activity=float(activity[row]),
            course=np.column_stack([slots + state.tally.clock + 1 - COURSE, courses[row, slots]]),
        )


def _forget_features(state: TrackerState) -> np.ndarray:
    if len(state.background.keys) <= MAX_FEATURES:
        return np.empty(0, np.int64)
    return state.background.keep_commonest(MAX_FEATURES * 3 // 4)


def _forget_chains(state: TrackerState) -> list[int]:
    """Past the limit, give up on the dormant chains that are smallest for their time away."""
    if len(state.chains) <= MAX_CHAINS:
        return []
    claims = sorted(
        (memory.documents / away, chain)
        for chain, memory in state.chains.items()
        if (away := state.tally.clock - memory.last_seen)
    )
    forgotten = [chain for _, chain in claims[: len(state.chains) - MAX_CHAINS]]
    for chain in forgotten:
        del state.chains[chain]
    return forgotten
