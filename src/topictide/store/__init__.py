"""The run file: its schema and its queries. All of the package's SQL is here."""
