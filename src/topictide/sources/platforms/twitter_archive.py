"""The tweets in the archive of a Twitter account."""

from topictide.sources.platforms import twitter_v1
from topictide.sources.platforms.parts import part
from topictide.sources.record import Fields, Findings, Keys


def recognises(keys: Keys) -> bool:
    """Old archives don't wrap their tweets, which `twitter_v1` then reads."""
    return keys == {"tweet"}


def read(record: Fields) -> Findings | None:
    tweet = part(record, "tweet")
    return [twitter_v1.tweet(tweet)] if twitter_v1.is_tweet(tweet) else None
