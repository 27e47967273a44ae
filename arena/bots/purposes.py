"""What a move is for. The action that makes it says so, and a replay repeats that."""

from enum import IntEnum, auto


class Purpose(IntEnum):
    NONE = 0
    ITEM = auto()
    TOUR = auto()
    SPAWN = auto()
    WAYPOINT = auto()
    POST = auto()
    BACK = auto()
    POINT = auto()
    AGENT = auto()
    LAST_PLACE = auto()
    AHEAD = auto()
    SEARCH = auto()
    NEAR = auto()
    SCOUT = auto()
    COVER = auto()
    ASIDE = auto()
    FOOTWORK = auto()
    THEIR_FLAG = auto()
    OUR_FLAG = auto()
    BASE = auto()
    ORDER = auto()
    CALL = auto()


PURPOSES = {
    Purpose.NONE: "",
    Purpose.ITEM: "to pick up {item}",
    Purpose.TOUR: "to the place of {item}, on its tour",
    Purpose.SPAWN: "to a spawn, on its tour",
    Purpose.WAYPOINT: "to its next waypoint",
    Purpose.POST: "to the place that it holds",
    Purpose.BACK: "back to where it lately was",
    Purpose.POINT: "to the point that its rule names",
    Purpose.AGENT: "to {agent}",
    Purpose.LAST_PLACE: "to where it last knew {agent} to be",
    Purpose.AHEAD: "to where {agent} is heading",
    Purpose.SEARCH: "to look for {agent}",
    Purpose.NEAR: "to a spot near {agent}",
    Purpose.SCOUT: "to scout ahead of {agent}",
    Purpose.COVER: "to hide from {agent}",
    Purpose.ASIDE: "to keep out of the way of {agent}",
    Purpose.FOOTWORK: "{bearing} {agent}",
    Purpose.THEIR_FLAG: "to take the enemy's flag",
    Purpose.OUR_FLAG: "to get its own flag back",
    Purpose.BASE: "to its own base",
    Purpose.ORDER: "to where its order wants it",
    Purpose.CALL: "to the place that {agent} called out",
}
"""Each goes on from "It runs". The item or agent is the one that the move is `about`."""
