"""From messages to a metered reply, at a base URL or through LiteLLM."""
