"""Fit one case with each library. Each is imported only in the process that times it."""

import gzip
import os
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from time import process_time
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from benchmarks.lda.cases import BETA, Case, Documents


class Fit(NamedTuple):
    """A model after some sweeps or passes, and the CPU time that fitting alone took."""

    sweeps: int
    seconds: float
    topic_term: csr_array  # Counts, without the prior.
    assignments: np.ndarray | None = None  # A sampler's topic for each token.


def _topictide(docs: Documents, case: Case, sweeps: int, seed: int) -> Iterator[Fit]:
    from topictide.topics.lda import fit_topics

    fit = partial(fit_topics, *docs, n_topics=case.n_topics, alpha=case.alpha, beta=BETA)
    fit(sweeps=1, seed=[seed])  # Loads the compiled kernels, as an import does for the others.
    start = process_time()
    model = fit(sweeps=sweeps, seed=[seed])
    yield Fit(sweeps, process_time() - start, model.topic_term, model.assignments)


def _tomotopy(docs: Documents, case: Case, sweeps: int, seed: int) -> Iterator[Fit]:
    import tomotopy

    model = tomotopy.LDAModel(k=case.n_topics, alpha=case.alpha, eta=BETA, seed=seed)
    model.optim_interval = 0
    for words in docs.as_words():
        model.add_doc(words)
    start = process_time()
    model.train(sweeps, workers=1)
    seconds = process_time() - start
    terms = np.array(list(model.used_vocabs), np.int32)
    tokens = terms[np.concatenate([np.array(doc.words) for doc in model.docs])]
    topics = np.concatenate([np.array(doc.topics) for doc in model.docs])
    yield Fit(sweeps, seconds, _count(topics, tokens, docs, case), topics)


def _topica(sampler: str, docs: Documents, case: Case, sweeps: int, seed: int) -> Iterator[Fit]:
    import topica

    corpus = topica.Corpus.from_documents(docs.as_words())
    model = topica.LDA(
        case.n_topics,
        alpha_sum=case.alpha * case.n_topics,
        beta=BETA,
        optimize_interval=0,
        seed=seed,
        sampler=sampler,
    )
    start = process_time()
    # One sample, taken after the last sweep: the final state, as for the other libraries.
    model.fit(
        corpus,
        iters=sweeps - 1,
        num_samples=1,
        sample_interval=1,
        keep_theta_draws=False,
        check_every=sweeps,
        progress=False,
    )
    seconds = process_time() - start
    with tempfile.TemporaryDirectory() as folder:
        state = Path(folder, "state.gz")
        model.save_state(str(state))
        yield Fit(sweeps, seconds, *_read_state(state, docs, case))


def _mallet(docs: Documents, case: Case, sweeps: int, seed: int) -> Iterator[Fit]:
    with tempfile.TemporaryDirectory() as folder:
        run = partial(_run_mallet, folder)
        lines = (f"{n} x {' '.join(words)}\n" for n, words in enumerate(docs.as_words()))
        Path(folder, "docs.txt").write_text("".join(lines))
        run(r"import-file --input docs.txt --output docs.bin --keep-sequence --token-regex \d+")
        train = (
            f"train-topics --input docs.bin --output-state state.gz --num-topics {case.n_topics} "
            f"--alpha {case.alpha * case.n_topics} --beta {BETA} --optimize-interval 0 "
            f"--num-threads 1 --show-topics-interval 0 --random-seed {seed} --num-iterations"
        )
        # Starting Java, reading and writing are not fitting.
        overhead = run(f"{train} 0")
        seconds = run(f"{train} {sweeps}") - overhead
        yield Fit(sweeps, seconds, *_read_state(Path(folder, "state.gz"), docs, case))


def _run_mallet(folder: str, arguments: str) -> float:
    before = os.times()
    subprocess.run(["mallet", *arguments.split()], cwd=folder, check=True, capture_output=True)
    after = os.times()
    return (after.children_user - before.children_user) + (
        after.children_system - before.children_system
    )


def _read_state(path: Path, docs: Documents, case: Case) -> tuple[csr_array, np.ndarray]:
    """Count MALLET's state format, whose lines end with a term and its topic."""
    with gzip.open(path, "rt") as lines:
        tokens, topics = np.loadtxt(lines, np.int32, usecols=(4, 5), unpack=True)
    return _count(topics, tokens, docs, case), topics


def _count(topics: np.ndarray, tokens: np.ndarray, docs: Documents, case: Case) -> csr_array:
    if not np.array_equal(np.bincount(tokens), np.bincount(docs.tokens)):
        raise ValueError("the library did not model the tokens that it was given")
    shape = (case.n_topics, docs.n_terms)
    return csr_array((np.ones(len(tokens), np.int32), (topics, tokens)), shape=shape)


def _gensim(docs: Documents, case: Case, passes: int, seed: int) -> Iterator[Fit]:
    from gensim.matutils import Sparse2Corpus
    from gensim.models import LdaModel

    corpus = list(Sparse2Corpus(docs.as_counts(), documents_columns=False))
    model = LdaModel(
        num_topics=case.n_topics,
        id2word={term: str(term) for term in range(docs.n_terms)},
        alpha=case.alpha,
        eta=BETA,
        eval_every=None,
        random_state=seed,
        dtype=np.float64,  # In single precision such small priors underflow.
    )
    seconds = 0.0
    for done in range(1, passes + 1):
        model.state.numdocs = 0  # Or else each pass would count as further documents.
        start = process_time()
        model.update(corpus)
        seconds += process_time() - start
        yield Fit(done, seconds, _expected_counts(model.state.sstats))


def _scikit_learn(docs: Documents, case: Case, passes: int, seed: int) -> Iterator[Fit]:
    from sklearn.decomposition import LatentDirichletAllocation

    counts = docs.as_counts()
    model = LatentDirichletAllocation(
        case.n_topics,
        doc_topic_prior=case.alpha,
        topic_word_prior=BETA,
        batch_size=2000,  # gensim's default.
        total_samples=counts.shape[0],
        random_state=seed,
    )
    seconds = 0.0
    for done in range(1, passes + 1):
        start = process_time()
        model.partial_fit(counts)
        seconds += process_time() - start
        yield Fit(done, seconds, _expected_counts(model.components_ - BETA))


def _expected_counts(dense: np.ndarray) -> csr_array:
    return csr_array(np.where(dense > BETA / 1000, dense, 0).astype(np.float32))


Library = Callable[[Documents, Case, int, int], Iterator[Fit]]

OURS = "topictide"
SAMPLERS: dict[str, Library] = {
    OURS: _topictide,
    "tomotopy": _tomotopy,
    "topica-sparse": partial(_topica, "sparse"),
    "topica-warp": partial(_topica, "warp"),
    "mallet": _mallet,
}
# Online variational Bayes has no sweeps to compare, so these yield a model after every pass.
VARIATIONAL: dict[str, Library] = {"gensim": _gensim, "scikit-learn": _scikit_learn}
