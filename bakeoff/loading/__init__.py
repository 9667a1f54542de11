"""Task files and the config file become validated nouns."""
