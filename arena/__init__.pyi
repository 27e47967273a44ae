"""All that the game offers. `__init__.py` loads each name from here when it is first used."""

# ruff: noqa: I001
# fmt: off
from .bots.actions import parameters as parameters
from .bots.actions.combat import (
    LONGEST_LEG as LONGEST_LEG, RANGE_TOLERANCE as RANGE_TOLERANCE, SHORTEST_LEG as SHORTEST_LEG,
)
from .bots.actions.declarations import OBSTACLES as OBSTACLES
from .bots.actions.movement import WIDEST_TURN as WIDEST_TURN, drive as drive
from .bots.actions.network import PATIENCE as PATIENCE
from .bots.actions.talk import SPEAKING as SPEAKING
from .bots.blackboard import PURPOSES as PURPOSES, Outcome as Outcome
from .bots.bot import Bot as Bot, Range as Range
from .bots.brain import MAX_NEURONS as MAX_NEURONS, MAX_RULES as MAX_RULES
from .bots.choice import USUAL_RANGE as USUAL_RANGE
from .bots.controller import EXPECTED_SECONDS as EXPECTED_SECONDS
from .bots.descriptions import (
    Entry as Entry, action_rows as action_rows, fact_rows as fact_rows, outline as outline,
    sensor_rows as sensor_rows,
)
from .bots.facts import FACT_NAMES as FACT_NAMES, FLAG_FACTS as FLAG_FACTS, MESSAGE_FACTS as MESSAGE_FACTS
from .bots.heeded_orders import heeded_by as heeded_by
from .bots.hosted import reports as reports
from .bots.hosted.doors import DOORS as DOORS, guest_object as guest_object, pack_signal as pack_signal
from .bots.hosted.guest import (
    Guest as Guest, bot_objects as bot_objects, freeze as freeze, new_guest as new_guest,
)
from .bots.hosted.stand_in import StandIn as StandIn
from .bots.knowledge import (
    AGENT_SCALE as AGENT_SCALE, FRESH_SECONDS as FRESH_SECONDS, LOYALTY as LOYALTY,
    ROLE_SECONDS as ROLE_SECONDS,
)
from .bots.messages import (
    HUNT_SECONDS as HUNT_SECONDS, NEAR_FLAG as NEAR_FLAG, NEAR_PLACE as NEAR_PLACE,
    NEAR_SPEAKER as NEAR_SPEAKER, ordered_place as ordered_place,
    standing_order as standing_order,
)
from .bots.network import MAX_LINKS as MAX_LINKS, MAX_NODES as MAX_NODES, Network as Network, Node as Node
from .bots.neurons import (
    ACTIVATIONS as ACTIVATIONS, AGGREGATIONS as AGGREGATIONS, SUM as SUM, TANH as TANH,
    TANH_GAIN as TANH_GAIN,
)
from .bots.observation import NOBODY as NOBODY, FlagState as FlagState, Say as Say
from .bots.origin import Origin as Origin
from .bots.outer_world import MAX_CASTS as MAX_CASTS, MAX_ROUTES as MAX_ROUTES
from .bots.outputs import (
    MAX_MODULES as MAX_MODULES, MEANINGS as MEANINGS, NAMES as NAMES, OPTIONAL as OPTIONAL, SCORE as SCORE,
    STANDARD as STANDARD, OptionalOutputs as OptionalOutputs, Outputs as Outputs,
)
from .bots.pilot import (
    STANDARD_SENSORS as STANDARD_SENSORS, Command as Command, Vector as Vector, View as View,
)
from .bots.probes import activate_in_float64 as activate_in_float64
from .bots.program import (
    PREFACE_ACTIONS as PREFACE_ACTIONS, SCORE_NAMES as SCORE_NAMES, Terms as Terms,
    parse_action as parse_action, parse_facts as parse_facts, parse_score as parse_score,
)
from .bots.rule import Expression as Expression, Rule as Rule, Selector as Selector
from .bots.script import BuiltIn as BuiltIn, Script as Script
from .bots.sensor_choice import Sensors as Sensors
from .bots.sensors import (
    CLAIM_SECONDS as CLAIM_SECONDS, DISTANCE_CAP as DISTANCE_CAP, EDGE_WITHIN as EDGE_WITHIN,
    FULL_HEALTH as FULL_HEALTH, ITEMS_WITHIN as ITEMS_WITHIN, LARGEST_INPUT as LARGEST_INPUT,
    LINE_OF_FIRE as LINE_OF_FIRE, NEAR_MISS as NEAR_MISS, RECENT_SECONDS as RECENT_SECONDS,
    SENSED_WEAPONS as SENSED_WEAPONS, USUAL_CROWD as USUAL_CROWD, WALL_SCALE as WALL_SCALE,
)
from .bots.shared_rules import STILL_SPEED as STILL_SPEED, field_of_view as field_of_view
from .bots.vector_bot import VectorBot as VectorBot
from .errors import (
    BotError as BotError, InputError as InputError, printable as printable, shorten as shorten,
    unknown as unknown,
)
from .expressions import (
    MAX_NUMBER as MAX_NUMBER, Op as Op, Step as Step, averages_named as averages_named,
    parse_expression as parse_expression,
)
from .game_rules import (
    DEFAULT_SECONDS as DEFAULT_SECONDS, MAX_AGENTS as MAX_AGENTS, MAX_BOTS as MAX_BOTS,
    MAX_SECONDS as MAX_SECONDS, MAX_TEAM as MAX_TEAM, MAX_UNITS as MAX_UNITS, MAX_WEAPONS as MAX_WEAPONS,
    RESERVED_NAMES as RESERVED_NAMES, SKILLS as SKILLS, STANDARD_GAME as STANDARD_GAME,
    STANDARD_ITEMS as STANDARD_ITEMS, STANDARD_RULES as STANDARD_RULES, Duration as Duration,
    GameRules as GameRules, Gives as Gives, ItemName as ItemName, Melee as Melee, Physics as Physics,
    Seconds as Seconds, Share as Share,
)
from .jit.code_cache import cache_root as cache_root, hash_of_sources as hash_of_sources
from .jit.linker import Machine as Machine
from .jit.maths import clamp as clamp, cos as cos, log as log, operate as operate, sin as sin
from .jit.records import (
    Int32 as Int32, Table as Table, array_of as array_of, blank as blank, layout as layout, point as point,
    records as records,
)
from .learning.backpropagation import TILE as TILE
from .learning.policy_gradient import (
    Head as Head, Learner as Learner, add_gradient as add_gradient, appraise as appraise,
    discounts as discounts, look_ahead as look_ahead,
)
from .maps.bake import bake as bake, misplaced_sites as misplaced_sites, reachable_area as reachable_area
from .maps.baked import BakedMap as BakedMap
from .maps.bases import End as End, ends_of as ends_of
from .maps.fairness import (
    choose_items as choose_items, choose_spawns as choose_spawns, lattice_of_area as lattice_of_area,
)
from .maps.generator import MAX_LEVEL_SEED as MAX_LEVEL_SEED, generate as generate
from .maps.layout import (
    CELL as CELL, FLOOR as FLOOR, MAP_FORMAT as MAP_FORMAT, PIT as PIT, SNAP as SNAP, WALL as WALL,
    Floats as Floats, Layout as Layout, Mask as Mask, area_of_cells as area_of_cells, canonical as canonical,
    count_edges as count_edges, grid_of as grid_of, polygons_of as polygons_of, snapped as snapped,
    write_layout as write_layout,
)
from .maps.level_cache import remembered as remembered
from .maps.map import (
    CLEARANCE as CLEARANCE, MAX_ITEMS as MAX_ITEMS, MAX_SIDE as MAX_SIDE, MAX_SPAWNS as MAX_SPAWNS,
    Map as Map, Site as Site,
)
from .maps.sight import MAX_RAYS as MAX_RAYS
from .settings import (
    ONE_OR_MANY as ONE_OR_MANY, Settings as Settings, choice as choice, flattened as flattened,
    format_up_to as format_up_to, merged as merged, nested as nested, split_values as split_values,
)
from .sim.averages import (
    BESIDE as BESIDE, Average as Average, averages_in as averages_in, metric_named as metric_named,
)
from .sim.lockstep import Lockstep as Lockstep, as_learner as as_learner
from .sim.match import (
    MAX_SEED as MAX_SEED, Engine as Engine, Match as Match, Setup as Setup, load_engine as load_engine,
    play as play, player as player,
)
from .sim.metrics.definitions import (
    Direction as Direction, Metric as Metric, Tallies as Tallies, total as total,
)
from .sim.metrics.heat import (
    DIED as DIED, WENT as WENT, HeatCounts as HeatCounts, heat_square as heat_square,
    intensity_by_second as intensity_by_second, no_heat as no_heat,
)
from .sim.mirror import Glimpse as Glimpse, Intent as Intent, intend as intend, mirror as mirror
from .sim.modes import (
    METRICS as METRICS, NAMED_MODES as NAMED_MODES, ModeName as ModeName, usual_metrics as usual_metrics,
)
from .sim.modes.capture_the_flag import CaptureTheFlag as CaptureTheFlag, flag_of as flag_of
from .sim.modes.deathmatch import Deathmatch as Deathmatch
from .sim.modes.mode import Mark as Mark, Mode as Mode
from .sim.modes.scenario import MAX_ENEMIES as MAX_ENEMIES, Post as Post, Scenario as Scenario, Spot as Spot
from .sim.phases.control import FIRING_SECONDS as FIRING_SECONDS
from .sim.phases.life import spawn_at as spawn_at
from .sim.practice import SECRETS as SECRETS
from .sim.rehearsal import Columns as Columns, most_steps as most_steps, rehearse as rehearse
from .sim.tally import COMPANION as COMPANION, PLAYER as PLAYER, Tally as Tally
from .sim.world import Happening as Happening
from .units import (
    ARENA as ARENA, LENGTH as LENGTH, Converted as Converted, Unit as Unit, Units as Units,
    with_lengths as with_lengths,
)

RULES_VERSION: int
