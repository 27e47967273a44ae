"""What a study asks, and for how long it has people play."""

import re
from typing import Annotated, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from arena import MAX_UNITS, ONE_OR_MANY, Duration, GameRules, ModeName, Seconds, Settings, format_up_to
from neuroevo.storage.catalog import DEFAULT_MODE
from neuroevo.storage.documents import Description
from neuroevo.study.responses import HIGHEST_RATING, LOWEST_RATING

FORMAT = 2
LONGEST_ANSWER = 5000
MAX_QUESTIONS = 40  # on one sheet
PREFERRED = "preferred"
TAKEN_IDS = ("participant", "bot", PREFERRED, "first")  # columns of the table of answers


def _as_text(word: object) -> object:
    return str(word) if isinstance(word, int | float) else word


def _check_id(text: str) -> str:
    name = text.strip().lower()
    if not (re.fullmatch("[a-z][a-z0-9_]{0,39}", name)):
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
        return tuple(map(str, range(LOWEST_RATING, HIGHEST_RATING + 1))) if self.scale else self.choices or ()

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if self.scale and self.choices:
            raise ValueError("has both a scale and choices. Keep one")
        if self.choices and len({choice.strip().casefold() for choice in self.choices}) < len(self.choices):
            raise ValueError("has the same choice twice. Remove one")
        return self


Questions = Annotated[tuple[Question, ...], Field(max_length=MAX_QUESTIONS)]


def _check_rated(questions: tuple[Question, ...]) -> tuple[Question, ...]:
    if not any(question.scale for question in questions):
        raise ValueError('needs a rating to compare the bots by. Give one question a scale = ["Low", "High"]')
    return questions


class Protocol(Settings):
    format: Annotated[int, format_up_to(FORMAT)] = FORMAT
    description: Description = ""
    game: str | None = None  # once it is read, all of it is in `rules`
    mode: ModeName = DEFAULT_MODE
    tutorial_seconds: Duration  # 0 for none
    round_seconds: Seconds
    map: str
    tutorial_opponent: str
    opponents: Annotated[tuple[str, ...], ONE_OR_MANY, Field(min_length=1, max_length=MAX_UNITS)]
    seed: Annotated[int, Field(ge=0, le=2**50)] = 0
    point_to_teammate: bool = False
    orders: bool = False  # whether a participant can give any
    background: Questions
    after_round: Annotated[Questions, AfterValidator(_check_rated)]
    final: Questions
    rules: GameRules = GameRules()

    @property
    def questions(self) -> list[tuple[str, int, Question]]:
        """Each with its part and its place there."""
        parts = "background", "after_round", "final"
        return [(part, place, each) for part in parts for place, each in enumerate(getattr(self, part))]
