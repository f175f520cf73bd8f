"""Invented records, laid out as each platform lays them out. All are from 10:00 UTC on one day."""

import json

MICROS = 1709287200_000000
ISO = "2024-03-01T10:00:00.000Z"
TWITTER_TIME = "Fri Mar 01 10:00:00 +0000 2024"
ESCAPED, TEXT = "Boats &amp; sandbags &amp;lt;3 #Flood", "Boats & sandbags &lt;3 #Flood"
LINK, IMAGE = "https://example.org/levee", "https://example.org/levee.jpg"
ID, ORIGINAL = "1763504342016000001", "1763504342016000000"
URI = "at://did:plc:ferry/app.bsky.feed.post/3k"

V1_ORIGINAL = {
    "id_str": ORIGINAL,
    "created_at": TWITTER_TIME,
    "user": {"screen_name": "mill"},
    "text": "Boats &amp; sa…",
    "truncated": True,
    "extended_tweet": {
        "full_text": ESCAPED,
        "entities": {"hashtags": [{"text": "Flood"}], "urls": [{"unwound": {"url": LINK}}]},
        "extended_entities": {"media": [{"media_url_https": IMAGE}]},
    },
}
V1 = {
    "id": int(ID),
    "id_str": ID,
    "created_at": TWITTER_TIME,
    "user": {"screen_name": "ferry", "location": "Valley"},
    "text": "RT @mill: Boats &amp; s…",
    "retweeted_status": V1_ORIGINAL,
}

V2_ORIGINAL = {
    "id": ORIGINAL,
    "text": "Boats…",
    "note_tweet": {
        "text": ESCAPED,
        "entities": {
            "hashtags": [{"tag": "Flood"}],
            "urls": [{"expanded_url": LINK}, {"url": "https://t.co/p", "media_key": "3_1"}],
        },
    },
    "attachments": {"media_keys": ["3_1"]},
}
V2_RETWEET = {
    "id": ID,
    "created_at": ISO,
    "author_id": "5",
    "text": "RT @mill: Boa…",
    "referenced_tweets": [{"type": "retweeted", "id": ORIGINAL}],
}
V2_PAGE = {
    "data": [V2_RETWEET],
    "includes": {
        "tweets": [V2_ORIGINAL],
        "users": [{"id": "5", "username": "ferry"}],
        "media": [{"media_key": "3_1", "url": IMAGE}],
    },
}
V2_FLAT = V2_RETWEET | {
    "author": {"username": "ferry"},
    "referenced_tweets": [
        V2_ORIGINAL | {"type": "retweeted", "attachments": {"media": [{"url": IMAGE}]}}
    ],
}
TWARC_ROW = {
    "id": ID,
    "referenced_tweets.retweeted.id": ORIGINAL,
    "created_at": ISO,
    "text": ESCAPED,
    "author.username": "ferry",
    "entities.hashtags": '["#Flood"]',
    "entities.urls": f'["{LINK}", "pic.twitter.com/p"]',
    "attachments.media": f'[{{"url": "{IMAGE}"}}, {{}}]',
}

BLUESKY_RECORD = {
    "text": TEXT,
    "createdAt": "2025-01-01T00:00:00Z",
    "facets": [{"features": [{"tag": "Flood"}, {"uri": LINK}]}],
    "embed": {"media": {"images": [{"image": {"ref": {"$link": "cid"}}}]}},
}
COMMIT = {
    "operation": "create",
    "collection": "app.bsky.feed.post",
    "rkey": "3k",
    "record": BLUESKY_RECORD,
}
JETSTREAM = {"did": "did:plc:ferry", "time_us": MICROS, "kind": "commit", "commit": COMMIT}
JETSTREAM_V2 = {
    "$type": "message",
    "payload": COMMIT | {"$type": "jetstream#commit", "did": "did:plc:ferry", "time": ISO},
}
VIEW = {
    "uri": URI,
    "author": {"did": "did:plc:ferry", "handle": "ferry"},
    "record": BLUESKY_RECORD,
    "embed": {"images": [{"fullsize": IMAGE}]},
    "indexedAt": ISO,
}

TOOT = {
    "id": ORIGINAL,
    "uri": "https://example.org/statuses/1",
    "created_at": ISO,
    "account": {"acct": "mill"},
    "content": (
        f'<p class="quote-inline">RE: x</p><p><a href="{LINK}">Boats</a> &amp;<br>sandbags</p>'
        '<p>&amp;lt;3 <a href="https://example.org/t" class="hashtag">#<span>Flood</span></a></p>'
    ),
    "tags": [{"name": "Flood"}],
    "media_attachments": [{"type": "image", "url": IMAGE}],
}
BOOST = TOOT | {"id": ID, "account": {"acct": "ferry"}, "content": "", "reblog": TOOT}
BOOST["uri"] = "https://example.org/statuses/2/activity"
EVENT_STREAM = f":)\nevent: update\ndata: {json.dumps(TOOT)}\n\n:thump\nevent: delete\ndata: 7\n\n"

COMMENT = {
    "id": "a1",
    "created_utc": "1709287200",
    "subreddit": "rivers",
    "author": "ferry",
    "body": f"[Boats]({LINK}?a=1&copy=2) &amp; mud",
}
SUBMISSION = {
    "id": "a1",
    "created_utc": 1709287200.0,
    "subreddit": "rivers",
    "author": "[deleted]",
    "title": "Levee &gt; river",
    "selftext": "[removed]",
    "is_self": False,
    "url": LINK,
    "preview": {"images": [{"source": {"url": IMAGE}}]},
}
ARTICLE = {
    "id": "0b6f",
    "title": "Levee holds",
    "content": "<p>Boats &amp; mud</p><script>track()</script>",
    "source": "Valley Post",
    "published": ISO,
    "media-type": "News",
}

ALL = (
    *(V1, V2_PAGE, V2_FLAT, TWARC_ROW, JETSTREAM, JETSTREAM_V2, {"feed": [{"post": VIEW}]}),
    *(BOOST, COMMENT, SUBMISSION, ARTICLE),
)


def rss(*items, link="https://example.org/"):
    """A feed of (guid, title, date) items."""
    entries = "".join(
        f'<item><guid isPermaLink="false">{guid}</guid><title>{title}</title>'
        f"<pubDate>{date}</pubDate></item>"
        for guid, title, date in items
    )
    return f'<rss version="2.0"><channel><link>{link}</link>{entries}</channel></rss>'
