"""The game: set-up, moves, undo, and the seats for which the table rolls."""
