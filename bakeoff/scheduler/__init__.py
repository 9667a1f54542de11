"""Decides when each trial and each paid call may start."""
