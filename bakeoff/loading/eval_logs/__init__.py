"""Reads the logs of other evaluation tools into results."""
