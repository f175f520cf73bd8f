"""One search for every view: which posts match a query, and so which stories."""

from topictide.results.search.hits import Found, Hit, find, table
from topictide.results.search.posts import matching_posts
from topictide.results.search.query import parse
from topictide.results.search.words import words_of

__all__ = ["Found", "Hit", "find", "matching_posts", "parse", "table", "words_of"]
