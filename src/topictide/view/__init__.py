"""What a reader sees: the record and the edits as stories, stored and refreshed by writes."""
