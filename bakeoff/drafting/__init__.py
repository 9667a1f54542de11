"""Cases written with models, and the review of what needs a person."""
