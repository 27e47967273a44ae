"""The arena for reinforcement learning."""

import importlib.util
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import BaseModel, SkipValidation

from arena import DEFAULT_SECONDS, Bot, Mode, ModeName, Sensors, averages_in, usual_metrics
from neuroevo.api.values import as_bots, as_metrics, as_team, describe_match
from neuroevo.arguments import Argument
from neuroevo.config.bots import load_bot
from neuroevo.config.calls import Changes, Names, OptionalName, as_texts, checked, listed
from neuroevo.config.origins import check_against_rules, warn_of_unsuited
from neuroevo.engines.pettingzoo_env import LEARNER, Episodes
from neuroevo.storage.catalog import DEFAULT_MAP, blaming
from neuroevo.storage.documents import validated

if TYPE_CHECKING:
    from neuroevo.engines.pettingzoo_env import ArenaEnv

MAX_POOL = 256

# These very objects stand for the mode's usual bots. Equal ones that a caller gives are taken as they are.
_TEAM, _AGAINST = (None, Mode.usual_partner), (*Mode.usual_opponents,)


class _Choice(BaseModel):
    sensors: Sensors


@checked
def parallel_env(
    team: Names = _TEAM,
    against: Names = _AGAINST,
    *,
    map: OptionalName = DEFAULT_MAP,
    seconds: float | None = DEFAULT_SECONDS,
    rules: Changes = None,
    maps: Names = (),
    partners: Names = (),
    opponents: Names = (),
    sensors: Annotated[str | Iterable[str] | Mapping[str, Any] | None, SkipValidation] = None,
    metrics: Names = (),
    render_mode: Literal["rgb_array", "human"] | None = None,
    game: OptionalName = None,
    mode: ModeName | None = None,
) -> "ArenaEnv":
    """A PettingZoo `ParallelEnv`. Each None is a place for a learner, and each name is one of our bots.

    Each episode draws from the pools `maps`, `partners` and `opponents`, in place of what is named.
    `sensors` is some groups of inputs, or a dictionary like an experiment's.
    By default one learner joins the usual bots of the `mode`, with the inputs that this needs.
    """
    if not importlib.util.find_spec("pettingzoo"):
        raise ImportError("parallel_env needs PettingZoo. Install it with: pip install pettingzoo")
    from neuroevo.engines.pettingzoo_env import ArenaEnv

    ours = () if team is _TEAM else _side("team", team)
    theirs = () if against is _AGAINST else _side("against", against)
    pools = _pool("partners", partners, ours), _pool("opponents", opponents, theirs)
    bots = [*ours, *theirs, *pools[0], *pools[1]]
    levels = _within_limit("maps", as_texts("maps", maps))
    if levels and map != DEFAULT_MAP:
        raise Argument("map").error("`maps` takes its place. Give one of the two.")
    setting = {"maps": levels} if levels else {"map": map}
    length = None if seconds is DEFAULT_SECONDS else seconds  # the mode's. One that is given is a float
    spec = describe_match(bots, seconds=length, rules=rules, game=game, mode=mode, **setting)
    played = spec.mode
    ours = ours or _side("team", [None, played.usual_partner])
    if played.has_horde and (theirs or pools[1]):
        problem = f"the enemies in {played.title} are the game's units. Leave it out"
        raise Argument("against" if theirs else "opponents").error(f"{problem}.")
    if LEARNER not in ours + theirs:
        raise Argument("team").error("no place is left for a learner. Put None in place of a bot.")
    config = replace(spec, opponents=theirs or spec.opponents)
    config.checked_setup(ours, "team")
    check_against_rules(pools[0] + pools[1], config.rules)
    warn_of_unsuited(pools[0] + pools[1], played, judged=False)
    groups = played.sensors if sensors is None else sensors
    choice = sensors if isinstance(sensors, Mapping) else {"groups": groups}
    named = as_metrics(metrics)
    episodes = Episodes(config, ours, *pools, averages_in(named))
    inputs = validated(_Choice, {"sensors": choice}).sensors
    usual = usual_metrics(config.mode.name, any(each.gives_orders for each in ours + pools[0]))
    return ArenaEnv(episodes, inputs, [*usual, *named], render_mode)


def _side(argument: str, names: object) -> tuple[Bot, ...]:
    places = listed(names)
    named = as_team(argument, [name or "idle" for name in places])
    return tuple(bot if name else LEARNER for name, bot in zip(places, named, strict=True))


def _pool(argument: str, names: object, side: tuple[Bot, ...]) -> tuple[Bot, ...]:
    if isinstance(names, list | tuple) and any(isinstance(each, list | tuple) for each in names):
        raise Argument(argument).error("is a pool of bots, and not of teams. Give one list of names.")
    pool = _within_limit(argument, as_bots(argument, names))
    if pool and side and all(bot == LEARNER for bot in side):
        raise Argument(argument).error("learners have every place on that side. Name a bot in one of them.")
    with blaming(argument):
        return tuple(load_bot(name) for name in pool)


def _within_limit(argument: str, pool: list[Any]) -> list[Any]:
    if len(pool) > MAX_POOL:
        raise Argument(argument).error(f"has more than {MAX_POOL} entries, which is the limit.")
    return pool
