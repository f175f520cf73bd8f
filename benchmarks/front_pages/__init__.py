"""Labels, kinds and ranks on public streams."""
