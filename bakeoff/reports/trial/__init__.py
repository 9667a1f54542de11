"""One trial, as `show` and the report tell it."""
