"""The page: its modules and styles in `ui`, and the report that packs them with their data."""
