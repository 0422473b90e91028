"""Keeps the table within reach of phones: on a known Wi-Fi, or else on its own hotspot."""
