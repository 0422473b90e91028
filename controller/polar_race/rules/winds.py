"""The eight winds, and the die that stands in for the compass."""

DIRECTIONS = ("N", "NE", "E", "SE", "S", "SW", "W", "NW")
WIND_OF_DIE = {1: "N", 2: "N", 3: "N", 4: "S", 5: "E", 6: "W"}
