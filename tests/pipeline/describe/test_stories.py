import json

import numpy as np
import pytest

from topictide import text
from topictide.pipeline.describe.groups import describe_stories
from topictide.pipeline.describe.headlines import LONGEST_HEADLINE, headline
from topictide.pipeline.describe.media import most_shared
from topictide.records import SlotPosts

FLOOD = [
    "River flood closes the valley bridge as the levee gives way",
    "Boats rescue families from the river flood in the valley",
    "Sandbags run out while the river flood keeps rising",
    "Mayor tours the flood along the river by helicopter",
    "Schools stay shut after the flood reaches the valley",
    "Farmers count their losses from the river flood",
]


def describe(*stories):
    texts = [each for story in stories for each in story]
    nothing = [None] * len(texts)
    posts = SlotPosts(0, 1, range(len(texts)), nothing, texts, *[nothing] * 5)
    slot = text.count_terms(texts)
    story_of_document = np.zeros(len(slot.corpus), int)
    story_of_document[slot.document_of_post] = np.repeat(range(len(stories)), [*map(len, stories)])
    rarity = np.ones(len(slot.corpus.vocabulary))
    return describe_stories(posts, slot, story_of_document, rarity)[0], texts


@pytest.mark.parametrize(
    ("post", "line"),
    [
        (
            "RT @desk: Levee gives way in the valley http://t.co/x #news #now",
            "Levee gives way in the valley",
        ),
        (
            "Boats &amp; divers search the river in #Elmford via @desk",
            "Boats & divers search the river in Elmford",
        ),
        ("Crews work through the night on the lev…", "Crews work through the night on the…"),
        ("Levee\tgives\nway \x1b<b>today</b>", "Levee gives way today"),
        ("?? Levee gives way?? \ufffd", "Levee gives way??"),
        ("http://t.co/x", ""),
    ],
)
def test_a_headline_is_one_clean_line(post, line):
    assert headline(None, post)[0] == line


def test_a_title_comes_before_the_text_and_a_long_line_is_cut():
    assert headline("Levee gives way", "The rest of the article")[0] == "Levee gives way"
    assert len(headline(None, "river " * 500)[0]) <= LONGEST_HEADLINE


@pytest.mark.parametrize(
    ("line", "is_plain"),
    [
        ("US crews close I-25 and the World War I bridge as the levee gives way", True),
        ("iPhone videos show the levee giving way along the river", True),
        ("Sorry, I’m leaving the valley now that the levee gives way", False),
        ("The levee gives way along the river, and the valley is next!", False),
        ("and then the levee gives way along the river in the valley", False),
        ("Follow the levee and the river here ✔#flood,#music,#win,#now", False),
    ],
)
def test_a_remark_reads_worse_than_a_report(line, is_plain):
    assert (headline(None, line)[1] == 1) == is_plain


def test_a_repeated_side_matter_does_not_head_the_story():
    (story,), _ = describe(FLOOD + ["Anyone wanna drive down tomorrow for pancakes with me?"] * 5)
    assert story.headline in FLOOD
    assert story.terms[:2] == ["flood", "river"]


def test_the_smaller_story_gives_up_a_headline_that_both_want():
    other = "Engineers blame the old bridge for the levee"
    twin = [FLOOD[0] + " tonight"] * 3 + [other]
    assert describe(twin)[0][0].headline == twin[0]
    (small, large), _ = describe(twin, FLOOD[:1] * 9)
    assert (large.headline, small.headline) == (FLOOD[0], other)


def test_a_story_with_nothing_but_a_copy_is_headed_by_its_keywords():
    (_, small), _ = describe(FLOOD[:1] * 2, [FLOOD[0] + " tonight"])
    assert small.headline.split() == small.terms


def test_typical_posts_differ_from_each_other():
    copies = [f"{FLOOD[0]} {word}" for word in ("tonight", "officials", "video", "photos", "wow")]
    (story,), texts = describe(copies + FLOOD[1:])
    typical = [texts[place] for place in story.typical]
    assert typical[0] == story.headline
    assert len(set(typical)) == 5
    assert len(set(typical) & set(copies)) == 1


def test_the_most_shared_web_link_wins_and_a_tie_goes_to_the_preferred_post():
    links = [
        ["http://a.test/x"],
        ["http://b.test/x", "javascript:x"],
        ["javascript:x", "http://b.test/x"],
    ]
    links += [
        ["javascript:x"],
        ["https://c.test/x"],
        ["https://d.test/x"],
        ["http://t.co", "http://t.co/ab", "http://f.test/"],
        ["http://e.test/x"],
    ]
    column = [each and json.dumps(each) for each in links]
    stories, preference = np.array([0, 0, 0, 0, 1, 1, 2, -1]), np.array([9, 1, 1, 1, 1, 2, 1, 1])
    assert most_shared(column, stories, preference, 3) == [
        "http://b.test/x",
        "https://d.test/x",
        None,
    ]
    assert most_shared([None] * 8, stories, preference, 3) == [None] * 3
