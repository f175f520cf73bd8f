"""Latent Dirichlet allocation by collapsed Gibbs sampling: arrays in, arrays out.

Documents are flat: document `d` is `tokens[offsets[d]:offsets[d + 1]]`, as term numbers.
The scikit-learn estimator is in `estimator`, kept apart as it is slow to import.
"""

from topictide.topics.lda.fit import fit_topics
from topictide.topics.lda.model import TopicModel, main_topics

__all__ = ["TopicModel", "fit_topics", "main_topics"]
