"""Every constant of the tracker. docs/method.md says how they are used, and what each gains."""

import dataclasses
import math

SHORT_POST = 10  # features. A longer document counts as several such posts
WORDS_PER_POST = 20  # in the language, stop words included


@dataclasses.dataclass(frozen=True, kw_only=True)
class Level:
    """How the groups of one level, strands or chains, are found and remembered."""

    # A feature's weight is the product of its rarities, each to a power.
    stream_power: float
    language_power: float
    prior: float  # documents that the stream is taken to start with, which have no feature
    unseen: float  # a feature found in this many documents has half its weight
    meaning: float  # a direction of the embeddings, against a word
    # A group is like another only by what it has beyond the stream's share of a feature.
    centring: float  # times that share is taken off,
    common: float  # and this much more for a word that is no name,
    most_usual: float  # but at most this over the cube of the stream's sameness

    padding: float  # added to a document's squared norm, so that a short one is like nothing
    tightness: float  # the power by which a loose group attracts less

    first: float  # the likeness at which a slot's documents join, before any remembered group may
    join: float  # and that at which any groups join
    merge: float  # a factor on the likeness of two remembered groups,
    across: float  # on that of groups in different chains,
    length_power: float  # and the documents' length, to this power, on all
    timing: float  # the share of likeness that a burst loses with a group that has been quiet
    grace: float  # documents that even a quiet group can expect
    heat: float  # the share of likeness gained by two large groups whose words burst together

    fade: float  # of a group's activity is left after a slot
    features: int  # kept for a group
    patience: float  # slots of absence that each of a group's documents earns it
    remembered: int  # groups


@dataclasses.dataclass(frozen=True, kw_only=True)
class Parameters:
    strands: Level = Level(
        stream_power=0.72,
        language_power=0.0,
        prior=6.0,
        unseen=0.0,
        meaning=0.65,
        centring=1.7,
        common=0.0,
        most_usual=math.inf,
        padding=0.34,
        tightness=0.64,
        first=math.inf,
        join=0.135,
        merge=0.83,
        across=0.68,
        length_power=0.2,
        timing=0.62,
        grace=0.1,
        heat=0.0,
        fade=0.35,
        features=150,
        patience=7.0,
        remembered=20_000,
    )
    chains: Level = Level(
        stream_power=0.44,
        language_power=0.75,
        prior=300.0,
        unseen=3.7,
        meaning=0.5,
        centring=0.72,
        common=1.45,
        most_usual=0.12,
        padding=0.28,
        tightness=0.02,
        first=0.22,
        join=0.26,
        merge=0.72,
        across=1.0,
        length_power=0.0,
        timing=0.55,
        grace=2.0,
        heat=2.4,
        fade=0.5,
        features=500,
        patience=10.0,
        remembered=5_000,
    )

    # Features
    features_per_document: int = 56  # a longer one keeps its rarest,
    seen_enough: int = 4  # preferring those found in this many documents
    max_features: int = 400_000  # remembered for the stream
    commonest_zipf: float = 6.6  # in the language, a word this common says nothing,
    rarest_zipf: float = 2.7  # and all below this are equally rare
    prior_documents: float = 300.0  # of the language at large, with which the stream starts

    # Embeddings
    directions: int = 4096  # fixed at random,
    nearest: int = 20  # of which a document has this many as features
    meaning_zipf: float = 4.0  # each is taken to be as common as such a word,
    meaning_score: float = 0.12  # and to be this much of a word's evidence for a chain

    # Linkage
    highest: float = 0.75  # the likeness of the first round of joins,
    step: float = 0.78  # which falls by this factor to the level's own,
    repeats: int = 2  # where it stays for this many rounds
    hope: float = 0.9  # a group stops asking if its best likeness is under this share of `join`
    recall: float = 0.5  # and a remembered one takes part if a document's is over this share
    busy: float = 0.01  # or if it has lately had this share of the documents
    candidates: int = 3  # nearest groups looked at for each
    postings: int = 200  # groups looked at for each feature
    hot_documents: float = 18.0  # a group of this size has half the heat of its words

    # Scores of a document for a chain
    rounds: int = 2  # of scoring, with joins between them
    own_share: float = 0.26  # of a chain's features are its own, and the rest are the stream's
    smoothing: float = 4.4  # documents added to a chain's size,
    smoothing_power: float = 2.0  # times the documents' length to this power
    score_power: float = 0.57  # of a feature's rarity in the language, as its weight
    miss: float = 0.11  # the cost of each feature, which hits must pay for
    prior_weight: float = 0.7  # of the log of the chain's share of the slot
    prior_bonus: float = 0.37  # for any chain, against none
    doubt: float = 20.0  # over two more than a chain's documents: a few may be alike by chance
    defining: float = 3.0  # for a feature that is in all of a chain's documents
    sticky: float = 1.0  # for the group that linkage gave the document
    anchor_lift: float = 9.0  # a feature this much commoner in a chain counts a quarter as anchor
    anchor_share: float = 0.046  # the shares of the chain that a document's anchors must add up to,
    anchor_power: float = 0.5  # times its length to this power

    # Identity
    fewest: int = 2  # documents in a new chain
    viral_copies: int = 3  # posts that make one document a strand
    takeover: float = 4.0  # an event over this many times a chain's past is new
    absorb: float = 0.5  # a chain that falls silent merges with one whose documents are so like it
    lead_share: float = 0.25  # of the largest chain in a merge, an older one must have to lead

    # Strands in chains
    majority: float = 0.28  # of a strand's votes, a chain needs to have it
    none_vote: float = 0.67  # of a document in no chain
    follow: float = 0.75  # a document less close to its strand stays in its own chain

    # Prediction
    sure_strand: float = 0.3  # the likeness at which a strand claims a text from another chain
    sure_score: float = 4.0  # the log odds of a short post whose score is 1 - 1/e


DEFAULTS = Parameters()


def parameters_for(granularity: float) -> Parameters:
    """The finer the stories, the more alike groups must be to join, and the less timing helps."""
    factor = granularity**0.4
    strands, chains = (
        dataclasses.replace(
            level,
            first=level.first * factor,
            join=level.join * factor,
            heat=level.heat / max(granularity, 1),
        )
        for level in (DEFAULTS.strands, DEFAULTS.chains)
    )
    return dataclasses.replace(DEFAULTS, strands=strands, chains=chains)
