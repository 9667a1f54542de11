"""Stands between the user's own agent and its models: swaps the model, meters each call and keeps the transcript."""
