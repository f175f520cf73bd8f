import gzip

import pytest

from tests.sources import records as r

RSS = f"""<?xml version="1.0" encoding="ENCODING"?>
<rss version="2.0" xmlns:c="http://purl.org/rss/1.0/modules/content/"><channel>
<link>https://example.org/</link>
<item><title>Flut &amp; Brücke</title><link>/levee</link><category>Rivers</category>
<description>Teaser</description>
<c:encoded><![CDATA[<p>Boats</p><p>mud &amp; rain<img src="{r.IMAGE}"></p>]]></c:encoded>
<pubDate>ven, 01 Mar 2024 11:00:00 +0100</pubDate></item>
<item><title>No date</title></item>
</channel></rss>"""
ATOM = f"""<feed xmlns="http://www.w3.org/2005/Atom" xml:base="https://example.org/">
<author><name>Ferry</name></author>
<entry><id>tag:1</id><title>a &lt;b&gt; c</title><updated>{r.ISO}</updated><link href="levee"/>
<content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml"><p>Boats</p><p>mud</p></div></content>
</entry></feed>"""


@pytest.mark.parametrize("encoding", ["utf-8", "iso-8859-1", "utf-16"])
def test_rss(read, encoding):
    document = RSS.replace("ENCODING", encoding).encode(encoding)
    post, undated = read(gzip.compress(document), keep_field=("categories",))
    assert (post.full_text, post.time) == ("Flut & Brücke Boats mud & rain", r.MICROS)
    assert (post.id, post.links, post.images) == (r.LINK, (r.LINK,), (r.IMAGE,))
    assert (post.hashtags, post.fields) == ((), {"categories": ["Rivers"]})
    assert (undated.row, undated.reason) == (2, "no time")


def test_atom(read):
    [post] = read(ATOM)
    assert (post.id, post.title, post.text) == ("tag:1", "a <b> c", "Boats mud")
    assert (post.time, post.author, post.links) == (r.MICROS, "Ferry", (r.LINK,))


def test_an_atom_entry_alone(read, caplog):
    entry = f"<id>1</id><title>Boats</title><updated>{r.ISO}</updated>"
    [post] = read(f'<entry xmlns="http://www.w3.org/2005/Atom">{entry}</entry>')
    assert (post.title, post.time, caplog.text) == ("Boats", r.MICROS, "")


@pytest.mark.parametrize("side", ["media:description", "itunes:summary"])
def test_a_caption_stands_in_only_for_a_missing_description(read, side):
    def text(description):
        feed = r.rss((1, "a", r.ISO)).replace(
            "</item>", f"{description}<{side}>Mud</{side}></item>"
        )
        spaces = (
            'xmlns:media="http://search.yahoo.com/mrss/" '
            'xmlns:itunes="http://www.itunes.com/dtds/podcast-1.0.dtd"'
        )
        return read(feed.replace("<rss", f"<rss {spaces}"))[0].text

    assert (text("<description>Boats</description>"), text("")) == ("Boats", "Mud")


def test_an_undated_entry_gets_the_feeds_date(read, caplog):
    built = f"<channel><lastBuildDate>{r.ISO}</lastBuildDate>"
    [post] = read(r.rss((1, "a", "")).replace("<channel>", built))
    assert post.time == r.MICROS
    assert "without a date" in caplog.text


def test_a_twelve_hour_clock_without_a_zone(read):
    [post] = read(r.rss((1, "a", "Fri, Mar 01 2024 07:00:00 PM")), timezone="Asia/Tokyo")
    assert post.time == r.MICROS


def test_ids_hold_within_a_site(read):
    sites = ("https://example.org/news", "https://www.example.org/sport", "https://example.net/")
    news, sport, other = (read(r.rss((1, "a", r.ISO), link=site))[0].platform for site in sites)
    assert news == sport != other


def test_a_cut_feed_keeps_its_whole_entries(read, caplog):
    assert read(r.rss((1, "a", r.ISO), (2, "b", r.ISO))[:-50])[0].title == "a"
    assert "never ends" in caplog.text


def test_an_external_entity_is_not_opened(read, tmp_path):
    (tmp_path / "private").write_text("sandbags")
    doctype = f'<!DOCTYPE rss [<!ENTITY x SYSTEM "{(tmp_path / "private").as_uri()}">]>\n'
    assert "sandbags" not in read(doctype + r.rss((1, "a &x;", r.ISO)))[0].title
