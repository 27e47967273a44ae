"""Ways of searching. To add one, write an `Optimizer` and name it in `OPTIMIZERS`."""

from neuroevo.genomes.breeding import Candidate
from neuroevo.search.nsga2 import Nsga2
from neuroevo.search.optimizer import Optimizer
from neuroevo.search.random_search import RandomSearch
from neuroevo.search.speciated import Speciated

OPTIMIZERS: dict[str, type[Optimizer[Candidate]]] = {
    "nsga2": Nsga2,
    "speciated": Speciated,
    "random": RandomSearch,
}
"""By the names that an experiment's `selection` takes."""
