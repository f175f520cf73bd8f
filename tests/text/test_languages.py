"""Words of other languages than English, on the invented cases and on single words."""

import subprocess
import sys
from functools import cache
from pathlib import Path

import polars as pl
import pytest

import topictide
from topictide import text
from topictide.sources.fields.entities import find_hashtags
from topictide.text.compounds import parts_of
from topictide.text.lexicon import zipf_of
from topictide.text.search.matching import matching_texts
from topictide.text.search.query import parse

CASES = Path(__file__).with_name("cases")


@cache
def case(name):
    return topictide.track(
        CASES / f"{name}.csv", keep_field="label" if name != "korean" else (), workers=1
    )


def terms(words, stopwords=()):
    corpus = text.count_terms([words], stopwords).corpus
    return [corpus.vocabulary[token] for token in corpus.tokens]


def stems(words):
    return text.stems(pl.Series(text.terms_of(words)))


@pytest.mark.parametrize(
    "name",
    [
        "turkish-suffixes",
        "chinese-two-scripts",
        "weibo-emoticons",
        "indonesian-chat-words",
        "vietnamese-words",
        "german-compounds",
    ],
)
def test_each_matter_is_one_story(name):
    posts = case(name).posts()
    pairs = posts.drop_nulls("story").select("label", "story").unique()
    assert len(pairs) == posts["label"].n_unique() == len(case(name).stories())
    assert posts["story"].null_count() <= len(posts) / 15


@pytest.mark.parametrize(
    ("name", "query", "count"),
    [
        ("turkish-suffixes", "Karadere", 18),
        ("turkish-suffixes", "KARADERE'DE", 18),
        ("chinese-two-scripts", "教师", 31),
        ("chinese-two-scripts", "教師", 31),
        ("arabic-prefixes", "انتخابات", 12),
        ("arabic-prefixes", "الانتخابات", 12),
        ("german-compounds", "Hochwasser", 12),
        ("korean", "지진", 3),
        ("korean", "지진을", 3),
        ("vietnamese-words", '"bác sĩ"', 24),
        ("vietnamese-words", '"bac si"', 24),
    ],
)
def test_a_search_finds_all_forms(name, query, count):
    posts = case(name).posts()
    assert len(case(name).posts(search=query)) == count
    assert len(matching_texts(posts["text"].to_list(), parse(query))) == count


def test_labels_and_keywords_have_whole_words_and_no_debris():
    def shown(name):
        stories = case(name).stories()
        return set(stories["label"]), set(stories["keywords"].explode())

    assert shown("turkish-suffixes")[0] == {"Karadere", "Tolunay"}
    labels, keywords = shown("vietnamese-words")
    assert keywords >= {"bác sĩ", "công ty", "học sinh"}
    words = [f" {label.lower().replace(',', '')} " for label in labels]
    for first, second in ("bác", "sĩ"), ("công", "ty"), ("yêu", "cầu"):
        assert all((f" {first} " in label) == (f" {second} " in label) for label in words)
    assert not shown("indonesian-chat-words")[1] & {
        "emang",
        "bgt",
        "wkwk",
        "sih",
        "gue",
        "dong",
        "tp",
    }
    assert not shown("weibo-emoticons")[1] & {"允悲", "全文", "网页", "链接", "视频"}


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (
            "#渡轮停航##码头受损#旅客[吃瓜][doge] //@港口小报:滞留 展开全文c",
            "渡轮|停航|码头|受损|旅客|滞留",
        ),
        ("這個銀行的疫情", "銀行|疫情"),
        ("C罗进球", "c罗|进球"),
        ("서울에서 BTS는 그러나 흔들렸다 ㅋㅋㅋ", "서울|bts|흔들리다"),
        ("ABD'nin 2024'te O'Brien Xi'an", "abd|o'brien|xi'an"),
        ("Giám đốc của công ty", "giám đốc|công ty"),
        ("wkwkwk kkkk jajaja ахаха 哈哈哈 hahaha flood", "flood"),
    ],
)
def test_terms(words, expected):
    assert terms(words) == expected.split("|")


def test_a_users_stop_words_hold_in_both_scripts_and_by_syllable():
    assert terms("銀行的利率", ["银行"]) == ["利率"]
    assert terms("Giám đốc của công ty", ["công", "ty"]) == ["giám đốc"]


@pytest.mark.parametrize(
    "forms",
    [
        "ışık IŞIK Işık",
        "κυβέρνηση ΚΥΒΕΡΝΗΣΗ",
        "Straße STRASSE",
        "حكومة الْحُكُومَةُ وبالحكومة الحكـــومة",
        "کتاب كتاب",
        "ממשלה הממשלה בממשלה מֶמְשָׁלָה",
        "银行 銀行",
        "정부 정부가 정부에서는",
        "țară ţară",
        "држава државе",
    ],
)
def test_a_common_word_is_one_stem_and_not_rare_however_it_is_written(forms):
    found = stems(forms)
    assert (len(found), found.n_unique()) == (len(forms.split()), 1)
    assert zipf_of(found)[0] > 4.5


def test_tones_tell_vietnamese_words_apart_if_they_are_typed():
    texts = ["Cơn bão đã tan", "Tờ báo đã đóng cửa"]
    assert stems("bão, báo").n_unique() == 2
    assert matching_texts(texts, parse("bão"))["text"].to_list() == [0]
    assert matching_texts(texts, parse("bao"))["text"].to_list() == [0, 1]


def test_compounds_are_split_and_other_long_words_are_not():
    words = "arbeitsmarktpolitik klimaatakkoord 지진피해 北京大学 understand supermarket frühstück"
    parts = parts_of(pl.Series(words.split())).group_by("owner", maintain_order=True).agg("part")
    assert parts["part"].to_list() == [
        ["arbeitsmarkt", "politik"],
        ["klimaat", "akkoord"],
        ["지진", "피해"],
        ["北京", "大学"],
    ]


def test_weibos_hashtags():
    assert find_hashtags("#教师罢课##学校停课#家长说#A股·开盘#好") == (
        "教师罢课",
        "学校停课",
        "A股·开盘",
    )
    assert find_hashtags("#台风 #停航 と #地震") == ("台风", "停航", "地震")


@pytest.mark.slow
def test_english_loads_no_other_language(posts_file):
    program = "import sys, topictide; topictide.track(sys.argv[1]); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program, posts_file], text=True).split()
    assert not {"rjieba", "opencc", "MeCab", "pyvi", "icu4py"} & set(loaded)
