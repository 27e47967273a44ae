"""What the participants of a study said, whether it comes from a study's folder or from a CSV file."""

from dataclasses import dataclass, field

LOWEST_RATING, HIGHEST_RATING = 1, 5
MAX_PARTICIPANTS = 5000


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
class Wording:
    """A question as it was put."""

    text: str
    scale: tuple[str, str] | None = None  # what the lowest and the highest rating stood for


@dataclass(frozen=True)
class Responses:
    source: str  # the folder or file, for titles
    bots: tuple[str, str]
    questions: tuple[str, ...]  # those that are rated, in order
    people: tuple[Response, ...]
    # Sentences for the reader, such as who was left out. They are no part of the answers.
    notes: tuple[str, ...] = field(default=(), compare=False)
    wording: dict[str, Wording] = field(default_factory=dict, compare=False)  # by id; a CSV file has none
