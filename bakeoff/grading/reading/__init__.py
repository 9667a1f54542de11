"""What an answer says, read without regard to any truth."""
