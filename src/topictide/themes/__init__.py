"""Topics to themes."""

from topictide.themes.hierarchy import cut, link, similarities

__all__ = ["cut", "link", "similarities"]
