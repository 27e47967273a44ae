"""The kinds of number that actions take, with their least and greatest values."""

from typing import Annotated

Distance = Annotated[float, 0, 100_000]
Seconds = Annotated[float, 0, 3600]
Share = Annotated[float, 0, 1]
Output = Annotated[float, -1, 1]
Coordinate = Annotated[float, -100_000, 100_000]
