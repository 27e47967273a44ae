"""What the driver and the bridge tell each other."""

from enum import Enum, auto
from typing import Any, NamedTuple

LOCAL, AUTO = "local", "auto"


class News(Enum):
    # From the bridge.
    PULSE = auto()  # the head answered; the body is a `Pulse`
    READY = auto()
    REPLY = auto()  # the body is a pickled reply
    LEAVING = auto()  # its CPU is to be given back
    GONE = auto()
    NOTE = auto()  # the body is a message for the user
    FAILURE = auto()  # likewise, and it is the last
    # From the driver.
    DEMAND = auto()  # the body is how many workers the work can use
    SHARED = auto()  # the body is the key and bytes of a shared object, and the keys that are still in use
    # A batch travels without its shared object, which crosses the network once for each node, by Ray's store.
    BATCH = auto()  # the body is its bytes and any key that the worker lacks, or None after a leaver's last


class Message(NamedTuple):
    news: News
    worker: int = 0
    body: Any = None


class Pulse(NamedTuple):
    nodes: int = 0  # with a worker of ours
    starting: int = 0  # workers that have a CPU, and are not yet ready
