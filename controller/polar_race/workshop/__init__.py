"""What both the command line and the page need: putting a table together, checking it, and printing for it."""
