"""Answers about a run, as plain data. They read the stored view, and change nothing."""
