"""What a bot file can use, described from the code's own tables."""

from collections.abc import Callable

from arena.bots.actions import ACTIONS, parameters
from arena.bots.calculating import SCORE_FACTS
from arena.bots.fact_groups import FACT_GROUPS
from arena.bots.facts import FACTS
from arena.bots.sensor_choice import Sensors
from arena.bots.sensors import GROUPS, STANDARD_GROUPS


def fact_rows() -> list[tuple[str, str]]:
    only_scores = [(fact.__name__, f"Only in a `score`. {_meaning(fact)}") for fact in SCORE_FACTS]
    return [(fact.__name__, _meaning(fact)) for fact in FACTS] + only_scores


def action_rows() -> list[tuple[str, str]]:
    """Each action as it is called, with the defaults of its arguments."""
    rows = []
    for action in ACTIONS:
        arguments = ", ".join(f"{name}={each.default:g}" for name, each in parameters(action).items())
        rows.append((f"{action.__name__}({arguments})".removesuffix("()"), _meaning(action)))
    return rows


def sensor_rows() -> list[tuple[str, str, str, str]]:
    """Each group's name, its places among the standard inputs, their names, and their meaning."""
    rows, start = [], 0
    for name, group in GROUPS.items():
        end = start + len(Sensors().names_in(name)) - 1
        places = f"{start}-{end}" if end > start else str(start)
        rows.append(
            (name, places if name in STANDARD_GROUPS else "optional", group.names, _meaning(group.read))
        )
        start = end + 1
    return rows + [
        (name, "optional", " ".join(each.inputs), each.meaning) for name, each in FACT_GROUPS.items()
    ]


def _meaning(function: Callable[..., object]) -> str:
    return " ".join((function.__doc__ or "").split())
