"""Generates cases from tables with no model: works out what columns mean and how tables join, then fills templates."""
