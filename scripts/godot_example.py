"""A copy of the Godot example, played without a screen. It needs `godot`, or NEUROEVO_GODOT."""

import json
import os
import shutil
import subprocess
from pathlib import Path
from typing import Any

import neuroevo
from scripts.sections import ROOT


class GodotExample:
    def __init__(self, folder: Path) -> None:
        shutil.copytree(ROOT / "examples" / "godot", folder, dirs_exist_ok=True)
        self.folder, self.game = folder, folder / "game.toml"

    def add(self, bots: dict[str, Any]) -> None:
        for name, bot in bots.items():
            neuroevo.export(bot, self.folder, godot=True, name=name, game=self.game)
        self._run("--import", "--frame-delay", 1000)

    def trials(self, *words: object, script: str | Path = "trials.gd") -> list[dict[str, Any]]:
        said = self._run("--fixed-fps", 30, "--script", script, "--", *words)
        return [json.loads(line) for line in said.splitlines() if line.startswith("{")]

    def _run(self, *words: object) -> str:
        command = [os.environ.get("NEUROEVO_GODOT", "godot"), "--headless", *map(str, words)]
        return subprocess.check_output(command, cwd=self.folder, text=True, timeout=3600)
