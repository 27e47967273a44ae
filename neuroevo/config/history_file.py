"""Reading a player's earlier matches, from recordings or from a saved history."""

import math
import os
from pathlib import Path

from arena import FIRING_SECONDS, PLAYER, Gives, InputError, shorten
from neuroevo.contrib.activities import Episode, History, Observer, Sighting, Terrain
from neuroevo.storage import migrations
from neuroevo.storage.catalog import NotFoundError, files_in
from neuroevo.storage.documents import Document
from neuroevo.storage.recording import MAX_BYTES, Recording

MAX_FILES = 100
_PERSON = "person"  # the bot's name in a recording of live play


def read_history(path: Path) -> History:
    """From a recording, a saved history, or a folder of those in the order of their names."""
    if not os.path.exists(path):  # noqa: PTH110 (unlike `Path.exists`, it takes any typed name)
        raise NotFoundError(f"there is no recording or folder {shorten(str(path))!r}. Check the path.")
    matches, found = [], False
    for file in _oldest_first(path) if path.is_dir() else [path]:
        document = Document.from_json(file, MAX_BYTES)
        if "stints" in document.data:
            matches += [(stint.map, list(stint.episodes)) for stint in document.validate(History).stints]
        elif "tick_rate" in document.data:
            recording = migrations.recording(document).validate(Recording)
            matches.append(watch_recording(recording, _player_in(recording, file)))
        else:
            continue  # a folder may hold other JSON too
        found = True
    if not found:
        problem = "holds no recordings" if path.is_dir() else "is not a recording"
        raise InputError(f"{path}: {problem}. `neuroevo play` and `neuroevo match --record FILE` make them.")
    return History.of(matches)


def watch_recording(recording: Recording, agent_index: int) -> tuple[str, list[Episode]]:
    xs, ys = zip(*(point for ring in recording.map.open for point in ring), strict=True)
    items = [(item.kind, Gives[item.gives.upper()], item.x, item.y) for item in recording.map.items]
    terrain = Terrain((min(xs), min(ys), max(xs), max(ys)), items)
    observer, actor, rate = Observer(terrain), recording.agents[agent_index], recording.tick_rate
    track = actor.track
    shots = {each.frame for each in recording.events if each[1:3] == ("shot", agent_index)}
    stride, fired_at = recording.ticks_per_decision, -math.inf
    for frame in range(1, recording.frames):
        time, before = (frame + 1) / rate, max(frame - stride, 0)
        if not all(track.alive[before : frame + 1]):
            observer.lose()
            fired_at = -math.inf
            continue
        spent = track.weapon[frame] == track.weapon[frame - 1] and track.ammo[frame] < track.ammo[frame - 1]
        if spent or frame in shots:  # a projectile makes no event, and ammunition may be endless
            fired_at = frame / rate
        if (frame + 1) % stride == 0:  # the frame that the next decision sees
            x, y, pace = track.x[frame], track.y[frame], rate / (frame - before)
            velocity = (x - track.x[before]) * pace, (y - track.y[before]) * pace
            health, firing = track.health[frame] / actor.full_health, time - fired_at < FIRING_SECONDS
            observer.see(Sighting(time, (x, y), velocity, firing, health, track.intensity[frame] / 100))
    return terrain.fingerprint, observer.episodes


def _oldest_first(folder: Path) -> list[Path]:
    files = files_in(folder, ".json", ".json.gz")
    if len(files) > MAX_FILES:
        advice = "Put those to learn from in a folder of their own"
        raise InputError(
            f"{folder}: holds {len(files):,} JSON files, and the limit is {MAX_FILES}. {advice}."
        )
    # So play.json.gz comes before play-2.json.gz, and that before play-10.json.gz.
    return sorted(files, key=lambda file: (len(file.name), file.name))


def _player_in(recording: Recording, file: Path) -> int:
    names = [agent.bot for agent in recording.agents]
    if _PERSON in names:
        return names.index(_PERSON)
    if recording.agents[PLAYER].team != 0:
        raise InputError(f"{file}: has no player to learn from. Record a match with a team of two or more.")
    return PLAYER
