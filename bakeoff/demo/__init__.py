"""A bakeoff of scripted stand-ins."""
