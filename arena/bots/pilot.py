"""Running a Python bot in a compiled match. It is shown only what its agent has perceived or been told."""

import math
import random
import sys
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.bots import probes
from arena.bots.actions import FIRST_ASIDE
from arena.bots.blackboard import Blackboard
from arena.bots.bot import Bot
from arena.bots.facts import FACT_NAMES
from arena.bots.knowledge import has_flags, news_of_our_flag
from arena.bots.messages import ordered_place, standing_order
from arena.bots.observation import FIRST_CALL, NEVER, NOBODY, Observation, Say
from arena.bots.program import ACTION_NAMES, resolve_action
from arena.bots.sensor_choice import Sensors
from arena.errors import BotError, shorten, unknown
from arena.game_rules import GameRules
from arena.jit import records, rows

Vector = tuple[float, float]
"""x grows to the right, and y downward."""
STANDARD_SENSORS = Sensors()
_FACTS = {name: place for place, name in enumerate(FACT_NAMES)}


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

    None is from one that cannot act, and from one that only speaks or wields.
    """

    def __init__(self, perform: Callable[..., Command | None]) -> None:
        self._perform = perform

    def __getattr__(self, name: str) -> Callable[..., Command | None]:
        if name not in ACTION_NAMES:
            raise AttributeError(unknown("action", name, ACTION_NAMES))
        return partial(self._perform, name)


class View:
    """It holds for one decision. Each fact of the bot files is an attribute too, as a float."""

    def __init__(self, pilot: "Pilot") -> None:
        self._me, self._board = pilot.me, pilot.board
        self._rules, self._contacts = pilot.rules, pilot.contacts
        self.act: Actions = Actions(pilot.perform)
        self.random: random.Random = pilot.random  # seeded by the match, so that it can be played again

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
        if standing_order(me, self._board) != Say.FREE:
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


class Pilot:
    """One agent's instance of its bot's class."""

    def __init__(
        self, bot: Bot, rules: GameRules, observation: NDArray[Any], board: NDArray[Any], seed: int
    ) -> None:
        """The agent's `Observation` and `Blackboard` are each an array of one."""
        self.bot, self.rules, self._seed = bot, rules, seed
        self.me, self.board = records(observation, Observation)[0], records(board, Blackboard)[0]
        self.random = random.Random(f"{seed} {self.me.index}")
        self.instance: Any = None  # a user's is made at its first decision, where a failure can be told
        self.reason = ""
        self.used_network = False

        # Whole rows are read and written, which is far faster than going field by field.
        self._command = board["command"]
        self.contacts = observation["contacts"][0, : self.me.agent_count][
            ["index", "teammate", "seen", "sensed_at", "x", "y", "vx", "vy", "firing"]
        ]
        self._standing_by: tuple[Any, ...] = ()
        self._moves: list[Vector] = []  # of the actions that acted in this decision

    def decide(self, _: int) -> None:
        script = self.bot.script
        assert script is not None
        self._standing_by, self._moves, self.used_network = self._command[0].item(), [], False
        try:
            with redirect_stdout(sys.stderr):  # a bot's prints must not spoil --json
                if self.instance is None:
                    self.instance = script.start()
                command = self.instance.decide(self.view())
            self._obey(command or Command())
        except (Exception, SystemExit) as error:
            moment = f"at tick {self.me.tick} of the match with seed {self._seed}"
            raise BotError(f"The bot {self.bot.name} failed {moment}:\n{script.explain(error)}") from error

    def view(self) -> View:
        return View(self)

    def perform(self, name: str, /, **numbers: float) -> Command | None:
        if name == "network" and not self.bot.network:
            raise ValueError('this bot has no network. Give its class one, as in network = "hybrid"')
        self._command[0] = self._standing_by
        action, arguments = resolve_action(name, numbers)
        if not probes.perform(self.me, self.board, action, arguments) or action >= FIRST_ASIDE:
            self._standing_by = (*self._standing_by[:-2], *self._command[0].item()[-2:])  # it may wield
            return None  # to speak is no command, so what follows it is tried, as with rules
        move_x, move_y, face_x, face_y, target, fire, melee, jump, reload, *_ = self._command[0].item()
        self._moves.append((move_x, move_y))
        self.used_network |= name == "network"
        target = None if target == NOBODY else target
        return Command(
            move=(move_x, move_y),
            face=(face_x, face_y),
            target=target,
            fire=fire,
            melee=melee,
            jump=jump,
            reload=reload,
            reason=name,
        )

    def _obey(self, command: Command) -> None:
        """Nothing invalid may reach compiled code, which checks nothing."""
        if not isinstance(command, Command):
            raise TypeError(f"decide should return a Command or None, not {shorten(repr(command))}")
        move, face = _vector("move", command.move), _vector("face", command.face)
        target, (*_, reload, weapon, firepower) = command.target, self._standing_by
        if target is not None and not (target in range(len(self.contacts)) and self.contacts["seen"][target]):
            raise ValueError(f"the target should be the index of a contact that is seen, not {target!r}")
        if command.weapon is not None:
            names = self.rules.weapon_names
            if command.weapon not in names:
                raise ValueError(unknown("weapon", str(command.weapon), names))
            weapon = names.index(command.weapon)
        target = NOBODY if target is None else target
        buttons = map(bool, (command.fire, command.melee, command.jump, command.reload or reload))
        self._command[0] = (*move, *face, target, *buttons, weapon, firepower)
        self.reason = shorten(str(command.reason))
        if move not in self._moves:  # it asked for a route, and then went its own way
            self.board.on_route = False


def _vector(name: str, given: Vector) -> Vector:
    x, y = map(float, given)
    if not math.hypot(x, y) < 1e9:
        raise ValueError(f"{name} should be two finite numbers, not {given!r}")
    return x, y
