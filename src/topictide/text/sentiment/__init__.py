"""Posts to negative, neutral or positive."""
