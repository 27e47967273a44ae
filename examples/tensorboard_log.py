"""Log a run to TensorBoard, with the package `tensorboardX`.

python examples/tensorboard_log.py [GENERATIONS]
tensorboard --logdir logs
"""

import sys

from tensorboardX import SummaryWriter

import neuroevo

GENERATIONS = int(sys.argv[1]) if len(sys.argv) > 1 else 100


def log(run: neuroevo.Run) -> None:
    status = run.status
    generation = status["generations_done"]
    for name, score in status["front"][0]["objectives"].items():
        writer.add_scalar(f"training/{name}", score, generation)
    if (point := status["curve"][-1])["generation"] == generation:
        writer.add_scalar("unseen/net_score", point["mean"], generation)


with SummaryWriter("logs") as writer:
    print(neuroevo.evolve("tactics", settings={"generations": GENERATIONS}, on_generation=log))
