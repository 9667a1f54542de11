"""Racing: paying only for the trials that can still change the default."""
