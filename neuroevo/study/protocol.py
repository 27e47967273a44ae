"""What a study asks, and for how long it has people play."""

from typing import Annotated

from pydantic import AfterValidator, Field

from arena import MAX_UNITS, ONE_OR_MANY, Duration, GameRules, ModeName, Seconds, Settings, format_up_to
from neuroevo.storage.catalog import DEFAULT_MODE
from neuroevo.storage.documents import Description
from neuroevo.study.responses import Question

FORMAT = 2
LONGEST_ANSWER = 5000
MAX_QUESTIONS = 40  # on one sheet
PREFERRED = "preferred"
TAKEN_IDS = ("participant", "bot", PREFERRED, "first")  # columns of the table of answers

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
