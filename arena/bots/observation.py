"""All that a bot may know. Distances are arena units, and times are seconds since the match began.

A game fills an `Observation`, and a bot only reads it.
"""

from enum import IntEnum, auto
from typing import Annotated, Self

from arena.game_rules import MAX_AGENTS, MAX_KINDS, MAX_WEAPONS, GameRules, Gives, Supply, Weapon
from arena.jit import Hook, Table, compiled
from arena.maps.level import Level, Point

NOBODY = NOTHING = -1
NEVER = -1e6
ALARM_SECONDS = 1.5  # hits closer together than this are one attack


class Worded(IntEnum):
    """Each member has a number, which is stored or passed to C, and words for people."""

    words: str

    def __new__(cls, number: int, words: str = "") -> Self:
        member = int.__new__(cls, number)
        member._value_, member.words = number, words
        return member


class FlagState(IntEnum):
    ABSENT = 0  # the mode has no flags
    HOME = auto()
    CARRIED = auto()
    DROPPED = auto()


class Say(Worded):
    """What teammates can tell each other: the orders, then the call-outs."""

    NOTHING = 0, "only in a command"
    FREE = 1, "an order: do as you like"
    FOLLOW = 2, "an order: follow me"
    HOLD = 3, "an order: hold (x, y), where I am"
    GO = 4, "an order: go to (x, y), and stay"
    HUNT = 5, "an order: attack the enemy about, who is at (x, y)"
    ATTACK = 6, "an order, with flags: go for theirs"
    DEFEND = 7, "an order, with flags: guard ours, or get it back"
    ENEMY = 8, "a call-out: the enemy about is at (x, y)"
    HURT = 9, "a call-out: my health is low, and I am at (x, y)"
    CARRIER = 10, "a call-out, with flags: the enemy about carries ours, and is at (x, y)"


FIRST_CALL = Say.ENEMY.value
CALLS = len(Say) - FIRST_CALL


class Message:
    kind: int
    speaker: int
    about: int  # an enemy, for HUNT, ENEMY and CARRIER
    x: float  # where that enemy is, or where to GO; for the others, where the speaker is
    y: float
    at: float


class Flag:
    """What a player's screen would show of one."""

    state: int
    carrier: int  # NOBODY unless it is carried
    x: float  # where it is, or where it was taken by an enemy that carries it
    y: float
    since: float  # it has been in this state
    home: Point  # its base


class Standings:
    """The scoreboard of a match with flags, or with waves."""

    lead: int
    seconds_left: float  # of this half
    enemies_down: int
    wave: int  # from 1
    enemies_left: int  # of that


class Kind:
    """What a player knows of an agent at a glance."""

    unit: int  # its place among the game's, from 1. It is 0 for any other agent
    radius: float
    speed: float
    health: float  # at spawn
    threat: float  # the most damage that it can do in a second, with what it spawns with
    reach: float  # of its blows, or the best range of that weapon
    armed: bool


class Down:
    """Where an agent lies, waiting to be revived."""

    x: float
    y: float
    until: float  # when it bleeds out. Once that has passed, the rest means nothing
    revived: float  # from 0 to 1


class Projectile:
    shooter: int
    weapon: int
    fired_at: float
    x: float
    y: float
    dx: float  # a unit vector
    dy: float
    range_left: float  # until the wall


class Pickup:
    """What one kind of item does, under this match's rules."""

    gives: int
    weapon: int
    supply: Supply


class Game:
    """What everybody knows, and what stays the same throughout a match."""

    agent_count: int  # of those that it knows of. One of a horde knows only of the team that it hunts
    tick_seconds: float
    usual_speed: float  # `run_speed`, which a unit's `rules` change
    aim_cone_cosine: float
    rules: GameRules
    weapon_count: int
    weapons: Annotated[list[Weapon], MAX_WEAPONS]
    loadout: int  # a bit for each weapon that an agent spawns with
    first_weapon: int  # in its hand then
    kind_count: int
    pickups: Annotated[list[Pickup], MAX_KINDS]
    kinds_giving: Annotated[list[int], 2 * max(Gives)]  # a bit for each kind that gives any of those
    level: Level


class Signal:
    """What a bot tells the other bots of its team at each decision."""

    errand: int  # the item that it is going for
    held_by: int  # an agent that it cannot get past
    right_of_way: int  # 0 while it has no need of any


class Kit:
    """What a player's screen would show of a teammate's supplies."""

    health: float
    armour: float
    ammo: Annotated[list[int], MAX_WEAPONS]


class Report:
    """The true state of a teammate, which a bot is told whether or not it perceives that one."""

    alive: bool
    distance: float
    z: float
    health: float
    intensity: float
    hurt_at: float
    following: int  # an agent
    signal: Signal
    advance: float  # with flags: from 0 at our base to 1 at theirs
    down: Down


class Moving:
    x: float
    y: float
    z: float
    vx: float
    vy: float
    face_x: float  # a unit vector
    face_y: float


class Contact(Moving):
    """What an agent knows of another: how it was when last perceived."""

    index: int
    teammate: bool
    told: Report  # only of a teammate
    seen: bool  # now
    sensed: bool  # now: seen or heard
    firing: bool
    distance: float  # along the ground
    hidden_at: float  # when it was last out of view
    sighted_at: float  # when it was last noticed coming into view
    seen_at: float
    sensed_at: float
    firing_at: float  # when it was last perceived to be firing
    harm_by_me: float  # the damage that it has dealt to this enemy, and that its teammates have
    harm_by_mates: float
    mate_hit_at: float
    harm_by_player: float  # the last two again, for its player alone
    player_hit_at: float
    kind: Kind


class Question:
    """In the game's own unit. The answer is written over it."""

    is_route: float
    x: float
    y: float
    to_x: float  # of a ray, its direction. Of a route, its goal, and then its next stop
    to_y: float
    distance: float  # of a ray, at first its limit


class OuterWorld:
    """A user's game, which answers in place of `level`."""

    ask: Hook
    asker: int  # what the hook is given
    question: Question
    casts_left: int
    routes_left: int
    has_way: bool  # the bot's route is of this decision
    detours: Table[float]  # how much farther each item is on foot


class Observation(Moving, Game):
    """Its record begins with the `Game`, as the last base comes first."""

    tick: int
    time: float

    index: int
    kind: Kind
    teammates: int  # a bit for each
    seat: int  # how many of those come before it
    player: int  # the teammate that it accompanies. That one has none
    fellows: int  # a bit for each other companion of that player
    players_kit: Kit
    skill_level: int
    view_cosine: float  # of half its field of view
    sight: float  # how far it sees
    touching_wall: bool
    touching: int  # a bit for each agent

    health: float
    full_health: float  # at spawn
    armour: float
    intensity: float
    weapon: int
    owns: Annotated[list[int], MAX_WEAPONS]  # 0 or 1: Numba cannot nest an array of booleans
    ammo: Annotated[list[int], MAX_WEAPONS]
    magazine: Annotated[list[int], MAX_WEAPONS]  # of those rounds, for a weapon that has one
    reload: float  # seconds until the next shot
    reloading: float  # seconds until a fresh magazine is in, or 0
    energy: float  # from 0 to 1
    drained: bool

    dealt_at: float
    hurt_at: float
    attacker: int  # the last other agent that hurt it, when, and from which direction
    attacked_at: float
    attacked_from: Point
    alarmed_at: float  # the first hit of that attack

    alert_until: float  # it last perceived an enemy, or else the last attack on it lapses
    crowded_at: float  # it last perceived a body that it might soon meet
    messages: int  # how many it has heard

    enemy: int  # the closest that it sees
    mate: int
    attacker_alive: bool  # deaths and returns are announced
    followed: bool  # by a teammate, ever in this match
    has_waypoint: bool  # the mode gives it somewhere to go
    waypoint: Point
    order: Message  # the last that it was given. The place of a FOLLOW keeps up with its speaker
    calls: Annotated[list[Message], CALLS]  # the last of each kind that it heard
    our_flag: Flag
    their_flag: Flag
    standings: Standings
    own_kills: int  # in this match, and its player's
    mate_kills: int

    # These two hold true state. A bot takes from them only what is in its sight.
    item_back_at: Table[float]
    projectiles: Table[Projectile]

    cast_rays: Hook  # if attached, the game casts the wall sensors' rays, and not `level`
    outer: OuterWorld
    contacts: Annotated[list[Contact], MAX_AGENTS]  # by agent


@compiled
def contacts(me: Observation) -> list[Contact]:
    """Its own may be among them, and is never perceived."""
    return me.contacts[: me.agent_count]
