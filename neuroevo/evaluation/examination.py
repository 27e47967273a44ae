"""Playing the matches that explain a bot: its own with each decision traced, then those of its ablations."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena import COMPANION, FACT_NAMES, NAMES, Bot, Match, Network, Node, Outcome, Tallies, outline
from neuroevo.evaluation.comparison import ComparisonPlan, check_total
from neuroevo.evaluation.matches import Matches
from neuroevo.executors.jobs import Drive, Stage, Task, chunks

MATCHES_PER_ROUND = 100  # an interruption keeps the finished rounds
SAMPLED_MATCHES, SAMPLE_EVERY = 400, 7  # decisions
WHOLE_NETWORK = ""  # among the names of the groups


def input_groups(network: Network) -> dict[str, list[str]]:
    """The names of each group's inputs. An expression of the user's is a group of its own."""
    sensors = network.sensors
    own = {f"({text})": [f"({text})"] for text in sensors.expressions}
    return {group: sensors.names_in(group) for group in sensors.groups} | own


def blanked(bot: Bot, network: Network, group: str) -> Bot | None:
    """It plays as if that group's inputs were all 0. None if the network does not read them."""
    owners = [name for name, inputs in input_groups(network).items() for _ in inputs]
    keys = {-1 - place for place, name in enumerate(owners) if name == group}
    nodes = tuple(
        node._replace(links=tuple((key, 0.0 if key in keys else weight) for key, weight in node.links))
        for node in network.nodes
    )
    if nodes == network.nodes:
        return None
    return replace(bot, name=f"without {group}", network=replace(network, nodes=nodes))


def averaged(bot: Bot, network: Network, means: Mapping[str, float]) -> Bot:
    """Its network gives these outputs, whatever it senses."""
    nodes = (
        Node(key, "identity", "sum", means.get(name, 0.0), 1.0, ())
        for key, name in enumerate(network.outputs)
    )
    constant = replace(network, nodes=tuple(nodes), recurrent=False, modules=1)
    return replace(bot, name="without its network", network=constant)


class Watched(NamedTuple):
    """One match of the bot itself. Rules are in the order of its outline."""

    seed: int
    tallies: Tallies
    outcomes: NDArray[np.int64]  # how often each rule had each `Outcome`
    moments: NDArray[np.int64]  # likewise, a tick at which it did, or -1
    output_sums: NDArray[np.float64]  # over the decisions at which the network ran
    thoughts: int
    ticks: NDArray[np.int64]  # these four are a sample of its decisions
    lived: NDArray[np.bool_]  # until the next one
    facts: NDArray[np.float32]
    acting: NDArray[np.bool_]  # for each rule, whether it gave some of the command


class Examination:
    """The bot and each of its ablations have played the first `done` of the plan's schedule."""

    def __init__(self, plan: ComparisonPlan) -> None:
        (contender,) = plan.contenders
        self.plan, self.bot = plan, replace(contender.bots[0], name=contender.name)
        self.network = network = self.bot.network if self.bot.uses_network else None
        self.groups = list(input_groups(network)) if network else []
        found = {group: blanked(self.bot, network, group) for group in self.groups if network}
        self.ablations = {group: bot for group, bot in found.items() if bot}
        self.watched: list[Watched] = []
        self.tallies: dict[str, list[Tallies]] = {}
        self.wanted, self.total = plan.count, plan.count * (1 + len(self.ablations) + bool(network))
        check_total(self.total)

    @property
    def done(self) -> int:
        return len(self.watched)

    def play(self, drive: Drive) -> None:
        drive([self._rounds()])

    def _rounds(self) -> Task[None]:
        shared = self.plan.matches, self.bot
        for seeds in chunks(self.plan.schedule["seed"].tolist(), MATCHES_PER_ROUND):
            watched = yield Stage(_watch, shared, [(seed, self.done < SAMPLED_MATCHES) for seed in seeds], 1)
            if self.network and not self.done:
                thoughts = max(sum(each.thoughts for each in watched), 1)
                means = sum(each.output_sums for each in watched) / thoughts
                named = dict(zip(NAMES + self.bot.program.scores, np.nan_to_num(means).tolist(), strict=True))
                self.ablations[WHOLE_NETWORK] = averaged(self.bot, self.network, named)
            if self.ablations:
                played = yield from self.plan.matches.tallies(list(self.ablations.values()), seeds)
                for name, tallies in zip(self.ablations, played, strict=True):
                    self.tallies.setdefault(name, []).append(tallies)
            self.watched += watched


def _watch(shared: tuple[Matches, Bot], job: tuple[int, bool]) -> Watched:
    (matches, bot), (seed, sampled) = shared, job
    match = Match(setup := matches.setup(bot, matches.line_up(seed)), seed)
    traces = match.trace(COMPANION, match.world.last_tick // setup.rules.ticks_per_decision + 1)
    match.step(match.world.last_tick)
    traces, entries = traces[: match.agents[COMPANION].blackboard.traced], outline(bot)
    outcomes = traces["outcomes"][:, [entry.place for entry in entries]]
    acting = (outcomes > Outcome.OPENED) & (outcomes < Outcome.SPOKE)
    had = outcomes[:, :, None] == np.arange(len(Outcome))
    ran = acting[:, [entry.rule.action == "network" for entry in entries]].any(axis=1) | bot.decides
    sums = traces["outputs"][ran, : len(NAMES) + len(bot.program.scores)].sum(axis=0)
    # A frame shows the end of its tick, so one whose decision was the bot's last would show it dead.
    lived = np.diff(traces["tick"], append=-1) == setup.rules.ticks_per_decision
    shown = had & (lived[:, None, None] | ~had[lived].any(axis=0))
    # The middle one of its times is more often typical than the first, which may be at the spawn.
    middle = (2 * shown.cumsum(axis=0) > shown.sum(axis=0)).argmax(axis=0)
    counts = had.sum(axis=0)
    moments = np.where(counts, traces["tick"][middle], -1)
    some = slice(0, None if sampled else 0, SAMPLE_EVERY)
    facts = traces["facts"][some, : len(FACT_NAMES)].astype(np.float32)
    sample = traces["tick"][some].copy(), lived[some].copy(), facts, acting[some].copy()
    return Watched(seed, match.tallies, counts, moments, sums, int(ran.sum()), *sample)
