"""Train a companion with CMA-ES, from the package `cma`. It takes under two minutes on two cores.

python examples/cma_es.py [GENERATIONS]
neuroevo compare start.toml trained.toml
"""

import sys

import cma

import neuroevo

GENERATIONS = int(sys.argv[1]) if len(sys.argv) > 1 else 100
CANDIDATES, MATCHES = 128, 2
SETTINGS = {
    "partners": ["rusher", "explorer", "camper", "novice"],
    "maps": ["foundry", "courtyard", "chasm"],
    "objectives": ["maximize (own_damage_dealt - own_damage_taken) / 130"],
}

with neuroevo.Evaluator("tactics", settings=SETTINGS) as evaluator:
    evaluator.save(evaluator.initial, "start.toml", overwrite=True)
    # The matches are too few to learn how 400 entries vary together, so it learns only a step for each.
    options = {
        "popsize": CANDIDATES,
        "CMA_stds": evaluator.scales,
        "CMA_diagonal": True,
        "seed": 1,
        "verbose": -9,
    }
    search = cma.CMAEvolutionStrategy(evaluator.initial, 0.8, options)
    for generation in range(GENERATIONS):
        vectors = search.ask()
        fitness = evaluator.evaluate(vectors, matches=MATCHES).fitness[:, 0]
        search.tell(vectors, (-fitness).tolist())  # cma minimizes
        # The best candidate was mostly lucky, and the mean of the search is better.
        evaluator.save(search.result.xfavorite, "trained.toml", overwrite=True)
        print(f"generation {generation + 1}: mean fitness {fitness.mean():+.2f}", flush=True)
