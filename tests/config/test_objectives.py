import numpy as np
import pytest

from arena.jit.records import layout
from arena.sim.tally import Tally
from neuroevo.config.objectives import Objective


@pytest.mark.parametrize(
    ("text", "sign", "score"),
    [
        ("net_score", 1, 2),
        (" Deaths ", -1, 0),
        ("maximize deaths + 1", 1, 1),
        ("Minimise abs(team_score - 10)", -1, 6),
        ("maximize team_score / deaths", 1, None),
        ("minimize deaths / kills", -1, None),
        ("minimize team_score % kills", -1, None),
        ("minimize deaths / max(kills, 1)", -1, 0),
        ("together", 1, None),
        ("minimize 0 * max(blocking, 1)", -1, None),
        ("player_share near 0", -1, None),
        ("crowding <= 0.1", -1, None),
        ("maximize kills > 0 and deaths / kills < 1", 1, 0),
        ("maximize deaths / kills < 1 or kills == 0", 1, 1),
        ("maximize kills == 0 and deaths / kills < 1", 1, None),
        ("team_score near 5.5", -1, 1.5),
        ("team_score / 8 >= .25", 1, 0.5),
        ("net_score<=-1", -1, 2),
    ],
)
def test_objectives_are_expressions_over_the_means(text, sign, score):
    tallies = np.zeros(2, layout(Tally))
    tallies["score"] = [[5, 1], [3, 3]]
    objective = Objective.parse(text)
    assert (objective.sign, objective.score(tallies)) == (sign, score)


def test_a_small_number_may_be_written_as_python_writes_it():
    assert Objective.parse(f"crowding <= {0.00001}").limit == 0.00001
    assert Objective.parse(f"kills near {0.00001}").value({"kills": 0}) == 0.00001
