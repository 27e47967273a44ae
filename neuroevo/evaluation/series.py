"""Many matches of one setup."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from arena import Setup, Tallies, play
from neuroevo.executors.jobs import Stage, Task, in_chunks

MATCHES_PER_STAGE = 1000  # results are handed over this often, so that an interruption loses few


class Matches(NamedTuple):
    seeds: range

    def __str__(self) -> str:
        return f"seeds {self.seeds[0]} to {self.seeds[-1]}"


def play_series(setup: Setup, seeds: range, on_tallies: Callable[[Tallies], None]) -> Task[None]:
    """Hands the tallies over in the order of the seeds."""
    for start in range(0, len(seeds), MATCHES_PER_STAGE):
        chunks = in_chunks(seeds[start : start + MATCHES_PER_STAGE])
        on_tallies(
            np.concatenate((yield Stage(_play, setup, [Matches(chunk) for chunk in chunks], len(chunks[0]))))
        )


def match_reports(setup: Setup, tallies: Tallies) -> list[dict[str, Any]]:
    """What `match --json` prints for each match."""
    counts = tallies["agents"][:, : len(setup.bots)]
    stuck = (counts["ticks_stuck"] / np.maximum(counts["ticks_alive"], 1)).tolist()
    columns = {
        name: counts[name].round(2).tolist() for name in ("kills", "deaths", "damage_dealt", "damage_taken")
    }
    return [
        {
            "seed": seed,
            "score": score,
            "agents": [
                {"bot": bot.name, "team": int(agent >= len(setup.team))}
                | {name: column[match][agent] for name, column in columns.items()}
                | {"stuck": stuck[match][agent]}
                for agent, bot in enumerate(setup.bots)
            ],
        }
        for match, (seed, score) in enumerate(
            zip(tallies["seed"].tolist(), tallies["score"].tolist(), strict=True)
        )
    ]


def _play(setup: Setup, matches: Matches) -> Tallies:
    return play(setup, matches.seeds)
