"""How long whole runs take, and how that grows."""
