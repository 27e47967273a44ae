"""A mistake is named in the terms of whoever made it."""

import inspect

import pytest

import neuroevo as package
from commandline import refusal


@pytest.mark.parametrize(
    ("name", "value", "words"),
    [
        ("partners", "nobody", ("--partner", "nobody")),
        ("maps", "nowhere", ("--map", "nowhere")),
        ("metrics", "nothing", ("--metric", "nothing")),
        ("against", "nobody", ("--against", "nobody")),
        ("scenario", "nothing", ("--scenario", "nothing")),
        ("matches", 1, ("--matches", 1)),
        ("seconds", 0, ("--seconds", 0)),
        ("rules", {"radius": 0}, ("--set", "radius=0")),
    ],
)
def test_python_is_told_of_its_argument_and_the_command_line_of_its_flag(name, value, words):
    with pytest.raises(package.InputError, match=f"^{name}[: ]") as caught:
        package.compare("jude", "ethan", **{name: value})
    assert (caught.value.argument, "--" in str(caught.value)) == (name, False)
    assert refusal("compare", "jude", "ethan", *words).startswith(f"Error: {words[0]}")


SMALL = {"seconds": 2}
CALLS = {
    "evolve": {"experiment": "quick"},
    "resume": {"run": "nowhere"},
    "open_run": {"run": "nowhere"},
    "match": {"team": "jude", **SMALL},
    "compare": {"matches": 2, **SMALL},
    "ladder": {"matches": 1, **SMALL},
    "replay": SMALL,
    "export": {"bot": "ethan", "out": "ethan.json"},
    "parallel_env": {},
    "Evaluator": {},
}


@pytest.mark.parametrize("name", CALLS)
@pytest.mark.parametrize("wrong", [object(), [[3.5j]], {"a": object()}, b"bytes", "a\0b"], ids=type)
def test_any_wrong_value_of_any_argument_is_an_input_error(name, wrong, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    function = getattr(package, name)
    parameters = inspect.signature(function).parameters
    bots = ["jude", "ethan"] * ("bots" in parameters)
    for argument in parameters.keys() - {"ray"}:  # any text there is an address
        values, keywords = ([wrong, "jude"], {}) if argument == "bots" else (bots, {argument: wrong})
        with pytest.raises(package.InputError):
            function(*values, **CALLS[name] | keywords)
    assert list(tmp_path.iterdir()) == []


def test_a_misspelt_or_missing_argument_is_an_input_error_too():
    with pytest.raises(package.InputError, match=r"unknown argument 'partner'\. Did you mean 'partners'"):
        package.compare("jude", "ethan", partner="rusher")
    with pytest.raises(package.InputError, match=r"Did you mean 'strategy\.pairs'"):
        package.evolve("quick", settings={"pairs": 4})
    with pytest.raises(TypeError, match="match: missing a required argument: 'team'"):
        package.match()
    with pytest.raises(package.InputError, match=r"^workers: should be a valid integer"):
        package.match("jude", workers="many")
    with pytest.raises(package.InputError, match=r"^ray: should be a valid string"):
        package.match("jude", ray=True)


@pytest.mark.parametrize(("key", "advice"), [("range", "mean 'best_range'"), ("fire_rate", "interval")])
def test_a_weak_guess_at_a_key_gives_way_to_the_list(key, advice):
    with pytest.raises(package.InputError, match=advice):
        package.match("jude", rules={f"weapons.rifle.{key}": 1})


@pytest.mark.parametrize(
    ("call", "argument"),
    [
        (lambda: package.explain([]), "bot"),
        (lambda: package.export(["hybrid", "ace"], "network.json"), "bot"),
        (lambda: package.parallel_env(bot=["hybrid", "ace"]), "bot"),
        (lambda: package.match("jude", map=["chasm", "warren"]), "map"),
        (lambda: package.replay("jude", map=["chasm", "warren"]), "map"),
    ],
)
def test_a_list_is_refused_where_one_name_belongs(call, argument):
    with pytest.raises(package.InputError, match=f"^{argument}: should be a name or a path"):
        call()
