"""What follows from how bots were trained: the game and mode that they play, and what is new to them."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import TypeVar

from arena import NAMED_MODES, STANDARD_RULES, Bot, CaptureTheFlag, GameRules, Map, Origin
from neuroevo.arguments import Argument
from neuroevo.config.bots import load_bot
from neuroevo.config.game import read_rules
from neuroevo.storage.catalog import DEFAULT_MODE, Kind, is_shipped, shipped

Claim = TypeVar("Claim")


def game_of(bots: Iterable[Bot], changes: Sequence[str] = ()) -> GameRules:
    """That which they were evolved for. `changes` to it may settle a difference between them."""

    def differences(one: GameRules, other: GameRules) -> list[str]:
        if one != other and one.name == other.name:
            one, other = read_rules(changes, one), read_rules(changes, other)
        return one.differences(other)

    claims = _distinct([(bot, bot.training.game) for bot in bots if bot.training], differences)
    if len(claims) > 1:
        (first, ours), (second, theirs) = claims[:2]
        problem = f"{first.name} was evolved for the game {ours.name}, and {second.name} for {theirs.name}"
        if ours.name == theirs.name:
            keys = ", ".join(differences(ours, theirs)[:5])
            problem = f"{first.name} and {second.name} were evolved under different rules ({keys})"
        raise Argument("game").error(f"{problem}. Name the game to play. A run's folder stands for its own.")
    return claims[0][1] if claims else STANDARD_RULES


def mode_of(bots: Iterable[Bot]) -> str:
    """That which they were evolved for, or else which their rules are for."""
    claims = _distinct([(bot, mode) for bot in bots if (mode := _mode(bot))], str.__ne__)
    if len(claims) > 1:
        problem = ", and ".join(f"{bot.name} plays {mode}" for bot, mode in claims[:2])
        raise Argument("mode").error(f"{problem}. Name the mode to play.")
    return claims[0][1] if claims else DEFAULT_MODE


def _mode(bot: Bot) -> str | None:
    trained = bot.training.mode if bot.training and bot.training.mode in NAMED_MODES else None
    # Its author may have added those rules to a shipped fighter. One that gives orders suits any mode.
    added = trained is None or (trained != CaptureTheFlag.name and bot.goes_for_flags and is_ours(bot))
    if added and bot.goes_for_flags and not bot.gives_orders:
        return CaptureTheFlag.name
    return trained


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
        essence = (
            rules,
            met.script and (met.script.source, met.script.class_name),
            met.network and met.network.nodes,
        )
    return f"{met.name}#{hashlib.sha256(repr(essence).encode()).hexdigest()[:10]}"


def held_out(each: Bot | Map, bots: Iterable[Bot]) -> bool:
    """Whether none of those met it in training. If none was evolved, only its own mark can tell."""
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
