import re
import shutil
import subprocess
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest

import neuroevo as package
from arena import NAMED_MODES, STANDARD_RULES, FlagState, Guest, Say, Setup, bake, new_guest, records, reports
from commandline import neuroevo, refusal
from flag_players import RUNNER, TALKER
from neuroevo.config.bot_family import write_bot
from neuroevo.config.bots import load_bot
from neuroevo.config.game import load_game
from neuroevo.config.origins import mode_of
from neuroevo.exports.examples import example_setup
from neuroevo.exports.native.calls import Kind, answered, calls_in, make_call, with_world
from neuroevo.exports.native.library import TARGETS
from neuroevo.levels.map_reader import load_map
from neuroevo.storage.catalog import CONFIGS, PYTHON_BOTS, shipped_names
from staging import modular_bot, shipped_map, spec_of

HERE = Path(__file__).parent
BOTS = ["jude", "duellist", "companion", "ace", "wingman"]
OF_WAVES = {Kind.SET_UNIT, Kind.NOTE_DOWN, Kind.NOTE_WAVE}
VALGRIND = "valgrind", "--quiet", "--error-exitcode=9", "--leak-check=full"


def run(folder, *words):
    if not (words[0].startswith("./") or shutil.which(words[0])):
        pytest.skip(f"{words[0]} is not installed")
    done = subprocess.run(words, cwd=folder, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done
    return done.stdout


def build(folder, source, program="a.out"):
    flags = "-Wall", "-Wextra", "-Werror", "-pthread", "-I.", "-L.", "-lneuroevo_bot", "-lm"
    run(folder, "cc", source, *flags, "-o", program)


def setup_of(bot, level="foundry"):
    return Setup(shipped_map(level), (bot, load_bot("base")), (load_bot("veteran"), load_bot("rusher")))


def commands(calls):
    return [call.records[-1].tobytes() for call in calls if call.kind == Kind.DECIDE]


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    """A bot's folder for foundry, which is built once. Tests may add files to it."""

    @cache
    def built(name, target=None, level="foundry"):
        folder = tmp_path_factory.mktemp(name)
        if own := {"modular": modular_bot(), "talker": TALKER}.get(name):
            write_bot(name := folder / f"{name}.toml", own)
        return package.export(name, folder / "out", native=True, map=level, target=target)

    return built


def assert_all_wrappers_agree(library, name, calls, file, level="foundry"):
    agreed = f"All {len(commands(calls))} commands agree"
    file.write_bytes(b"".join(map(bytes, calls)))

    build(folder := library(name, None, level), "example.c")
    assert "commands agree" in run(folder, "./a.out")
    assert agreed in run(folder, *VALGRIND, "./a.out", file)
    run(folder, "mcs", "-warnaserror", "-out:Check.exe", "NeuroevoBot.cs", HERE / "Check.cs")
    assert run(folder, "mono", "Check.exe", file) == f"{agreed}. BadNumber\n"

    shutil.copy(HERE / "check.mjs", folder := library(name, "wasm", level))
    assert agreed in run(folder, "node", "check.mjs", file)


@pytest.mark.parametrize("name", BOTS)
def test_the_library_gives_the_engines_commands_from_c_and_c_sharp_and_node(name, library, tmp_path):
    bot = load_bot(name)
    pair = replace(setup_of(bot), team=(bot, bot))
    calls = [*calls_in(setup_of(bot), 1), *calls_in(pair, 2), *calls_in(pair, 3, index=1)]
    assert len(commands(calls)) > 3000
    assert_all_wrappers_agree(library, name, calls, tmp_path / "whole.bin")


def test_it_gives_the_engines_commands_and_messages_with_flags_too(library, tmp_path):
    setup = Setup(shipped_map("foundry"), (TALKER, TALKER), (RUNNER, TALKER), mode=NAMED_MODES["ctf"])
    calls = [call for seed, index in ((1, 0), (2, 1), (3, 3)) for call in calls_in(setup, seed, index)]

    def noted(kind, place):
        return {call.numbers[place] for call in calls if call.kind == kind}

    assert {call.kind for call in calls} == set(Kind) - OF_WAVES - {Kind.USE_WORLD, Kind.ADD_ITEM}
    assert {call.records[-1]["say"][0] for call in calls if call.kind == Kind.DECIDE} == set(Say)
    assert noted(Kind.NOTE_FLAG, 2) == set(FlagState) - {FlagState.ABSENT}
    assert len(noted(Kind.NOTE_SCORE, 1)) > 1, "a flag should have been captured"
    assert_all_wrappers_agree(library, "talker", calls, tmp_path / "whole.bin")


def test_it_gives_the_engines_commands_against_waves_too(library, tmp_path):
    crowd = {"wave": [{"units": {"biter": 50, "archer": 10, "brute": 2}, "every": 0.1}]}
    setup = spec_of(mode="coop", seconds=25, rules=crowd).setup((load_bot("guardian"), load_bot("careless")))
    calls = [call for seed in range(3) for call in calls_in(setup, seed)]
    assert {call.kind for call in calls} >= OF_WAVES
    assert_all_wrappers_agree(library, "guardian", calls, tmp_path / "whole.bin")


def test_a_games_own_world_answers_from_c_and_c_sharp_and_node(library, tmp_path):
    setup = spec_of(mode="coop", map="warren", seconds=30).setup((load_bot("guardian"), load_bot("careless")))
    calls = answered(with_world(list(calls_in(setup, 1)), setup), setup)
    assert sum(len(call.answers) for call in calls) > 3000
    assert_all_wrappers_agree(library, "guardian", calls, tmp_path / "whole.bin", None)


def test_two_libraries_play_in_one_program(tmp_path):
    for name in "medic", "jude":
        package.export(name, tmp_path / name, native=True, name=name)
    flags = [f"-{flag}{name}" for name in ("medic", "jude") for flag in "IL"]
    for name in "medic", "jude":
        shutil.copy(tmp_path / name / f"lib{name}_bot.so", tmp_path)
    run(tmp_path, "cc", "-Wall", "-Werror", HERE / "two_bots.c", *flags, "-lmedic_bot", "-ljude_bot")
    assert run(tmp_path, "./a.out").splitlines() == [
        "medic: follow, to 1000 0",
        "jude: follow, to 1000 0",
        "kept farther: follow, staying",
        "out of range 14, asked in a callback 15, without a world 13",
    ]
    run(tmp_path, "mcs", "-target:library", "medic/MedicBot.cs", "jude/JudeBot.cs")


def test_a_hosted_bot_of_any_kind_gives_the_engines_commands():
    bots = [load_bot(name) for name in shipped_names("bot") if name not in PYTHON_BOTS and "-" not in name]
    for seed, bot in enumerate([*bots, modular_bot()]):
        level = shipped_map(["chasm", "warren"][seed % 2])
        if (mode := mode_of([bot])) == "coop":
            setup = spec_of(mode=mode, map=level.name).setup((bot, load_bot("careless")))
        else:
            setup = (
                example_setup(bot, level, STANDARD_RULES, mode)
                if mode == "ctf"
                else setup_of(bot, level.name)
            )
        setup = replace(setup, seconds=30)
        calls = list(calls_in(setup, seed))
        assert commands(answered(calls, setup)) == commands(calls), bot.name


def test_a_games_own_unit_changes_commands_only_by_rounding(tmp_path):
    rules = load_game(game := str(CONFIGS / "starter/game.toml"))
    level = bake(load_map("foundry", rules=rules), rules.radius)
    setup = Setup(level, (load_bot("duellist"), load_bot("jude")), (load_bot("native"),) * 2, rules)
    calls = list(calls_in(setup, 1))
    pairs = [
        (one.records[-1].item(), other.records[-1].item())
        for one, other in zip(calls, answered(calls, setup), strict=True)
        if one.kind == Kind.DECIDE
    ]
    assert sum(one == pytest.approx(other, abs=1e-6) for one, other in pairs) > 0.99 * len(pairs)
    folder = package.export("duellist", tmp_path / "out", native=True, map="foundry", game=game)
    header = (folder / "neuroevo_bot.h").read_text()
    assert "NEUROEVO_RUN_SPEED 6.5 /* metres a second" in header
    assert "NEUROEVO_WEAPON_SHOTGUN = 1" in header
    build(folder, "example.c")
    assert "commands agree" in run(folder, "./a.out")


def test_the_example_fails_on_a_command_that_differs(library, tmp_path):
    calls = calls_in(replace(setup_of(load_bot("duellist")), seconds=20), 0)
    (other := tmp_path / "other.bin").write_bytes(b"".join(map(bytes, calls)))
    build(folder := library("jude"), "example.c")
    assert subprocess.run(["./a.out", other], cwd=folder, capture_output=True).returncode == 1


def test_a_hidden_enemys_place_and_health_are_never_used():
    setup = setup_of(load_bot("wingman"))
    calls = list(calls_in(setup, 4))
    for contacts in (call.records[1] for call in calls if call.kind == Kind.DECIDE):
        enemies = contacts["agent"] > 2
        contacts["health"][enemies] = 1
        contacts["x"][enemies & (contacts["seen"] + contacts["heard"] == 0)] = 777
    assert commands(answered(calls, setup)) == commands(calls)


@pytest.mark.parametrize(
    ("record", "field", "value", "status"),
    [
        (0, "x", float("nan"), "BAD_NUMBER"),
        (0, "health", float("inf"), "BAD_NUMBER"),
        (0, "y", -5, "OFF_THE_MAP"),
        (0, "weapon", 5, "BAD_WEAPON"),
        (0, "ammo", -1, "BAD_WEAPON"),
        (1, "x", 1e5, "OFF_THE_MAP"),
        (1, "agent", 2, "BAD_AGENT"),
        (1, "following", 5, "BAD_AGENT"),
    ],
)
def test_a_bad_report_is_refused_and_changes_nothing(record, field, value, status):
    setup = replace(setup_of(load_bot("jude")), seconds=1)
    *start, last = (call for call in calls_in(setup, 0) if call.kind <= Kind.DECIDE)
    state, _scratch = new_guest(setup.bots[0], setup.map, setup.rules)
    guest = records(state, Guest)[0]
    assert {make_call(guest, call) for call in start} == {reports.Status.OK}
    before = state.view("u1").copy()
    last.records[record][field] = value
    assert make_call(guest, last).name == status
    assert (state.view("u1") == before).all()


@pytest.mark.parametrize("name", ["guardian", "modular", "utility", "talker"])
def test_a_careless_host_on_several_threads_never_crashes(name, library):
    build(folder := library(name), HERE / "careless_host.c")
    counts = list(map(int, run(folder, "./a.out", "50000").split()))
    assert min(counts) > 50, "each status should have come up"
    run(folder, *VALGRIND, "./a.out", "1000")


@pytest.mark.parametrize(
    ("target", "magic"),
    [
        ("linux-arm64", b"\x7fELF"),
        ("Windows", b"MZ"),
        ("macos", b"\xcf\xfa\xed\xfe"),
        ("android", b"\x7fELF"),
        ("iOS", b"!<arch>"),
    ],
)
def test_it_builds_for_other_platforms(target, magic, tmp_path, monkeypatch):
    monkeypatch.setattr("neuroevo.exports.native.library.EXAMPLE_SECONDS", 1)  # nothing here can run it
    assert (
        neuroevo("export", "ace", "--native", "--map", "chasm", "--target", target, "--out", tmp_path).code
        == 0
    )
    (library,) = (
        tmp_path / name
        for name in {each.file("neuroevo") for each in TARGETS.values()}
        if (tmp_path / name).exists()
    )
    assert library.read_bytes().startswith(magic)
    assert b"neuroevo_decide" in library.read_bytes()


def test_a_users_names_reach_the_code_only_as_identifiers(tmp_path):
    (bot := tmp_path / "a *; b é.toml").write_text('extends = "jude"')
    gun = "{ damage = 9, interval = 1, aim_error = 4, ammo_start = 9, "
    gun += "ammo_most = 9, ammo_box = 9, rating = 1, best_range = 9 }"
    (game := tmp_path / "game.toml").write_text(
        "".join(f'weapons."{name}" = {gun}\n' for name in ["9mm", "épée", "a_b", "ab", "int"]), "utf-8"
    )
    folder = package.export(bot, tmp_path / "out", native=True, map="warren", game=game)
    assert re.findall(r"NEUROEVO_WEAPON_(\w+)", (folder / "neuroevo_bot.h").read_text("ascii")) == [
        *(f"SLOT_{slot}" for slot in range(4)),
        "INT",
    ]
    build(folder, "example.c")
    run(folder, "mcs", "-target:library", "NeuroevoBot.cs")


def test_what_cannot_be_built_is_refused(tmp_path):
    words = "--native", "--out", tmp_path / "out"
    assert "--name 2b: should be a letter" in refusal("export", "jude", "--name", "2b", *words)
    assert "is a Python bot" in refusal("export", "mimic", "--map", "foundry", *words)
    assert "Did you mean 'wasm'?" in refusal("export", "jude", "--map", "foundry", "--target", "wsam", *words)
    assert "--map: is for --native" in refusal(
        "export", "ace", "--map", "foundry", "--out", tmp_path / "a.py"
    )
    (tmp_path / "mine.c").write_text("mine")
    assert "never overwritten" in refusal("export", "jude", "--map", "foundry", "--native", "--out", tmp_path)
    assert "with --native" in refusal("export", "jude", "--out", tmp_path / "a.py")
