import polars as pl
import pytest
import wordfreq

from topictide.text import count_terms, stems


def stems_of(words):
    return stems(pl.Series(words.split(), dtype=pl.String)).to_list()


def zipf_by_stem(*texts):
    features = count_terms(texts).features
    return dict(zip(features.names, features.zipf.tolist(), strict=True))


@pytest.mark.parametrize(
    "forms",
    [
        "study studies studied",
        "evacuate evacuated evacuation",
        "wi-fi wifi",
        "e-mail emails",
        "korea korean koreans",
        "inundación inundacion inundaciones",
        "hospital hospitals hospitales",
        "bogotá bogota",
        "regierung regierungen",
        "straße strasse straßen",
        "паром паромы паромом паромов",
        "остров острова островом",
        "экзамен экзамена экзаменам",
        "вертолёт вертолета",
        "учитель учителей учителям",
        "σεισμός σεισμού",
    ],
)
def test_forms_share_a_stem(forms):
    assert len(set(stems_of(forms))) == 1


def test_different_words_stay_apart():
    words = "care car caro plane plan news new 地震 2024"
    assert len(set(stems_of(words))) == len(words.split())


def test_a_stem_depends_on_the_term_alone():
    words = "floods inundaciones паромы 地震 yycflood น้ำ"
    assert stems_of(words) == [stems_of(word)[0] for word in words.split()]
    assert stems_of("") == []


def test_rarity_pools_a_words_forms_whichever_the_slot_has():
    forms = ["flood", "floods", "flooded", "flooding"]
    pooled = wordfreq.freq_to_zipf(sum(wordfreq.word_frequency(form, "en") for form in forms))
    assert zipf_by_stem("floods")["flood"] == pytest.approx(pooled, abs=0.02)
    assert zipf_by_stem("flooding río", "паром")["flood"] == zipf_by_stem("floods")["flood"]


def test_common_words_of_any_language_are_not_rare():
    assert min(zipf_by_stem("gobierno ciudad casa regierung москва 政府").values()) > 5
    assert zipf_by_stem("zorblatt") == {"zorblatt": 0}
