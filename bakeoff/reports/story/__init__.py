"""What the report says, in HTML and Markdown alike."""
