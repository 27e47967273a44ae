"""What the bridge tells the driver. The driver only ever sends (worker, pickled batch)."""

from enum import Enum, auto
from typing import Any, NamedTuple

LOCAL = "local"


class News(Enum):
    PULSE = auto()  # the head answered; the body is how many workers are on their way
    READY = auto()
    REPLY = auto()  # the body is a pickled reply
    GONE = auto()
    NOTE = auto()  # the body is a message for the user
    FAILURE = auto()  # likewise, and it is the last


class Message(NamedTuple):
    news: News
    worker: int = 0
    body: Any = None
