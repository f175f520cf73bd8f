"""The analyst's tools: validation, prediction, stories from examples, and edits."""
