"""Setting up the lights from a phone."""
