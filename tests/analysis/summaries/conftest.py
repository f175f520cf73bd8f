import pytest

import topictide
from tests import invented

ARTICLE = """
The river Aller broke through its levee on Monday, and flooded the lower town of Marbeck.
Rescue boats took 340 residents from their roofs before the river reached its peak.
Doctors at the hospital treated 25 patients for cold, and nurses worked through the night.
The hospital moved its patients upstairs when water entered the basement.
Farmers say that the flood has ruined the wheat harvest along the river.
Grain prices rose on Tuesday, as traders expect a smaller harvest of wheat and barley.
The council will meet on Friday to discuss the cost of a new levee for the town.
Engineers had warned the council in 2019 that the levee was too low for a flood.
"""

_REPORTS = {
    "flood": [
        "The river flood has closed the bridge in the valley",
        "Rescue boats reach the valley as the river flood rises",
        "Volunteers fill sandbags against the river flood near the levee",
        "Heavy rain feeds the flood, and the river tops the dam",
        "Evacuation ordered as the flood pushes the river over the levee",
    ],
    "comet": [
        "Astronomers point every telescope at the comet in the sky",
        "The comet shows a tail of dust to the observatory telescope",
        "The orbit of the comet brings its nucleus near, astronomers say",
    ],
}


@pytest.fixture
def article():
    return ARTICLE


@pytest.fixture(scope="session")
def model():
    """The name of a small model, which is downloaded once."""
    pytest.importorskip("transformers")
    # Torch's threads spin while they wait for a core that another test is using.
    pytest.importorskip("torch").set_num_threads(1)
    return "google/flan-t5-small"


@pytest.fixture(scope="session")
def reports():
    """The planted posts, and some of each story in whole sentences."""
    posts = invented.posts()
    for story, lines in _REPORTS.items():
        for day in invented.DAYS[story]:
            for number, line in enumerate(lines):
                posts.append(
                    invented.post(
                        f"{line}, day {day}", day + 0.5 + number / 100, f"{story}{day}{number}"
                    )
                )
    return sorted(posts, key=lambda post: post["time"])


@pytest.fixture
def run(reports, cli):
    """The run of `reports`, as news.tide."""
    return topictide.track(reports, "news.tide", slot="1d", workers=1)
