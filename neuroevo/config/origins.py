"""What bots were made for: their game and mode, whether others suit them, and what is new to them."""

import hashlib
import logging
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cache
from typing import TypeVar

from arena import NAMED_MODES, Bot, BuiltIn, Engine, GameRules, Map, Mode, Origin, Scenario
from neuroevo.arguments import Argument
from neuroevo.config.bots import load_bot
from neuroevo.config.game import load_game
from neuroevo.storage.catalog import DEFAULT_MODE, Kind, is_shipped, shipped

Claim = TypeVar("Claim")

log = logging.getLogger(__name__)


def game_of(
    bots: Iterable[Bot], settled: Collection[str] = (), mode: Mode = NAMED_MODES[DEFAULT_MODE]
) -> GameRules:
    """That which they were evolved for, if it suits the mode. They may differ in the `settled` rules."""

    def differences(one: GameRules, other: GameRules) -> list[str]:
        return [key for key in one.differences(other) if key not in settled or one.name != other.name]

    trained = [(bot, bot.training.game) for bot in bots if bot.training]
    claims = _distinct([(bot, game) for bot, game in trained if not mode.unfit(game)], differences)
    if len(claims) > 1:
        (first, ours), (second, theirs) = claims[:2]
        problem = f"{first.name} was evolved for the game {ours.name}, and {second.name} for {theirs.name}"
        if ours.name == theirs.name:
            keys = ", ".join(differences(ours, theirs)[:5])
            problem = f"{first.name} and {second.name} were evolved under different rules ({keys})"
        raise Argument("game").error(f"{problem}. Name the game to play. A run's folder stands for its own.")
    return claims[0][1] if claims else load_game(mode.usual_game)


def mode_of(bots: Iterable[Bot]) -> str:
    """That which they were evolved for, or else which their rules are for."""
    claims = _distinct([(bot, mode) for bot in bots if (mode := _mode(bot))], str.__ne__)
    if len(claims) > 1:
        problem = ", and ".join(f"{bot.name} plays {mode}" for bot, mode in claims[:2])
        raise Argument("mode").error(f"{problem}. Name the mode to play.")
    return claims[0][1] if claims else DEFAULT_MODE


def _mode(bot: Bot) -> str | None:
    trained = bot.training.mode if bot.training and bot.training.mode in NAMED_MODES else None
    # One that gives orders suits any mode.
    implied = [
        name for name, mode in NAMED_MODES.items() if bot.does_any(mode.own_actions) and not bot.gives_orders
    ]
    written = bot.mode or next(iter(implied), None)
    # Its author may have taken a shipped fighter to another mode.
    return written if written and written != trained and (not trained or is_ours(bot)) else trained


def _distinct(
    claims: list[tuple[Bot, Claim]], differ: Callable[[Claim, Claim], object]
) -> list[tuple[Bot, Claim]]:
    """The first claim, and any against it. Shipped bots give way to a user's, and scripts to champions."""
    if any(differ(claims[0][1], claim) for _, claim in claims[1:]):
        ranks = [(is_ours(bot), not bot.training) for bot, _ in claims]
        claims = [each for each, rank in zip(claims, ranks, strict=True) if rank == min(ranks)]
    return claims[:1] + [each for each in claims[1:] if differ(claims[0][1], each[1])]


def is_ours(bot: Bot) -> bool:
    """Whether it is shipped, or has only a shipped bot's training."""
    return bot.training in _shipped_origins() if bot.training else is_shipped("bot", bot.name)


@cache
def _shipped_origins() -> list[Origin | None]:
    return [load_bot(name).training for name in shipped("bot")]


def tag(met: Bot | Map) -> str:
    """For `Origin.met`. Another name, skill or number makes no new player, nor other items a new map."""
    if isinstance(met, Map):
        essence: object = [round(each) for each in (*met.floor.bounds, met.floor.area, met.floor.length)]
    else:
        rules = met.root and met.root.model_dump_json(exclude_defaults=True)
        script = met.script and (met.script.source, met.script.class_name)
        essence = rules, script, met.network and met.network.nodes
    return f"{met.name}#{hashlib.sha256(repr(essence).encode()).hexdigest()[:10]}"


def held_out(each: Bot | Map, bots: Iterable[Bot]) -> bool:
    """Whether none of those met it in training. If none was evolved, only its own mark can tell."""
    bots = list(bots)
    if isinstance(each, Bot) and each.parts:
        return all(held_out(part, bots) for part in each.parts)
    origins = [bot.training for bot in bots if bot.training]
    if not origins:
        return each.held_out
    if (met := origins[0].after(*origins[1:]).met) is None:
        return False
    kind: Kind = "map" if isinstance(each, Map) else "bot"
    # A shipped one may have been improved since, so its name counts too.
    same_name = is_shipped(kind, each.name) and any(known.startswith(f"{each.name}#") for known in met)
    mark = tag(each).removeprefix(each.name)
    return not (same_name or each.name in met or any(known.endswith(mark) for known in met))


def check_against_rules(bots: Iterable[Bot], rules: GameRules, engine: Engine | None = None) -> None:
    """Refuses a bot that cannot play under them, and says which were evolved under others."""
    for bot in {bot.name: bot for bot in bots}.values():
        bot.check_fit(rules, engine.name if engine else "")
        for text in dict.fromkeys(bot.tiny_lengths(rules)):
            problem = f"`{text}` is in arena units, which makes it less than a body's width"
            log.warning("%s: %s. Did you mean `%s %s`?", bot.name, problem, text, rules.unit)
        if (origin := bot.training) and (keys := origin.game.differences(rules)):
            if origin.game.name != rules.name:
                keys = [f"the game {origin.game.name}, not {rules.name}"]
            log.warning("%s was evolved under other rules: %s.", bot.name, ", ".join(keys))


def warn_of_unsuited(bots: Sequence[Bot], mode: Mode, judged: bool = True) -> None:
    """A bot that is not `judged` or trained against may ignore the mode's goal."""
    for other in NAMED_MODES.values():
        misfits = (bot for bot in bots if bot.does_any(other.own_actions) and not bot.gives_orders)
        if other != mode and (names := names_of(misfits)):
            log.warning("The rules of %s are for %s, and this is %s.", names, other.title, mode.title)
    staged = names_of(bot for bot in bots if bot.training and bot.training.mode == Scenario.name)
    if staged and mode.name != Scenario.name:
        log.warning("%s evolved in a scenario. To play that, name it with %s.", staged, Argument("scenario"))
    known = [bot for bot in bots if bot.root or isinstance(bot.script, BuiltIn)]
    aimless = names_of(bot for bot in known if not bot.does_any(mode.own_actions))
    if judged and mode.own_actions and aimless:
        advice = f"For rules that do, see `neuroevo bots {mode.baselines[0]}`"
        log.warning("No rule plays %s in %s. %s.", mode.title, aimless, advice)


def names_of(bots: Iterable[Bot]) -> str:
    return ", ".join(dict.fromkeys(bot.name for bot in bots))
