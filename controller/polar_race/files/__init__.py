"""Reads and writes the files that users see: boards, games, traces and calibrations."""
