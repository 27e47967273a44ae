"""What a host game and its bot pass to each other. The C header and the wrappers are written from these.

Lengths are in the game's own unit, for which LENGTH stands in the notes. Agents count from 1, so that a
field that is left at 0 means nobody.
"""

from typing import Annotated

from arena.bots.observation import FlagState, Say, Worded
from arena.game_rules import MAX_WEAPONS
from arena.jit import Int32

MAX_REPORTED_PROJECTILES = 256

PerWeapon = Annotated[list[Int32], MAX_WEAPONS]


class Status(Worded):
    OK = 0, "All is well."
    NULL_POINTER = 1, "A pointer is NULL."
    BAD_NUMBER = 2, "A number is NaN, infinite or past a billion, or its own facing has no direction."
    OFF_THE_MAP = 3, "A position is outside the map."
    TOO_MANY = 4, "A count is negative or past its limit."
    BAD_AGENT = 5, "There is no such agent or teammate, or a contact is the bot itself or is given twice."
    BAD_WEAPON = 6, "There is no such weapon, or a count of rounds is negative."
    NO_ITEM_THERE = 7, "There is no item within reach of that place."
    BAD_TIME = 8, "A time is negative, or a decision's is earlier than the last one's."
    BAD_FLAG = 9, "A flag has no such state, is carried by its own team, or has yet to be noted at home."
    BAD_MESSAGE = 10, "There is no such message, it needs flags, or it should be about an enemy."
    NO_WAY = 11, "No route leads to that place, so the order is not taken."
    BAD_UNIT = 12, "The game has no such unit, or no such kind of item."
    NO_WORLD = 13, "This needs use_world first, as the library has no map, or a map's items are fixed."
    BAD_NAME = 14, "The bot has no such number, or its rules cannot take that value."
    BUSY = 15, "A callback of the world called the bot that was asking it."


STATUS_TEXTS = {status: status.words for status in Status}
SAY_TEXTS = {kind: kind.words for kind in Say}
FLAG_TEXTS = {
    FlagState.HOME: "at its base, which is at (x, y)",
    FlagState.CARRIED: "by the agent carrier; (x, y) is not read",
    FlagState.DROPPED: "lying at (x, y)",
}


class Pose:
    x: Annotated[float, "LENGTH to the right; on a baked map, from its left"]
    y: Annotated[float, "LENGTH downward, as seen from above"]
    z: Annotated[float, "LENGTH above the ground: exactly 0 while it stands on that"]
    vx: Annotated[float, "LENGTH a second"]
    vy: Annotated[float, "LENGTH a second"]
    face_x: Annotated[float, "the direction that it faces, of any length"]
    face_y: Annotated[float, ""]


class Body(Pose):
    """The bot's own agent. Its facing, health, ammo and any magazines matter. The rest may stay 0."""

    health: Annotated[float, "points, of NEUROEVO_SPAWN_HEALTH at a spawn"]
    armour: Annotated[float, "points"]
    cooldown: Annotated[float, "seconds until the next shot"]
    reloading: Annotated[float, "seconds until a fresh magazine is in"]
    energy: Annotated[float, "0 to 1, in a game where shots drain it"]
    intensity: Annotated[float, "0 to 1: how hard it is pressed, for rules that ask"]
    waypoint_x: Annotated[float, "LENGTH: where `tour` and `patrol` lead, if has_waypoint"]
    waypoint_y: Annotated[float, "LENGTH"]
    weapon: Annotated[Int32, "in its hand"]
    ammo: Annotated[PerWeapon, "rounds, with those in the magazine; for endless ones, any number above 0"]
    magazine: Annotated[PerWeapon, "rounds in it, for a weapon that has one; at 0 the bot waits to reload"]
    emptied: Annotated[PerWeapon, "1 for each weapon that it owns and has no rounds for"]
    drained: Annotated[Int32, "1 while it cannot fire for lack of energy"]
    touching_wall: Annotated[Int32, "0 or 1"]
    touching_agent: Annotated[Int32, "0 or 1"]
    has_waypoint: Annotated[Int32, "0 or 1"]


class Contact(Pose):
    """Another agent, in its true state. The bot uses an enemy's pose only if that is seen or heard."""

    health: Annotated[float, "points; only a teammate's is used"]
    armour: Annotated[float, "points; only its player's is used, to leave it the items that it needs more"]
    intensity: Annotated[float, "0 to 1; only a teammate's is used"]
    agent: Annotated[Int32, "its number; with 0, the whole contact is passed over"]
    alive: Annotated[Int32, "0 or 1; one that is left out is dead"]
    seen: Annotated[Int32, "1 if it is in the field of view, however far, with no wall between"]
    heard: Annotated[Int32, "1 if it is within hearing, however quiet, with no wall between"]
    firing: Annotated[Int32, "1 if it fired in the last 0.5 seconds"]
    following: Annotated[Int32, "of a teammate that is a bot: this field of its last command"]
    signal: Annotated[Int32, "likewise"]
    ammo: Annotated[PerWeapon, "rounds; only its player's are used"]


class Projectile:
    """One in flight."""

    x: Annotated[float, "LENGTH"]
    y: Annotated[float, "LENGTH"]
    dx: Annotated[float, "the direction of its flight, of any length"]
    dy: Annotated[float, ""]
    shooter: Annotated[Int32, "an agent, not 0"]


class Command:
    """It stands until the next decision."""

    move_x: Annotated[float, "the velocity that it wants, as a share of the run speed"]
    move_y: Annotated[float, ""]
    face_x: Annotated[float, "with no target, the direction to face; if both are 0, that of the move"]
    face_y: Annotated[float, ""]
    firepower: Annotated[float, "multiply its damage by this, which is 1 for most bots"]
    target: Annotated[Int32, "an agent to face and aim at, or 0"]
    fire: Annotated[Int32, "0 or 1; with no target, straight ahead"]
    melee: Annotated[Int32, "1 to strike, in place of firing"]
    jump: Annotated[Int32, "0 or 1"]
    reload: Annotated[Int32, "1 to change the magazine early; the game changes an empty one unasked"]
    weapon: Annotated[Int32, "to hold"]
    following: Annotated[Int32, "the teammate that it follows, or 0"]
    signal: Annotated[Int32, "for the bots of its team, so that they share doorways and errands"]
    say: Annotated[Int32, "what it tells its team, once, or 0 for nothing"]
    say_about: Annotated[Int32, "the enemy that this is about, or 0"]
    say_x: Annotated[float, "LENGTH: the place that goes with it"]
    say_y: Annotated[float, "LENGTH"]
    goal_x: Annotated[float, "LENGTH: where it is heading, if has_goal"]
    goal_y: Annotated[float, "LENGTH"]
    has_goal: Annotated[Int32, "1 while it is on a route"]
    rule: Annotated[Int32, "that gave the move, or 0; `rule_name` names it"]
    attack_rule: Annotated[Int32, "that gave the attack, or 0"]


REPORTS = Body, Contact, Projectile, Command
