"""A network's outputs. The exports take their names, keys and meanings from here alone."""

from arena.brains.network import Network

MEANINGS = {
    "toward": "Clamp it to -1..1. The share of the run speed toward `enemy`; negative backs away.",
    "strafe": "Clamp it to -1..1. The share of the run speed across that line; positive is to the right.",
    "shoot": "Above 0, fire at `enemy`.",
    "jump": "Above 0, jump if on the ground.",
}
USE = (
    "With (x, y) the unit vector from the bot to `enemy`, the bot wants the velocity run_speed * "
    "(toward * x - strafe * y, toward * y + strafe * x), shortened to run_speed if it is longer. "
    "The game, not the network, turns to face `enemy`, aims, chooses the weapon and brakes before a pit. "
    "The command stands until the next decision."
)


def output_keys(network: Network) -> dict[str, int]:
    """The key of each output's node, by name, in the order in which an export gives them."""
    return {name: key for key, name in enumerate(network.output_names)}
