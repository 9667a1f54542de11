"""The user's own harness as a candidate: a command, an HTTP service or a Python callable."""
