"""Keywords, headlines and typical posts of groups of posts."""
