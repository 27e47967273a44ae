"""One palette for every picture. The hues are Okabe and Ito's, which colour-blind viewers can tell apart."""

BLUE, SKY, ORANGE, VERMILION = "#0072B2", "#56B4E9", "#E69F00", "#D55E00"
GREEN, PURPLE, YELLOW = "#009E73", "#CC79A7", "#F0E442"
GREY, INK = "#A9AFB8", "#1D2330"
FLOOR, WALL, PIT = "#F6F4EE", "#4A5263", "#10131A"

SIGNATURE = "Drawn by neuroevo"
"""Within each picture and film, so that a later one may replace it."""
