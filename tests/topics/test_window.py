import numpy as np
import pytest

import topictide
from tests import invented
from topictide import text
from topictide.settings import Settings
from topictide.topics import window


def slot(*stories):
    posts = invented.posts({story: [0] for story in stories}, per_day=40)
    return text.count_terms([post["text"] for post in posts]), [post["label"] for post in posts]


def test_topics_are_ranked_and_keep_stories_apart():
    (earlier, _), (terms, labels) = slot("comet"), slot("flood", "strike")
    fit = window.fit_window([earlier, terms], 0, Settings(topics=3))
    assert fit.window_share.tolist() == pytest.approx([1 / 3] * 3)
    topics = fit.topic_of_document[terms.document_of_post].tolist()
    assert len(set(zip(topics, labels, strict=True))) == len(set(topics)) == 2


def test_repeats_are_fitted_once_and_counted_in_shares():
    terms = text.count_terms(["river flood"] * 9 + ["comet orbit"])
    corpus, copies, _ = window.window_corpus([terms, terms], Settings())
    assert (len(corpus), copies.tolist()) == (2, [18, 2])
    assert window.fit_window([terms], 0, Settings(topics=1, min_count=1)).top_terms.sum() == 4


def test_rare_terms_are_left_out_unless_all_are_rare():
    def vocabulary(*texts):
        return window.window_corpus([text.count_terms(texts)], Settings())[0].vocabulary

    assert vocabulary("river flood", "river dam") == ["river"]
    assert vocabulary("river flood") == ["flood", "river"]


def test_a_sample_is_fitted_and_every_document_assigned(monkeypatch):
    monkeypatch.setattr(window, "MAX_FITTED_DOCUMENTS", 20)
    terms, _ = slot("flood", "strike")
    assert (
        len(window.fit_lda(terms.corpus, 0, Settings()).assignments) < len(terms.corpus.tokens) / 3
    )
    assert window.fit_window([terms], 0, Settings()).topic_of_document.min() >= 0


@pytest.mark.parametrize(("total", "shares"), [(10, [7, 3]), (1, [1, 1])])
def test_groups_share_the_topics_by_size(total, shares):
    corpus = slot("flood", "strike")[0].corpus
    groups = np.where(np.arange(len(corpus)) % 4, 0, 2)
    counts, topics, group_of_topic = window.fit_groups(corpus, groups, 0, Settings(topics=total))
    assert group_of_topic.tolist() == [0] * shares[0] + [2] * shares[1]
    assert group_of_topic[topics].tolist() == groups.tolist()
    assert counts.sum() == len(corpus.tokens)


def test_the_snow_preset_has_the_papers_values_and_words():
    posts = [invented.post(f"The #Flood at the caf{end} наводнение", 0, end) for end in "éè"]
    run = topictide.track(posts, preset="snow2014", iterations=2, workers=1)
    wanted = {"slot": "15m", "window": 3, "topics": 1000, "similarity": "latent", "partitions": 20}
    assert wanted.items() <= vars(run.settings).items()
    assert set(run.topics()["keywords"].explode()) == {"the", "flood", "at", "caf"}
    assert run.slots()["texts"].to_list() == [2]


def test_the_snow_presets_stop_words_are_in_topics_but_not_in_chains():
    posts = invented.posts({"flood": [0], "comet": [0]})
    posts = [post | {"text": f"it is the {post['text']} of the"} for post in posts]
    posts += [invented.post("is it you or me", 0.5, str(number)) for number in range(30)]
    run = topictide.track(posts, preset="snow2014", slot="1d", topics=10, workers=1)
    assert {"the", "it"} <= set(run.topics()["keywords"].explode())
    assert {"the", "you", "it"}.isdisjoint(run.terms()["term"])
    assert sorted(words[0] for words in run.timeline()["keywords"]) == ["comet", "flood"]
    assert set(run.posts().filter(text="is it you or me")["status"]) == {"empty"}
