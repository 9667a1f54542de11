"""What `init` does: turns the user's data into a task that runs as it is."""
