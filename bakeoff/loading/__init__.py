"""Reads and validates what users write: task files, the config file, and other tools' results. Also `init`."""
