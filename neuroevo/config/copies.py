"""Copies of bots and maps in a folder, so that it stands alone."""

import itertools
from collections.abc import Sequence
from pathlib import Path

from arena import Bot, BuiltIn, Map
from neuroevo.config.bot_family import write_bot
from neuroevo.config.match_spec import GENERATED, SELF, MatchSpec
from neuroevo.config.network_file import network_json
from neuroevo.config.scenario import FORMAT
from neuroevo.storage.outputs import write_json, write_text, write_toml


class Copies:
    """Each method returns the copy's path from the folder."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._originals: dict[str, object] = {}

    def bot(self, bot: Bot) -> str:
        if bot.engine or bot == SELF:
            return bot.name
        if isinstance(bot.script, BuiltIn):
            if (data := bot.script.data()) is None:
                return bot.script.name
            copy = self._stem("bots", bot.name, bot) + ".json"
            write_json(self._folder / copy, data)
            return f"{bot.script.name}:{copy}"
        stem = self._stem("bots", bot.name, bot)
        if bot.script:
            write_text(self._folder / f"{stem}.py", bot.script.source)
            if bot.network:
                write_json(self._folder / f"{stem}.json", network_json(bot.network))
            return f"{stem}.py:{bot.script.class_name}"
        write_bot(self._folder / f"{stem}.toml", bot)
        return f"{stem}.toml"

    def match(self, specs: Sequence[MatchSpec]) -> dict[str, tuple[str, ...]]:
        """The settings that name their bots and maps, or their scenarios."""
        if (spec := specs[0]).scenario:
            return {"scenario": tuple(itertools.starmap(self.scenario, enumerate(specs, start=1)))}
        cast = {key: tuple(map(self.bot, getattr(spec, key))) for key in ("partners", "opponents", "rivals")}
        return cast | {"maps": tuple(map(self.map, spec.maps))}

    def map(self, level_map: Map) -> str:
        if level_map == GENERATED:
            return level_map.name
        copy = self._stem("maps", level_map.name, level_map.toml) + ".toml"
        write_text(self._folder / copy, level_map.toml)
        return copy

    def scenario(self, number: int, spec: MatchSpec) -> str:
        """It lies beside the folders of the others, as a stored name may not lead upward."""
        assert spec.scenario
        file = spec.scenario.model_dump(mode="json")
        file |= {"format": FORMAT, "seconds": spec.seconds}
        file["enemy"] = [
            post | {"bot": self.bot(bot)} for post, bot in zip(file["enemy"], spec.opponents, strict=True)
        ]
        file |= {"map": self.map(spec.maps[0]), "players": list(map(self.bot, spec.partners))}
        file["rules"] = spec.rules.model_dump(mode="json")
        write_toml(self._folder / (copy := f"scenario-{number}.toml"), file)
        return copy

    def _stem(self, kind: str, name: str, original: object) -> str:
        """Two different things with one name get numbers."""
        stem = name.translate(str.maketrans("#@/\\:", "-----")).strip(". ")[:100] or "unnamed"
        names = (f"{kind}/{stem}{f'-{number}' if number > 1 else ''}" for number in itertools.count(1))
        return next(name for name in names if self._originals.setdefault(name.lower(), original) == original)
