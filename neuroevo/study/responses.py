"""What a study's participants were asked, and what they said. It comes from its folder, or a CSV file."""

import re
from dataclasses import dataclass, field
from typing import Annotated, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from arena import Settings

LOWEST_RATING, HIGHEST_RATING = 1, 5
SCALE = range(LOWEST_RATING, HIGHEST_RATING + 1)
MAX_PARTICIPANTS = 5000


def _as_text(word: object) -> object:
    return str(word) if isinstance(word, int | float) else word


def _check_id(text: str) -> str:
    name = text.strip().lower()
    if not re.fullmatch("[a-z][a-z0-9_]{0,39}", name):
        raise ValueError("should be one word of up to 40 letters, digits and underscores")
    return name


_Words = Annotated[str, Field(min_length=1, max_length=200), BeforeValidator(_as_text)]


class Question(Settings):
    """A rating if it has a `scale`, one of its `choices` if it has those, and else free text."""

    id: Annotated[str, AfterValidator(_check_id)]
    text: Annotated[str, Field(min_length=1, max_length=1000)]
    scale: tuple[_Words, _Words] | None = None  # what the lowest and the highest rating stand for
    choices: Annotated[tuple[_Words, ...], Field(min_length=2, max_length=30)] | None = None

    @property
    def options(self) -> tuple[str, ...]:
        return tuple(map(str, SCALE)) if self.scale else self.choices or ()

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if self.scale and self.choices:
            raise ValueError("has both a scale and choices. Keep one")
        if self.choices and len({choice.strip().casefold() for choice in self.choices}) < len(self.choices):
            raise ValueError("has the same choice twice. Remove one")
        return self


@dataclass(frozen=True)
class Round:
    """One participant beside one bot. What was not answered, or has no value, is left out."""

    ratings: dict[str, int] = field(default_factory=dict)
    metrics: dict[str, float] = field(default_factory=dict)  # of the match, named as in `METRICS`
    remarks: dict[str, str] = field(default_factory=dict)  # the open questions


@dataclass(frozen=True)
class Response:
    participant: str
    rounds: dict[str, Round]  # by bot; one that was not played is left out
    preferred: str | None = None
    first: str | None = None  # the bot of the first round, where that is known
    background: dict[str, str] = field(default_factory=dict)  # questions with a few choices
    remarks: dict[str, str] = field(default_factory=dict)  # the open questions outside the rounds


@dataclass(frozen=True)
class Responses:
    source: str  # the folder or file, for titles
    bots: tuple[str, str]
    questions: tuple[str, ...]  # those that are rated, in order
    people: tuple[Response, ...]
    # Sentences for the reader, such as who was left out. They are no part of the answers.
    notes: tuple[str, ...] = field(default=(), compare=False)
    asked: tuple[Question, ...] = field(default=(), compare=False)  # a CSV file does not say
