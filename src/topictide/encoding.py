"""The one call that tells the encoding of a user's file."""

# Unicode, and what Excel saves in. Given all it knows, chardet misreads a lone "ï" or "ñ".
_ENCODINGS = (
    "utf-8 utf-8-sig utf-16 utf-16-le utf-16-be "
    "cp1252 cp1250 cp1251 cp1253 cp1254 cp1255 cp1256 cp1257 cp874 cp932 cp949 gb18030 big5"
)


def encoding_of(data: bytes) -> str | None:
    """None if the bytes are no text."""
    import chardet

    found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS.split())
    return found["encoding"]
