"""The results of matches between two teams."""

from typing import Any

import numpy as np

from arena import METRICS, Setup, Tallies
from neuroevo.config.match_spec import MatchSpec
from neuroevo.reports.statistics import plain_mean
from neuroevo.reports.tables import Blocks, TextTable, roll_call

OUTCOMES = {1: "won", 0: "drew", -1: "lost"}
COUNTS = "kills", "deaths", "damage_dealt", "damage_taken"


class MatchResults(list[dict[str, Any]]):
    """For each match, what `match --json` prints."""

    def __init__(self, spec: MatchSpec, setup: Setup, *rounds: Tallies) -> None:
        super().__init__(row for tallies in rounds for row in _rows(setup, tallies))
        self._spec, self._setup, self._rounds = spec, setup, list(rounds)

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy is a plain list."""
        return list, (list(self),)

    def add(self, others: "MatchResults") -> None:
        self.extend(others)
        self._rounds += others._rounds

    def blocks(self) -> Blocks:
        setup, tallies = self._setup, np.concatenate(self._rounds)
        (ours, theirs), outcomes = tallies["score"].T, setup.mode.outcomes(tallies)
        team, against = setup.names[: len(setup.team)], setup.names[len(setup.team) :]
        lines = [f"{roll_call(team)} against {roll_call(against)}, on {setup.map.name}: {self._spec.words()}"]
        if len(tallies) == 1:
            lines.append(f"Score {ours[0]} : {theirs[0]}. The team {OUTCOMES[outcomes[0]]}")
        else:
            net = plain_mean(ours - theirs)
            shares = ", ".join(f"{word} {(outcomes == each).mean():.1%}" for each, word in OUTCOMES.items())
            interval = f"95% interval {net.low:+.2f} to {net.high:+.2f}"
            lines.append(f"{len(tallies):,} matches: {shares}")
            lines.append(
                f"Mean score {ours.mean():.2f} : {theirs.mean():.2f}, net {net.value:+.2f} ({interval})"
            )
        if summary := setup.mode.summary(tallies):
            lines.append(summary)
        if (obedience := METRICS["obedience"].mean(tallies)) is not None:
            lines.append(f"Under orders, the obedience of {setup.team[0].name} was {obedience:.2f}")
        rows = [
            [name, "team" if agent < len(setup.team) else "against"]
            + [f"{counts[each].mean():.{int(len(tallies) > 1)}f}" for each in COUNTS]
            + [f"{counts['ticks_stuck'].sum() / max(counts['ticks_alive'].sum(), 1):.2%}"]
            for agent, (name, counts) in enumerate(zip(setup.names, tallies["agents"].T, strict=False))
        ]
        return ["\n".join(lines), TextTable(["bot", "side", *COUNTS, "stuck"], rows, 2)]


def _rows(setup: Setup, tallies: Tallies) -> list[dict[str, Any]]:
    counts, outcomes = tallies["agents"][:, : len(setup.bots)], setup.mode.outcomes(tallies).tolist()
    seeds, scores = tallies["seed"].tolist(), tallies["score"].tolist()
    columns = {name: counts[name].round(2).tolist() for name in COUNTS}
    columns["stuck"] = (counts["ticks_stuck"] / np.maximum(counts["ticks_alive"], 1)).tolist()
    return [
        {
            "seed": seed,
            "score": score,
            "outcome": OUTCOMES[outcomes[match]],
            "agents": [
                {"bot": bot.name, "team": int(agent >= len(setup.team))}
                | ({"unit": unit} if (unit := setup.units[agent]) else {})
                | {name: column[match][agent] for name, column in columns.items()}
                for agent, bot in enumerate(setup.bots)
            ],
        }
        for match, (seed, score) in enumerate(zip(seeds, scores, strict=True))
    ]
