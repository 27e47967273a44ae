"""What a bot that is learning notes of its own chances."""

import numpy as np
import pytest
from scipy.special import softmax

from arena import (
    FACT_NAMES,
    NAMES,
    NOBODY,
    STANDARD,
    Bot,
    Columns,
    Match,
    Network,
    Node,
    Rule,
    Sensors,
    Setup,
    most_steps,
    play,
    rehearse,
)
from neuroevo.config.bots import load_bot
from staging import shipped_map

MEANS, DRAWS, CHANCES, SURPRISES = range(4)
SCORES = {"first": 0.3, "unable": 0.9, "second": 0.1, "third": -0.2}
TEMPERATURE, NOISE = 0.3, 0.5
SCORE, DODGE = slice(len(NAMES), None), NAMES.index("dodge")


def chooser(keep=None, sharpness=1):
    rules = [Rule(name=name, do="reload" if name == "unable" else "tour", score="network") for name in SCORES]
    outputs = (
        dict.fromkeys(STANDARD, 0.0)
        | {"dodge": 0.2}
        | {f"{k}_score": sharpness * v for k, v in SCORES.items()}
    )
    nodes = tuple(Node(key, "identity", "sum", bias, 1.0, ()) for key, bias in enumerate(outputs.values()))
    network = Network(Sensors(groups=["fight"]), False, nodes, outputs=tuple(outputs))
    return Bot("chooser", root=Rule(rule=(Rule(choose="utility", keep=keep, rule=rules),)), network=network)


def rehearsed(bot, seeds):
    native = load_bot("native")
    setup, columns = Setup(shipped_map("foundry"), (bot, native), (native, native)), Columns.of(bot)
    rows, tallies = [], []
    for seed in seeds:
        steps = np.empty((most_steps(setup), columns.width), np.float32)
        tallies.append(rehearse(setup, seed, NOISE, TEMPERATURE, columns, steps))
        rows.append(steps[: len(tallies[-1]) - 1])
    steps = np.concatenate(rows)
    blocks = steps[:, columns.first_block :].reshape(len(steps), 4, -1).swapaxes(0, 1)
    return steps[:, : columns.inputs], blocks, tallies


def test_it_chooses_among_the_rules_that_can_act_by_the_softmax_of_their_scores():
    _, blocks, _ = rehearsed(chooser(), range(12))
    draws, chances, surprises = (blocks[each][:, SCORE] for each in (DRAWS, CHANCES, SURPRISES))
    logits = np.array([*SCORES.values()]) / TEMPERATURE
    able = np.insert(softmax(np.delete(logits, 1)), 1, 0)
    assert draws.mean(axis=0) == pytest.approx(able, abs=0.02)
    tried = chances[:, 1] == 0  # it is in the running only until it has been drawn, and has failed
    assert tried.mean() == pytest.approx(softmax(logits)[1], abs=0.02)
    assert np.median(chances[tried], axis=0) == pytest.approx(able, abs=1e-5)  # a tour may fail too

    def entropy(logits):
        return -softmax(logits) @ np.log(softmax(logits))

    slopes = [(entropy(logits + 1e-6 * step) - entropy(logits)) / 1e-6 for step in np.eye(4)]
    assert np.median(surprises[~tried], axis=0) == pytest.approx(slopes, abs=1e-4)


def test_its_steering_has_normal_noise_and_counts_only_where_it_was_used():
    inputs, blocks, _ = rehearsed(chooser(), range(12))
    used = blocks[CHANCES][:, : len(NAMES)]
    assert (used[:, DODGE] == inputs[:, Sensors(groups=["fight"]).names.index("enemy_visible")]).all()
    assert not np.delete(used, DODGE, axis=1).any()
    noise = blocks[DRAWS][used[:, DODGE] > 0, DODGE]
    assert (noise.mean(), noise.std()) == pytest.approx((0, 1), abs=0.06)
    assert blocks[MEANS][:, DODGE] == pytest.approx(0.2)


def test_a_kept_choice_is_drawn_once_and_stands_no_longer_than_it_may():
    def gaps(keep):
        _, blocks, (tallies,) = rehearsed(chooser(keep), [0])
        return np.diff(tallies["seconds"][:-1][blocks[DRAWS][:, SCORE].any(axis=1)])

    assert np.quantile(gaps(None), 0.9) == pytest.approx(0.5)
    assert np.quantile(gaps("2"), 0.85) == pytest.approx(2, abs=0.11)


def test_the_tallies_run_up_to_the_end_and_a_champion_never_samples():
    _, _, (tallies,) = rehearsed(bot := chooser("2"), [3])
    assert (np.diff(tallies["agents"]["damage_taken"][:, 0]) >= 0).all()
    assert tallies["seconds"][-1] == 120 > tallies["seconds"][-2]
    native = load_bot("native")
    plain = chooser("2", sharpness=0.01)
    ours, theirs = (
        play(Setup(shipped_map("foundry"), (each, native), (native, native)), [3]) for each in (bot, plain)
    )
    assert ours["agents"].tolist() == theirs["agents"].tolist()


def test_a_bot_knows_the_scoreboard_and_its_last_move():
    ace, native = load_bot("ace"), load_bot("native")
    match = Match(Setup(shipped_map("foundry"), (ace, native), (native, native)), 1)
    me, traces, kills = match.agents[0], match.trace(0), match.state["tally"]["agents"]["kills"][0]
    asked = []
    while not match.over:
        before, move = kills[:2].tolist(), complex(me.command.move_x, me.command.move_y)
        match.step(0, then_look=True)
        enemy = me.contacts[me.enemy] if me.alive and me.enemy != NOBODY else None
        line = enemy and complex(enemy.x - me.x, enemy.y - me.y)
        match.step(2)
        if line:
            facts = dict(zip(FACT_NAMES, traces["facts"][0], strict=False))
            assert [facts["own_kills"], facts["mate_kills"]] == before
            asked.append(abs(complex(facts["move_toward"], facts["move_across"]) - move * abs(line) / line))
    assert min(kills[:2]) > 0
    assert np.quantile(asked, 0.95) < 1e-9  # but for its first decision of a life


@pytest.mark.parametrize(("killer", "counts"), [(0, [1, 0]), (1, [0, 1]), (2, [0, 0]), (3, [0, 0])])
def test_a_kill_is_the_killers_whoever_wounded_the_victim(killer, counts):
    idle = load_bot("idle")
    match = Match(Setup(shipped_map("foundry"), (idle, idle), (idle, idle)), 1)
    match.step()
    me, victim = match.agents[0], match.agents[2]
    me.contacts[2].harm_by_me, victim.health, victim.killer = 50, 0, killer
    match.step()
    assert [me.own_kills, me.mate_kills] == counts
