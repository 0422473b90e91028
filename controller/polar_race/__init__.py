"""The Polar Race table. Its public surface is the command, the routes and the files: see docs/reference.md."""
