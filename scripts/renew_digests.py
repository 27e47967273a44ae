"""Make tests/digests again with today's code: python scripts/renew_digests.py"""

import runpy
import sys
from pathlib import Path

if __name__ == "__main__":
    sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))
    runpy.run_module("digests.cases")["renew"]()
