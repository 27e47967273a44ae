"""Cooperative co-evolution (Potter and De Jong, 1994) of two different teammates: a follower and its leader.

    python examples/coevolution.py [GENERATIONS]

Each population is judged beside the other's best. Only the follower pays for being apart.
"""

import sys

import numpy as np

import neuroevo

SIZE, PARENTS = 24, 6

if __name__ == "__main__":
    rng = np.random.default_rng(0)
    with neuroevo.Evaluator("tactics") as evaluator:
        best = {"follower": evaluator.initial, "leader": evaluator.initial}
        for generation in range(int(sys.argv[1]) if sys.argv[1:] else 30):
            for own, other, price in ("follower", "leader", 5), ("leader", "follower", 0):
                candidates = best[own] + evaluator.scales * rng.normal(size=(SIZE, len(best[own])))
                found = evaluator.evaluate(candidates, matches=4, partners=best[other]).metrics
                ranked = np.argsort(-(found["net_score"] + price * found["together"]))
                best[own] = candidates[ranked[:PARENTS]].mean(axis=0)
            print(f"generation {generation + 1}: a net score of {found['net_score'].mean():.1f}")
        team = [evaluator.save(vector, f"{name}.toml", overwrite=True) for name, vector in best.items()]
    print(neuroevo.match(team)[0]["score"])
