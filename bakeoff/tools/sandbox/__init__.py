"""Runs a model's SQL in worker processes that can be killed."""
