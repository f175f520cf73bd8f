"""Print the CPU time of one fit by `topictide.LDA`, of whichever version is on the path."""

import sys
from pathlib import Path
from time import process_time

import topictide
from benchmarks.lda import cases, trials

if __name__ == "__main__":
    case = cases.CASES[sys.argv[2]]
    counts = cases.load(Path(sys.argv[1]), case.corpus)[0].as_counts()
    priors = {"doc_topic_prior": case.alpha, "topic_word_prior": cases.BETA}
    lda = topictide.LDA(case.n_topics, max_iter=1, random_state=0, **priors).fit(counts)
    began = process_time()
    lda.set_params(max_iter=trials.SWEEPS).fit(counts)
    print(process_time() - began)
