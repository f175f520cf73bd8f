"""Queries: reading one, and which texts match it."""
