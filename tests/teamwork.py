"""Small files for the tests of flags and orders in pages and recordings."""

from pathlib import Path

RECORDING = Path(__file__).parent / "fixtures/recording-2-flags.json.gz"

# One open field, with the teams at its ends and a block of wall at one side.
FIELD = """
size = [1900, 900]
spawn = [{ at = [150, 450] }, { at = [1750, 450] }]
wall = [{ points = [[800, 0], [1100, 0], [1100, 200], [800, 200]] }]
"""
IN_THE_WALL = 950, 100
SOLDIER = """
[[rule]]
use = "vocal"
[[rule]]
use = "obedient"
[[rule]]
do = "wait"
"""
SERGEANT = """
[[rule]]
when = "time > 0.65"
do = "order_attack"
[[rule]]
do = "wait"
"""


def write_cast(folder):
    """The paths of a map, a bot that only does as it is told, and one that only sends it for the flag."""
    texts = {"field": FIELD, "soldier": SOLDIER, "sergeant": SERGEANT}
    for name, text in texts.items():
        (folder / f"{name}.toml").write_text(text)
    return [str(folder / f"{name}.toml") for name in texts]
