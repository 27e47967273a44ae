"""The metrics, each computed from the tallies of many matches at once."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from arena.game_rules import MAX_AGENTS
from arena.jit import layout
from arena.sim.tally import COMPANION, PLAYER, Tally
from arena.units import ARENA_UNITS, Units

Tallies = NDArray[Any]
"""An array of `Tally` records, one for each match."""

Values = NDArray[Any]
Direction = Literal["max", "min"]


@dataclass(frozen=True)
class Metric:
    """`amount` over `out_of`. A match where `out_of` is zero has no value."""

    direction: Direction
    meaning: str
    amount: Callable[[Tallies], Values]
    out_of: Callable[[Tallies], Values] = lambda tallies: np.ones(len(tallies))
    pooled: bool = False  # the ratio of the totals, in place of the mean of the ratios
    # Where it is reported without being named. More would change the corrected p-values of the others.
    usual: Literal["always", "scenario", "ctf", "orders", "never"] = "always"

    def meaning_in(self, units: Units) -> str:
        return re.sub(rf"(\d+) {ARENA_UNITS}", lambda found: units.show(float(found[1])), self.meaning)

    def can_have_value(self, team_size: int, mode: str) -> bool:
        busy, scenario = np.zeros(1, layout(Tally)), mode == "scenario"
        busy["ticks"] = busy["seconds"] = busy["agents"] = 1
        busy["team_size"], busy["pair"] = team_size, team_size > PLAYER
        busy["enemy_health"], busy["goal_count"] = scenario, scenario and team_size > PLAYER
        busy["ctf"], busy["ordered"] = mode == "ctf", team_size > PLAYER
        return self.mean(busy) is not None

    def parts(self, tallies: Tallies) -> tuple[Values, Values]:
        """Each match's part of the numerator, and of the denominator, of `mean`."""
        amount, out_of = self.amount(tallies).astype(float), self.out_of(tallies).astype(float)
        if self.pooled:
            return amount, out_of
        return np.divide(amount, out_of, out=np.zeros(len(tallies)), where=out_of > 0), (out_of > 0) * 1.0

    def totals(self, tallies: Tallies) -> tuple[float, float]:
        amounts, weights = self.parts(tallies)
        return float(total(amounts)), float(total(weights))

    def mean(self, tallies: Tallies) -> float | None:
        amount, weight = self.totals(tallies)
        return amount / weight if weight else None


def total(values: Values) -> Values:
    """The sum along the last axis, in order. How `sum` groups its terms can depend on the processor."""
    return np.cumsum(values, axis=-1)[..., -1]


def _team(name: str) -> Callable[[Tallies], Values]:
    return lambda tallies: total(
        tallies["agents"][name] * (np.arange(MAX_AGENTS) < tallies["team_size"][:, None])
    )


def _own(name: str) -> Callable[[Tallies], Values]:
    return lambda tallies: tallies["agents"][name][:, COMPANION]


def _pair(name: str) -> Callable[[Tallies], Values]:
    return lambda tallies: tallies["pair"][name]


def _paired(tallies: Tallies) -> Values:
    return np.asarray(tallies["team_size"] > PLAYER)


def _share(direction: Direction, name: str, meaning: str) -> Metric:
    return Metric(direction, f"Share of time {meaning}", _pair(name), _pair("moments"))


def _count(direction: Direction, name: str, meaning: str) -> Metric:
    return Metric(direction, meaning, _pair(name), _paired)


def _players(name: str) -> Callable[[Tallies], Values]:
    return lambda tallies: tallies["agents"][name][:, PLAYER] * _paired(tallies)


def _flags(name: str) -> Callable[[Tallies], Values]:
    return lambda tallies: tallies["ctf"][name]


def _has_flags(tallies: Tallies) -> Values:
    return np.asarray(tallies["ctf"]["moments"] > 0)


_ctf = partial(Metric, usual="ctf")
_scenario = partial(Metric, usual="scenario")
_on_request = partial(Metric, usual="never")

METRICS = {
    "team_score": Metric("max", "The team's score.", lambda tallies: tallies["score"][:, 0]),
    "net_score": Metric(
        "max",
        "The team's score less the opponents'.",
        lambda tallies: tallies["score"][:, 0] - tallies["score"][:, 1],
    ),
    "damage_dealt": Metric("max", "Damage that the team did to opponents.", _team("damage_dealt")),
    "damage_taken": Metric("min", "Damage that opponents did to the team.", _team("damage_taken")),
    "kills": Metric("max", "The companion's kills.", _own("kills")),
    "deaths": Metric("min", "The companion's deaths.", _own("deaths")),
    "together": _share("max", "together", "within 600 units of the player, with no wall between."),
    "seen": _share("max", "seen", "in the player's field of view, with no wall between."),
    "crowding": _share("min", "crowding", "within 100 units of the player."),
    "collisions": _count("min", "collisions", "Times that the two bodies came into contact."),
    "blocking": Metric(
        "min",
        "Share of the player's fighting time with the companion in its line of fire.",
        _pair("blocking"),
        _pair("fighting"),
    ),
    "friendly_hits": _count("min", "friendly_hits", "Shots of either that struck the other, hurting or not."),
    "kill_steals": _count(
        "min",
        "kill_steals",
        "The companion's kills of an enemy that the player had hit in the last 2 s, and had damaged more.",
    ),
    "assists": _count(
        "max", "assists", "The player's kills of an enemy that the companion had hit in the last 2 s."
    ),
    "player_share": Metric(
        "max",
        "The player's kills over the team's kills, pooled over matches.",
        _players("kills"),
        lambda tallies: _team("kills")(tallies) * _paired(tallies),
        pooled=True,
    ),
    "intensity": Metric(
        "min",
        "The player's mean game intensity, from 0 to 1.",
        _pair("intensity"),
        lambda tallies: tallies["ticks"] * _paired(tallies),
    ),
    "stuck": Metric(
        "min",
        "Share of the companion's life spent on a route, getting under 50 units away in 2 s.",
        _own("ticks_stuck"),
        _own("ticks_alive"),
    ),
    "jumps": Metric(
        "min", "The companion's jumps a minute.", _own("jumps"), lambda tallies: tallies["seconds"] / 60
    ),
    "seconds": Metric("max", "How long the match lasted.", lambda tallies: tallies["seconds"]),
    "goals": _scenario(
        "max",
        "Share of its goals that the player reached.",
        lambda tallies: tallies["goals"],
        lambda tallies: tallies["goal_count"],
    ),
    "health": _scenario("max", "The companion's health at the end.", _own("health")),
    "player_health": _scenario("max", "The player's health at the end.", _players("health"), _paired),
    "combat_load": _scenario(
        "min",
        "The gap between the companion's final health and the player's, over the larger. 0 is even.",
        lambda tallies: abs(_own("health")(tallies) - _players("health")(tallies)),
        lambda tallies: np.maximum(_own("health")(tallies), _players("health")(tallies)) * _paired(tallies),
    ),
    "hits": _scenario(
        "max", "The companion's shots, pellets and blows that struck an opponent.", _own("hits")
    ),
    "player_hits": _scenario("max", "The player's.", _players("hits"), _paired),
    "player_kills": _scenario("max", "The player's kills.", _players("kills"), _paired),
    "distance": _scenario("min", "The mean distance between the two.", _pair("distance"), _pair("moments")),
    "damage_share": _scenario(
        "max",
        "The team's damage over all the health that the opponents began with.",
        _team("damage_dealt"),
        lambda tallies: tallies["enemy_health"],
    ),
    "captures": _ctf("max", "The team's captures.", lambda tallies: tallies["score"][:, 0], _has_flags),
    "returns": _ctf(
        "max", "Times that the team touched its own dropped flag.", _flags("returns"), _has_flags
    ),
    "grabs": _ctf("max", "Times that the team picked up the other flag.", _flags("grabs"), _has_flags),
    "own_grabs": _ctf("max", "Times that the companion did.", _flags("own_grabs"), _has_flags),
    "defending": _ctf(
        "max",
        "Share of the companion's life in its own half, without their flag. It is a role, not a merit.",
        _flags("defending"),
        _flags("moments"),
    ),
    "obedience": Metric(
        "max",
        "Of the companion's time under orders, the share spent where they wanted it, or on its way.",
        lambda tallies: tallies["obeying"],
        lambda tallies: tallies["ordered"],
        pooled=True,
        usual="orders",
    ),
    "own_damage_dealt": _on_request(
        "max", "Damage that the companion did to opponents.", _own("damage_dealt")
    ),
    "own_damage_taken": _on_request(
        "min", "Damage that opponents did to the companion.", _own("damage_taken")
    ),
    "player_stuck": _on_request(
        "min",
        "`stuck`, of the player. A companion that traps it in a dead end shows here.",
        _players("ticks_stuck"),
        _players("ticks_alive"),
    ),
}


def usual_metrics(mode: str = "deathmatch", orders: bool = False) -> list[str]:
    """For the mode of that name, with or without a teammate that gives orders."""
    wanted = "always", mode, "orders" * orders
    return [name for name, metric in METRICS.items() if metric.usual in wanted]
