"""A topic of a Discourse forum, or its posts alone."""

from topictide.sources.fields.markup import read_html
from topictide.sources.platforms.parts import first_of, not_a_post, objects, part, written
from topictide.sources.record import Fields, Findings, Found

_ABSENT = "a post of the topic is not in the file; add ?print=true to its address"
_NOTICE, _WHISPER = 3, 4


def topic(record: Fields) -> Findings:
    stream = part(record, "post_stream")
    posts, listed = objects(stream.get("posts")), stream.get("stream")
    absent = len(listed) - len(posts) if isinstance(listed, list) else 0
    return [*(_post(one, record) for one in posts), *[_ABSENT] * absent]


def post(record: Fields) -> Findings:
    return [_post(record, {"title": record.get("topic_title")})]


def _post(fields: Fields, topic: Fields) -> Found | str:
    if fields.get("post_type") == _NOTICE or fields.get("user_deleted") is True:
        return not_a_post("a notice")
    # A quotation, a link's preview and a picture's file name are not the author's words.
    body = read_html(first_of(fields, "cooked"), "aside.quote, aside.onebox, .lightbox .meta")
    title = first_of(topic, "title") if fields.get("post_number") == 1 else None
    id, author = first_of(fields, "id"), first_of(fields, "username")
    found = written(id, fields.get("created_at"), body.text, author, fields, title)
    found.post.links = body.links
    is_message = topic.get("archetype") == "private_message"
    found.is_private = is_message or fields.get("post_type") == _WHISPER
    return found
