"""In words for the person who plays: what a mode asks of them, and how their match ended."""

from collections import Counter

from arena import CaptureTheFlag, Match, Scenario, Setup
from neuroevo.reports.tables import listing
from neuroevo.storage.recording import Recording

COMPANION, PLAYER = 0, 1  # their places among the agents


def objective(setup: Setup) -> str:
    """Empty in a deathmatch."""
    if isinstance(setup.mode, CaptureTheFlag):
        return "Bring their flag to our base, while our own flag is there."
    if not isinstance(scenario := setup.mode, Scenario):
        return ""
    ends, goals, tasks = scenario.ends_when, len(scenario.goals), []
    if goals:
        tasks.append("follow the yellow marker to " + ("the goal" if goals == 1 else f"all {goals} goals"))
    if "enemies_die" in ends:
        tasks.append("kill every opponent")
    if not tasks:
        tasks.append("last until the time is up" if ends else "score more than the opponents")
    task = (", or " if "goals" in ends else ", and ").join(tasks).capitalize()
    losses = {"player_dies": "you die", "companion_dies": "your teammate dies"}
    fatal = " or ".join(words for ending, words in losses.items() if ending in ends)
    return f"{task}. You lose if {fatal}." if fatal else f"{task}."


def headline(match: Match, recording: Recording) -> str:
    """A match that was ended early has no winner."""
    ours, theirs = (points[-1] for points in recording.score)
    after = f"after {recording.frames / recording.tick_rate:.0f} s"
    on_points = "You won" if ours > theirs else "You lost" if ours < theirs else "A draw"
    scenario = match.setup.mode
    if not isinstance(scenario, Scenario) or not (scenario.goals or scenario.ends_when):
        return f"{on_points}, {ours} : {theirs}" if match.over else f"Over {after}, at {ours} : {theirs}"
    reached, goals = len(recording.goals_reached), len(scenario.goals)
    ending = _ending(match, scenario) if match.over else "Over"
    return f"{ending} {after}" + (f", with {reached} of {goals} goals" if goals else "")


def _ending(match: Match, scenario: Scenario) -> str:
    if (outcome := scenario.outcomes(match.tallies)[0]) >= 0:
        return "You won" if outcome else "Time ran out"
    you_died = "player_dies" in scenario.ends_when and not match.agents[PLAYER].alive
    return "You died" if you_died else "Your teammate died"


def deeds(recording: Recording, agent: int) -> str:
    """As in "2 kills and 1 death"."""
    kills, deaths = kills_and_deaths(recording, agent)
    counts = {"kill": kills, "death": deaths}
    if recording.flags:
        own = [event.what for event in recording.flag_events if event.actor == agent]
        counts = {"capture": own.count("captured"), "return": own.count("returned")} | counts
    return listing([f"{count} {what}{'s' * (count != 1)}" for what, count in counts.items()])


def kills_and_deaths(recording: Recording, agent: int) -> tuple[int, int]:
    """As for the companion's metrics, only the kills of opponents count."""
    kills, deaths = Counter[int](), Counter[int]()
    for event in recording.events:
        if event.what == "death" and event.victim is not None:
            kills[event.actor] += recording.agents[event.actor].team != recording.agents[event.victim].team
            deaths[event.victim] += 1
    return kills[agent], deaths[agent]
