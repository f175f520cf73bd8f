import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from topictide.text import count_terms, terms_of, words


def documents(texts, **options):
    counted = count_terms(texts, **options)
    corpus = counted.corpus
    words = [corpus.vocabulary[token] for token in corpus.tokens]
    return [words[corpus.offsets[at] : corpus.offsets[at + 1]] for at in counted.document_of_post]


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("River's FLOOD, #Levee!", "river flood levee"),
        ("@mayor see https://t.co/abc or mail a@b.org", "see or mail"),
        ("[deleted by user] [ Removed by Reddit ] [removed] mud removed", "mud removed"),
        ("@wire-desk.bsky.social @example.org, @a@b.social: rain", "rain"),
        ("@airline.Thanks @airline-delayed", "thanks delayed"),
        ("E-cigarettes, T-Mobile's Wi-Fi, AT&amp;T, F-16", "e-cigarettes t-mobile wi-fi at&t f-16"),
        ("long-term US-China de-icing, once-a-day", "long term us china de-icing once day"),
        ("Floodgate™ Levee(TM) 2hrs 30min 5lbs", "floodgate levee"),
        ("<p>rain &amp; mud</p>", "rain mud"),
        ("12 boats at 5pm on the 3rd, A320", "boats at on the a320"),
        ("l'inondation ＦＬＯＯＤ", "inondation flood"),
        ("RT @a: boats reach the evacu…", "rt boats reach the"),
        ("RT @a: boats reach the evacu...", "rt boats reach the"),
        ("boats reach the evacu… https://t.co/abc", "boats reach the"),
        ("नदी में बाढ़ से किसानों", "नदी में बाढ़ से किसानों"),
        ("வெள்ளம் الفَيَضان cafe\u0301", "வெள்ளம் الفَيَضان café"),
        ("서울에 홍수가", "서울 홍수"),
    ],
)
def test_terms(text, terms):
    assert terms_of(text) == terms.split()


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("北京发生地震，政府宣布救援。", "北京 发生 地震 政府 宣布 救援"),
        ("東京で地震、ニュースを確認", "東京 地震 ニュース 確認"),
        ("น้ำท่วมโรงเรียน", "น้ำ ท่วม โรงเรียน"),
        ("苹果iPhone价格", "苹果 iphone 价格"),
        ("#北京地震 救援", "北京地震 救援"),
        ("#北京地震#政府宣布", "北京 地震 政府 宣布"),
        ("救援https://t.co/abc", "救援"),
        ("北京发生地震政府宣…", "北京 发生 地震 政府"),
    ],
)
def test_scripts_without_spaces(text, terms):
    assert terms_of(text) == terms.split()


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.text("ab CoRT19_-'&.#@:/\n", max_size=30), min_size=1, max_size=20))
def test_the_pattern_for_ascii_finds_the_words_of_the_general_one(texts):
    general = pl.select(pl.Series(texts)).select(words._cleaned().str.extract_all(words._WORD))
    mixed = words.split_words([each for text in texts for each in (text, "año")]).to_list()
    assert mixed[1::2] == [["año"]] * len(texts)
    assert mixed[::2] == general.to_series().to_list()


def test_a_text_is_split_the_same_among_others():
    texts = ["river flood", "北京的地震", "", "boats"]
    assert documents(texts) == [["river", "flood"], ["北京", "地震"], [], ["boats"]]


def test_stop_words_follow_the_language_of_each_post():
    english, german = documents(["the war and the soldiers die", "die Brücke war nicht sicher"])
    assert english == ["war", "soldiers", "die"]
    assert "brücke" in german
    assert not {"die", "war", "nicht"} & set(german)


def test_topic_words_of_public_stop_lists_are_kept():
    assert documents(["the fire bill of the world"]) == [["fire", "bill", "world"]]


def test_added_stop_words_match_in_any_spelling():
    assert documents(["#Flood river FLOOD 地震"], stopwords=["flood", "地震"]) == [["river"]]


def test_texts_with_the_same_terms_share_a_document():
    counted = count_terms(["River flood", "the river, flood!", "River flood", "boats"])
    assert counted.document_of_post.tolist() == [0, 0, 0, 1]
    assert counted.text_of_post.tolist() == [0, 1, 0, 2]


def test_a_long_text_is_capped():
    assert len(documents(["river flood " * 5000])[0]) == 2000
