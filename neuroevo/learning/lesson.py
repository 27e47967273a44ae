"""The jobs of an offspring: matches from which it learns, and matches that it plays as a champion would."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from arena import NAMES, Bot, Columns, Tallies, most_steps, rehearse
from neuroevo.evaluation.training import (
    Floats,
    GenomeJob,
    Training,
    evidence_of_each,
    rewards_for,
    running_counts,
)
from neuroevo.genomes.vectors import Vector
from neuroevo.learning.ppo import Adam, Experience, Heads, improve
from neuroevo.learning.settings import Learning
from neuroevo.learning.wiring import Mask, Scaling, Weights, Wiring

CAST_COLUMNS = 12  # tell the critic who the partner and the opponents are
PARTNER_COLUMNS = 8


class Pupil(NamedTuple):
    id: int
    wiring: Wiring
    scaling: Scaling
    weights: Weights  # its network's, and then the critic's
    present: Mask  # of its network's
    numbers: tuple[float, ...]

    def bot(self, training: Training) -> Bot:
        """It holds until the next call."""
        wiring = self.wiring
        shell = training.shell(wiring, lambda: wiring.structure(training.spec))
        shell.write(np.append(wiring.playable(self.weights[: wiring.size], self.scaling), self.numbers))
        return shell.bot


class Exam(GenomeJob):
    """It returns each match's evidence."""

    candidate: Pupil

    def run(self, training: Training) -> Floats:
        played = training.matches.play(self.candidate.bot(training), self.seeds)
        return evidence_of_each(training.metrics, played.tallies)


class Wishes(NamedTuple):
    credit: Floats  # as `credit_for` gives it
    worth: Vector  # of each objective's rewards


class Outcome(NamedTuple):
    evidence: Floats  # of each match
    out_of: Vector  # the mean, at their ends, of the second of each metric's running counts
    weights: Weights
    adam: Adam
    moments: Floats | None  # with nothing to learn yet: the sums of each column, of its squares, and of 1


@dataclass
class Lesson(GenomeJob):
    candidate: Pupil
    settings: Learning
    wishes: Wishes | None  # None until the first matches have shown how things vary
    adam: Adam
    cooling: float

    def run(self, training: Training) -> Outcome:
        experience, ends, out_of = self._play(training)
        pupil, evidence = self.candidate, evidence_of_each(training.metrics, ends)
        seen = experience.steps[:, : experience.columns.first_block]
        if not self.wishes:
            moments = [np.add.reduce(each, dtype=float) for each in (seen, seen * seen, seen == seen)]
            return Outcome(evidence, out_of, pupil.weights, self.adam, np.array(moments))
        seen -= pupil.scaling.centres.astype(np.float32)
        seen *= (1 / pupil.scaling.scales).astype(np.float32)
        network = pupil.wiring, pupil.present, _heads(training), pupil.weights
        rng = np.random.default_rng(self.seeds[0])
        learnt = improve(*network, self.adam, experience, self.wishes.worth, self.settings, self.cooling, rng)
        return Outcome(evidence, out_of, *learnt, None)

    def _play(self, training: Training) -> tuple[Experience, Tallies, Vector]:
        bot, matches, objectives = self.candidate.bot(training), training.matches, len(training.objectives)
        line_ups = list(map(matches.line_up, self.seeds))
        setups = [matches.setup(bot, each) for each in line_ups]
        columns, settings = Columns.of(bot, CAST_COLUMNS, 2 + objectives), self.settings
        steps, count = np.empty((sum(map(most_steps, setups)), columns.width), np.float32), 0
        gains, seconds, ends, out_of = [], [], [], np.zeros(len(training.metrics))
        for seed, line_up, setup in zip(self.seeds, line_ups, setups, strict=True):
            tallies = rehearse(setup, seed, settings.noise, settings.temperature, columns, steps[count:])
            matches.timed(line_up, tallies[-1:])
            first, count = count, count + len(tallies) - 1
            cast = steps[first:count, columns.first_block - CAST_COLUMNS : columns.first_block]
            cast[:] = 0
            cast[:, line_up.partner % PARTNER_COLUMNS] = 1
            cast[:, min(PARTNER_COLUMNS + line_up.rival + line_up.spec, CAST_COLUMNS - 1)] = 1
            so_far = running_counts(training.metrics, tallies)
            gains.append(np.diff(so_far))
            seconds.append(np.diff(np.append(tallies["seconds"][:-1], np.inf)))
            ends.append(tallies[-1:].copy())
            out_of += so_far[:, 1, -1] / len(setups)
        credit = self.wishes.credit if self.wishes else np.zeros((len(training.metrics), 2, objectives))
        rewards = rewards_for(np.concatenate(gains, axis=-1), credit)
        experience = Experience(columns, steps[:count], rewards, np.concatenate(seconds))
        return experience, np.concatenate(ends), out_of


def _heads(training: Training) -> Heads:
    program, outputs = training.bot.program, training.spec.outputs
    assert program.root
    menus = {
        rule.output: 1 + group.place
        for group in program.root.walk()
        for rule in group.children
        if rule.output
    }
    names = enumerate(NAMES + program.scores)
    return [(place, outputs.index(name), menus.get(place, 0)) for place, name in names if name in outputs]
