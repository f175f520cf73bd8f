"""The tweets in the archive of a Twitter account."""

from topictide.sources.platforms import twitter_v1
from topictide.sources.platforms.parts import Fields, Findings, Keys, part


def recognises(keys: Keys) -> bool:
    return keys == {"tweet"} or {"id_str", "full_text", "created_at", "entities"} <= keys


def read(record: Fields) -> Findings | None:
    """Old archives don't wrap their tweets."""
    tweet = part(record, "tweet") or record
    is_tweet = twitter_v1.is_tweet(tweet) and part(tweet, "entities")
    return [twitter_v1.tweet(tweet)] if is_tweet else None
