"""A record's fields as the parts of a post: its id, time, text and the rest."""
