"""Every constant of the tracker. docs/method.md says how they are used, and what each rule gains."""

import dataclasses

SHORT_POST = 10


@dataclasses.dataclass(frozen=True)
class Level:
    stream_power: float
    language_power: float
    name_bonus: float
    unseen: float
    centring: float
    padding: float
    noise: float
    tightness: float
    first: float
    join: float
    merge: float
    timing: float
    grace: float
    vouch: float
    fade: float
    heat: float
    length_power: float
    features: int
    patience: float
    remembered: int
    across: float = 1.0
    flatten: float = 0.0
    prior: float = 300
    common: float = 0.0
    fresh: float = 0.0
    meaning: float = 0.7


@dataclasses.dataclass(frozen=True)
class Parameters:
    strands: Level = Level(
        1, 0, 0, 0, 0, 15, 0.0, 0.5, 1.0, 0.17, 0.7, 0.5, 0.0, 1.0, 0.3, 0, 0, 150, 6, 20_000, 0.6
    )
    chains: Level = Level(
        0.3,
        0.9,
        0,
        2,
        1,
        0,
        0.2,
        0.05,
        0.35,
        0.3,
        0.7,
        0.5,
        2.0,
        1.0,
        0.5,
        1.0,
        0.1,
        500,
        10,
        5_000,
    )
    features_per_document: int = 60
    seen_enough: int = 5
    max_features: int = 400_000
    prior_documents: float = 300
    commonest_zipf: float = 6.5
    rarest_zipf: float = 2.5
    step: float = 0.78
    highest: float = 0.75
    hope: float = 0.9
    recall: float = 0.5
    repeats: int = 2
    candidates: int = 3
    postings: int = 200
    hot_documents: float = 20
    own_rest: float = 0.0
    rounds: int = 2
    discount: float = 1.0
    smoothing: float = 5.0
    smoothing_power: float = 1.5
    own_share: float = 0.3
    unseen_documents: float = 1.0
    anchor_lift: float = 10.0
    anchor_share: float = 0.08
    anchor_power: float = 1.0
    prior_weight: float = 1.0
    score_power: float = 0.5
    miss: float = 0.3
    floor: float = 0.0
    sticky: float = 1.0
    fewest: int = 2
    viral_copies: int = 3
    none_vote: float = 0.7
    majority: float = 0.3
    follow: float = 0.6
    takeover: float = 10.0
    lead_share: float = 0.25
    directions: int = 2048
    nearest: int = 12
    meaning_zipf: float = 4.0
    meaning_score: float = 0.5


DEFAULTS = Parameters()


def parameters_for(granularity: float) -> Parameters:
    return DEFAULTS
