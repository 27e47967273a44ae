"""What a Python bot is shown, which is only what its agent has perceived or been told, and its answer."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.bots import probes
from arena.bots.blackboard import Blackboard
from arena.bots.facts import FACT_NAMES
from arena.bots.flags import has_flags, news_of_our_flag
from arena.bots.messages import ordered_place, standing_order
from arena.bots.observation import FIRST_CALL, NEVER, Observation, Say
from arena.bots.program import ACTION_NAMES
from arena.bots.sensor_choice import Sensors
from arena.errors import unknown
from arena.game_rules import GameRules
from arena.jit import rows

Vector = tuple[float, float]
"""x grows to the right, and y downward."""


@dataclass(frozen=True, kw_only=True)
class Command:
    """It stands until the next decision. Vary one with `dataclasses.replace`."""

    move: Vector = (0.0, 0.0)  # a share of the run speed; a longer one is cut to 1
    face: Vector = (0.0, 0.0)  # zero faces the way that it is going
    target: int | None = None  # the `index` of someone in sight, whom the engine faces and aims at
    fire: bool = False  # with no target, straight ahead
    melee: bool = False  # a blow, in place of firing
    jump: bool = False
    weapon: str | None = None  # None picks as every bot does
    reload: bool = False  # now, besides when every bot does
    reason: str = ""  # shown in replays


STANDARD_SENSORS = Sensors()
_FACTS = {name: place for place, name in enumerate(FACT_NAMES)}


class Contact(NamedTuple):
    """Another agent, as it was when last perceived."""

    index: int  # type: ignore[assignment]
    teammate: bool
    seen: bool  # now
    ago: float  # seconds since it was seen or heard
    position: Vector
    velocity: Vector
    firing: bool


class ItemSite(NamedTuple):
    kind: str
    position: Vector
    expected: bool  # as far as the bot knows, the item is there


class Actions:
    """Each built-in action, as a method that takes numbers by key. It gives a Command, or None.

    None is from one that cannot act, and from one that speaks.
    """

    def __init__(self, perform: Callable[..., Command | None]) -> None:
        self._perform = perform

    def __getattr__(self, name: str) -> Callable[..., Command | None]:
        if name not in ACTION_NAMES:
            raise AttributeError(unknown("action", name, ACTION_NAMES))
        return partial(self._perform, name)


class View:
    """It holds for one decision. Each fact of the bot files is an attribute too, as a float."""

    def __init__(
        self,
        rules: GameRules,
        me: Observation,
        board: Blackboard,
        contacts: NDArray[Any],
        act: Actions,
        rng: random.Random,
    ) -> None:
        self._rules, self._me, self._board, self._contacts = rules, me, board, contacts
        self.act: Actions = act
        self.random: random.Random = rng  # seeded by the match, so that it can be played again

    def __getattr__(self, name: str) -> float:
        if name not in _FACTS:
            public = [each for each in dir(self) if not each.startswith("_")]
            raise AttributeError(unknown("fact", name, [*FACT_NAMES, *public]))
        return self._facts[_FACTS[name]]

    @property
    def position(self) -> Vector:
        return float(self._me.x), float(self._me.y)

    @property
    def velocity(self) -> Vector:
        return float(self._me.vx), float(self._me.vy)

    @property
    def facing(self) -> Vector:
        return float(self._me.face_x), float(self._me.face_y)

    @property
    def weapon(self) -> str:
        return self._rules.weapon_names[self._me.weapon]

    @property
    def ammo(self) -> dict[str, int]:
        """For each weapon that it owns."""
        carried = zip(self._rules.weapons, self._me.owns, self._me.ammo, strict=False)
        return {name: int(rounds) for name, owned, rounds in carried if owned}

    @cached_property
    def contacts(self) -> list[Contact]:
        """Those that it has perceived, in its present life and in theirs."""
        now = float(self._me.time)
        return [
            Contact(index, teammate, seen, now - sensed_at, (x, y), (vx, vy), firing)
            for index, teammate, seen, sensed_at, x, y, vx, vy, firing in self._contacts.tolist()
            if sensed_at > NEVER
        ]

    @cached_property
    def items(self) -> list[ItemSite]:
        kinds, sites = list(self._rules.items), np.asarray(rows(self._me.level.items)).tolist()
        expected = (np.asarray(self._board.empty_until) <= self._me.time).tolist()
        return [
            ItemSite(kinds[kind], (x, y), there) for (x, y, kind), there in zip(sites, expected, strict=False)
        ]

    @cached_property
    def places(self) -> dict[str, Vector]:
        """Those of the flags, its order and the call-outs, as far as it knows them."""
        me, known = self._me, dict[str, tuple[float, ...]]()
        if has_flags(me):
            ours, theirs = me.our_flag.home, me.their_flag.home
            known |= {"our_base": (ours.x, ours.y), "their_base": (theirs.x, theirs.y)}
            known |= {"our_flag": news_of_our_flag(me), "their_flag": (me.their_flag.x, me.their_flag.y)}
        if standing_order(me) != Say.FREE:
            known["order"] = ordered_place(me)
        for name, kind in ("enemy_called", Say.ENEMY), ("help_called", Say.HURT):
            if (call := me.calls[kind - FIRST_CALL]).kind:
                known[name] = call.x, call.y
        return {name: (float(x), float(y)) for name, (x, y, *_) in known.items()}

    @cached_property
    def sensors(self) -> NDArray[np.float64]:
        """The standard 60 inputs of a network."""
        return probes.read_sensors(self._me, self._board, STANDARD_SENSORS)

    def sense(self, groups: Sequence[str] | None = None, **settings: Any) -> NDArray[np.float64]:
        """Other inputs, chosen by the keys of an experiment's `sensors`."""
        settings |= {} if groups is None else {"groups": groups}
        return probes.read_sensors(self._me, self._board, Sensors(**settings))

    def sees(self, point: Vector) -> bool:
        """Whether a point is in its field of view, with no wall between."""
        return probes.sees(self._me, *point)

    @cached_property
    def _facts(self) -> list[float]:
        return probes.read_facts(self._me, self._board)
