"""Bluesky's post views: alone, in a list, in a feed or in a thread."""

from topictide.records import Post
from topictide.sources.fields.cells import as_list, distinct
from topictide.sources.platforms.parts import first_of, from_each, not_a_post, objects, part
from topictide.sources.record import Fields, Findings, Found, Keys

PLATFORM = "bluesky"
_CONTAINERS = ("posts", "feed", "thread", "post")


def recognises(keys: Keys) -> bool:
    return {"uri", "record"} <= keys or not keys.isdisjoint(_CONTAINERS)


def read(record: Fields) -> Findings | None:
    if _is_view(record):
        return [_entry({"post": record})]
    if "feed" in record:
        entries = objects(record["feed"])
    elif "posts" in record:
        entries = [{"post": view} for view in objects(record["posts"])]
    elif "thread" in record:
        entries = _thread(part(record, "thread"))
    else:
        entries = _thread(record)
    if [] in (record.get("feed"), record.get("posts")) and record.keys() <= {
        *_CONTAINERS,
        "cursor",
    }:
        return [not_a_post("an empty page")]
    if not any(_is_view(part(entry, "post")) for entry in entries):
        return None
    return [_entry(entry) for entry in entries]


def post_of(record: Fields, uri: str, did: str) -> Post:
    """The post in a record of the type app.bsky.feed.post. Its text is not escaped."""
    features = [
        feature
        for facet in objects(record.get("facets"))
        for feature in objects(facet.get("features"))
    ]
    embed = part(record, "embed", "media") or part(record, "embed")
    pictures = objects(embed.get("images") or embed.get("items"))
    blobs = [first_of(part(picture, "image", "ref"), "$link") for picture in pictures]
    return Post(
        uri,
        0,
        first_of(record, "text"),
        author=did or None,
        hashtags=(*from_each(features, "tag"), *as_list(record.get("tags"), ("tag",))),
        links=distinct(*from_each(features, "uri"), first_of(part(embed, "external"), "uri")),
        images=tuple(
            f"https://cdn.bsky.app/img/feed_fullsize/plain/{did}/{blob}@jpeg"
            for blob in blobs
            if blob
        ),
        platform=PLATFORM,
    )


def _is_view(fields: Fields) -> bool:
    return first_of(fields, "uri").startswith("at://") and bool(part(fields, "record"))


def _indexed(fields: Fields) -> object:
    """The Python SDK writes its own names unless it is told otherwise."""
    return fields.get("indexedAt") or fields.get("indexed_at")


def _thread(node: Fields) -> list[Fields]:
    """Parents first, then the post, then its replies, depth first."""
    nodes = []
    parent = node
    while parent := part(parent, "parent"):
        nodes.append(parent)
    nodes.reverse()
    waiting = [node]
    while waiting:
        nodes.append(waiting.pop())
        waiting.extend(reversed(objects(nodes[-1].get("replies"))))
    return nodes


def _entry(entry: Fields) -> Found | str:
    view, reason = part(entry, "post"), part(entry, "reason")
    if not _is_view(view):
        return not_a_post("a blocked or missing post")
    record, author = part(view, "record"), part(view, "author")
    post = post_of(record, first_of(view, "uri"), first_of(author, "did"))
    post.author = first_of(author, "handle") or post.author
    embed = part(view, "embed", "media") or part(view, "embed")
    post.images = (
        from_each(embed.get("images") or embed.get("items"), "fullsize")
        or distinct(first_of(embed, "thumbnail"), first_of(part(embed, "external"), "thumb"))
        or post.images
    )
    # The client writes whatever it likes in `createdAt`.
    time = _indexed(view) or record.get("createdAt") or record.get("created_at")
    if reposter := part(reason, "by"):
        post.repost_of = post.id
        post.id = first_of(reason, "uri") or f"{post.id}#{first_of(reposter, 'did')}"
        post.author = first_of(reposter, "handle", "did") or None
        time = _indexed(reason) or time
    return Found(post, time, view)
