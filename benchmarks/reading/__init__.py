"""How fast posts are read and stored, how that scales, and whether `watch` keeps up."""
