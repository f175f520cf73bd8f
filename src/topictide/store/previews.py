"""The cache of linked pages."""

from sqlite3 import Connection


def links(connection: Connection, *, with_failed: bool) -> set[str]:
    rows = connection.execute("SELECT link FROM previews WHERE ? OR error IS NULL", (with_failed,))
    return {link for (link,) in rows}


def write(
    connection: Connection, link: str, title: str | None, image: str | None, error: str | None
) -> None:
    connection.execute("REPLACE INTO previews VALUES (?, ?, ?, ?)", (link, title, image, error))
