"""One trial, as `show` and the report present it."""
