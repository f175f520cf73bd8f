import json

import numpy as np
import pytest

from topictide import text
from topictide.records import SlotPosts
from topictide.text.describe.examples import FrontPage, Lines
from topictide.text.describe.groups import describe_chains, describe_strands
from topictide.text.describe.headlines import LONGEST_HEADLINE, headline
from topictide.text.describe.media import most_shared
from topictide.text.describe.vectors import Vectors

FLOOD = [
    "River flood closes the valley bridge as the levee gives way",
    "Boats rescue families from the river flood in the valley",
    "Sandbags run out while the river flood keeps rising",
    "Mayor tours the flood along the river by helicopter",
    "Schools stay shut after the flood reaches the valley",
    "Farmers count their losses from the river flood",
]


def weighed(*stories):
    texts = [each for story in stories for each in story]
    nothing = [None] * len(texts)
    posts = SlotPosts(0, 1, range(len(texts)), nothing, texts, *[nothing] * 5)
    slot = text.count_terms(texts)
    story_of_document = np.zeros(len(slot.corpus), int)
    story_of_document[slot.document_of_post] = np.repeat(range(len(stories)), [*map(len, stories)])
    rarity = np.ones(len(slot.corpus.vocabulary))
    return (Vectors(slot, rarity), Lines(posts), story_of_document), texts


def describe(*stories):
    return describe_chains(*weighed(*stories)[0])[0]


def describe_parts(*strands):
    """Describe the strands of one chain."""
    vectors, lines, strand_of_document = weighed(*strands)[0]
    return describe_strands(vectors, lines, strand_of_document, np.zeros_like(strand_of_document))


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
        (".@Ferry's captain quits", "@Ferry's captain quits"),
        ("RT @desk: @Ferry’s captain quits", "@Ferry’s captain quits"),
        ("“@Ferry: The captain quits", "The captain quits"),
        ("http://Ferry.gov will work by Monday", "Ferry.gov will work by Monday"),
        ("The captain quits. http://Ferry.gov", "The captain quits."),
        ("UPDATE 2-Levee gives way", "Levee gives way"),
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
    told = describe(FLOOD + ["Anyone wanna drive down tomorrow for pancakes with me?"] * 5)
    assert told.headlines[0] in FLOOD
    assert told.keywords[0][:2] == ["flood", "river"]


@pytest.mark.parametrize("copy", ["WIN PRIZES >> {}", "{:.50}…"])
def test_a_clean_copy_is_preferred_to_a_commoner_one(copy):
    assert describe([copy.format(FLOOD[0])] * 40 + FLOOD[:1]).headlines == FLOOD[:1]


def test_an_article_is_not_chosen_if_its_title_is_on_something_else():
    titles = ["Judge named to the highest court of the land on Monday", FLOOD[3], FLOOD[5]]
    texts = [" ".join(FLOOD), FLOOD[3], FLOOD[5]]
    nothing = [None] * 3
    posts = SlotPosts(0, 1, range(3), nothing, texts, titles, *[nothing] * 4)
    slot = text.count_terms(texts)
    vectors = Vectors(slot, np.ones(len(slot.corpus.vocabulary)))
    told, _ = describe_chains(vectors, Lines(posts), np.zeros(len(slot.corpus), int))
    assert told.headlines[0] in FLOOD


def test_the_smaller_story_gives_up_a_headline_that_both_want():
    other = "Engineers blame the old bridge for the levee"
    twin = [FLOOD[0] + " tonight"] * 3 + [other]
    assert describe(twin).headlines == twin[:1]
    assert describe(twin, FLOOD[:1] * 9).headlines == [other, FLOOD[0]]


def test_a_story_with_nothing_but_a_copy_is_headed_by_its_keywords():
    told = describe(FLOOD[:1] * 2, [FLOOD[0] + " tonight"])
    assert told.headlines[1].split() == told.keywords[1]


def test_the_front_page_finds_every_near_copy():
    chance, page, given = np.random.default_rng(0), FrontPage(), []
    for _ in range(300):
        words = {f"word{n}" for n in chance.integers(25, size=chance.integers(1, 14))}
        is_copy = any(len(words & other) >= 0.6 * len(words | other) for other in given)
        assert (" ".join(words) in page) == is_copy
        page.add(" ".join(words))
        given.append(words)


def test_typical_posts_differ_from_each_other():
    copies = [f"{FLOOD[0]} {word}" for word in ("tonight", "officials", "video", "photos", "wow")]
    texts = copies + FLOOD[1:]
    told = describe(texts)
    typical = [texts[place] for place in told.typical[0]]
    assert typical[0] == told.headlines[0]
    assert len(set(typical)) == 5
    assert len(set(typical) & set(copies)) == 1


def test_a_strand_is_told_by_what_its_chain_does_not_share():
    schools = ["River flood shuts schools", "Schools sent home by river floods", "River flooding"]
    assert describe(schools).keywords[0][2] == "schools"
    assert describe_parts(FLOOD[:4], schools).keywords[1][0] == "schools"


def test_a_strand_that_is_most_of_its_chain_keeps_the_chains_words():
    told = describe_parts(FLOOD, ["River flood delays the marathon"])
    assert set(told.keywords[0][:2]) == {"flood", "river"}
    assert set(told.keywords[1][:2]) == {"delays", "marathon"}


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
