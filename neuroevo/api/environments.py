"""The arena for reinforcement learning."""

import importlib.util
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import BaseModel, Field, SkipValidation

from arena import (
    DEFAULT_SECONDS,
    METRICS,
    OPTIONAL,
    STANDARD,
    Bot,
    Mode,
    ModeName,
    Rule,
    Sensors,
    as_learner,
    averages_in,
    drive,
    parameters,
    usual_metrics,
)
from neuroevo.api.values import as_bot, as_bots, as_metrics, as_team, describe_match
from neuroevo.arguments import Argument
from neuroevo.config.bots import MAX_POOL, load_bot, load_pool, load_team
from neuroevo.config.calls import Changes, Name, Names, OptionalName, as_path, as_texts, checked, listed
from neuroevo.config.match_spec import MatchSpec
from neuroevo.config.objectives import Objective, why_undefined
from neuroevo.config.origins import warn_of_unsuited
from neuroevo.engines.demonstrations import Demonstrations, restaged
from neuroevo.engines.episodes import LEARNER, Episodes
from neuroevo.executors.jobs import MAX_WORKERS
from neuroevo.search.menus import MENU, OUTPUTS, menu_of
from neuroevo.storage.catalog import DEFAULT_MAP, blaming
from neuroevo.storage.documents import Document, refusing
from neuroevo.storage.recording import read_recording

if TYPE_CHECKING:
    from neuroevo.engines.pettingzoo_env import ArenaEnv
    from neuroevo.engines.vector_env import ArenaVectorEnv

MAX_MATCHES = 4096

Inputs = Annotated[str | Iterable[str] | Mapping[str, Any] | None, SkipValidation]
_DRIVER = Bot("driver", root=Rule(rule=(Rule(do="network(drive=1)"),)), plan_every=0)


@dataclass(frozen=True)
class _Usual:
    """A default that the mode decides. A signature shows what it is in the default mode."""

    shown: object

    def __repr__(self) -> str:
        return repr(self.shown)


_TEAM: Any = _Usual((None, Mode.usual_partner))
_AGAINST: Any = _Usual(Mode.usual_opponents)
_SECONDS: Any = _Usual(DEFAULT_SECONDS)


class _Choice(BaseModel):
    sensors: Sensors


@checked
def parallel_env(
    team: Names = _TEAM,
    against: Names = _AGAINST,
    *,
    map: OptionalName = DEFAULT_MAP,
    seconds: float | None = _SECONDS,
    rules: Changes = None,
    maps: Names = (),
    partners: Names = (),
    opponents: Names = (),
    sensors: Inputs = None,
    metrics: Names = (),
    render_mode: Literal["rgb_array", "human"] | None = None,
    game: OptionalName = None,
    mode: ModeName | None = None,
    bot: OptionalName = None,
    reward: str | None = None,
) -> "ArenaEnv":
    """A PettingZoo `ParallelEnv`. Each None is a place for a learner, and each name is one of our bots.

    Each episode draws from the pools `maps`, `partners` and `opponents`, in place of what is named.
    `sensors` is some groups of inputs, or a dictionary like an experiment's.
    By default one learner joins the usual bots of the `mode`, with the inputs that this needs, and steers.
    With a `bot`, or "menu", a learner takes the place of that bot's network. `reward` is an objective.
    """
    episodes = _episodes("pettingzoo", locals())
    from neuroevo.engines.pettingzoo_env import ArenaEnv

    return ArenaEnv(episodes, render_mode)


@checked
def vector_env(
    matches: Annotated[int, Field(ge=1, le=MAX_MATCHES)],
    team: Names = _TEAM,
    against: Names = _AGAINST,
    *,
    map: OptionalName = DEFAULT_MAP,
    seconds: float | None = _SECONDS,
    rules: Changes = None,
    maps: Names = (),
    partners: Names = (),
    opponents: Names = (),
    sensors: Inputs = None,
    metrics: Names = (),
    game: OptionalName = None,
    mode: ModeName | None = None,
    bot: OptionalName = None,
    reward: str | None = None,
    threads: Annotated[int, Field(ge=1, le=MAX_WORKERS)] = 1,
) -> "ArenaVectorEnv":
    """A Gymnasium `VectorEnv` of so many matches at once, with the arguments of `parallel_env`."""
    episodes = _episodes("gymnasium", locals())
    from neuroevo.engines.vector_env import ArenaVectorEnv

    return ArenaVectorEnv(episodes, matches, threads)


@checked
def demonstrations(
    recording: Name, agent: int | None = None, *, sensors: Inputs = None, game: OptionalName = None
) -> Demonstrations:
    """What an agent of a recording sensed and did, in the terms of `vector_env`. By default, the player."""
    played = read_recording(as_path("recording", recording))
    return restaged(played, agent, _sensors(sensors, ["standard"]), game)


def _episodes(package: str, arguments: Mapping[str, Any]) -> Episodes:
    """For an environment that needs that package."""
    if not importlib.util.find_spec(package):
        raise ImportError(f"This environment needs {package}. Install it with: pip install {package}")
    given = {name: None if isinstance(value, _Usual) else value for name, value in arguments.items()}
    ours, theirs = _side("team", given["team"]), _side("against", given["against"])
    pools = _pool("partners", given["partners"], ours), _pool("opponents", given["opponents"], theirs)
    levels = _within_limit("maps", as_texts("maps", given["maps"]))
    if levels and given["map"] not in (None, DEFAULT_MAP):
        raise Argument("map").error("`maps` takes its place. Give one of the two.")
    setting = {"maps": levels} if levels else {"map": given["map"]}
    setting |= {key: given[key] for key in ("seconds", "rules", "game", "mode")}
    is_menu = isinstance(given["bot"], str) and given["bot"].strip().lower() == MENU
    model = () if is_menu or given["bot"] is None else load_team("bot", [as_bot("bot", given["bot"])])
    spec = describe_match([*model, *ours, *theirs, *pools[0], *pools[1]], **setting)
    played = spec.mode
    ours = ours or _side("team", [None, played.usual_partner])
    if played.has_horde and (theirs or pools[1]):
        problem = f"the enemies in {played.title} are the game's units. Leave it out"
        raise Argument("against" if theirs else "opponents").error(f"{problem}.")
    if LEARNER not in ours + theirs:
        raise Argument("team").error("no place is left for a learner. Put None in place of a bot.")
    config = replace(spec, opponents=theirs or spec.opponents)
    config.checked_setup(ours, "team")
    config.check([*model, *pools[0], *pools[1]] or ours[:1])
    warn_of_unsuited(pools[0] + pools[1], played, judged=False)
    reward, named = _reward(given["reward"], config, ours), as_metrics(given["metrics"])
    usual = usual_metrics(played.name, any(each.gives_orders for each in ours + pools[0]))
    told = list(dict.fromkeys([*usual, *named, *(reward.metrics if reward else ())]))
    learner, actions = _learner(model[0] if model else None, is_menu, played, given["sensors"])
    baseline = load_bot(played.baselines[-1])
    return Episodes(config, ours, learner, actions, *pools, averages_in(told), told, reward, baseline)


def _learner(model: Bot | None, is_menu: bool, mode: Mode, sensors: object) -> tuple[Bot, tuple[str, ...]]:
    """And the outputs that it gives."""
    if model and not (model.network and model.root and model.uses_network):
        raise Argument("bot").error(
            f'{model.name} has no network for a learner to stand in for. Try "{MENU}".'
        )
    if model and model.network:
        inputs = model.network.sensors if sensors is None else _sensors(sensors, ())
        actions = tuple(
            name for name in model.network.outputs if name in OPTIONAL + STANDARD + model.program.scores
        )
    elif is_menu:
        file, groups = menu_of(mode)
        model, inputs = load_bot(file, to_evolve=True), _sensors(sensors, groups)
        # Evolution tunes this bonus for the acting rule. A learner's highest score must simply win.
        model = replace(model, terms=tuple((dict(model.terms) | {"steadiness": "0"}).items()), ranges=())
        actions = *STANDARD, *(name for name in OPTIONAL if name in OUTPUTS), *model.program.scores
    else:
        model, inputs, actions = _DRIVER, _sensors(sensors, mode.sensors), tuple(parameters(drive))
    outputs = list(dict.fromkeys(STANDARD + actions))
    return as_learner(replace(model, name=LEARNER.name, origin=None), inputs, outputs), actions


def _sensors(given: object, usual: Sequence[str]) -> Sensors:
    choice = given if isinstance(given, Mapping) else {"groups": usual if given is None else given}
    return Document.of_arguments({"sensors": choice}).validate(_Choice).sensors


def _reward(text: str | None, spec: MatchSpec, team: tuple[Bot, ...]) -> Objective | None:
    if text is None:
        return None
    blamed = Argument("reward")
    with refusing(blamed.error):
        goal = Objective.parse(text)
    if goal.limit is not None:
        raise blamed.error(
            'a constraint is no reward. Give it a price, as in "maximize net_score + 5 * together".'
        )
    if " near " in goal.name:
        raise blamed.error('a target is no reward, as it has no one slope. Say "maximize" or "minimize".')
    if team[0] != LEARNER or LEARNER in spec.opponents:
        raise blamed.error(
            "an objective is of the companion's team. Put a learner first there, and none against it."
        )
    for name in filter(METRICS.__contains__, goal.metrics):
        if problem := why_undefined(name, spec.mode, len(team), team[1:], []):
            raise blamed.error(f"{problem}.")
    return goal


def _side(argument: str, names: object) -> tuple[Bot, ...]:
    """Empty if it is left to the mode."""
    if names is None:
        return ()
    places = listed(names)
    named = as_team(argument, ["idle" if name is None else name for name in places])
    return tuple(LEARNER if name is None else bot for name, bot in zip(places, named, strict=True))


def _pool(argument: str, names: object, side: tuple[Bot, ...]) -> tuple[Bot, ...]:
    if isinstance(names, list | tuple) and any(isinstance(each, list | tuple) for each in names):
        raise Argument(argument).error("is a pool of bots, and not of teams. Give one list of names.")
    pool = _within_limit(argument, as_bots(argument, names))
    if pool and side and all(bot == LEARNER for bot in side):
        raise Argument(argument).error("learners have every place on that side. Name a bot in one of them.")
    with blaming(argument):
        bots = load_pool(pool)
    return tuple(_within_limit(argument, bots))


def _within_limit(argument: str, pool: list[Any]) -> list[Any]:
    if len(pool) > MAX_POOL:
        raise Argument(argument).error(f"has more than {MAX_POOL} entries, which is the limit.")
    return pool
