"""A mistake is named in the terms of whoever made it."""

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
