"""What an answer says, set beside one truth."""
