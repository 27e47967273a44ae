"""One game of ViZDoom: starting it, pressing its buttons, and mirroring it in the arena's world."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import chdir, contextmanager
from typing import Any

import numpy as np
import vizdoom
from numpy.typing import NDArray

from arena import COMPANION, Gives, Glimpse, Intent, Match, Setup, blank, intend, layout, mirror
from neuroevo.engines.doom.acs import FIXED, ITEM_WORDS, ITEMS_TO_A_WORD, READINGS, reporting_script
from neuroevo.engines.doom.janitor import tended_folder
from neuroevo.executors.jobs import WorkError
from neuroevo.executors.processes import ctrl_c_held
from neuroevo.levels.wad_writer import SCALE, map_of, write_wad

# With one host, Doom opens no network socket. With more, it would listen on every interface.
_ARGUMENTS = (
    "-host 1 -deathmatch +teamplay 1 +teamdamage 0 +team 0 +name Companion +sv_forcerespawn 1 "
    "+viz_respawn_delay 1 +sv_spawnfarthest 1 +sv_itemrespawn 1 +sv_weaponstay 1 +sv_noautoaim 1 "
    "+sv_nocrouch 1 +neverswitchonpickup 1 +viz_bots_path bots.cfg"
)
FIST, SLOTS = 1, {"pistol": 2, "shotgun": 3, "chaingun": 4, "rocket": 5, "plasma": 6}
BUTTONS = [
    *("MOVE_FORWARD_BACKWARD_DELTA", "MOVE_LEFT_RIGHT_DELTA", "TURN_LEFT_RIGHT_DELTA", "ATTACK"),
    *(f"SELECT_WEAPON{slot}" for slot in (FIST, *SLOTS.values())),
]
OWN_VARIABLES = [
    *("ANGLE", "VELOCITY_X", "VELOCITY_Y", "DAMAGECOUNT", "SELECTED_WEAPON", "ATTACK_READY"),
    *(f"{kind}{slot}" for kind in ("WEAPON", "AMMO") for slot in SLOTS.values()),
]
_FAILURES = vizdoom.ViZDoomErrorException, vizdoom.ViZDoomUnexpectedExitException

_PROJECTILES = {"Rocket": "rocket", "PlasmaBall": "plasma"}

THRUST = 1 / 32  # Doom's units a tic, for each step of a button
MOST_FORWARD, MOST_SIDEWAYS = 50, 40
LONGEST_WARM_UP = 350  # tics


@contextmanager
def _launched(setup: Setup, seed: int, filming: bool) -> Iterator[Any]:
    """Only a fresh game repeats from its seed."""
    game = vizdoom.DoomGame()
    with tended_folder() as (folder, note_instance):
        script = reporting_script(len(setup.bots), len(setup.map.tables["items"]))
        write_wad(folder / "level.wad", map_of(setup.map, setup.rules), script)
        others = {f"Bot{index}": int(index >= len(setup.team)) for index in range(1, len(setup.bots))}
        entries = (
            f"{{ name {name} aiming 100 perfection 100 reaction 100 isp 100 team {team} }}\n"
            for name, team in others.items()
        )
        (folder / "bots.cfg").write_text("".join(entries))
        _configure(game, setup, filming)
        game.set_seed((seed ^ seed >> 32) & 0xFFFFFFFF)
        try:
            # It writes its settings wherever it starts, and would die of Ctrl-C without clearing up.
            with chdir(folder), ctrl_c_held():
                game.init()
            note_instance(game.get_instance_id())
            for name in others:
                game.send_game_command(f"addbot {name}")
            yield game
        except _FAILURES as error:
            raise WorkError(
                f"Doom failed in the match with seed {seed} on {setup.map.name}: {error}"
            ) from None
        finally:
            game.close()


def _configure(game: Any, setup: Setup, filming: bool) -> None:
    game.set_doom_scenario_path("level.wad")
    game.add_game_args(_ARGUMENTS)
    game.set_window_visible(False)
    bot = setup.team[0]
    game.set_objects_info_enabled(
        bool(bot.script or (bot.network and "projectiles" in bot.network.sensors.groups))
    )
    game.set_screen_format(vizdoom.ScreenFormat.RGB24 if filming else vizdoom.ScreenFormat.DOOM_256_COLORS8)
    game.set_screen_resolution(
        vizdoom.ScreenResolution.RES_512X384 if filming else vizdoom.ScreenResolution.RES_160X120
    )
    game.set_render_hud(filming)
    game.set_available_buttons([getattr(vizdoom.Button, name) for name in BUTTONS])
    names = [
        *OWN_VARIABLES,
        *(f"USER{1 + each}" for each in range(ITEM_WORDS + len(setup.bots) * len(READINGS))),
    ]
    game.set_available_game_variables([getattr(vizdoom.GameVariable, name) for name in names])


class _Scenery:
    """Doom's items and projectiles, as the mirror needs them at a decision."""

    def __init__(self, match: Match) -> None:
        self._world, self._rules = match.state[0], match.setup.rules
        self._agents = match.state["agents"][0, : len(match.agents)]
        level = match.setup.map
        self._items = [(level.kinds[kind], x, y) for x, y, kind in level.tables["items"].tolist()]
        self._shooters: dict[int, int] = {}

    def update_items(self, present: int) -> None:
        """`present` has a bit for each."""
        own, back_at, time = self._agents[COMPANION], self._world["item_back_at"], self._world["time"]
        believed = own["blackboard"]["empty_until"]
        owns = dict(zip(self._rules.weapons, own["owns"], strict=False))
        for index, (name, x, y) in enumerate(self._items):
            kind = self._rules.items[name]
            if kind.gives == Gives.WEAPON:  # in Doom, one that has been emptied cannot be taken again
                believed[index] = back_at[index] = math.inf if owns[name] else 0
            elif present >> index & 1:
                back_at[index] = 0
            elif not back_at[index]:
                back_at[index] = math.inf
                if self._closest_agent(x, y) == COMPANION:
                    believed[index] = time + kind.supply.returns_after

    def update_projectiles(self, objects: Sequence[Any]) -> None:
        """A projectile was fired by whoever was closest when it was first seen."""
        flying = [
            each for each in objects if each.name in _PROJECTILES and (each.velocity_x or each.velocity_y)
        ]
        known = self._shooters
        self._shooters = {
            each.id: known[each.id] if each.id in known else self._closest_agent(*_spot(each))
            for each in flying
        }
        for place, each in enumerate(flying):
            speed = math.hypot(each.velocity_x, each.velocity_y)
            weapon = self._rules.weapon_names.index(_PROJECTILES[each.name])
            flight = *_spot(each), each.velocity_x / speed, -each.velocity_y / speed
            self._world["projectiles"][place] = self._shooters[each.id], weapon, 0, *flight, math.inf
        self._world["projectile_count"] = len(flying)

    def _closest_agent(self, x: float, y: float) -> int:
        return int(((self._agents["x"] - x) ** 2 + (self._agents["y"] - y) ** 2).argmin())


def _spot(thing: Any) -> tuple[float, float]:
    return thing.position_x * SCALE, -thing.position_y * SCALE


def play_in_doom(match: Match, on_view: Callable[[NDArray[np.uint8]], None] | None = None) -> list[int]:
    """Returns the frags that Doom itself counted for each agent."""
    with _launched(match.setup, int(match.world.tally.seed), filming=on_view is not None) as game:
        session = _Session(match, game)
        while not match.over:
            session.step()
            if on_view:
                on_view(session.state.screen_buffer)
        return session.frags


class _Session:
    def __init__(self, match: Match, game: Any) -> None:
        self._match, self._game, self._scenery = match, game, _Scenery(match)
        self._agent, self._rules = match.state["agents"][0, COMPANION], match.setup.rules
        self._slots = [SLOTS[name] for name in self._rules.weapons]
        self._glimpses, self._intent = np.zeros(len(match.agents), layout(Glimpse)), blank(Intent)
        for _ in range(LONGEST_WARM_UP):  # Doom's bots join one by one, and may land on someone
            self._advance([0.0] * len(BUTTONS))
            if all(player["health"] > 0 for player in self._players):
                break
        self._at_start = self._players
        self._mirror(self._own, self._players)

    @property
    def frags(self) -> list[int]:
        return [
            int(now["frags"] - then["frags"]) for now, then in zip(self._players, self._at_start, strict=True)
        ]

    def step(self) -> None:
        if self._match.world.tick == self._match.world.next_decision:
            self._scenery.update_items(self._items)
            self._scenery.update_projectiles(self.state.objects or [])
        intend(self._match.state, self._intent)
        self._match.raise_failure()
        before = self._own, self._players
        self._advance(self._buttons() if self._agent["alive"] else [0.0] * len(BUTTONS))
        self._mirror(*before)

    def _advance(self, buttons: list[float]) -> None:
        self._game.set_action(buttons)
        self._game.advance_action()
        self.state = self._game.get_state()
        values = self.state.game_variables.tolist()
        self._own = dict(zip(OWN_VARIABLES, values, strict=False))
        words = values[len(OWN_VARIABLES) :][:ITEM_WORDS]
        self._items = sum(int(word) << ITEMS_TO_A_WORD * place for place, word in enumerate(words))
        starts = range(len(OWN_VARIABLES) + ITEM_WORDS, len(values), len(READINGS))
        self._players = [dict(zip(READINGS, values[start:], strict=False)) for start in starts]

    def _mirror(self, own_before: dict[str, float], players_before: list[dict[str, float]]) -> None:
        own, agent = self._own, self._agent
        dealt = own["DAMAGECOUNT"] > own_before["DAMAGECOUNT"]
        for index, (now, then) in enumerate(zip(self._players, players_before, strict=True)):
            angle = math.tau * now["angle"] / FIXED
            pose = now["x"] * SCALE / FIXED, -now["y"] * SCALE / FIXED, math.cos(angle), -math.sin(angle)
            tic = now["rounds"] < then["rounds"], now["frags"] - then["frags"], dealt and index == COMPANION
            self._glimpses[index] = *pose, now["health"], now["armour"], *tic
        mirror(self._match.state, self._glimpses)
        owned = [own[f"WEAPON{slot}"] > 0 for slot in self._slots]
        agent["owns"][: len(owned)] = owned
        agent["ammo"][: len(owned)] = [
            own[f"AMMO{slot}"] * has for slot, has in zip(self._slots, owned, strict=True)
        ]
        if own["SELECTED_WEAPON"] in self._slots:
            agent["weapon"] = self._slots.index(int(own["SELECTED_WEAPON"]))
        # Doom says only whether the weapon is ready.
        weapon = self._rules.weapons[self._rules.weapon_names[agent["weapon"]]]
        agent["reload"] = (
            0 if own["ATTACK_READY"] else max(agent["fired_at"] + weapon.interval - self._match.world.time, 0)
        )

    def _buttons(self) -> list[float]:
        move_x, move_y, face_x, face_y, weapon, fire, melee = self._intent.item()  # type: ignore[attr-defined]
        own, angle = self._own, math.atan2(-face_y, face_x)
        turn = (own["ANGLE"] - math.degrees(angle) + 180) % 360 - 180  # to the right
        # As in the arena, it makes for the velocity that it wants as fast as it can.
        stride = self._rules.run_speed / SCALE / self._rules.tick_rate
        push_x, push_y = move_x * stride - own["VELOCITY_X"], -move_y * stride - own["VELOCITY_Y"]
        forward = (push_x * math.cos(angle) + push_y * math.sin(angle)) / THRUST
        sideways = (push_x * math.sin(angle) - push_y * math.cos(angle)) / THRUST
        excess = max(math.hypot(forward, sideways) / MOST_FORWARD, abs(sideways) / MOST_SIDEWAYS, 1)
        slot = FIST if melee else self._slots[weapon]
        selecting = [each == slot != own["SELECTED_WEAPON"] for each in (FIST, *SLOTS.values())]
        return [round(forward / excess), round(sideways / excess), turn, fire or melee, *selecting]
