"""Starting one game of ViZDoom."""

from collections.abc import Iterator
from contextlib import chdir, contextmanager
from typing import Any

import vizdoom

from arena import Setup
from neuroevo.engines.doom.acs import ITEM_WORDS, READINGS, reporting_script
from neuroevo.engines.doom.janitor import tended_folder
from neuroevo.executors.jobs import WorkError
from neuroevo.executors.processes import ctrl_c_held
from neuroevo.levels.wad_writer import map_of, write_wad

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


@contextmanager
def launched(setup: Setup, seed: int, filming: bool) -> Iterator[Any]:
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
