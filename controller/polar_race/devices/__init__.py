"""The only importers of the hardware libraries. Each takes its bus, port or pins as an argument."""
