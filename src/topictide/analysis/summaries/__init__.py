"""Summaries in sentences, steered by topic."""
