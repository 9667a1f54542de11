"""Figures about judged answers and their judges."""
