"""Which inputs a network has. The choice is stored with the network."""

from functools import lru_cache
from itertools import chain, pairwise
from typing import Annotated, Any, NamedTuple, Self

from numpy.typing import NDArray
from pydantic import AfterValidator, Field, ValidationInfo, field_validator, model_validator

from arena.bots.brain import SensorGroup, Span
from arena.bots.facts import FACT_NAMES
from arena.bots.sensors import GROUPS, STANDARD_GROUPS
from arena.expressions import Op, Step, parse_expression
from arena.jit import RADIANS_PER_DEGREE, array_of, cos, sin
from arena.jit.lanes import WIDTH
from arena.maps.sight import MAX_RAYS
from arena.settings import ONE_OR_MANY, Settings, choice, split_values

MAX_EXPRESSIONS = 64
MAX_INPUTS = 223  # with MAX_NODES, they fit a brain


class FactGroup(NamedTuple):
    """Inputs that are expressions over facts. Stored networks count on them, so add only whole groups."""

    meaning: str
    inputs: dict[str, str]  # each name's expression


_ORDERS = "follow", "hold", "go", "hunt", "attack", "defend"
_FLAG_STATES = (
    *("carrying", "mate_carrying", "their_flag_dropped"),
    *("our_flag_taken", "our_flag_dropped", "carrier_visible"),
)
_FLAG_PLACES = "our_flag", "their_flag", "base"

FACT_GROUPS = {
    "motion": FactGroup(
        "Its own speed and the enemy's, along and across the line between them, as shares of a run. "
        "Then how cramped it is to each side.",
        {
            "speed_toward": "speed_toward / 440",
            "speed_across": "speed_across / 440",
            "enemy_speed_toward": "enemy_speed_toward / 440",
            "enemy_speed_across": "enemy_speed_across / 440",
            "cramped_right": "1 - room_right / 400",
            "cramped_left": "1 - room_left / 400",
        },
    ),
    "arms": FactGroup(
        "How far the enemy is beyond its weapon's best range, its reload, and how well it is armed.",
        {
            "beyond_range": "min((enemy_distance - best_range) / 500, 2) * enemy_visible",
            "reload": "2 * reload",
            "well_armed": "weapon_rating / 2 - 1",
            "weapons": "loaded_weapons / 2 - 1",
        },
    ),
    "magazine": FactGroup(
        "How much of its magazine is spent, and whether it is reloading.",
        {"magazine_spent": "1 - magazine", "reloading": "reloading"},
    ),
    "fight": FactGroup(
        "What says whether a fight can be won: its health and armour, the enemies about, and the harm done.",
        {
            "healthy": "health / 50 - 1.5",
            "armoured": "armour / 50",
            "just_hurt": "hurt_ago < 0.5",
            "enemy_visible": "enemy_visible",
            "enemy_close": "max(1 - enemy_distance / 500, 0)",
            "outnumbered": "enemies_sensed > 1",
            "enemy_heard": "enemies_sensed > enemies_visible",
            "enemy_lately": "max(1 - enemy_seen_ago / 4, 0)",
            "enemy_facing": "enemy_facing",
            "enemy_harmed": "(enemy_harm_by_me + enemy_harm_by_mates) / 70",
        },
    ),
    "supplies": FactGroup(
        "How near it is to health, armour and a weapon that it needs and expects.",
        {f"{kind}_near": f"max(1 - {kind}_distance / 1500, 0)" for kind in ("health", "armour", "weapon")},
    ),
    "company": FactGroup(
        "Where its teammate is, how that one fares, and its claim to the enemy in sight.",
        {
            "mate_far": "min(mate_distance / 500, 3) - 1",
            "mate_close": "max(1 - mate_distance / 200, 0)",
            "mate_lost": "min(mate_seen_ago / 4, 1)",
            "mate_healthy": "mate_health / 50 - 1.5",
            "mate_moving": "mate_speed / 440",
            "mate_facing": "mate_facing",
            "mate_fighting": "mate_fought_ago < 1",
            "mate_claim": "(mate_hit_enemy_ago < 2) * (enemy_harm_by_mates - enemy_harm_by_me) / 50",
        },
    ),
    "intent": FactGroup(
        "Its last move, and the way of its route, along and across the line to the enemy. "
        "Then how near its waypoint is.",
        {f"{what}_{way}": f"{what}_{way}" for what in ("move", "route") for way in ("toward", "across")}
        | {"waypoint_near": "max(1 - waypoint_distance / 1500, 0)"},
    ),
    "scoreboard": FactGroup(
        "How many more kills it has than its player, and how many each has.",
        {
            "kill_lead": "max(min((own_kills - mate_kills) / 3, 1), -1)",
            "own_kills": "min(own_kills / 10, 2)",
            "mate_kills": "min(mate_kills / 10, 2)",
        },
    ),
    "orders": FactGroup(
        "The order that it is under, and the way to where that wants it.",
        {f"ordered_to_{kind}": f"ordered_to_{kind}" for kind in _ORDERS}
        | {"order_far": "min(order_distance / 1000, 2)"}
        | {name: name for name in ("order_ahead", "order_right")},
    ),
    "calls": FactGroup(
        "How lately a teammate called out an enemy or its own low health, and how near that was.",
        {f"{kind}_called": f"max(1 - {kind}_called_ago / 5, 0)" for kind in ("enemy", "help")}
        | {f"{kind}_called_near": f"max(1 - {kind}_called_distance / 2000, 0)" for kind in ("enemy", "help")},
    ),
    "flags": FactGroup(
        "How the two flags stand and how near they are, who is forward, and the scoreboard.",
        {name: name for name in _FLAG_STATES}
        | {f"{what}_near": f"max(1 - {what}_distance / 1500, 0)" for what in _FLAG_PLACES}
        | {
            "our_flag_lost": "min(our_flag_known_ago / 5, 1) * our_flag_taken",
            "advance": "2 * advance - 1",
            "mate_advance": "2 * mate_advance - 1",
            "mate_attacks": "mate_attacks",
            "mate_down": "mate_health == 0",
            "enemies_down": "enemies_down",
            "capture_lead": "max(min(capture_lead / 3, 1), -1)",
            "ending": "max(1 - seconds_left / 20, 0)",
        },
    ),
    "threats": FactGroup(
        "The kind of the closest enemy in sight, and how hard the crowd presses on it and on its teammate.",
        {
            "enemy_large": "(enemy_size / 25 - 1) * enemy_visible",
            "enemy_fast": "enemy_run_speed / 440",
            "enemy_deadly": "enemy_threat / full_health",
            "enemy_armed": "enemy_armed",
            "enemy_tough": "min(enemy_health / full_health, 3)",
            "enemy_on_mate": "enemy_on_mate",
            "enemy_upon": "max(1 - enemy_distance / 200, 0)",
            "enemies_near": "enemies_near / 3",
            "enemies_on_me": "enemies_on_me / 4",
            "enemies_on_mate": "enemies_on_mate / 4",
            "threat_to_me": "threat_to_me / full_health",
            "threat_to_mate": "threat_to_mate / full_health",
            "enemies_left": "enemies_left / 20",
        },
    ),
    "rescue": FactGroup(
        "Whether a teammate is down, how near, how long it has left, and how far its revive has come.",
        {
            "mate_downed": "mate_downed",
            "downed_near": "max(1 - downed_distance / 1000, 0)",
            "bleeding_out": "max(1 - bleeds_out_in / 15, 0)",
            "revived_share": "revived_share",
            "mate_frail": "max(1 - 2 * mate_health / full_health, 0)",
        },
    ),
    "flag_bearings": FactGroup(
        "The way to each flag and to its base, for a network that steers itself.",
        {f"{what}_{way}": f"{what}_{way}" for what in _FLAG_PLACES for way in ("ahead", "right")},
    ),
}
ALL_GROUPS = (*GROUPS, *FACT_GROUPS)


def _checked(expression: str) -> str:
    parse_expression(expression, FACT_NAMES, "fact")
    return " ".join(expression.lower().split())


GroupName = Annotated[str, choice("sensor group", ALL_GROUPS)]
Expressions = Annotated[tuple[Annotated[str, AfterValidator(_checked)], ...], ONE_OR_MANY]


class Sensors(Settings):
    groups: Annotated[tuple[GroupName, ...], Field(max_length=len(ALL_GROUPS))] = STANDARD_GROUPS
    expressions: Expressions = Field((), max_length=MAX_EXPRESSIONS)
    rays: Annotated[int, Field(ge=1, le=MAX_RAYS)] = 12
    slice_edges: tuple[float, ...] = Field((0, 1.41, 5.63, 45, 90, 180), min_length=2, max_length=19)

    @field_validator("groups", mode="before")
    @classmethod
    def _spell_out(cls, groups: Any) -> Any:
        """`standard` stands for the groups of the paper's 60 inputs."""
        groups = split_values(groups) if isinstance(groups, str) else groups
        if not isinstance(groups, list | tuple):
            return groups
        spelt = (STANDARD_GROUPS if str(name).strip().lower() == "standard" else [name] for name in groups)
        return list(chain.from_iterable(spelt))

    @field_validator("groups", "expressions")
    @classmethod
    def _each_once(cls, given: tuple[str, ...], info: ValidationInfo) -> tuple[str, ...]:
        if len(set(given)) < len(given):
            what = "a group" if info.field_name == "groups" else "an expression"
            raise ValueError(f"names {what} twice. Name each once")
        return given

    @model_validator(mode="after")
    def _fits(self) -> Self:
        if not 1 <= len(self.names) <= MAX_INPUTS:
            raise ValueError(f"has {len(self.names)} inputs. Choose from 1 to {MAX_INPUTS}")
        return self

    @field_validator("slice_edges")
    @classmethod
    def _rising(cls, edges: tuple[float, ...]) -> tuple[float, ...]:
        if edges[0] != 0 or edges[-1] > 180 or any(outer - inner < 0.01 for inner, outer in pairwise(edges)):
            raise ValueError("should be degrees that rise from 0 to at most 180 in steps of 0.01 or more")
        return edges

    @property
    def ray_angles(self) -> list[float]:
        """Degrees to the right of straight ahead."""
        return [360 * index / self.rays for index in range(self.rays)]

    @property
    def names(self) -> list[str]:
        return list(_names(self))

    @property
    def formulas(self) -> dict[str, str]:
        """The inputs that are expressions over facts, by name. A user's own is named by its text."""
        grouped = (FACT_GROUPS[group].inputs.items() for group in self.groups if group in FACT_GROUPS)
        return dict(chain.from_iterable(grouped)) | {f"({text})": text for text in self.expressions}

    def names_in(self, group: str) -> list[str]:
        if group in FACT_GROUPS:
            return list(FACT_GROUPS[group].inputs)
        slices = [f"{inner:g}_{outer:g}" for inner, outer in pairwise(self.slice_edges)]
        rays, names = [f"{angle:.4g}" for angle in self.ray_angles], []
        for pattern in GROUPS[group].names.split():
            fillers = rays if "{ray}" in pattern else slices if "{slice}" in pattern else [""]
            names += [pattern.format(ray=each, slice=each) for each in fillers]
        return names

    @lru_cache(maxsize=64)  # noqa: B019
    def parsed_formulas(self) -> tuple[tuple[int, tuple[Step, ...]], ...]:
        """Each with its place among the inputs."""
        parsed = {name: parse_expression(text, FACT_NAMES, "fact") for name, text in self.formulas.items()}
        return tuple((self.names.index(name), steps) for name, steps in parsed.items())

    @property
    @lru_cache(maxsize=64)  # noqa: B019
    def facts(self) -> frozenset[str]:
        """Those that its formulas read."""
        steps = chain.from_iterable(steps for _, steps in self.parsed_formulas())
        return frozenset(FACT_NAMES[int(value)] for op, value in steps if op == Op.NAME)

    @lru_cache(maxsize=64)  # noqa: B019 (all the candidates of a run share them)
    def tables(self) -> dict[str, NDArray[Any]]:
        """The arrays of a `Senses` record."""
        groups, spans, start = [], list[tuple[int, int]](), 0
        for group in self.groups:
            end = start + len(self.names_in(group))
            if group in GROUPS:
                groups.append((list(GROUPS).index(group), (start, end)))
                spans.append((spans.pop()[0] if spans and spans[-1][1] == start else start, end))
            start = end
        rays = [angle * RADIANS_PER_DEGREE for angle in self.ray_angles] + [0.0] * (-self.rays % WIDTH)
        # An edge at 180 degrees must take in what is straight behind, however its cosine rounds.
        edges = [cos(edge * RADIANS_PER_DEGREE) if edge < 180 else -2.0 for edge in self.slice_edges[1:]]
        return {
            "groups": array_of(SensorGroup, groups),
            "spans": array_of(Span, spans),
            "ray_cosines": array_of(float, map(cos, rays)),
            "ray_sines": array_of(float, map(sin, rays)),
            "slice_edges": array_of(float, edges),
        }


@lru_cache(maxsize=64)
def _names(sensors: Sensors) -> tuple[str, ...]:
    grouped = (name for group in sensors.groups for name in sensors.names_in(group))
    return (*grouped, *(f"({text})" for text in sensors.expressions))
