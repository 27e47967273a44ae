"""A few generations of each shipped experiment, and of the methods that none of them uses."""

from released.making.release import note, shipped, write
from released.playing import evolve
from released.surface import settings

SMALL = settings(
    *("population=6", "generations=3", "trials=12", "seconds=30"),
    *("finals.finalists=3", "finals.matches=4", "finals.report_matches=4"),
)
VARIANTS = {
    "speciated": ["selection=speciated", "objectives=[net_score]"],
    "modules": ["breeding.modules=3", "breeding.add_module=0.6", "breeding.recurrent=false"],
    "pruning": [
        *("breeding.remove_link=0.5", "breeding.remove_node=0.2", "breeding.add_node=0.8"),
        *("breeding.activations=[tanh,relu,gauss,sin]", "breeding.aggregations=[sum,max,mean]"),
    ],
}


def main() -> None:
    cases = {name: ["evolve", name, *SMALL] for name in shipped("experiments")}
    cases |= {name: ["evolve", "quick", *SMALL, *settings(*changes)] for name, changes in VARIANTS.items()}
    made = {name: {"words": words, "outcome": evolve(words, name)} for name, words in cases.items()}
    write("experiments.json", made)
    note(experiments=shipped("experiments"))


if __name__ == "__main__":
    main()
