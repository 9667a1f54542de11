"""What answers a case: a model in the fixed loop, a command, a service or a function."""
