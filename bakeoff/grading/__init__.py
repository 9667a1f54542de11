"""Graders: each turns a transcript, and the stored replies to its questions, into a Score."""
