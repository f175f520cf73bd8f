"""Steered summaries on NEWTS."""
