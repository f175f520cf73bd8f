"""Everything that writes to a run."""
