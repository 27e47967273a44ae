"""From the values that Python callers give to the texts that a command line has."""

import json
import os
from collections.abc import Mapping, Sequence
from typing import Any

from arena import flattened

Name = str | os.PathLike[str]
Names = Name | Sequence[Name]


def as_changes(rules: Mapping[str, Any] | None) -> list[str]:
    return [f"{key}={json.dumps(value)}" for key, value in flattened(rules or {}).items()]


def as_texts(names: Any) -> list[str]:
    """One name, or any nesting of lists of them."""
    return (
        [os.fspath(names)]
        if isinstance(names, str | os.PathLike)
        else [text for each in names for text in as_texts(each)]
    )
