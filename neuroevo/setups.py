"""From the options of `match`, `replay` and `play` to a match's setup."""

from arena.brains.bot import Bot
from arena.inputs import Document, Settings
from arena.maps.bake import bake
from arena.maps.map import Map
from arena.match import Setup, load_engine
from arena.replay.recorder import check_recordable, record
from arena.replay.recording import Recording
from arena.rules import Seconds, read_rules
from neuroevo.bots import load_team, warn_of_other_rules
from neuroevo.catalog import blaming
from neuroevo.maps import load_map
from neuroevo.progress import progress


class _Length(Settings):
    seconds: Seconds


def read_team(option: str, names: str) -> tuple[Bot, ...]:
    return load_team(option, [name for name in map(str.strip, names.split(",")) if name])


def read_setup(
    team: tuple[Bot, ...], opponents: tuple[Bot, ...], map_name: str, seconds: float, changes: list[str]
) -> tuple[Setup, Map]:
    Document("", {"seconds": seconds}, overrides={("seconds",): "--seconds"}).validate(_Length)
    rules = read_rules(changes)
    with blaming("--map"):
        level_map = load_map(map_name)
    warn_of_other_rules(team + opponents, rules)
    return Setup(bake(level_map, rules.radius), team, opponents, rules, seconds), level_map


def recorded(setup: Setup, level_map: Map, seed: int) -> Recording:
    check_recordable(setup, "--seconds")
    load_engine()
    with progress("recording", round(setup.seconds * setup.rules.tick_rate)) as meter:
        return record(setup, level_map, seed, lambda: meter.update(1))
