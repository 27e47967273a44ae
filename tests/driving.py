"""Carrying a task out in this process."""


def driven(task, answer=None):
    """Its result. `answer(job)` stands in for the workers."""
    results = None
    try:
        while True:
            stage = task.send(results)
            results = [answer(job) if answer else stage.function(stage.shared, job) for job in stage.jobs]
    except StopIteration as end:
        return end.value


def next_generation(plan, population, answer=None):
    optimizer = plan.optimizer(population)
    while optimizer.population is population:
        optimizer.tell(driven(plan.training.run(optimizer.ask()), answer))
    return optimizer.population
