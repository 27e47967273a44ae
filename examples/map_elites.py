"""Map the kinds of companion with MAP-Elites, from the package `ribs`.

    python examples/map_elites.py [GENERATIONS]

It takes about two minutes on two cores. It draws companions.png, and saves the best companion of each
cell in the folder companions.
"""

import sys
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from ribs.archives import GridArchive
from ribs.emitters import IsoLineEmitter
from ribs.schedulers import Scheduler

import neuroevo

GENERATIONS = int(sys.argv[1]) if len(sys.argv) > 1 else 100
CANDIDATES, MATCHES, FINAL_MATCHES = 32, 12, 60
MEASURES, CELLS, RANGES = ["together", "player_share"], [8, 8], [(0.12, 0.52), (0.35, 0.75)]


def measure(vectors: np.ndarray, matches: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    metrics = evaluator.evaluate(vectors, matches=matches, seed=seed).metrics
    places = np.column_stack([metrics[name] for name in MEASURES])
    return metrics["net_score"], np.nan_to_num(places)  # a team without kills has no player_share


with neuroevo.Evaluator("tactics") as evaluator:
    archive = GridArchive(solution_dim=len(evaluator.initial), dims=CELLS, ranges=RANGES, seed=1)
    # The search counts in units of `scales`, so that one size of step suits weights and numbers alike.
    emitter = IsoLineEmitter(archive, iso_sigma=0.8, x0=0 * evaluator.initial, batch_size=CANDIDATES, seed=1)
    search = Scheduler(archive, [emitter])
    for generation in range(GENERATIONS):
        search.tell(
            *measure(evaluator.initial + search.ask() * evaluator.scales, MATCHES, generation * MATCHES)
        )
        print(f"generation {generation + 1}: {len(archive)} cells", flush=True)

    # An elite was partly lucky, in its score and in its cell, so the map is made again on fresh seeds.
    elites = evaluator.initial + archive.data("solution") * evaluator.scales
    archive.clear()
    archive.add(elites, *measure(elites, FINAL_MATCHES, GENERATIONS * MATCHES))

Path("companions").mkdir(exist_ok=True)
figure, scores = Figure(figsize=(7, 5.5), layout="constrained"), np.full(CELLS, np.nan)
axes, edges = (
    figure.subplots(),
    [np.linspace(*span, cells + 1) for span, cells in zip(RANGES, CELLS, strict=True)],
)
for elite in archive:
    evaluator.save(elite["solution"], f"companions/{elite['index']}.toml", overwrite=True)
    column, row = np.unravel_index(elite["index"], CELLS)
    scores[column, row] = elite["objective"]
    middle = edges[0][column : column + 2].mean(), edges[1][row : row + 2].mean()
    axes.annotate(str(elite["index"]), middle, ha="center", va="center", backgroundcolor="#ffffffb0")
figure.colorbar(axes.pcolormesh(*edges, scores.T), label="net_score")
axes.set(
    xlabel=MEASURES[0], ylabel=MEASURES[1], title="The best companion of each kind, and its file's number"
)
figure.savefig("companions.png", dpi=100)
