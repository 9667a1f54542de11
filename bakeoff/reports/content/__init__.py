"""The report's content, which the page and the Markdown share."""
