"""The names under which pickles of `topictide.LDA` from the first release seek its classes."""

import sys

from topictide.topics.lda import estimator, heldout

sys.modules[f"{__name__}.estimator"] = estimator
sys.modules[f"{__name__}.heldout"] = heldout
