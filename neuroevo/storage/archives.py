"""Populations as NumPy archives, which hold plain arrays and carry their own checksums."""

import json
import zipfile
import zlib
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena import ACTIVATIONS, AGGREGATIONS, MAX_LINKS, MAX_MODULES, MAX_NODES, InputError
from neuroevo.genomes.genome import FIRST_HIDDEN_KEY, LINK, NODE, Genome, GenomeSpec
from neuroevo.genomes.population import UNDEFINED, Population
from neuroevo.storage import migrations
from neuroevo.storage.outputs import replacing
from neuroevo.storage.run_folder import RunFolder
from neuroevo.storage.text import check_guards

FORMAT = 2
MAX_BYTES = 2_000_000_000
_UNREADABLE = OSError, EOFError, MemoryError, RuntimeError, zipfile.BadZipFile, zlib.error
_MALFORMED = ValueError, LookupError, TypeError  # what a missing or misshapen array leads to


class DamagedError(InputError):
    pass


def read_population(path: Path) -> Population:
    check_guards(path)
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                raise ValueError(f"it unpacks to more than the limit of {MAX_BYTES // 10**9} GB")
        with np.load(path, allow_pickle=False) as arrays:
            if arrays["format"] > FORMAT:
                raise InputError(f"{path}: was written by a newer neuroevo. Upgrade to open it.")
            return _population(migrations.archive(dict(arrays)))
    except (*_UNREADABLE, *_MALFORMED) as error:
        cause = str(error).partition("\n")[0] or "its data cannot be read"
        raise DamagedError(f"{path}: is damaged ({cause}).") from None


def write_population(path: Path, population: Population) -> None:
    """The hall of fame follows the genomes, and has no scores."""
    genomes, hall = population.genomes + population.hall_of_fame, len(population.hall_of_fame)
    with replacing(path) as file:
        np.savez(
            file,
            format=FORMAT,
            hall_of_fame=hall,
            generation=population.generation,
            anatomy=genomes[0].spec.model_dump_json().encode(),
            ids=[genome.id for genome in genomes],
            gains=population.fitness,
            floors=population.constraints,
            ledger=np.empty((len(population.genomes), 0))
            if population.genome_state is None
            else population.genome_state,
            notes=json.dumps(population.state).encode(),
            numbers=np.array([genome.numbers for genome in genomes], float),
            sizes=[(len(genome.nodes), len(genome.links)) for genome in genomes],
            nodes=np.frombuffer(b"".join(genome.nodes.data for genome in genomes), NODE),
            links=np.frombuffer(b"".join(genome.links.data for genome in genomes), LINK),
        )


def newest_population(run: RunFolder) -> Population:
    if not (files := run.checkpoint_files()):
        raise InputError(f"{run.path}: no generation has finished yet. Wait for one, or resume the run.")
    return read_population(files[0])


def _population(arrays: Any) -> Population:
    spec = GenomeSpec.model_validate_json(arrays["anatomy"].item())
    nodes, links, sizes, fitness = arrays["nodes"], arrays["links"], arrays["sizes"], arrays["gains"]
    if (nodes.dtype, links.dtype) != (NODE, LINK) or sizes.sum(axis=0).tolist() != [len(nodes), len(links)]:
        raise ValueError("its arrays do not fit together")
    tuned, genome_state = arrays["numbers"], arrays["ledger"]
    scored = len(sizes) - int(arrays["hall_of_fame"])
    if tuned.shape != (len(sizes), len(spec.ranges)) or genome_state.shape[:-1] != (scored,):
        raise ValueError("its arrays do not fit together")
    genes = tuned, nodes["bias"], nodes["response"], links["weight"]
    numbers = fitness[fitness != UNDEFINED], genome_state, *genes
    if fitness.ndim != 2 or len(fitness) != scored or not all(np.isfinite(each).all() for each in numbers):
        raise ValueError("a score or a gene is not a number")
    if (nodes["activation"] >= len(ACTIVATIONS)).any() or (nodes["aggregation"] >= len(AGGREGATIONS)).any():
        raise ValueError("a node has an unknown function")
    inputs = len(spec.sensors.names)
    genomes = []
    node_ends, link_ends = np.cumsum(sizes[:-1], axis=0).T
    parts = arrays["ids"].tolist(), np.split(nodes, node_ends), np.split(links, link_ends), tuned.tolist()
    for genome_id, own_nodes, own_links, own_numbers in zip(*parts, strict=True):
        _check_wiring(own_nodes, own_links, inputs, len(spec.outputs))
        # A view would keep the whole archive in memory for as long as one genome survived.
        genomes.append(Genome(genome_id, spec, own_nodes.copy(), own_links.copy(), tuple(own_numbers)))
    constraints, state = tuple(arrays["floors"].tolist()), dict(json.loads(arrays["notes"].item()))
    return Population(
        int(arrays["generation"]),
        tuple(genomes[:scored]),
        fitness,
        constraints,
        genome_state if genome_state.size else None,
        state,
        tuple(genomes[scored:]),
    )


def _check_wiring(nodes: NDArray[Any], links: NDArray[Any], inputs: int, width: int) -> None:
    """`width` is the number of outputs of a module."""
    modules = int(np.count_nonzero(nodes["key"] < FIRST_HIDDEN_KEY)) // max(width, 1)
    keys, sources = set(nodes["key"].tolist()), links["source"]
    named = {
        *range(width * max(modules, 1)),
        *links["target"].tolist(),
        *sources[(sources >= 0) | (sources < -inputs)].tolist(),
    }
    if not named <= keys or len(nodes) > MAX_NODES or len(links) > MAX_LINKS or modules > MAX_MODULES:
        raise ValueError("a genome is too large, or has a link that leads nowhere")
