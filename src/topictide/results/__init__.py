"""Everything that reads from a run."""
