import doctest
import pickle

import numpy as np
import pytest
from scipy.sparse import coo_array
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from topictide import LDA, TopictideError
from topictide.topics.lda import estimator

SUBJECTS = ["rain flood river storm", "goal match coach league", "vote poll party ballot"]
RNG = np.random.default_rng(0)
TEXTS = [" ".join(RNG.choice(SUBJECTS[n % 3].split(), 10)) for n in range(90)]
COUNTS = CountVectorizer().fit_transform(TEXTS)


@parametrize_with_checks([LDA(3, max_iter=5)])
def test_scikit_learn_conventions(estimator, check):
    check(estimator)


def test_the_docstring_example_holds():
    failed, attempted = doctest.testmod(estimator)
    assert attempted and not failed


def test_a_pickled_pipeline_sorts_new_texts_by_subject():
    pipeline = make_pipeline(CountVectorizer(), LDA(3, random_state=0)).fit(TEXTS)
    shares = pickle.loads(pickle.dumps(pipeline)).transform([*SUBJECTS, "unknown"])
    assert sorted(shares[:3].argmax(axis=1)) == [0, 1, 2]
    assert shares[:3].max(axis=1) == pytest.approx(4.1 / 4.3, abs=0.01)
    assert shares[3] == pytest.approx(1 / 3)
    assert pipeline.get_feature_names_out().tolist() == ["lda0", "lda1", "lda2"]


def test_grid_search_finds_the_number_of_subjects():
    search = GridSearchCV(LDA(random_state=0), {"n_components": [1, 3, 40]}, cv=3).fit(COUNTS)
    assert search.best_params_ == {"n_components": 3}


def test_components_are_counts_plus_the_prior():
    model = LDA(4, topic_word_prior=0.5, random_state=0).fit(COUNTS)
    assert (model.components_ - 0.5).sum(axis=0) == pytest.approx(COUNTS.toarray().sum(axis=0))


def test_neither_the_matrix_format_nor_the_threads_change_the_result():
    first, *rest = (
        LDA(3, max_iter=5, n_partitions=3, n_jobs=n_jobs, random_state=0).fit(counts).components_
        for counts, n_jobs in [(COUNTS, None), (COUNTS.toarray(), 2), (coo_array(COUNTS), -1)]
    )
    assert all(np.array_equal(first, other) for other in rest)


def test_priors_are_learned_only_on_request():
    fixed, learned = (
        LDA(3, optimize_priors=on, random_state=0).fit(COUNTS) for on in (False, True)
    )
    assert fixed.doc_topic_prior_.tolist() == [0.1] * 3
    assert learned.doc_topic_prior_.max() < 0.01  # Every text has a single subject.


def test_perplexity_is_the_number_of_words_in_a_subject():
    assert LDA(3, random_state=0).fit(COUNTS[:60]).perplexity(COUNTS[60:]) == pytest.approx(4, 0.1)


def test_the_scored_half_is_hidden_from_inference():
    model = LDA(2, doc_topic_prior=0.5, topic_word_prior=1e-6, random_state=0)
    model.fit([[50, 0], [0, 50]])
    # Having seen one token, the other topic has a share of 0.5 / 2.
    assert model.perplexity([[1, 1]]) == pytest.approx(4, rel=1e-3)


@pytest.mark.parametrize(("count", "message"), [(0.5, "whole counts"), (1e10, "over the limit")])
def test_unusable_counts_are_refused(count, message):
    with pytest.raises(TopictideError, match=message):
        LDA().fit([[count, 1]])


def test_perplexity_needs_something_to_score():
    with pytest.raises(TopictideError, match="two tokens"):
        LDA().fit([[2, 1]]).perplexity([[1, 0]])
