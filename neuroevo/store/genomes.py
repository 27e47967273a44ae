"""Populations as NumPy archives, which hold plain arrays and carry their own checksums."""

import zipfile
import zlib
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.brains.network import MAX_LINKS, MAX_NODES
from arena.brains.neurons import ACTIVATIONS, AGGREGATIONS
from arena.inputs import InputError
from neuroevo.evolution.genome import LINK, NODE, Anatomy, Genome
from neuroevo.evolution.nsga2 import Population
from neuroevo.store.files import replacing

FORMAT = 1
MAX_BYTES = 2_000_000_000


class DamagedError(InputError):
    pass


def write_population(path: Path, population: Population) -> None:
    genomes = population.genomes
    with replacing(path) as file:
        np.savez(
            file,
            format=FORMAT,
            generation=population.generation,
            anatomy=genomes[0].anatomy.model_dump_json().encode(),
            ids=[genome.id for genome in genomes],
            gains=population.gains,
            sizes=[(len(genome.nodes), len(genome.links)) for genome in genomes],
            nodes=np.frombuffer(b"".join(genome.nodes.data for genome in genomes), NODE),
            links=np.frombuffer(b"".join(genome.links.data for genome in genomes), LINK),
        )


def read_population(path: Path) -> Population:
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                raise ValueError(f"it unpacks to more than the limit of {MAX_BYTES // 10**9} GB")
        with np.load(path, allow_pickle=False) as arrays:
            if arrays["format"] > FORMAT:
                raise InputError(f"{path}: was written by a newer neuroevo. Upgrade to open it.")
            return _population(arrays)
    except (
        OSError,
        EOFError,
        ValueError,
        LookupError,
        TypeError,
        MemoryError,
        RuntimeError,
        zipfile.BadZipFile,
        zlib.error,
    ) as error:
        raise DamagedError(f"{path}: is damaged ({str(error).splitlines()[0]}).") from None


def _population(arrays: Any) -> Population:
    anatomy = Anatomy.model_validate_json(arrays["anatomy"].item())
    nodes, links, sizes, gains = arrays["nodes"], arrays["links"], arrays["sizes"], arrays["gains"]
    if (nodes.dtype, links.dtype) != (NODE, LINK) or sizes.sum(axis=0).tolist() != [len(nodes), len(links)]:
        raise ValueError("its arrays do not fit together")
    numbers = gains, nodes["bias"], nodes["response"], links["weight"]
    if gains.ndim != 2 or len(gains) != len(sizes) or not all(np.isfinite(each).all() for each in numbers):
        raise ValueError("a score or a gene is not a number")
    if nodes["activation"].max() >= len(ACTIVATIONS) or nodes["aggregation"].max() >= len(AGGREGATIONS):
        raise ValueError("a node has an unknown function")
    node_ends, link_ends = np.cumsum(sizes[:-1], axis=0).T
    genes = zip(arrays["ids"].tolist(), np.split(nodes, node_ends), np.split(links, link_ends), strict=True)
    inputs = len(anatomy.sensors.names)
    genomes = []
    for genome_id, own_nodes, own_links in genes:
        _check_wiring(own_nodes, own_links, inputs, len(anatomy.outputs))
        # A view would keep the whole archive in memory for as long as one genome survived.
        genomes.append(Genome(genome_id, anatomy, own_nodes.copy(), own_links.copy()))
    return Population(int(arrays["generation"]), tuple(genomes), gains)


def _check_wiring(nodes: NDArray[Any], links: NDArray[Any], inputs: int, outputs: int) -> None:
    keys, sources = set(nodes["key"].tolist()), links["source"]
    named = {
        *range(outputs),
        *links["target"].tolist(),
        *sources[(sources >= 0) | (sources < -inputs)].tolist(),
    }
    if not named <= keys or len(nodes) > MAX_NODES or len(links) > MAX_LINKS:
        raise ValueError("a genome is too large, or has a link that leads nowhere")
