"""Scripted servers and a CLI driver that the tests share."""
