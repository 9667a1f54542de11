"""The nouns, as frozen values. Import them from their modules: start-up pays only for those it uses."""
