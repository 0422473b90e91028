"""Timestamped samples in, decisions out. Pure: no clock and no I/O."""
