"""Find which model your agent should use by default."""
