"""A genome packed as arrays, which is how it travels and is stored."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict

from arena.brains.actions.fighting import OUTPUTS
from arena.brains.sensor_choice import Sensors

NODE = np.dtype(
    [("key", "<i8"), ("bias", "<f8"), ("response", "<f8"), ("activation", "u1"), ("aggregation", "u1")]
)
LINK = np.dtype([("source", "<i8"), ("target", "<i8"), ("weight", "<f8"), ("enabled", "?")])


class Anatomy(BaseModel):
    """What a genome's input and output keys stand for, and how its network runs."""

    model_config = ConfigDict(frozen=True)

    sensors: Sensors = Sensors()
    outputs: tuple[str, ...] = OUTPUTS
    recurrent: bool = True


@dataclass(frozen=True, eq=False)
class Genome:
    """The genes are sorted by key, because what mutation does depends on their order."""

    id: int
    anatomy: Anatomy
    nodes: NDArray[Any]
    links: NDArray[Any]

    @property
    def hidden_nodes(self) -> int:
        return len(self.nodes) - len(self.anatomy.outputs)

    @property
    def enabled_links(self) -> int:
        return int(np.count_nonzero(self.links["enabled"]))
