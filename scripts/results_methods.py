"""The section of results.py that sets ways of evolving against each other. It also draws docs/methods.png."""

from pathlib import Path

from scipy.stats import ttest_ind

from measuring import finished, table
from neuroevo.executors.scheduler import Scheduler
from neuroevo.reports.run_history import by_net_score, pooled
from neuroevo.reports.run_plots import unseen_curves
from neuroevo.reports.style import as_png
from neuroevo.reports.tables import with_margin
from neuroevo.storage.catalog import CONFIGS
from neuroevo.storage.run_folder import Curve, Estimate, Reading
from neuroevo.storage.run_groups import runs_in

REPEATS = 5
PLOT = Path(__file__).parents[1] / "docs" / "methods.png"
DEFAULT = "The strategy, as by default"
MUTATION = [
    *("optimizer=mutation", "population=14", "trials=8"),  # 224 matches a generation, against 225
    # The paper's large steps would wreck a network of this many links.
    "breeding={initial_links=0.1, initial_weight=0.05, weight_rate=0.1, weight_power=0.2}",
    "breeding={add_link=0.5, add_node=0.05, number_rate=0.12}",
]
OPTIMIZERS = {
    DEFAULT: [],
    "The strategy alone": ["strategy={sparsity=0, averaging=0, hidden_nodes=0}"],
    "The paper's algorithm": MUTATION,
    "Speciated NEAT": [*MUTATION, "selection=speciated"],
}
INGREDIENTS = {
    "The paper's 60 inputs": ["sensors.groups=standard"],
    "No deciding outputs": [
        f"bot={CONFIGS / 'experiments/bots/steering-duellist.toml'}",
        "outputs=[target, range]",
    ],
    "`net_score` as the fitness": ["objectives=net_score"],
}


def methods(scheduler: Scheduler) -> None:
    curves = {name: _curves(scheduler, changes) for name, changes in (OPTIMIZERS | INGREDIENTS).items()}

    def row(name: str) -> list[str]:
        ours, usual = ([curve.points[-1].mean for curve in curves[each]] for each in (name, DEFAULT))
        low, high = ttest_ind(ours, usual, equal_var=False).confidence_interval()
        _, first, *_, last = (with_margin(dict(point)) for point in pooled(curves[name]).points)
        return [
            name,
            first,
            last,
            "" if name == DEFAULT else f"{(low + high) / 2:+.1f} ({low:+.1f} to {high:+.1f})",
        ]

    table(["Method", "Generation 1", "Generation 40", "Against the default"], map(row, curves))
    zero = dict.fromkeys(Estimate.model_fields, 0.0)
    level = {
        "baselines": {"duellist": Reading(**zero, objective=Estimate(**zero))}
    }  # against itself, by symmetry
    PLOT.write_bytes(
        as_png(
            unseen_curves(
                {name: by_net_score(pooled(curves[name])).model_copy(update=level) for name in OPTIMIZERS}
            )
        )
    )


def _curves(scheduler: Scheduler, changes: list[str]) -> list[Curve]:
    runs = runs_in(finished(scheduler, "methods", changes, REPEATS))
    return [Curve.read(run, run.status().generations_done) for run in runs]
