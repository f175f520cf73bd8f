import pytest

from topictide import TopictideError
from topictide.settings import SettingError, Settings, flag


@pytest.mark.parametrize(
    ("name", "given", "stored"),
    [
        ("slot", "60 minutes", "1h"),
        ("slot", "7d", "1w"),
        ("slot", "12mo", "1y"),
        ("grace", "0", "0m"),
        ("topics", "40", 40),
        ("timezone", "america/new york", "America/New_York"),
        ("stopwords", ["Via", "amp", "via"], ("amp", "via")),
        ("granularity", "broad", 0.5),
        ("granularity", "1.5", 1.5),
    ],
)
def test_spellings_of_a_value_are_one_setting(name, given, stored):
    settings = Settings().updated({name: given})
    assert getattr(settings, name) == stored
    settings.refuse_conflicts({name: given})


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("slot", "0d"),
        ("slot", "7m"),
        ("slot", "1M"),
        ("grace", "1mo"),
        ("window", 0),
        ("window", True),
        ("topics", 2.5),
        ("min_count", "many"),
        ("seed", -1),
        ("granularity", "nan"),
        ("similarity", "other"),
        ("hindsight", "no"),
        ("preset", "other"),
    ],
)
def test_a_bad_value_is_refused_by_its_option(name, value):
    with pytest.raises(SettingError, match=f"^{flag(name)} "):
        Settings().updated({name: value})


def test_a_city_suggests_its_zone():
    with pytest.raises(SettingError, match="Europe/Paris"):
        Settings().updated({"timezone": "paris"})


def test_options_override_a_preset():
    settings = Settings().updated({"preset": "ddtm", "topics": 5})
    assert (settings.window, settings.hindsight, settings.topics) == (1, True, 5)
    assert settings.updated({"preset": "none"}) == Settings()


def test_a_missing_stop_word_file(tmp_path):
    with pytest.raises(TopictideError, match="--stopwords"):
        Settings().updated({"stopwords": tmp_path / "absent.txt"})
