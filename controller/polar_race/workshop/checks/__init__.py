"""The doctor's checks. Each says what it found, or raises an error that says which wire or command mends it."""


class Skipped(Exception):
    """There is nothing to check: the part is switched off, or one that it needs has failed."""
