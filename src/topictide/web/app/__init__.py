"""The report's page on a live source, served to a browser on this machine."""

from topictide.web.app.serving import serve

__all__ = ["serve"]
