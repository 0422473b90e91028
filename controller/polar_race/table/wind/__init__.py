"""The Wind Compass: reading it, calibrating it, and whether to trust it."""
