"""Running a Python bot inside a compiled match."""

import math
import random
import sys
from contextlib import redirect_stdout
from typing import Any

from numpy.typing import NDArray

from arena.bots import probes
from arena.bots.actions import FIRST_SPEAKING
from arena.bots.blackboard import Blackboard
from arena.bots.bot import Bot
from arena.bots.flags import has_flags, watch_roles
from arena.bots.observation import NOBODY, Observation
from arena.bots.program import resolve_action
from arena.bots.sensor_choice import Sensors
from arena.bots.view import Actions, Command, Vector, View
from arena.errors import BotError, shorten, unknown
from arena.game_rules import GameRules
from arena.jit import records


class Pilot:
    """One agent's instance of its bot's class."""

    def __init__(
        self, bot: Bot, rules: GameRules, observation: NDArray[Any], board: NDArray[Any], seed: int
    ) -> None:
        """The agent's `Observation` and `Blackboard` are each an array of one."""
        self.bot, self._rules, self._seed = bot, rules, seed
        self.me, self.board = records(observation, Observation)[0], records(board, Blackboard)[0]
        self.random = random.Random(f"{seed} {self.me.index}")
        self.instance: Any = None  # a user's is made at its first decision, where a failure can be told
        self.reason = ""
        self.used_network = False

        # Whole rows are read and written, which is far faster than going field by field.
        self._command = board["command"]
        self._contacts = observation["contacts"][0, : self.me.agent_count][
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
        return View(self._rules, self.me, self.board, self._contacts, Actions(self.perform), self.random)

    def foresee(self, sensors: Sensors) -> NDArray[Any]:
        """What its view will sense at the coming decision, which first notes its teammate's role."""
        if not has_flags(self.me):
            return probes.read_sensors(self.me, self.board, sensors)
        before = self.board.mate_attacks
        watch_roles(self.me, self.board)
        inputs = probes.read_sensors(self.me, self.board, sensors)
        self.board.mate_attacks = before
        return inputs

    def perform(self, name: str, /, **numbers: float) -> Command | None:
        if name == "network" and not self.bot.network:
            raise ValueError('this bot has no network. Give its class one, as in network = "hybrid"')
        self._command[0] = self._standing_by
        action, arguments = resolve_action(name, numbers)
        if not probes.perform(self.me, self.board, action, arguments) or action >= FIRST_SPEAKING:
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
        if target is not None and not (
            target in range(len(self._contacts)) and self._contacts["seen"][target]
        ):
            raise ValueError(f"the target should be the index of a contact that is seen, not {target!r}")
        if command.weapon is not None:
            names = self._rules.weapon_names
            if command.weapon not in names:
                raise ValueError(unknown("weapon", str(command.weapon), names))
            weapon = names.index(command.weapon)
        target = NOBODY if target is None else target
        self._command[0] = (
            *move,
            *face,
            target,
            bool(command.fire),
            bool(command.melee),
            bool(command.jump),
            bool(command.reload or reload),
            weapon,
            firepower,
        )
        self.reason = shorten(str(command.reason))
        if move not in self._moves:  # it asked for a route, and then went its own way
            self.board.on_route = False


def _vector(name: str, given: Vector) -> Vector:
    x, y = map(float, given)
    if not math.hypot(x, y) < 1e9:
        raise ValueError(f"{name} should be two finite numbers, not {given!r}")
    return x, y
