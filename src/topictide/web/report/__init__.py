"""A run as one page that opens from disk, and as a summary in a notebook."""

from topictide.web.report.page import summary, write

__all__ = ["summary", "write"]
