"""Each input of a network as a Python expression, over terms that any game can supply."""

import re
from collections.abc import Collection, Iterable
from itertools import pairwise

from arena import (
    AGENT_SCALE,
    CLAIM_SECONDS,
    DISTANCE_CAP,
    EDGE_WITHIN,
    EXPECTED_SECONDS,
    FIRING_SECONDS,
    FLAG_FACTS,
    FRESH_SECONDS,
    FULL_HEALTH,
    HUNT_SECONDS,
    ITEMS_WITHIN,
    LARGEST_INPUT,
    LINE_OF_FIRE,
    MESSAGE_FACTS,
    NEAR_FLAG,
    NEAR_MISS,
    NEAR_PLACE,
    NEAR_SPEAKER,
    RECENT_SECONDS,
    ROLE_SECONDS,
    SENSED_WEAPONS,
    STANDARD_RULES,
    STILL_SPEED,
    USUAL_CROWD,
    WALL_SCALE,
    GameRules,
    Sensors,
    Units,
)
from neuroevo.exports.examples import any_among

TERMS = {
    "space": "Seen from above, x grows to the right and y downward; z is height. Angles are in degrees, "
    "times in seconds, and distances in the units of `game`. True is 1 and false is 0.",
    "me": "The bot's own agent.",
    "enemies, mates": "The agents of the other team, and the others of its own, dead or alive.",
    "enemy, mate": "The one of those that is seen and has the least distance, or None.",
    "any_mate": "The living teammate with the least distance, seen or not, or None.",
    "crosshair_enemy": "Of the seen agents, take the first whose circle of `radius` (a unit has "
    "its own) a ray straight ahead meets. That agent if it is an enemy, and otherwise None.",
    "wall_distance(angle)": "From the bot's centre to the first wall, along a ray that many degrees to the "
    "right of its facing. Agents and pits do not stop the ray.",
    "pit_distance": "From the bot's centre to the closest edge of a pit, or infinity.",
    ".distance": "From the bot's centre to that agent's, along the ground.",
    ".distance_3d": "hypot(distance, z - me.z)",
    ".angle": "Between the bot's facing and the way to that agent, from 0 to 180.",
    ".on_right": "Whether that agent is to the right of the bot's facing, or exactly ahead or behind.",
    ".seen": "It is alive, its angle is at most half of `field_of_view`, and no wall lies between the two "
    f"centres. An enemy not seen for over {EXPECTED_SECONDS:g} s must first be so for `reaction` seconds.",
    ".sensed": "It is seen; or it is alive and within `hearing`, with no wall between; or it is a living "
    "teammate and `teammate_markers` is on.",
    ".z, .speed": "Its height above the ground, and its speed along it.",
    ".health, .armour": "Its points of each. The dead have no health.",
    ".fired_ago, .hurt_ago, .dealt_ago": "The time since it last fired, was hurt, and hurt an enemy. "
    "Infinity if it has not in this life.",
    ".touching_agent, .touching_wall": "Whether it was pressed against one during the last tick.",
}
_FURTHER_TERMS = {
    "facts(expression)": "Its value, as for a rule. `facts` says what the names in it mean.",
    ".weapon, .ammo, .ammo_most": "The name of the weapon in its hand, its rounds for that, and the most "
    "that it can carry.",
    "wanted_health, wanted_weapon": "The closest site within {within} on foot, of "
    "health that would raise the bot's, or of a weapon for which it has no rounds; or None. A site is left "
    "out from when the bot takes its item until that returns, for half as long from when it finds the "
    "item gone on its way to fetch it, and while it leaves the item to a teammate. Of equals it is the last, "
    "by kind and then in the map's order.",
    ".walk": "The length of the shortest way there on foot, which the bot knows only roughly.",
    "shots": "The projectiles in flight that enemies fired. One is `.seen` if its angle is at most half of "
    "`field_of_view`, and no wall lies between it and the bot's centre.",
    ".closing, .miss": "With (x, y) the way from the bot to a shot, and (dx, dy) the unit vector of its "
    "flight: whether x * dx + y * dy < 0, and x * dy - y * dx.",
    "known_mate": "Its player, once seen or marked in their present lives. With no player, `mate`, or "
    "else the teammate last seen or marked; of equals, the first. None unless that one is sensed now.",
    ".ahead, .right": "The parts of the unit vector from the bot to it that lie along the bot's facing, and "
    "to the right of that.",
    ".faces_me, .aim_miss": "Whether the bot is less than 90 degrees off that agent's facing, and how far "
    "its centre is from the line of that facing.",
    ".harm_by_me, .harm_by_mates": "The health and armour that the bot has taken from that enemy, and that "
    "its teammates have. Both go back to 0 when the bot or the enemy dies.",
    ".mate_hit_ago": "The time since harm_by_mates last grew, or infinity while it is 0.",
}
_LENGTH = re.compile(r"\{([\d.]+)\}")
_PLAIN_WORDS = {"weapon", "right"}  # the instructions have them as English

_SIDES = "not o.on_right", "o.on_right"

_FLAGS = {
    "our_flag, their_flag, base": "Its own team's flag, the enemy's, and its own team's base. A flag is at "
    "home, carried, or dropped where its carrier died. Everyone is told which, and who carries it. The place "
    "of a flag is known too, but for our_flag while it is carried: that is the latest of where it was taken, "
    "where its carrier was seen or heard, and where a teammate called that carrier out.",
    "X_distance, X_ahead, X_right": "The walking distance to the place X, and the parts of the unit vector "
    "toward it that lie along the bot's facing and to the right of that.",
    "advance": "Of an agent: its straight distance from our base, over the sum of those from both bases.",
    "mate_attacks": "It starts a match at 0. At each decision with a living teammate, it moves by the "
    f"seconds of a decision / {ROLE_SECONDS:g} of the way to 1 if its mate attacks, and else to -1.",
}
_MESSAGES = {
    "order": "The last that a teammate gave, which outlives the deaths of both. There is none while the "
    f"teammate to follow is dead, and a hunt ends with its quarry, and rests after {HUNT_SECONDS:g} s "
    "without perceiving that one, once the bot has looked where it last was.",
    "order's circle": f"Its radius is {NEAR_SPEAKER:g} around the teammate to follow, and {NEAR_PLACE:g} "
    "around the place to hold or go to, or where the quarry was last known to be. To attack, it is "
    f"{NEAR_PLACE:g} around their flag, or {NEAR_SPEAKER:g} while that is carried. To defend, it is "
    f"{NEAR_FLAG:g} around our flag, or around their base once the news of its carrier is {FRESH_SECONDS:g} "
    "s old. While the bot carries, either is around its own base.",
    "call-outs": "It keeps the last of each kind that it heard from a teammate while it lived, until the "
    "enemy or the hurt teammate that this is about dies.",
}


def terms_for(texts: Iterable[str], facts: Collection[str], units: Units) -> dict[str, str]:
    """The usual terms, and the further ones that these formulas, instructions and facts use."""
    words = set(re.findall(r"\w+", " ".join(texts))) - _PLAIN_WORDS
    further = {
        names: meaning.format(within=units.number(ITEMS_WITHIN))
        for names, meaning in _FURTHER_TERMS.items()
        if words.intersection(re.findall(r"\w+", names))
    }
    flags, messages = any_among(FLAG_FACTS, facts), any_among(MESSAGE_FACTS, facts)
    return TERMS | further | (_FLAGS if flags else {}) | (_MESSAGES if messages else {})


def sensor_formulas(sensors: Sensors, rules: GameRules = STANDARD_RULES) -> dict[str, str]:
    """By the name of the input, in the network's order."""

    def scaled(length: re.Match[str]) -> str:
        return _exact(rules.lengths.from_arena(float(length[1])))

    formulas = {
        name: f"max(min(facts({text!r}), {LARGEST_INPUT:g}), -{LARGEST_INPUT:g})"
        for name, text in sensors.formulas.items()
    }
    for group, texts in _groups(sensors, rules).items():
        formulas |= zip(sensors.names_in(group), (_LENGTH.sub(scaled, text) for text in texts), strict=True)
    return {name: formulas[name] for name in sensors.names}


def _groups(sensors: Sensors, rules: GameRules) -> dict[str, list[str]]:
    """Each length is in arena units, between braces."""
    held = [f"me.weapon == {name!r}" for name in rules.weapons] + ["0"] * len(SENSED_WEAPONS)
    healths = f"min(o.health / {FULL_HEALTH:g}, 1) for o in mates"
    incoming = f"o.seen and o.closing and abs(o.miss) < {{{NEAR_MISS}}}"
    spans = [
        f"{_exact(inner)} < o.angle <= {_exact(outer)}" if inner else f"o.angle <= {_exact(outer)}"
        for inner, outer in pairwise(sensors.slice_edges)
    ]
    slices = [f"o.sensed and {side} and {span}" for side in _SIDES for span in spans]
    sides = [f"o.seen and {side}" for side in _SIDES]
    return {
        "crosshair": [f"{_nearness('crosshair_enemy.distance')} if crosshair_enemy else 0"],
        "walls": [f"exp(-wall_distance({_exact(angle)}) / {{{WALL_SCALE}}})" for angle in sensors.ray_angles],
        "enemy_slices": [_nearest("enemies", "o.distance", each) for each in slices],
        "enemy_sides": [_nearest("enemies", "o.distance_3d", each) for each in sides],
        "mate_slices": [_nearest("mates", "o.distance", each) for each in slices],
        "mate_sides": [_nearest("mates", "o.distance_3d", each) for each in sides],
        "closest": _capped("enemy") + _capped("mate"),
        "conduct": _conduct("enemy") + _conduct("mate"),
        "body": [
            "me.armour / 100",
            f"min(me.health, {FULL_HEALTH:g}) / 100",
            "me.z == 0",
            f"me.hurt_ago <= {RECENT_SECONDS:g}",
            "me.touching_agent",
            f"me.dealt_ago <= {RECENT_SECONDS:g}",
            "me.touching_wall",
            f"pit_distance < {{{EDGE_WITHIN}}}",
        ],
        "mate_range": _capped("any_mate"),
        "mate_health": [
            f"max([{healths}], default=0)",
            f"min([{healths}], default=0)",
            f"sum([{healths}]) / max(len(mates), 1)",
        ],
        "weapon": [*held[: len(SENSED_WEAPONS)], "min(me.ammo / max(me.ammo_most, 1), 1)"],
        "items": _item("wanted_health") + _item("wanted_weapon"),
        "projectiles": [
            _nearest("shots", "o.distance", incoming),
            f"min([(o.distance, o.miss / {{{NEAR_MISS}}}) for o in shots if {incoming}], "
            "key=lambda pair: pair[0], default=(0, 0))[1]",
        ],
        "crowd": [
            f"min(sum([{_nearness('o.distance')} for o in enemies if {condition}]) / {USUAL_CROWD:g}, 2)"
            for condition in slices
        ],
        "teamwork": [
            *_bearing("known_mate"),
            f"max(1 - known_mate.aim_miss / {{{LINE_OF_FIRE}}}, 0) "
            "if known_mate and known_mate.faces_me else 0",
            "min(enemy.harm_by_me / 100, 2) if enemy else 0",
            "min(enemy.harm_by_mates / 100, 2) if enemy else 0",
            f"enemy.mate_hit_ago <= {CLAIM_SECONDS:g} if enemy else 0",
        ],
    }


def _capped(agent: str) -> list[str]:
    return [
        _nearness(f"(min({agent}.{distance}, {{{DISTANCE_CAP}}}) if {agent} else {{{DISTANCE_CAP}}})")
        for distance in ("distance_3d", "distance")
    ]


def _conduct(agent: str) -> list[str]:
    conditions = (
        f"{agent}.fired_ago < {FIRING_SECONDS:g}",
        f"({agent}.z == 0 and {agent}.speed < {{{STILL_SPEED}}})",
        f"{agent}.z > 0",
    )
    return [f"{condition} if {agent} else 0" for condition in conditions]


def _item(site: str) -> list[str]:
    return [f"{_nearness(f'{site}.walk')} if {site} else 0", *_bearing(site)]


def _bearing(thing: str) -> list[str]:
    return [f"{thing}.{part} if {thing} else 0" for part in ("ahead", "right")]


def _nearest(agents: str, distance: str, condition: str) -> str:
    return f"max([{_nearness(distance)} for o in {agents} if {condition}], default=0)"


def _nearness(distance: str) -> str:
    return f"exp(-{distance} / {{{AGENT_SCALE}}})"


def _exact(number: float) -> str:
    return repr(number).removesuffix(".0")
