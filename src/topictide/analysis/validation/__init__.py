"""How accurate a story's count is, by a sample of posts that somebody has coded."""
