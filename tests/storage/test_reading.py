"""What any file or option may hold: limits on its keys, its letters, its lines, and other programs' files."""

import gzip
import io
import json
import pickle
import random
import re
import tomllib
from pathlib import Path

import neat
import pytest
from rich.console import Console

from arena.errors import InputError
from commandline import neuroevo, refusal
from neuroevo import progress
from neuroevo.cli.output import show_table
from neuroevo.storage.documents import Document

DEEP = ".".join("a" * 3000)
ESCAPES = "\x1b]0;title\x07\x1b[2J\x9b31m\u202e"
SPELT_OUT = r"\x1b]0;title\x07\x1b[2J\x9b31m\u202e"


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def saved(content, name="mine.toml"):
    (path := Path(name)).write_bytes(content.encode() if isinstance(content, str) else content)
    return path


TOO_MUCH = {
    "key": f"{DEEP} = 1",
    "quoted key": " . ".join(['"a"', "'b'"] * 1500) + " = 1",
    "table": f"[{DEEP}]",
    "list of tables": f"[[{DEEP}]]",
    "inline table": f"x = {{{DEEP} = 1}}",
    "no value": DEEP,
    "after quotes": f'x = ["\\\\", \'\\\', """a"""", "#", {{{DEEP} = 1}}]',
}


@pytest.mark.parametrize("text", TOO_MUCH.values(), ids=TOO_MUCH)
def test_a_deep_key_is_refused_before_it_is_parsed(text, monkeypatch):
    monkeypatch.setattr(tomllib, "loads", lambda _: pytest.fail("it was parsed"))
    with pytest.raises(InputError, match="line 2: a key is nested more than 24 deep, which is the limit"):
        Document.from_toml(saved(f"seed = 1\n{text}"))


@pytest.mark.parametrize("setting", [f"x={{{DEEP}=1}}", f"x=1\n{DEEP}=1", f"{DEEP}=1"], ids=range(3))
def test_so_is_one_in_an_option(setting, monkeypatch):
    monkeypatch.setattr(tomllib, "loads", lambda _: pytest.fail("it was parsed"))
    with pytest.raises(InputError, match=r"(?s)settings[ =].* nested more than 24 deep"):
        Document("", {}).with_settings([setting])


def test_keys_are_limited_in_number():
    text = "".join(f"k{n}{'.a' * 20} = 1\n" for n in range(10_000))
    assert "more than 200,000 keys" in refusal("evolve", saved(text))


def test_dots_in_text_are_no_keys():
    text = f'# {DEEP}\na = \'{DEEP}\'\nb = """\n\\"""\n{DEEP} = 1"""\n{".".join("c" * 24)} = 1'
    assert Document.from_toml(saved(text)).data == tomllib.loads(text)
    assert Document("", {}).with_settings([f"x={DEEP}"]).data == {"x": DEEP}


@pytest.mark.parametrize("depth", [30, 100_000])
def test_deep_json_is_refused_at_the_limit(depth):
    text = '{"network_type": ' + "[" * depth + "]" * depth + "}"
    assert "nested more than 24 deep" in refusal("bots", saved(text, "net.json"))


LINES = """description = '''
seed = 1
[rules]
'''
note = \"\"\"\\\"\"\"
[[rule]]
\"\"\"
seed = 2  # it's [not] "a string
"Quoted" . key = 3
points = [
    [1, 2],
    { at = "]", to = [1,
        2] },
]
[[rule]]
do = 1
[[ "rule" ]]
do = 2
"""


@pytest.mark.parametrize(
    ("place", "line"),
    [
        (("seed",), 8),
        (("quoted", "key"), 9),
        (("points", 0, 1), 11),
        (("points", 1, "at"), 12),
        (("points", 1, "to", 1), 13),
        (("rule", 0, "do"), 16),
        (("rule", 1, "do"), 18),
        (("rule", 1, "missing"), 17),
    ],
    ids=str,
)
def test_lines_are_right_after_strings_and_lists_of_several_lines(place, line):
    assert f"mine.toml, line {line}, " in Document.from_toml(saved(LINES)).where(place)


def test_a_description_cannot_command_the_terminal():
    saved(f'extends = "jude"\ndescription = {json.dumps("żółć " + ESCAPES)}')
    assert f"żółć {SPELT_OUT}" in neuroevo("bots", "mine.toml").out


def test_nor_can_a_message():
    assert r"\x1b[2j" in (said := refusal("evolve", saved('"\\u001b[2J" = 1'))) and "\x1b" not in said
    with pytest.raises(InputError, match=re.escape(SPELT_OUT)):
        Document.from_toml(Path(ESCAPES))


def test_nor_can_a_table(capsys):
    show_table([ESCAPES], [[ESCAPES]])
    assert capsys.readouterr().out.count(SPELT_OUT) == 2


def test_nor_can_a_label_of_progress(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    terminal = Console(file=io.StringIO(), force_terminal=True, width=200)
    monkeypatch.setattr(progress, "_messages", terminal)
    with progress.progress(f"first {ESCAPES}", 2) as meter:
        meter.update(1, f"second {ESCAPES}")
    assert all(f"{label} {SPELT_OUT}" in terminal.file.getvalue() for label in ("first", "second"))


def test_a_file_from_an_old_editor_is_read_with_a_warning():
    outcome = neuroevo("bots", saved('extends = "jude"\ndescription = "Café"'.encode("cp1252")))
    assert "Café" in outcome.out and outcome.err.count("Windows-1252 was assumed: line 2") == 1


GENOME = neat.DefaultGenome(1)
INI = "# XOR\n[NEAT]\nfitness_criterion = max\npop_size = 150\n\n[DefaultGenome]\nnum_inputs = 2\n"
FOREIGN = {
    "config-feedforward": (INI, "neat-python INI"),
    "winner.pkl": (pickle.dumps(GENOME), "Python pickle"),
    "old.pickle": (pickle.dumps(GENOME, 0), "Python pickle"),
    "neat-checkpoint-4": (gzip.compress(pickle.dumps((4, GENOME, bytes(5_000_000)))), "Python pickle"),
}


@pytest.mark.parametrize("name", FOREIGN)
def test_neat_pythons_own_files_are_named_for_what_they_are(name):
    content, kind = FOREIGN[name]
    saved(content, name)
    saved(f'extends = "ethan"\nnetwork = "{name}"')
    for words in (
        ["evolve", name],
        ["bots", name],
        ["bots", "mine.toml"],
        ["bots", saved(content, "net.json")],
    ):
        said = refusal(*words)
        assert kind in said and "export_network_json" in said


def test_a_large_pickle_is_not_merely_too_large():
    checkpoint = gzip.compress(pickle.dumps(random.Random(0).randbytes(4_100_000)), 1)
    assert "Python pickle" in refusal("bots", saved(checkpoint, "neat-checkpoint-9"))


@pytest.mark.parametrize("name", ["mine.toml", "net.json"])
def test_an_empty_file_is_called_so(name):
    assert f"{name}: is empty" in refusal("bots", saved("\n", name))
