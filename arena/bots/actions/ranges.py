"""The kinds of number that actions take, with their least and greatest values."""

from typing import Annotated

LONGEST = 100_000

Distance = Annotated[float, 0, LONGEST]
Seconds = Annotated[float, 0, 3600]
Share = Annotated[float, 0, 1]
Output = Annotated[float, -1, 1]
Coordinate = Annotated[float, -LONGEST, LONGEST]
