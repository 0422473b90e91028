"""The record of games, in SQLite."""
