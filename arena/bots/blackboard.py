"""What a bot remembers while it plays, the command that it makes, and its trace of a decision."""

from enum import IntEnum, auto
from typing import Annotated

from arena.bots.brain import MAX_NEURONS, MAX_RULES, Brain
from arena.bots.observation import CALLS, NOBODY, Message, Signal, Worded
from arena.bots.outputs import NAMES
from arena.game_rules import MAX_AGENTS, Gives
from arena.jit import Code, Float32, Rng, Table, at_most, compiled, rows
from arena.maps.level import Point
from arena.maps.map import MAX_ITEMS
from arena.maps.routes import Route, Search
from arena.maps.sight import Fan

MAX_FACTS = 128
NAMED_PLACES = 8  # whose distance a fact tells


class Purpose(Worded):
    """What a move is for, as it goes on from "It runs". The item or agent is the one that it is `about`."""

    NONE = 0, ""
    ITEM = 1, "to pick up {item}"
    TOUR = 2, "to the place of {item}, on its tour"
    SPAWN = 3, "to a spawn, on its tour"
    WAYPOINT = 4, "to its next waypoint"
    POST = 5, "to the place that it holds"
    BACK = 6, "back to where it lately was"
    POINT = 7, "to the point that its rule names"
    AGENT = 8, "to {agent}"
    LAST_PLACE = 9, "to where it last knew {agent} to be"
    AHEAD = 10, "to where {agent} is heading"
    SEARCH = 11, "to look for {agent}"
    NEAR = 12, "to a spot near {agent}"
    SCOUT = 13, "to scout ahead of {agent}"
    COVER = 14, "to hide from {agent}"
    ASIDE = 15, "to keep out of the way of {agent}"
    FOOTWORK = 16, "{bearing} {agent}"
    THEIR_FLAG = 17, "to take the enemy's flag"
    OUR_FLAG = 18, "to get its own flag back"
    BASE = 19, "to its own base"
    ORDER = 20, "to where its order wants it"
    CALL = 21, "to the place that {agent} called out"
    CLEAR_SHOT = 22, "to get a clear shot past {agent}"
    REVIVE = 23, "to get {agent} up"
    SHIELD = 24, "to stand between {agent} and the enemy"
    FALL_BACK = 25, "to fall back behind {agent}"
    KITE = 26, "to keep out of the enemy's reach"


PURPOSES = {purpose: purpose.words for purpose in Purpose}


class Outcome(IntEnum):
    """Of one rule. Recordings store these, so a new one goes last."""

    NOT_REACHED = 0
    CHANNEL_TAKEN = auto()
    DID_NOT_HOLD = auto()
    COULD_NOT_ACT = auto()
    OPENED = auto()  # a group, whose rules were then tried
    GAVE_MOVE = auto()  # these three are OPENED plus the channels
    GAVE_ATTACK = auto()
    GAVE_BOTH = auto()
    SPOKE = auto()  # these two take no channel
    WIELDED = auto()


class Stage(IntEnum):
    """Of a decision. A learner's stops halfway, for its network's outputs."""

    WAITING = 0
    TO_CARRY_ON = auto()
    TO_CHOOSE = auto()
    MADE = auto()


class Trace:
    """A note of one decision, for replays and explanations. Its facts and rules are as at the last choice."""

    tick: int
    on_route: bool
    goal_x: float
    goal_y: float
    facts: Annotated[list[float], MAX_FACTS]  # before any rule acted
    # Of the network's acting module, when it last ran.
    outputs: Annotated[list[float], len(NAMES) + MAX_RULES]
    outcomes: Annotated[list[int], MAX_RULES + 1]
    scores: Annotated[list[float], MAX_RULES + 1]  # of the rules in each utility group that was opened


class Command:
    """All that any controller can tell its agent. It stands until the next decision."""

    move_x: float  # a share of the run speed
    move_y: float
    face_x: float  # zero faces the way that it is going
    face_y: float
    target: int  # the engine faces and aims at it; with NOBODY, shots go straight ahead
    fire: bool
    melee: bool  # in place of firing
    jump: bool
    reload: bool
    weapon: int
    firepower: float  # its damage is multiplied by this


class Walk:
    start: Point
    goal: Point
    distance: float


class ItemWalks:
    measured: bool
    start: Point
    distances: Annotated[list[float], MAX_ITEMS]


class Practice:
    """What a bot needs while it is learning."""

    noise: float  # the standard deviation of its steering
    temperature: float  # of its choices
    steps: Table[Float32]  # rows of `width`: the inputs, other columns, and blocks of `outputs`
    width: int
    first_block: int
    outputs: int
    count: int
    steering: int  # the outputs that have noise at this decision, as bits


class Kept:
    """The rule that a utility group chose last."""

    rule: int
    at: float


class Workspace:
    """Scratch space that all the bots of a match share. No result depends on what was left in it."""

    search: Search
    route: Route
    own_walks: ItemWalks  # the last from a bot, and from some other place
    other_walks: ItemWalks
    before: Command  # these seven are as they were before the action that is being tried
    was_on_route: bool
    former_purpose: int
    former_about: int
    former_reads: int
    former_goal: Point
    former_heading: Point
    fan: Fan
    untried: Annotated[list[float], MAX_RULES + 1]  # the score of each rule, until it is tried
    score_outputs: Annotated[list[int], MAX_RULES + 1]  # the output that it reads, or else 0
    odds: Annotated[list[float], MAX_RULES + 1]
    acts_before: Annotated[list[int], MAX_RULES + 1]  # each utility group's choice
    excitations: Annotated[list[float], MAX_NEURONS]
    signals: Annotated[list[Float32], MAX_NEURONS]  # a bot's activity, narrowed


class Blackboard:
    """Times are seconds since the match began."""

    brain: Brain
    workspace: Table[Workspace]  # of one
    command: Command  # the one that it is making
    message: Message  # what it says in this decision, if anything
    rng: Rng
    rule: int  # those that are acting; mostly they are the same one
    attack_rule: int
    last_rule: int  # those of the decision before
    last_attack_rule: int
    trying: int  # the rule whose action is running
    unfilled: int  # the channels that no rule has given yet
    stage: int
    acts: int  # how many rules have acted in this choice
    wielding: bool  # one of them chose its weapon
    choosing: bool  # it goes through its rules at this decision, and does not just carry on
    planned_at: float  # when it last set out to choose its errands anew
    planned_from: Point
    news: float  # a digest of what it knew then
    news_at: float  # when that last changed, or it took an item
    kept: Annotated[list[Kept], MAX_RULES + 1]  # by group
    last_move: Point  # that of its last command, and whether that was on a route
    routed: bool
    weapon: int  # that it has chosen, and for what distance
    armed_for: float
    target: int  # an enemy that it has chosen
    any_mate: bool  # the rule that it is trying means the closest teammate, and not its player
    following: int  # an agent; its teammates are told, as they are its signal
    signal: Signal
    followed_back_since: float
    searched_at: Annotated[list[float], MAX_AGENTS]  # when it gave up the place where each agent last was

    purpose: int  # of its move: a `Purpose`
    about: int  # the item or agent of that, if it has one
    route: Route
    on_route: bool
    underway: bool  # its rule would take it along that, whether or not it makes way instead
    goal: Point  # of that route, and the direction of its next stop
    heading: Point
    to_stop: float  # how far it has to go to that
    headway: float  # along its routes, since `headway_at`, when it was at `milestone`
    headway_at: float
    milestone: Point
    held: bool  # that was before its last decision
    last_place: Point  # these three are as at its last decision
    last_purpose: int
    last_goal: Point
    progress: Point  # where the agent last got somewhere, and when
    progress_at: float
    shuffle: Point  # the way in which it is trying to get free, and until when
    shuffle_until: float

    yielding_to: int  # an agent, until when, and with what right of way
    yield_until: float
    inherited: int
    stream: Point  # the way that that one is going, or else its own way out
    room_at: float  # when it last had somewhere to yield to
    moved_to: Point  # where it last got a radius further, and when
    moved_at: float
    escaping: bool  # from a dead end, and when it may try again if that fails
    escape_due: float

    errand: int  # the item that it is fetching
    errand_gives: int
    errand_at: int  # the tick on which it last pursued that
    picks: Annotated[list[int], MAX_RULES + 1]  # the item that each rule last picked, and when
    picked_at: Annotated[list[float], MAX_RULES + 1]
    supplies: Annotated[list[int], Gives.WEAPON + 1]  # by what it gives, the closest that it needs
    supply_detours: Annotated[list[float], Gives.WEAPON + 1]  # how much farther each is on foot
    spared: int  # the closest item that it is leaving to its player
    tour_stop: int
    empty_until: Annotated[list[float], MAX_ITEMS]  # as it believes
    shunned_until: Annotated[list[float], MAX_ITEMS]  # it is another's, or its player bars the way
    visited_at: Annotated[list[float], MAX_ITEMS]
    walks: Annotated[list[Walk], NAMED_PLACES]  # only to save working one out again

    strafe: float  # -1 left, 1 right
    standing: bool
    leg_until: float

    spot: Point  # a place that it picked to go to, and until when
    spot_until: float

    post: int  # the stop of a tour that it holds
    post_until: float
    pause_at: float
    pause_until: float
    gaze: Point
    crumb: Point  # where it will double back to: its place at `crumb_at`
    crumb_at: float
    turn_back_at: float

    misfits: Annotated[list[float], MAX_ITEMS]  # how badly each site fits the distances to a lost teammate
    guess: int
    sought_at: int  # a tick

    base_searched_until: float  # it does not look for the carrier at their base again until then
    mate_attacks: float  # from -1 to 1: how much of late its teammate has been away from our base
    hunt_news_at: float  # its latest of the enemy that it was told to attack, and when it will give that up
    hunt_until: float
    last_order: Message  # that it gave, and when a simulated player gives the next
    order_due: float
    ordering: bool  # a rule has given that order, or kept it standing: in this decision, and in the last
    was_ordering: bool
    calls_due: Annotated[list[float], CALLS]  # it does not repeat each until then
    answered_at: Annotated[list[float], CALLS]  # when it last reached the place of each that it heard

    trace: Trace  # whole only while `traces` are kept
    traces: Table[Trace]  # a ring; mostly none
    read_facts: Code
    traced: int  # decisions

    practice: Table[Practice]  # of one, while it is learning
    outputs_read: int  # as bits: those that went into its command
    module: int  # of its network: the one that acted last
    activity: Annotated[list[float], MAX_NEURONS]


@compiled
def workspace(board: Blackboard) -> Workspace:
    return rows(board.workspace)[0]


@compiled
def raw_output(board: Blackboard, output: int) -> float:
    """Of the network's module that is acting."""
    return board.activity[rows(board.brain.outputs)[board.module * board.brain.output_count + output]]


@compiled
def state_purpose(board: Blackboard, purpose: Purpose, about: int) -> None:
    board.purpose, board.about = purpose.value, about


@compiled
def add_move(command: Command, x: float, y: float) -> None:
    """The sum is cut to the run speed."""
    command.move_x, command.move_y = at_most(command.move_x + x, command.move_y + y, 1.0)


@compiled
def stand_by(command: Command, weapon: int) -> None:
    """Make it the command to do nothing."""
    command.move_x = command.move_y = command.face_x = command.face_y = 0.0
    command.target, command.weapon, command.firepower = NOBODY, weapon, 1.0
    command.fire = command.melee = command.jump = command.reload = False
