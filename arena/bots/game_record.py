"""Putting a game's rules into the records that compiled code reads."""

from arena.bots.observation import Game
from arena.game_rules import GameRules
from arena.jit import RADIANS_PER_DEGREE, cos, fill


def fill_game(game: Game, rules: GameRules) -> None:
    """All but the level and the number of agents."""
    fill(game.rules, rules)
    game.tick_seconds, game.aim_cone_cosine = 1 / rules.tick_rate, cos(rules.aim.cone * RADIANS_PER_DEGREE)
    slots = {name: slot for slot, name in enumerate(rules.weapons)}
    game.weapon_count, game.kind_count = len(slots), len(rules.items)
    game.loadout = sum({1 << slots[name] for name in rules.starting_weapons})
    game.first_weapon = slots[rules.starting_weapons[0]]
    for record, weapon in zip(game.weapons, rules.weapons.values(), strict=False):
        fill(record, weapon)
    for pickup, kind in zip(game.pickups, rules.items.values(), strict=False):
        pickup.gives, pickup.weapon = kind.gives, slots.get(kind.weapon, 0)
        fill(pickup.supply, kind.supply)


def view_cosine(rules: GameRules, skill: int) -> float:
    return cos(rules.field_of_view[skill] / 2 * RADIANS_PER_DEGREE)
