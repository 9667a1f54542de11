"""The user's data files, read as people save them, into one DuckDB file."""
