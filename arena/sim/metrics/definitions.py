"""The metrics, each computed from the tallies of many matches at once."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from operator import itemgetter
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from arena.game_rules import MAX_BOTS
from arena.jit import layout, offset_of
from arena.sim.tally import COMPANION, PLAYER, Counts, Tally, name_key
from arena.units import ARENA_UNITS, Units

Tallies = NDArray[Any]
"""An array of `Tally` records, one for each match."""

Values = NDArray[Any]
Reader = Callable[[Tallies], Values]
Direction = Literal["max", "min"]


@dataclass(frozen=True)
class Metric:
    """`amount` over `out_of`. A match where `out_of` is zero has no value."""

    direction: Direction
    meaning: str
    amount: Reader
    out_of: Reader = lambda tallies: np.ones(len(tallies))
    pooled: bool = False  # the ratio of the totals, in place of the mean of the ratios
    # Where it is reported without being named. More would change the corrected p-values of the others.
    usual: str = "always"  # or "orders", "never", or the name of the mode that it belongs to
    # Two counts that only grow as a match goes on, if `amount` and `out_of` are not such.
    running: tuple[Reader, Reader] | None = None
    is_share: bool = False  # it is from 0 to 1

    def so_far(self, tallies: Tallies) -> tuple[Values, Values]:
        """For tallies from the middle of a match. What each has gained is to the credit of that stretch."""
        amount, out_of = self.running or (self.amount, self.out_of)
        return amount(tallies), out_of(tallies)

    def beside(self, partner: str) -> "Metric":
        """Over the matches in which that bot is the player."""

        def masked(read: Reader) -> Reader:
            return lambda tallies: read(tallies) * (tallies["partner"] == name_key(partner))

        running = self.running and (masked(self.running[0]), masked(self.running[1]))
        return replace(self, amount=masked(self.amount), out_of=masked(self.out_of), running=running)

    def only_in(self, modes: Sequence[str]) -> "Metric":
        keys = np.array([name_key(name) for name in modes])

        def out_of(tallies: Tallies) -> Values:
            return np.where((tallies["mode"][:, None] == keys).any(axis=1), self.out_of(tallies), 0)

        return replace(self, out_of=out_of, usual=modes[0])

    def meaning_in(self, units: Units) -> str:
        return re.sub(rf"(\d+) {ARENA_UNITS}", lambda found: units.show(float(found[1])), self.meaning)

    def can_have_value(self, team_size: int, mode: str) -> bool:
        busy = np.zeros(1, layout(Tally))
        busy["mode"], busy["team_size"] = name_key(mode), team_size
        busy["ticks"] = busy["seconds"] = busy["agents"] = busy["counts"] = 1
        busy["pair"] = busy["ordered"] = team_size > PLAYER
        return bool(self.out_of(busy)[0] > 0)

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


def count(kind: type, name: str) -> Reader:
    """Reads one field of the record that a mode keeps in `tally.counts`."""
    record, field = layout(kind), layout(kind)[name]
    if record.itemsize > layout(Counts).itemsize or field.itemsize != 8:
        raise TypeError(f"{kind.__name__} can hold up to eight fields, each an int or a float")
    word = offset_of(kind, name) // 8
    return lambda tallies: tallies["counts"]["words"][:, word].view(field)


def team_score(tallies: Tallies) -> Values:
    return tallies["score"][:, 0]


def net_score(tallies: Tallies) -> Values:
    return np.asarray(team_score(tallies) - tallies["score"][:, 1])


def is_paired(tallies: Tallies) -> Values:
    return np.asarray(tallies["team_size"] > PLAYER)


def if_paired(read: Reader) -> Reader:
    """It gives 0 for a match without a player."""
    return lambda tallies: read(tallies) * is_paired(tallies)


def of_player(name: str) -> Reader:
    return if_paired(lambda tallies: tallies["agents"][name][:, PLAYER])


def _own(name: str) -> Reader:
    return lambda tallies: tallies["agents"][name][:, COMPANION]


def _team(name: str) -> Reader:
    places = np.arange(MAX_BOTS)
    return lambda tallies: total(tallies["agents"][name] * (places < tallies["team_size"][:, None]))


def _pair(name: str) -> Reader:
    return lambda tallies: tallies["pair"][name]


share = partial(Metric, is_share=True)


def _time_share(direction: Direction, name: str, meaning: str) -> Metric:
    return share(direction, f"Share of time {meaning}", _pair(name), _pair("moments"))


def _pair_count(direction: Direction, name: str, meaning: str) -> Metric:
    return Metric(direction, meaning, _pair(name), is_paired)


ticks = itemgetter("ticks")
_on_request = partial(Metric, usual="never")

COMMON_METRICS = {
    "team_score": Metric("max", "The team's score.", team_score),
    "net_score": Metric("max", "The team's score less the opponents'.", net_score),
    "damage_dealt": Metric("max", "Damage that the team did to opponents.", _team("damage_dealt")),
    "damage_taken": Metric("min", "Damage that opponents did to the team.", _team("damage_taken")),
    "kills": Metric("max", "The companion's kills.", _own("kills")),
    "deaths": Metric("min", "The companion's deaths.", _own("deaths")),
    "together": _time_share("max", "together", "within 600 units of the player, with no wall between."),
    "seen": _time_share("max", "seen", "in the player's field of view, with no wall between."),
    "crowding": _time_share("min", "crowding", "within 100 units of the player."),
    "collisions": _pair_count("min", "collisions", "Times that the two bodies came into contact."),
    "blocking": share(
        "min",
        "Share of the player's fighting time with the companion in its line of fire.",
        _pair("blocking"),
        _pair("fighting"),
    ),
    "friendly_hits": _pair_count(
        "min", "friendly_hits", "Shots of either that struck the other, hurting or not."
    ),
    "kill_steals": _pair_count(
        "min",
        "kill_steals",
        "The companion's kills of an enemy that the player had hit in the last 2 s, and had damaged more.",
    ),
    "assists": _pair_count(
        "max", "assists", "The player's kills of an enemy that the companion had hit in the last 2 s."
    ),
    "player_share": share(
        "max",
        "Share of the team's kills that the player made, pooled over matches.",
        of_player("kills"),
        if_paired(_team("kills")),
        pooled=True,
    ),
    "intensity": share(
        "min", "The player's mean game intensity, from 0 to 1.", _pair("intensity"), if_paired(ticks)
    ),
    "stuck": share(
        "min",
        "Share of the companion's life spent on a route, getting under 50 units along it in 2 s.",
        _own("ticks_stuck"),
        _own("ticks_alive"),
    ),
    "jumps": Metric(
        "min", "The companion's jumps a minute.", _own("jumps"), lambda tallies: tallies["seconds"] / 60
    ),
    "seconds": Metric("max", "How long the match lasted.", itemgetter("seconds")),
    "health": _on_request("max", "The companion's health at the end.", _own("health")),
    "player_health": _on_request("max", "The player's health at the end.", of_player("health"), is_paired),
    "combat_load": share(
        "min",
        "The gap between the companion's final health and the player's, over the larger. 0 is even.",
        lambda tallies: abs(_own("health")(tallies) - of_player("health")(tallies)),
        if_paired(lambda tallies: np.maximum(_own("health")(tallies), of_player("health")(tallies))),
        usual="never",
    ),
    "hits": _on_request(
        "max", "The companion's shots, pellets and blows that struck an opponent.", _own("hits")
    ),
    "player_hits": _on_request("max", "The player's.", of_player("hits"), is_paired),
    "player_kills": _on_request("max", "The player's kills.", of_player("kills"), is_paired),
    "distance": _on_request("min", "The mean distance between the two.", _pair("distance"), _pair("moments")),
    "obedience": share(
        "max",
        "Of the companion's time under orders, the share spent where they wanted it, or on its way.",
        itemgetter("obeying"),
        itemgetter("ordered"),
        pooled=True,
        usual="orders",
    ),
    "own_damage_dealt": _on_request(
        "max", "Damage that the companion did to opponents.", _own("damage_dealt")
    ),
    "own_damage_taken": _on_request(
        "min", "Damage that opponents did to the companion.", _own("damage_taken")
    ),
    "player_stuck": share(
        "min",
        "`stuck`, of the player. A companion that traps it in a dead end shows here.",
        of_player("ticks_stuck"),
        of_player("ticks_alive"),
        usual="never",
    ),
    "player_held_up": _on_request(
        "min",
        "The most seconds that the player took to get 50 units along its route. A person has no route.",
        of_player("longest_hold"),
        is_paired,
    ),
    "pickup_steals": _on_request(
        "min",
        "Items that the companion took although the player needed them more, and about 2 s earlier was "
        "closer on foot and within 1000 units.",
        _pair("pickup_steals"),
        is_paired,
    ),
    "friendly_damage": _on_request(
        "min", "Damage that the companion did to the player.", _pair("harm_to_player"), is_paired
    ),
}
"""Those that any mode can have. `METRICS` has the modes' own too."""
