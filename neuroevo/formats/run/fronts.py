"""A stored front as it is shown: each distinct bot once."""

from neuroevo.formats.run.run_folder import RunFolder, Status


def without_clones(run: RunFolder, status: Status) -> Status:
    """The first release listed clones in status.json, and only the genomes can tell which those are."""
    if len({tuple(member.numbers.values()) for member in status.front}) == len(status.front):
        return status

    from neuroevo.formats.run.archives import DamagedError, by_genome, opened
    from neuroevo.genomes.phenotypes import first_of_each, phenotype  # NumPy is slow to load

    for path in run.checkpoint_file(status.generations_done), run.front_file:
        try:
            with opened(path) as arrays:
                genes = {each[0]: each[1:] for each in by_genome(arrays)}
                firsts = first_of_each(phenotype(*genes[member.id]) for member in status.front)
        except DamagedError:  # a run that is going removes its older checkpoints
            continue
        return status.model_copy(update={"front": tuple(status.front[place] for place in firsts)})
    return status
