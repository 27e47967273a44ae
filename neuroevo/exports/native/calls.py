"""The calls that a host would make to one bot over a match in the arena, and the commands that it would get.

As bytes, each is eight doubles: its kind, then its arguments. A decision is followed by its world's
answers, and by its records.
"""

from collections.abc import Iterator
from enum import IntEnum, auto
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena import (
    DOORS,
    FIRING_SECONDS,
    FlagState,
    Guest,
    Happening,
    Int32,
    Match,
    Setup,
    StandIn,
    Table,
    blank,
    flag_of,
    layout,
    new_guest,
    pack_signal,
    point,
    records,
    reports,
)

NUMBERS = 8
_LENGTHS = "x", "y", "z", "vx", "vy"


class Kind(IntEnum):
    CREATE = 0  # the agent, how many there are, the seed, and how many of them are on the first team
    RESET = auto()
    DECIDE = auto()  # the time, and the counts of contacts, of projectiles and of answers
    NOTE_HIT = auto()
    NOTE_DEATH = auto()
    NOTE_PICKUP = auto()
    NOTE_FLAG = auto()
    NOTE_SCORE = auto()
    NOTE_HALF_TIME = auto()
    NOTE_MESSAGE = auto()
    SET_PLAYER = auto()
    SET_UNIT = auto()
    NOTE_DOWN = auto()
    NOTE_WAVE = auto()
    USE_WORLD = auto()
    ADD_ITEM = auto()


class Call(NamedTuple):
    kind: Kind
    numbers: tuple[float, ...]
    records: tuple[NDArray[Any], ...] = ()  # the body, the contacts, the projectiles and the command
    answers: tuple[tuple[float, float, float], ...] = ()

    def __bytes__(self) -> bytes:
        head = np.array([self.kind, *self.numbers, len(self.answers), *[0] * NUMBERS][:NUMBERS], "<f8")
        return b"".join(each.tobytes() for each in (head, np.array(self.answers, "<f8"), *self.records))


def calls_in(setup: Setup, seed: int, index: int = 0) -> Iterator[Call]:
    """The commands are the engine's own."""
    match = Match(setup, seed)
    world, agents, was_alive = match.state[0], match.state["agents"][0, : len(setup.seats)], False
    yield Call(Kind.CREATE, (index + 1, len(agents), seed, len(setup.team)))
    yield Call(Kind.SET_PLAYER, (int(agents["player"][index]) + 1,))
    for place, unit in enumerate(agents["kind"]["unit"].tolist()):
        if unit:
            yield Call(Kind.SET_UNIT, (place + 1, unit))
    if has_flags := setup.mode.has_flags:
        yield from (_at_home(match, 0.0, team) for team in range(2))
    while not match.over:
        match.step(0, then_look=True)
        time, alive = float(world["time"]), bool(agents["alive"][index])
        if alive and not was_alive:
            yield Call(Kind.RESET, (time,))
        decides = alive and world["tick"] == world["next_decision"]
        seen = _reports(match, index) if decides else ()
        if seen and has_flags:
            lead, seconds_left = agents["standings"][["lead", "seconds_left"]][index].item()
            yield Call(Kind.NOTE_SCORE, (time, lead, seconds_left))
        if seen and setup.mode.has_horde:
            yield from _of_waves(match, index)
        match.step()
        messages = _messages(match, time)
        # It hears those before it in time for this decision, and the others after.
        yield from (call for speaker, call in messages.items() if speaker < index)
        if seen:
            _, contacts, shots = seen
            # Those before it have decided by the time that it does.
            contacts["following"][:index] = agents["blackboard"]["following"][:index] + 1
            contacts["signal"][:index] = _signals(match)[:index]
            yield Call(Kind.DECIDE, (time, len(contacts), len(shots)), (*seen, _command(match, index)))
        yield from (call for speaker, call in messages.items() if speaker >= index)
        yield from _events(match, time)
        was_alive = bool(agents["alive"][index])


def with_world(calls: list[Call], setup: Setup) -> list[Call]:
    """For a bot that has no map. Its commands will differ, so they must be `answered`."""
    scale, sites = setup.rules.scale, setup.map.tables["items"].tolist()
    told = [Call(Kind.USE_WORLD, ())]
    told += [Call(Kind.ADD_ITEM, (kind, x / scale, y / scale)) for x, y, kind in sites]
    return [each for call in calls for each in (call, *(told if call.kind == Kind.CREATE else ()))]


def answered(calls: list[Call], setup: Setup) -> list[Call]:
    """With the commands that a library of the first bot gives, by running its code here."""
    level = None if any(call.kind == Kind.USE_WORLD for call in calls) else setup.map
    world, made = StandIn(setup.map, setup.rules), []
    for call in calls:
        if call.kind == Kind.CREATE:
            state, _scratch = new_guest(setup.bots[0], level, setup.rules)
            guest = records(state, Guest)[0]
        elif call.kind == Kind.DECIDE:
            call = call._replace(records=(*call.records[:-1], np.zeros(1, layout(reports.Command))))
        status = reports.Status(world.serve(guest)) if call.kind == Kind.USE_WORLD else make_call(guest, call)
        assert status == reports.Status.OK, reports.STATUS_TEXTS[status]
        made.append(call._replace(answers=tuple(world.answers)))
        world.answers.clear()
    return made


def make_call(guest: Guest, call: Call) -> reports.Status:
    """A decision writes its command into the call's last record."""
    if call.kind == Kind.CREATE:
        agent, count, seed, first_team = map(int, call.numbers)
        teams = (np.arange(count) >= first_team).astype(np.int32)
        return reports.Status(DOORS["join"](guest, agent, _table(Int32, teams), seed))
    if call.kind == Kind.DECIDE:
        body, contacts, shots, command = call.records
        tables = _table(reports.Contact, contacts), _table(reports.Projectile, shots)
        return reports.Status(DOORS["decide"](guest, call.numbers[0], body[0], *tables, command[0]))
    return reports.Status(DOORS[call.kind.name.lower()](guest, *call.numbers))


def _table(kind: Any, rows: NDArray[Any]) -> Any:
    point(table := blank(Table[kind]), rows)
    return table


def _copied(kind: type, source: NDArray[Any], scale: float) -> NDArray[Any]:
    """With the fields of the same names."""
    copy = np.zeros(len(source), layout(kind))
    for name in set(copy.dtype.names or ()).intersection(source.dtype.names or ()):
        copy[name] = source[name] / scale if name in _LENGTHS else source[name]
    return copy


def _reports(match: Match, index: int) -> tuple[NDArray[Any], ...]:
    match.observation(index)
    world, scale = match.state[0], match.setup.rules.scale
    agents = match.state["agents"][0, : len(match.agents)]
    own, time = agents[index : index + 1], world["time"]
    body = _copied(reports.Body, own, scale)
    body["cooldown"], body["touching_agent"] = own["reload"], own["touching"] != 0
    body["emptied"] = own["owns"] * (own["ammo"] == 0)
    body["waypoint_x"], body["waypoint_y"] = (own["waypoint"][axis] / scale for axis in "xy")

    contacts, known = _copied(reports.Contact, agents, scale), own["contacts"][0, : len(agents)]
    contacts["agent"], contacts["following"] = agents["index"] + 1, agents["blackboard"]["following"] + 1
    contacts["signal"] = _signals(match)
    contacts["seen"] = known["seen"] | (known["hidden_at"] < time)  # it may not have reacted yet
    contacts["heard"], contacts["firing"] = known["sensed"], time - agents["fired_at"] < FIRING_SECONDS

    flying = world["projectiles"][: world["projectile_count"]]
    hostile = flying[agents["team"][flying["shooter"]] != own["team"]][: reports.MAX_REPORTED_PROJECTILES]
    shots = _copied(reports.Projectile, hostile, scale)
    shots["shooter"] += 1
    return body, np.delete(contacts, index), shots


def _of_waves(match: Match, index: int) -> Iterator[Call]:
    agents, scale = match.state["agents"][0, : len(match.setup.team)], match.setup.rules.scale
    yield Call(Kind.NOTE_WAVE, agents["standings"][["wave", "enemies_left"]][index].item())
    for place, (x, y, until, revived) in enumerate(agents["down"].tolist()):
        if until > match.world.time:
            yield Call(Kind.NOTE_DOWN, (place + 1, x / scale, y / scale, until, revived))


def _command(match: Match, index: int) -> NDArray[Any]:
    agent, scale = match.state["agents"][0, index], match.setup.rules.scale
    command = _copied(reports.Command, np.array([agent["blackboard"]["command"]]), 1)
    command["target"] += 1
    command["following"] = agent["blackboard"]["following"] + 1
    command["signal"], board = _signals(match)[index], agent["blackboard"]
    command["rule"], command["attack_rule"] = max(board["rule"], 0), max(board["attack_rule"], 0)
    if board["on_route"]:
        command[["has_goal", "goal_x", "goal_y"]] = 1, board["goal"]["x"] / scale, board["goal"]["y"] / scale
    for what, actor, about, x, y, kind in _happenings(match):
        if what == Happening.MESSAGE and actor == index:
            command[["say", "say_about", "say_x", "say_y"]] = kind, about + 1, x / scale, y / scale
    return command


def _signals(match: Match) -> list[int]:
    return [pack_signal(agent.blackboard.signal) for agent in match.agents]


def _happenings(match: Match) -> list[Any]:
    return list(match.state["events"][0, : match.world.event_count].tolist())


def _messages(match: Match, time: float) -> dict[int, Call]:
    """By speaker. An order that no route leads to is left out, as the library would refuse it."""
    messages, scale = {}, match.setup.rules.scale
    for what, speaker, about, x, y, kind in _happenings(match):
        if what == Happening.MESSAGE:
            numbers = time, speaker + 1, int(kind), about + 1, x / scale, y / scale
            messages[speaker] = Call(Kind.NOTE_MESSAGE, numbers)
        elif what == Happening.NO_WAY:
            messages.pop(speaker, None)
    return messages


def _at_home(match: Match, time: float, team: int) -> Call:
    base, scale = flag_of(match.world, team).home, match.setup.rules.scale
    return Call(Kind.NOTE_FLAG, (time, team, FlagState.HOME.value, 0, base.x / scale, base.y / scale))


def _events(match: Match, time: float) -> Iterator[Call]:
    world, scale = match.state[0], match.setup.rules.scale
    for what, actor, victim, x, y, amount in _happenings(match):
        if what == Happening.DAMAGE:
            way = world["agents"][victim]["attacked_from"].tolist()
            yield Call(Kind.NOTE_HIT, (time, actor + 1, victim + 1, amount, *way))
        elif what == Happening.DEATH:
            if actor == victim:  # a fall does no damage here, but a game tells of it as a hit
                yield Call(Kind.NOTE_HIT, (time, 0, victim + 1, 0.0, 0.0, 0.0))
            yield Call(Kind.NOTE_DEATH, (victim + 1,))
        elif what == Happening.PICKUP:
            yield Call(Kind.NOTE_PICKUP, (actor + 1, x / scale, y / scale, amount))
        elif what == Happening.FLAG_TAKEN:
            yield Call(Kind.NOTE_FLAG, (time, int(amount), FlagState.CARRIED.value, actor + 1, 0.0, 0.0))
        elif what == Happening.FLAG_DROPPED:
            yield Call(Kind.NOTE_FLAG, (time, int(amount), FlagState.DROPPED.value, 0, x / scale, y / scale))
        elif what in (Happening.FLAG_RETURNED, Happening.FLAG_CAPTURED):
            yield _at_home(match, time, int(amount))
        elif what == Happening.HALF_TIME:
            yield Call(Kind.NOTE_HALF_TIME, ())
            yield from (_at_home(match, time, team) for team in range(2))
