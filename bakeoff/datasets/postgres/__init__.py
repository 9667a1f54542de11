"""Snapshots of PostgreSQL tables, and the results of gold SQL beside them."""
