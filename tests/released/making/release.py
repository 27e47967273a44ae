"""The release's own tree, and the folder that is being made of it."""

import sys
from pathlib import Path

import neuroevo

TREE, OUT = map(Path, sys.argv[1:3])
assert Path(neuroevo.__file__).is_relative_to(TREE), "this is not the release's code"
