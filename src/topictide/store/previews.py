"""The cache of linked pages."""

from topictide.store.meta import Queries


class Previews(Queries):
    def links(self, *, with_failed: bool) -> set[str]:
        rows = self._connection.execute(
            "SELECT link FROM previews WHERE ? OR error IS NULL", (with_failed,)
        )
        return {link for (link,) in rows}

    def write(self, link: str, title: str | None, image: str | None, error: str | None) -> None:
        self._connection.execute(
            "REPLACE INTO previews VALUES (?, ?, ?, ?)", (link, title, image, error)
        )

    def title(self, link: str | None) -> str | None:
        return self._value("SELECT title FROM previews WHERE link = ?", link)
