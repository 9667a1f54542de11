"""Renders results as a table, Markdown, CSV, JSON or a page. No formula lives here."""
