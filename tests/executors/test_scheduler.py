"""The scheduler, on a simulated executor with a simulated clock."""

import copy
import math
import weakref
from collections import Counter

import pytest

from arena import GameRules, bake, generate
from neuroevo.executors import scheduler
from neuroevo.executors.jobs import Executor, Stage, Worker, WorkError
from neuroevo.executors.scheduler import Scheduler


class SimulatedExecutor(Executor):
    def __init__(self, monkeypatch, paces, deaths=(), joins=()):
        """Paces are seconds a job. Deaths and joins map a worker to a time."""
        self.now, self.paces, self.deaths, self.joins = 0.0, dict(paces), dict(deaths), dict(joins)
        self.sides, self.busy, self.batches = {worker: Worker() for worker in paces}, {}, []
        monkeypatch.setattr(scheduler, "time", self)

    def monotonic(self):
        return self.now

    def workers(self):
        return [worker for worker in self.paces if self.joins.get(worker, 0) <= self.now]

    def send(self, worker, batch):
        assert worker not in self.busy
        seconds = self.paces[worker] * len(batch.jobs)
        self.batches.append((worker, batch))
        self.busy[worker] = self.now + seconds, self.sides[worker].run(batch)._replace(seconds=seconds)

    def receive(self, timeout):
        self.now = min([self.now + timeout, *(due for due, _ in self.busy.values())])
        dead = [worker for worker in self.paces if self.deaths.get(worker, math.inf) <= self.now]
        for worker in dead:
            del self.paces[worker]
            self.busy.pop(worker, None)
        done = [worker for worker, (due, _) in self.busy.items() if due <= self.now]
        return [(worker, None) for worker in dead] + [(worker, self.busy.pop(worker)[1]) for worker in done]

    def jobs_by_worker(self):
        return Counter(worker for worker, batch in self.batches for _ in batch.jobs)


def scale(factor, job):
    return factor * job * job // job  # the job 0 fails


def stages(count, size, factor=3, first=1):
    for _ in range(count):
        jobs = range(first, first + size)
        assert (yield Stage(scale, factor, jobs, 2)) == [factor * job for job in jobs]


def test_batches_grow_and_the_shared_part_travels_once(monkeypatch):
    executor, matches = SimulatedExecutor(monkeypatch, {"a": 0.001, "b": 0.001}), []
    Scheduler(executor).drive([stages(3, 2000)], matches.append)
    assert sum(matches) == 3 * 2000 * 2
    assert len(executor.batches) < 120
    assert sum(batch.shared is not None for _, batch in executor.batches) == 2
    assert executor.now == pytest.approx(3, rel=0.01)


def test_the_shared_part_is_kept_through_an_interlude(monkeypatch):
    def task():
        for interlude in range(10, 15):
            for factor in 3, interlude:
                assert (yield Stage(scale, factor, [1, 2], 1)) == [factor, 2 * factor]

    executor = SimulatedExecutor(monkeypatch, {"a": 0.001})
    Scheduler(executor).drive([task()])
    assert sum(batch.shared is not None for _, batch in executor.batches) == 1 + 5
    assert len(executor.sides["a"]._shared) == 2


def test_workers_get_each_map_once_and_hold_it_only_while_it_is_in_use(monkeypatch):
    """Repeats run side by side with equal maps, and share anew at each change of the hall of fame."""
    levels = [bake(generate(seed), GameRules().radius) for seed in range(4)]
    met, held = weakref.WeakValueDictionary(), []

    def note(shared, job):
        met[id(shared[1])] = shared[1]
        held.append(len(met))
        return shared[1].name

    def repeat(level):
        for hall in range(5):
            assert (yield Stage(note, (hall, copy.deepcopy(level)), [1], 1)) == [level.name]

    driver = Scheduler(executor := SimulatedExecutor(monkeypatch, dict.fromkeys(range(10), 0.1)))
    for level in levels:
        driver.drive([repeat(level) for _ in range(10)])
    assert max(held) == 2  # this one, and that of the tasks before
    assert sum(len(batch.shared or b"") > 10_000 for _, batch in executor.batches) == 10 * len(levels)


@pytest.mark.parametrize("slow", [0.1, 2, 1e6])
def test_a_slow_or_frozen_worker_does_not_hold_up_a_generation(slow, monkeypatch):
    executor = SimulatedExecutor(monkeypatch, {"slow": slow, "a": 0.01, "b": 0.01})
    Scheduler(executor).drive([stages(10, 400)])
    assert executor.now < 1.1 * 10 * 400 * 0.01 / 2


def test_a_late_reply_is_not_mistaken_for_a_later_tasks(monkeypatch):
    executor = SimulatedExecutor(monkeypatch, {"slow": 1.5, "fast": 0.01})
    driver = Scheduler(executor)
    driver.drive([stages(1, 50, factor=3)])
    assert "slow" in executor.busy
    driver.drive([stages(1, 300, factor=7)])


def test_a_dead_worker_costs_only_its_batch_and_a_new_one_is_used(monkeypatch):
    executor = SimulatedExecutor(monkeypatch, dict.fromkeys("abc", 0.01), deaths={"a": 1.1}, joins={"c": 2})
    Scheduler(executor).drive([stages(1, 1000)])
    lost = [batch for worker, batch in executor.batches if worker == "a"][-1]
    assert executor.jobs_by_worker().total() == 1000 + len(lost.jobs)
    assert executor.jobs_by_worker()["c"] > 300


def test_small_tasks_run_side_by_side_to_keep_all_workers_busy(monkeypatch):
    executor = SimulatedExecutor(monkeypatch, dict.fromkeys(range(16), 0.1))
    Scheduler(executor).drive(stages(5, 2, factor) for factor in range(40))
    assert executor.now == pytest.approx(40 * 5 * 2 * 0.1 / 16, rel=0.05)


def test_a_job_that_keeps_killing_workers_is_named(monkeypatch):
    deaths, joins = {n: 8 * (n + 1) for n in range(9)}, {n: 8 * n for n in range(9)}
    executor = SimulatedExecutor(monkeypatch, dict.fromkeys(range(9), 100.0), deaths, joins)
    with pytest.raises(WorkError, match="5 workers died on the job for 77"):
        Scheduler(executor).drive([stages(1, 1, first=77)])


def test_a_job_that_meets_a_whole_dying_node_is_not_blamed(monkeypatch):
    executor = SimulatedExecutor(
        monkeypatch, dict.fromkeys(range(9), 1.0), deaths={n: 0.1 * (n + 1) for n in range(8)}
    )
    Scheduler(executor).drive([stages(1, 1)])
    assert len(executor.batches) == 9


def test_an_exception_stops_the_work_and_closes_the_tasks(monkeypatch):
    task = stages(1, 5, first=0)
    with pytest.raises(WorkError, match=r"(?s)The job for 0 failed.*ZeroDivisionError"):
        Scheduler(SimulatedExecutor(monkeypatch, {"a": 1})).drive([task])
    assert task.gi_frame is None
