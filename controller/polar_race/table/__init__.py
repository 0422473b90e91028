"""The running table: one thread owns the game, and all others see it through views."""
