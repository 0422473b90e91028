"""The game, as pure functions: no clock, no chance and no I/O."""
