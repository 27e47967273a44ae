"""Doom's sizes and things, beside ours."""

from importlib.util import find_spec
from typing import NamedTuple

from arena import InputError, Units

SCALE = 25 / 16  # arena units to one of Doom's: the two bodies' radii
PLAYER_START, DEATHMATCH_START = 1, 11
TEAM_STARTS, TEAM_FLAGS = (5080, 5081), (5130, 5131)  # blue and red, in Zandronum and Odamex


class Thing(NamedTuple):
    number: int  # its type in a level
    standard: str  # the standard kind of item that it is most like


THINGS = {  # by the kinds of the game `doom`
    "medikit": Thing(2012, "pack"),
    "bonus": Thing(2014, "vial"),
    "soulsphere": Thing(2013, "keg"),
    "green_armour": Thing(2018, "armour"),
    "blue_armour": Thing(2019, "heavy_armour"),
    "chaingun": Thing(2002, "minigun"),
    "plasma": Thing(2004, "shock"),
    "shotgun": Thing(2001, "flak"),
    "rocket": Thing(2003, "rocket"),
    "pistol_ammo": Thing(2048, "rifle_ammo"),
    "chaingun_ammo": Thing(2048, "minigun_ammo"),
    "plasma_ammo": Thing(17, "shock_ammo"),
    "shotgun_ammo": Thing(2049, "flak_ammo"),
    "rocket_ammo": Thing(2046, "rocket_ammo"),
}
KINDS = {thing.number: thing.standard for thing in THINGS.values()} | {
    82: "flak",  # the super shotgun
    2006: "shock",  # the BFG
    83: "keg",  # the megasphere
    2011: "pack",
    2007: "minigun_ammo",
    2008: "flak_ammo",
    2010: "rocket_ammo",
    2047: "shock_ammo",
}
OTHER_ITEMS = {8, 2005, 2015, 2022, 2023, 2024, 2025, 2026, 2045}
OBSTACLES = {*range(25, 38), *range(41, 49), *range(54, 58), 70, 85, 86, 2028, 2035}


def scale_in(units: Units) -> float:
    """Arena units to one of a WAD's. A game in map units shares them, and for any other the bodies match."""
    return units.scale if units.name == "mu" else SCALE


def check_installed(place: object, *packages: str) -> None:
    for package in packages:
        if not find_spec({"omgifol": "omg"}.get(package, package)):
            raise InputError(
                f"{place}: needs the package {package}. Install it with: pip install {' '.join(packages)}"
            )
