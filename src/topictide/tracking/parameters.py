"""Every number of the tracker and of settling. docs/method.md says how they are used.

Each comment has the unit, and after "->" what other values do to the mean figure of ten streams,
which is 0.730. `python -m benchmarks.quality.selection` measures that; under 0.01 is noise.
"""

import dataclasses
import math
from typing import NamedTuple


class Level(NamedTuple):
    """The numbers in which strands and chains differ."""

    join: float
    stream_power: float
    prior: float
    language_power: float = 0.0
    unseen: float = 0.0
    most_usual: float = 1.0
    tightness: float = 0.0
    heat: float = 0.0
    reads_meaning: bool = False


@dataclasses.dataclass(frozen=True, kw_only=True)
class Parameters:
    # A word's weight
    commonest_zipf: float = 6.6  # Zipf value of a word that says nothing. 7.5 -> +0.002
    rarest_zipf: float = 2.7  # Zipf value below which words are equally rare. 2 -> -0.003
    rarity_power: float = 0.75  # exponent of a rarity. 0.5 -> -0.011, 1 -> -0.007
    prior_documents: float = 300.0  # that the stream is taken to start with. 3 -> -0.007
    unseen: float = 3.0  # documents added to a count, since a few say little. 0.1 -> -0.002

    # The likeness of two groups
    centring: float = 1.4  # times the stream's share of a word is taken off. 0 -> -0.034
    # The largest share taken off for chains, so that a story which fills the stream keeps its
    # words. None of the ten has such a story. 1 -> +0.001
    most_usual: float = 0.5
    padding: float = 0.3  # added to a document's squared norm. 0 -> -0.013
    tightness: float = 0.64  # exponent by which a loose strand attracts less. 0 -> -0.036
    apart: float = 0.7  # factor for two old groups, or strands of two chains. 1 -> -0.007
    timing: float = 0.6  # share that a burst loses with a quiet group. 0 -> -0.010
    heat: float = 2.4  # share gained by two chains that burst together. 0 -> -0.005; crises -0.05
    hot_documents: float = 18.0  # in a group that has half that gain. 6 -> -0.008
    fade: float = 0.5  # share of a group's activity that is left a slot away. 0.7 -> +0.005

    # Linkage
    strand_join: float = 0.135  # likeness at which strands join. 0.11 -> -0.009, 0.16 -> -0.004
    chain_join: float = 0.22  # and chains or stories. 0.18 -> -0.011, 0.27 -> -0.007
    step: float = 0.78  # factor by which the threshold falls each round. 0.65 -> -0.018
    # Times a chain's past, and a burst is a new event: a second earthquake, which the ten seldom
    # have. Never -> 0.000
    takeover: float = 4.0
    viral_copies: int = 3  # posts that make one text a strand. Never -> -0.002

    # Anchors and settling
    floor: float = 0.25  # sum of anchors that a short post needs. 0.18 -> -0.002, 0.35 -> -0.014
    sticky: float = 1.5  # share added for a document's own chain. 0 -> -0.025
    rounds: int = 7  # of settling. None -> -0.035, 12 -> +0.001
    # Standard errors by which a word's time differs from its story's, where words part that into
    # like events. Never -> 0.000; Events2012's stories -0.001
    own_time: float = 2.0
    fewest: int = 5  # posts in a story. It is a definition, and not measured
    short_post: int = 10  # features; a longer document counts as several. A unit, not measured

    # Embeddings, which the ten are run without. The effect is on streams that were run with them
    same_meaning: float = 0.75  # cosine of two groups on one matter. 0.8 -> -0.007, 0.7 -> -0.004
    near_meaning: float = 0.4  # cosine of a document with a story, above which that attracts it

    # Bounds on time and memory. Those without a figure are seldom reached by the ten
    features_per_document: int = 56  # and anchors per group. 30 -> -0.004
    features_per_group: int = 300  # that are remembered. 100 -> +0.002
    patience: float = 8.0  # slots of absence that each of a group's documents earns. 3 -> -0.002
    candidates: int = 3  # nearest groups looked at. 1 -> +0.005
    postings: int = 200  # groups looked at for each feature. 50 -> 0.000
    max_features: int = 400_000  # remembered for the stream
    remembered: int = 20_000  # groups of each level
    sample: int = 3_000_000  # words that settling is fitted on

    @property
    def strands(self) -> Level:
        """A story's strands differ by what is rare in the stream, however common elsewhere."""
        own = self.strand_join, self.rarity_power, self.unseen
        return Level(*own, tightness=self.tightness, reads_meaning=True)

    @property
    def chains(self) -> Level:
        """By its rarity in the stream alone, a large story's name would weigh least."""
        of_words = self.prior_documents, self.rarity_power, self.unseen, self.most_usual
        return Level(self.chain_join, 1 / 2, *of_words, heat=self.heat)


DEFAULTS = Parameters()


def parameters_for(granularity: float) -> Parameters:
    """The finer the stories, the more alike groups must be to join, and the less timing helps."""
    factor = math.sqrt(granularity)
    return dataclasses.replace(
        DEFAULTS,
        strand_join=DEFAULTS.strand_join * factor,
        chain_join=DEFAULTS.chain_join * factor,
        same_meaning=DEFAULTS.same_meaning ** (1 / factor),
        heat=DEFAULTS.heat / max(granularity, 1),
    )
