"""The command line, and the only place that puts the parts together."""
