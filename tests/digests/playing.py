"""What is shipped, by today's files and manual, and the digest of a case."""

import hashlib
import json
import re
import tempfile
from pathlib import Path
from typing import Any

from released.surface import answer, neuroevo, read, rounded, table

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
DIGESTS, NETWORK = HERE / "digests.json", HERE / "senses.json"
RENEW = "python scripts/renew_digests.py"
FIGURES = "kills", "deaths", "damage_dealt", "damage_taken", "stuck"


def names(page: str, heading: str) -> list[str]:
    return [name for row in table(ROOT / "docs" / page, heading) for name in re.findall(r"`(\w+)", row[0])]


def shipped() -> dict[str, list[str]]:
    """All that the cases must use between them."""
    manual = (ROOT / "docs/experiments.md").read_text("utf-8")

    def files(kind: str) -> list[str]:
        return sorted(path.stem for path in (ROOT / "configs" / kind).glob("*.toml"))

    def choices(setting: str) -> list[str]:
        row = re.findall(rf"(?m)^\| `{setting}` \|.*", manual)[0]
        return sorted(set(re.findall(r'`"(\w+)"`', row)))

    # The listing has those that are not files too.
    listed = re.findall(r"(?m)^([a-z][\w-]*) ", neuroevo("bots").split("\n\n")[0])[1:]
    return {
        "bot": sorted({*listed, *files("bots")}),
        "map": [*files("maps"), "generated-7"],
        "scenario": files("scenarios"),
        "game": files("games"),
        **{setting: choices(setting) for setting in ("mode", "physics", "optimizer", "selection")},
        "action": names("bots.md", "Action"),
        "fact": [
            name for name in names("bots.md", "Fact") if name not in ("network", "acting")
        ],  # only in scores
        "sensor group": names("bots.md", "Group"),
    }


def stored() -> tuple[int, dict[str, list[str]], dict[str, Any]]:
    """The version of the rules, what the cases use, and the cases."""
    cases = read(DIGESTS)
    return cases.pop("rules_version"), cases.pop("uses"), cases


def digest_of(words: list[str]) -> str:
    return hashlib.sha256(json.dumps(_outcome(words), sort_keys=True).encode()).hexdigest()[:12]


def _outcome(words: list[str]) -> Any:
    """Damage is given to the last bit, so the least change of course shows."""
    if words[0] == "match":
        rows = map(json.loads, neuroevo(*words, "--workers", 1, "--json").splitlines())
        return [[row["score"], [[agent[key] for key in FIGURES] for agent in row["agents"]]] for row in rows]
    if words[0] == "compare":
        bots = answer(*words, "--workers", 1)["bots"]
        return rounded([{name: found["mean"] for name, found in bot["metrics"].items()} for bot in bots])
    with tempfile.TemporaryDirectory() as run:
        neuroevo(*words, "--out", run, "--workers", 1)
        status = answer("status", run)
    return [status["digest"], status["champion"]]
