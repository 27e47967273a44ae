"""A bot's network, exported by neuroevo. It needs Python 3.8 or newer, and nothing else.

    network = Network()                 # one for each agent
    outputs = network.activate(inputs)  # at each decision that the network's rule wins
    module, named = acting(outputs)     # the outputs that count, by name
    network.reset()                     # at each spawn

GUIDE has the bot's rules, each input's formula, and what the outputs do.
Run this file to check it against EXAMPLES, which were recorded in a real match.
"""

import sys
from math import tanh

TOLERANCE = 1e-6  # relative, for an output beyond 1


class Network:
    def __init__(self):
        self.reset()

    def reset(self):
        self.values = {}  # by key: the inputs are -1, -2, ..., and a node not yet computed is 0

    def activate(self, inputs):
        """Takes numbers in the order of INPUTS, and gives a list in the order of OUTPUTS."""
        if len(inputs) != len(INPUTS):
            raise ValueError(f"the network takes {len(INPUTS)} inputs, not {len(inputs)}")
        for index, value in enumerate(inputs):
            self.values[-1 - index] = float(value)
        sources = dict(self.values) if RECURRENT else self.values  # recurrent nodes all update at once
        for node in NODES:
            signals = [sources.get(source, 0.0) * weight for source, weight in node["links"]]
            z = node["bias"] + node["response"] * AGGREGATIONS[node["aggregation"]](signals)
            self.values[node["key"]] = ACTIVATIONS[node["activation"]](z)
        return [self.values.get(key, 0.0) for key in OUTPUT_KEYS.values()]


def acting(outputs):
    """The number of the module that acts, from 1, and its outputs by name."""
    size = len(MODULE_OUTPUTS)
    modules = [dict(zip(MODULE_OUTPUTS, outputs[start:])) for start in range(0, len(outputs), size)]
    return max(enumerate(modules, 1), key=lambda module: module[1].get("preference", 0.0))


def check():
    """Replay EXAMPLES, and exit with a message at the first output that differs."""
    network = Network()
    for life, decisions in enumerate(EXAMPLES):
        network.reset()
        for step, decision in enumerate(decisions):
            outputs = network.activate(decision["inputs"])
            for name, found, recorded in zip(OUTPUTS, outputs, decision["outputs"]):
                if not abs(found - recorded) <= TOLERANCE * max(1, abs(recorded)):
                    sys.exit(f"EXAMPLES[{life}][{step}]: {name} is {found}, but the engine gave {recorded}.")
    print(f"All {sum(map(len, EXAMPLES))} recorded decisions give the engine's outputs.")


ACTIVATIONS = {
    'tanh': lambda z: tanh(2.5 * z),
}

AGGREGATIONS = {
    'sum': lambda signals: sum(signals),
}

GUIDE = {
    'format': 1,
    'name': 'metres-run',
    'made_by': 'neuroevo evolve metres.toml',
    'bot': {
        'format': 1,
        'skill': 5,
        'description': 'The champion of metres: gunner with genome 2.',
        'weapon': 'shotgun',
        'let': {'near': '2.717'},
        'tune': {'near': [2.0, 9.0]},
        'rule': [
            {'name': 'fight', 'when': 'enemy_visible', 'do': 'network'},
            {'name': 'follow', 'when': 'mate_distance > near m', 'do': 'follow(distance=3 m)'},
            {'name': 'collect', 'do': 'collect'}
        ]
    },
    'choosing': "At each decision, the first rule of `bot` whose `when` holds and whose action (`do`) can act wins. A rule without `when` always holds. One with rules of its own is a group, which gives way if none of them can act. Where `choose` is 'utility', the rules are tried from the highest `score` down. A rule with a `channel` gives only the movement or the attack, and the search goes on for the other. A name in `let` stands for its expression, and the bot's damage is multiplied by any `firepower`. In an expression true is 1, false is 0, and dividing by zero gives 0. The distance to nobody, and the time since something that never happened, are about a million. `actions` shows the default arguments. `let` holds the tuned numbers. `tune` has only the ranges that they were evolved in. The lengths in `facts`, `actions` and `bot` are in arena units, unless a unit follows them. Multiply the game's lengths by its `scale` for those. All others here are in its `unit`.",
    'facts': {
        'magazine': 'How full the magazine in its hand is, from 0 to 1. It is 1 for a weapon that has none.',
        'reloading': 'Whether it is changing that magazine.',
        'enemy_visible': 'Whether it sees an enemy.',
        'mate_distance': 'Distance to its closest teammate, seen or not.',
        'unit_length': "One of the game's own units, such as a metre, in the arena units that the other facts use."
    },
    'actions': {
        'network(follow=0, skirmish=0, closer=0)': "Let the bot's evolved network fight. With `follow=1` it also follows, while no enemy is in sight. With `skirmish`, that share of `skirmish(still=0, jump_every=0, closer)` is added to its `toward` and `strafe`, and the share itself is added to `shoot` and taken from `jump`. It starts from stock tactics.",
        'follow(distance=0, patience=3, lead=0, aside=0)': 'Go to the teammate, or to where it last was, and keep `distance` from it. If the teammate follows back for `patience` seconds, lead the way instead. With `lead`, head for where it will be in so many seconds, and keep its pace. With `aside`, stay that far from its line of fire.',
        'collect(within=300)': 'Take the weapons and armour that are close by, or else tour the items.'
    },
    'game': {
        'rules_version': 2,
        'ticks_per_second': 20,
        'decisions_per_second': 10.0,
        'radius': 0.4,
        'run_speed': 6.5,
        'acceleration': 35.0,
        'jump_speed': 4.5,
        'gravity': 15.0,
        'air_control': 0.35,
        'hearing': 20.0,
        'teammate_markers': False,
        'field_of_view': 180.0,
        'turn_rate': 313.0,
        'reaction': 0,
        'unit': 'm',
        'scale': 62.5,
        'weapons': {
            'carbine': {
                'damage': 18.0,
                'interval': 0.1,
                'aim_error': 4.0,
                'ammo_start': 120,
                'ammo_most': 240,
                'ammo_box': 48,
                'best_range': 12.0,
                'rating': 2.0,
                'speed': 0.0,
                'pellets': 1,
                'spread': 0.0,
                'burst_spread': 0.06,
                'splash': 0.0,
                'magazine': 24,
                'reload_seconds': 2.2
            },
            'shotgun': {
                'damage': 14.0,
                'interval': 0.85,
                'aim_error': 3.0,
                'ammo_start': 15,
                'ammo_most': 30,
                'ammo_box': 10,
                'best_range': 4.0,
                'rating': 3.5,
                'speed': 0.0,
                'pellets': 8,
                'spread': 0.09,
                'burst_spread': 0.0,
                'splash': 0.0,
                'magazine': 5,
                'reload_seconds': 3.0
            }
        },
        'loadout': ['carbine'],
        'supplies': {
            'stim': {'amount': 40.0, 'limit': 100.0, 'returns_after': 30.0, 'absorbs': 0.0, 'gives': 'health'},
            'vest': {'amount': 50.0, 'limit': 100.0, 'returns_after': 45.0, 'absorbs': 0.5, 'gives': 'armour'}
        },
        'choosing_a_weapon': "The bot holds its own `weapon` while that has rounds. Otherwise, of those with rounds, it holds the one with the highest rating * best_range / (best_range + abs(distance - best_range)). The distance is the enemy's, or 600 arena units with none. One whose `splash` is longer counts 0, and the one in hand is multiplied by 1.1 plus any `switch_seconds` during a fight. Counts of rounds include the magazine.",
        'changed_rules': {
            'name': 'modern',
            'unit': 'm',
            'scale': 62.5,
            'physics': 'compiled',
            'tick_rate': 20,
            'ticks_per_decision': 2,
            'radius': 0.4,
            'run_speed': 6.5,
            'acceleration': 35.0,
            'jump_speed': 4.5,
            'gravity': 15.0,
            'air_control': 0.35,
            'spawn_health': 100.0,
            'respawn': True,
            'respawn_seconds': 3.0,
            'ammo_returns_after': 30.0,
            'endless_ammo': False,
            'pickup_reach': 0.8,
            'burst_shots': 5,
            'hearing': 20.0,
            'friendly_fire': False,
            'teammate_markers': False,
            'aim.unskilled': 3.2,
            'aim.per_skill': 0.38,
            'aim.motion': 3.0,
            'aim.still': 0.2,
            'aim.still_per_clumsiness': 0.1,
            'aim.airborne': 1.6,
            'aim.airborne_per_skill': 0.04,
            'aim.hurt': 1.3,
            'aim.hurt_seconds': 0.2,
            'aim.surprise': 1.5,
            'aim.surprise_seconds': 0.5,
            'aim.surprise_seconds_per_clumsiness': 0.5,
            'aim.lag': 0.3,
            'aim.lag_per_skill': 0.02,
            'aim.leads_from_skill': 4,
            'aim.widest_miss': 2.0,
            'aim.widest_projectile_miss': 5.52,
            'aim.cone': 15.0,
            'melee.damage': 25.0,
            'melee.interval': 0.5,
            'melee.reach': 1.76,
            'energy.per_shot': 0.0,
            'energy.per_second': 0.5,
            'energy.rest_seconds': 1.0,
            'regeneration.per_second': 20.0,
            'regeneration.after_seconds': 5.0,
            'regeneration.up_to': 1.0,
            'switch_seconds': 0.5,
            'field_of_view': [62.5, 86.0, 109.5, 133.0, 156.5, 180.0, 191.5, 203.0],
            'turn_rate': [108.0, 149.0, 190.0, 231.0, 272.0, 313.0, 368.0, 423.0],
            'weapons.carbine.damage': 18.0,
            'weapons.carbine.interval': 0.1,
            'weapons.carbine.aim_error': 4.0,
            'weapons.carbine.ammo_start': 120,
            'weapons.carbine.ammo_most': 240,
            'weapons.carbine.ammo_box': 48,
            'weapons.carbine.best_range': 12.0,
            'weapons.carbine.rating': 2.0,
            'weapons.carbine.speed': 0.0,
            'weapons.carbine.pellets': 1,
            'weapons.carbine.spread': 0.0,
            'weapons.carbine.burst_spread': 0.06,
            'weapons.carbine.splash': 0.0,
            'weapons.carbine.magazine': 24,
            'weapons.carbine.reload_seconds': 2.2,
            'weapons.shotgun.damage': 14.0,
            'weapons.shotgun.interval': 0.85,
            'weapons.shotgun.aim_error': 3.0,
            'weapons.shotgun.ammo_start': 15,
            'weapons.shotgun.ammo_most': 30,
            'weapons.shotgun.ammo_box': 10,
            'weapons.shotgun.best_range': 4.0,
            'weapons.shotgun.rating': 3.5,
            'weapons.shotgun.speed': 0.0,
            'weapons.shotgun.pellets': 8,
            'weapons.shotgun.spread': 0.09,
            'weapons.shotgun.burst_spread': 0.0,
            'weapons.shotgun.splash': 0.0,
            'weapons.shotgun.magazine': 5,
            'weapons.shotgun.reload_seconds': 3.0,
            'supplies.stim.amount': 40.0,
            'supplies.stim.limit': 100.0,
            'supplies.stim.returns_after': 30.0,
            'supplies.stim.absorbs': 0.0,
            'supplies.stim.gives': 'health',
            'supplies.vest.amount': 50.0,
            'supplies.vest.limit': 100.0,
            'supplies.vest.returns_after': 45.0,
            'supplies.vest.absorbs': 0.5,
            'supplies.vest.gives': 'armour',
            'loadout': ['carbine']
        }
    },
    'terms': {
        'space': 'Seen from above, x grows to the right and y downward; z is height. Angles are in degrees, times in seconds, and distances in the units of `game`. True is 1 and false is 0.',
        'me': "The bot's own agent.",
        'enemies, mates': 'The agents of the other team, and the others of its own, dead or alive.',
        'enemy, mate': 'The one of those that is seen and has the least distance, or None.',
        'any_mate': 'The living teammate with the least distance, seen or not, or None.',
        'crosshair_enemy': 'Of the seen agents, take the first whose circle of `radius` a ray straight ahead meets. That agent if it is an enemy, and otherwise None.',
        'wall_distance(angle)': "From the bot's centre to the first wall, along a ray that many degrees to the right of its facing. Agents and pits do not stop the ray.",
        'pit_distance': "From the bot's centre to the closest edge of a pit, or infinity.",
        '.distance': "From the bot's centre to that agent's, along the ground.",
        '.distance_3d': 'hypot(distance, z - me.z)',
        '.angle': "Between the bot's facing and the way to that agent, from 0 to 180.",
        '.on_right': "Whether that agent is to the right of the bot's facing, or exactly ahead or behind.",
        '.seen': 'It is alive, its angle is at most half of `field_of_view`, and no wall lies between the two centres. An enemy not seen for over 0.5 s must first be so for `reaction` seconds.',
        '.sensed': 'It is seen; or it is alive and within `hearing`, with no wall between; or it is a living teammate and `teammate_markers` is on.',
        '.z, .speed': 'Its height above the ground, and its speed along it.',
        '.health, .armour': 'Its points of each. The dead have no health.',
        '.fired_ago, .hurt_ago, .dealt_ago': 'The time since it last fired, was hurt, and hurt an enemy. Infinity if it has not in this life.',
        '.touching_agent, .touching_wall': 'Whether it was pressed against one during the last tick.',
        'facts(expression)': 'Its value, as for a rule. `facts` says what the names in it mean.',
        '.weapon, .ammo, .ammo_most': 'The name of the weapon in its hand, its rounds for that, and the most that it can carry.'
    },
    'inputs': {
        'holding_rifle': "me.weapon == 'carbine'",
        'holding_minigun': "me.weapon == 'shotgun'",
        'holding_shock': '0',
        'holding_flak': '0',
        'holding_rocket': '0',
        'ammo': 'min(me.ammo / max(me.ammo_most, 1), 1)',
        'magazine_spent': "max(min(facts('1 - magazine'), 5), -5)",
        'reloading': "max(min(facts('reloading'), 5), -5)"
    },
    'outputs': {
        'toward': 'The share of the run speed toward the target; negative backs away.',
        'strafe': 'The same across that line; positive is to the right.',
        'shoot': 'Above 0 it fires, and otherwise holds its fire.',
        'jump': 'Above 0 it jumps.'
    },
    'modules': 'There is one, and it always acts.',
    'using_outputs': 'The target is `enemy`. Clamp each output to -1..1; one that the network lacks is 0. With (x, y) the unit vector from the bot to the target, its move is (toward * x - strafe * y, toward * y + strafe * x), shortened to 1 if it is longer, and it wants the velocity run_speed * move. It can jump only from the ground. The game, not the network, turns to face the target, aims, chooses the weapon and brakes before a pit. The command stands until the next decision.',
    'running': 'The network runs once at each decision that its rule wins, and at no other time. That rule can act only while `enemy` is not None.',
    'state': 'The state is the value of every node. All nodes update at once, from the new inputs and the old state, so a signal moves one link a decision. The state is all 0 at each spawn, and is kept while other rules act.',
    'nodes': "A node's value is activation(z), with z = bias + response * aggregation(signals), and a signal for each link into it: the weight times the source's value. A node that is named but not listed stays 0.",
    'activations': {'tanh': 'tanh(2.5 * z)'},
    'aggregations': {'sum': 'sum(signals)'},
    'checking': "The examples are lives from a real match. For each, clear the state, give the network each decision's inputs in turn, and compare its outputs, before any clamping."
}

INPUTS, OUTPUTS = list(GUIDE["inputs"]), list(GUIDE["outputs"])
OUTPUT_KEYS = {'toward': 0, 'strafe': 1, 'shoot': 2, 'jump': 3}
MODULE_OUTPUTS = ['toward', 'strafe', 'shoot', 'jump']
RECURRENT = True

# A link is (the key of its source, its weight).
NODES = [
    {
        'key': 0,
        'activation': 'tanh',
        'aggregation': 'sum',
        'bias': 0.11985389971422977,
        'response': 1.0,
        'links': [
            (-8, 0.019910777947577563),
            (-7, 0.7268908517469637),
            (-6, 0.10455760945536086),
            (-5, 0.6458814902063914),
            (-4, -0.9369658106194367),
            (-3, 0.13866483272412444),
            (-2, 0.6406673199803112),
            (-1, -0.35299631541816767)
        ]
    },
    {
        'key': 1,
        'activation': 'tanh',
        'aggregation': 'sum',
        'bias': 0.4721702136421795,
        'response': 1.0,
        'links': [
            (-8, 0.8175989481689214),
            (-7, -0.1884602410178413),
            (-6, 0.19141999295404566),
            (-5, -0.08035824769841904),
            (-4, -0.2558367290603125),
            (-3, -0.41979302131985463),
            (-2, -0.32142558622250594),
            (-1, -0.6511574125581017)
        ]
    },
    {
        'key': 2,
        'activation': 'tanh',
        'aggregation': 'sum',
        'bias': -0.11909230046200192,
        'response': 1.0,
        'links': [
            (-8, 0.39325732729809415),
            (-7, 0.6305960168104219),
            (-6, -0.16427805882909907),
            (-5, -0.23911827138300934),
            (-4, -0.22336600184057875),
            (-3, -0.013144498914614333),
            (-2, 0.4648463556087421),
            (-1, -0.3618755129224225)
        ]
    },
    {
        'key': 3,
        'activation': 'tanh',
        'aggregation': 'sum',
        'bias': -0.3696680633985774,
        'response': 1.0,
        'links': [
            (-8, -0.028251705647134306),
            (-7, 0.2940022046082491),
            (-6, -0.32730875046569796),
            (-5, 0.5849610264740694),
            (-4, -0.33031493540148427),
            (-3, -0.6679319032816233),
            (-2, 0.3764174354665055),
            (-1, 0.47143873381160595)
        ]
    }
]

EXAMPLES = [
    [
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.8333333333333334, 0.0, 0.0],
            'outputs': [0.9715453904071424, 0.650204684851277, 0.4793493506336903, -0.5816943700098217]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.8, 0.19999999999999996, 0.0],
            'outputs': [0.9859010457297098, 0.5819931068481932, 0.6916577970180886, -0.4548059183682138]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.8, 0.19999999999999996, 0.0],
            'outputs': [0.9859010457297098, 0.5819931068481932, 0.6916577970180886, -0.4548059183682138]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.19999999999999996, 0.0],
            'outputs': [0.9872918551259431, 0.6417723207437946, 0.6463406045902893, -0.5746227871336453]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.19999999999999996, 0.0],
            'outputs': [0.9872918551259431, 0.6417723207437946, 0.6463406045902893, -0.5746227871336453]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.9666666666666667, 0.4, 0.0],
            'outputs': [0.9937285209980474, 0.5723425351937137, 0.7997707638963945, -0.4463401192435463]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.9666666666666667, 0.4, 0.0],
            'outputs': [0.9937285209980474, 0.5723425351937137, 0.7997707638963945, -0.4463401192435463]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.9666666666666667, 0.4, 0.0],
            'outputs': [0.9937285209980474, 0.5723425351937137, 0.7997707638963945, -0.4463401192435463]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.9666666666666667, 0.4, 0.0],
            'outputs': [0.9937285209980474, 0.5723425351937137, 0.7997707638963945, -0.4463401192435463]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.9666666666666667, 0.4, 0.0],
            'outputs': [0.9937285209980474, 0.5723425351937137, 0.7997707638963945, -0.4463401192435463]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.9666666666666667, 0.4, 0.0],
            'outputs': [0.9937285209980474, 0.5723425351937137, 0.7997707638963945, -0.4463401192435463]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.9666666666666667, 0.4, 0.0],
            'outputs': [0.9937285209980474, 0.5723425351937137, 0.7997707638963945, -0.4463401192435463]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.9666666666666667, 0.4, 0.0],
            'outputs': [0.9937285209980474, 0.5723425351937137, 0.7997707638963945, -0.4463401192435463]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.9333333333333333, 0.6, 0.0],
            'outputs': [0.9969100894413085, 0.4936068045915189, 0.8910426792177195, -0.29665123172433877]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.9333333333333333, 0.6, 0.0],
            'outputs': [0.9969100894413085, 0.4936068045915189, 0.8910426792177195, -0.29665123172433877]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.9333333333333333, 0.6, 0.0],
            'outputs': [0.9969100894413085, 0.4936068045915189, 0.8910426792177195, -0.29665123172433877]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.9333333333333333, 0.6, 0.0],
            'outputs': [0.9969100894413085, 0.4936068045915189, 0.8910426792177195, -0.29665123172433877]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.9333333333333333, 0.6, 0.0],
            'outputs': [0.9969100894413085, 0.4936068045915189, 0.8910426792177195, -0.29665123172433877]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.9333333333333333, 0.6, 0.0],
            'outputs': [0.9969100894413085, 0.4936068045915189, 0.8910426792177195, -0.29665123172433877]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.9333333333333333, 0.6, 0.0],
            'outputs': [0.9969100894413085, 0.4936068045915189, 0.8910426792177195, -0.29665123172433877]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.9333333333333333, 0.6, 0.0],
            'outputs': [0.9969100894413085, 0.4936068045915189, 0.8910426792177195, -0.29665123172433877]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.9333333333333333, 0.6, 0.0],
            'outputs': [0.9969100894413085, 0.4936068045915189, 0.8910426792177195, -0.29665123172433877]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.9, 0.8, 0.0],
            'outputs': [0.9984788557464679, 0.40585274516720227, 0.9420491138875626, -0.130812935263374]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.8666666666666667, 1.0, 1.0],
            'outputs': [0.9993223562970024, 0.9824824750655066, 0.9956829332216595, -0.02791202979835716]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.8666666666666667, 1.0, 1.0],
            'outputs': [0.9993223562970024, 0.9824824750655066, 0.9956829332216595, -0.02791202979835716]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.8666666666666667, 1.0, 1.0],
            'outputs': [0.9993223562970024, 0.9824824750655066, 0.9956829332216595, -0.02791202979835716]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.8666666666666667, 1.0, 1.0],
            'outputs': [0.9993223562970024, 0.9824824750655066, 0.9956829332216595, -0.02791202979835716]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.8666666666666667, 1.0, 1.0],
            'outputs': [0.9993223562970024, 0.9824824750655066, 0.9956829332216595, -0.02791202979835716]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.8666666666666667, 1.0, 1.0],
            'outputs': [0.9993223562970024, 0.9824824750655066, 0.9956829332216595, -0.02791202979835716]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.8666666666666667, 1.0, 1.0],
            'outputs': [0.9993223562970024, 0.9824824750655066, 0.9956829332216595, -0.02791202979835716]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.8666666666666667, 1.0, 1.0],
            'outputs': [0.9993223562970024, 0.9824824750655066, 0.9956829332216595, -0.02791202979835716]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.8666666666666667, 1.0, 1.0],
            'outputs': [0.9993223562970024, 0.9824824750655066, 0.9956829332216595, -0.02791202979835716]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.8666666666666667, 1.0, 1.0],
            'outputs': [0.9993223562970024, 0.9824824750655066, 0.9956829332216595, -0.02791202979835716]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.8666666666666667, 1.0, 1.0],
            'outputs': [0.9993223562970024, 0.9824824750655066, 0.9956829332216595, -0.02791202979835716]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.8666666666666667, 1.0, 1.0],
            'outputs': [0.9993223562970024, 0.9824824750655066, 0.9956829332216595, -0.02791202979835716]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.8666666666666667, 1.0, 1.0],
            'outputs': [0.9993223562970024, 0.9824824750655066, 0.9956829332216595, -0.02791202979835716]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.8666666666666667, 1.0, 1.0],
            'outputs': [0.9993223562970024, 0.9824824750655066, 0.9956829332216595, -0.02791202979835716]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.8666666666666667, 1.0, 1.0],
            'outputs': [0.9993223562970024, 0.9824824750655066, 0.9956829332216595, -0.02791202979835716]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.8666666666666667, 1.0, 1.0],
            'outputs': [0.9993223562970024, 0.9824824750655066, 0.9956829332216595, -0.02791202979835716]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.8666666666666667, 1.0, 1.0],
            'outputs': [0.9993223562970024, 0.9824824750655066, 0.9956829332216595, -0.02791202979835716]
        }
    ],
    [
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.5, 0.0, 0.0],
            'outputs': [0.966220027786489, 0.5484323513928898, 0.5777225596595997, -0.3733090761417048]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.4666666666666667, 0.19999999999999996, 0.0],
            'outputs': [0.9832395454612742, 0.46678736840574775, 0.7565190949577167, -0.21459733442568985]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.4666666666666667, 0.19999999999999996, 0.0],
            'outputs': [0.9832395454612742, 0.46678736840574775, 0.7565190949577167, -0.21459733442568985]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.4666666666666667, 0.19999999999999996, 0.0],
            'outputs': [0.9832395454612742, 0.46678736840574775, 0.7565190949577167, -0.21459733442568985]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.4666666666666667, 0.19999999999999996, 0.0],
            'outputs': [0.9832395454612742, 0.46678736840574775, 0.7565190949577167, -0.21459733442568985]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.4666666666666667, 0.19999999999999996, 0.0],
            'outputs': [0.9832395454612742, 0.46678736840574775, 0.7565190949577167, -0.21459733442568985]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.4666666666666667, 0.19999999999999996, 0.0],
            'outputs': [0.9832395454612742, 0.46678736840574775, 0.7565190949577167, -0.21459733442568985]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.4666666666666667, 0.19999999999999996, 0.0],
            'outputs': [0.9832395454612742, 0.46678736840574775, 0.7565190949577167, -0.21459733442568985]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.4666666666666667, 0.19999999999999996, 0.0],
            'outputs': [0.9832395454612742, 0.46678736840574775, 0.7565190949577167, -0.21459733442568985]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.43333333333333335, 0.4, 0.0],
            'outputs': [0.9917201516498022, 0.3763263691231571, 0.8660392432928059, -0.043681031435454515]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.43333333333333335, 0.4, 0.0],
            'outputs': [0.9917201516498022, 0.3763263691231571, 0.8660392432928059, -0.043681031435454515]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.43333333333333335, 0.4, 0.0],
            'outputs': [0.9917201516498022, 0.3763263691231571, 0.8660392432928059, -0.043681031435454515]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.43333333333333335, 0.4, 0.0],
            'outputs': [0.9917201516498022, 0.3763263691231571, 0.8660392432928059, -0.043681031435454515]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.43333333333333335, 0.4, 0.0],
            'outputs': [0.9917201516498022, 0.3763263691231571, 0.8660392432928059, -0.043681031435454515]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.43333333333333335, 0.4, 0.0],
            'outputs': [0.9917201516498022, 0.3763263691231571, 0.8660392432928059, -0.043681031435454515]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.43333333333333335, 0.4, 0.0],
            'outputs': [0.9917201516498022, 0.3763263691231571, 0.8660392432928059, -0.043681031435454515]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.43333333333333335, 0.4, 0.0],
            'outputs': [0.9917201516498022, 0.3763263691231571, 0.8660392432928059, -0.043681031435454515]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.4, 0.6, 0.0],
            'outputs': [0.9959184951780112, 0.2780719259564895, 0.9283068360037806, 0.12983103730594478]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.4, 0.6, 0.0],
            'outputs': [0.9959184951780112, 0.2780719259564895, 0.9283068360037806, 0.12983103730594478]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.4, 0.6, 0.0],
            'outputs': [0.9959184951780112, 0.2780719259564895, 0.9283068360037806, 0.12983103730594478]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.4, 0.6, 0.0],
            'outputs': [0.9959184951780112, 0.2780719259564895, 0.9283068360037806, 0.12983103730594478]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.4, 0.6, 0.0],
            'outputs': [0.9959184951780112, 0.2780719259564895, 0.9283068360037806, 0.12983103730594478]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.4, 0.6, 0.0],
            'outputs': [0.9959184951780112, 0.2780719259564895, 0.9283068360037806, 0.12983103730594478]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.4, 0.6, 0.0],
            'outputs': [0.9959184951780112, 0.2780719259564895, 0.9283068360037806, 0.12983103730594478]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.4, 0.6, 0.0],
            'outputs': [0.9959184951780112, 0.2780719259564895, 0.9283068360037806, 0.12983103730594478]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.36666666666666664, 0.8, 0.0],
            'outputs': [0.9979901932066032, 0.17363225636869287, 0.9622172569765848, 0.2957400013272625]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.36666666666666664, 0.8, 0.0],
            'outputs': [0.9979901932066032, 0.17363225636869287, 0.9622172569765848, 0.2957400013272625]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.36666666666666664, 0.8, 0.0],
            'outputs': [0.9979901932066032, 0.17363225636869287, 0.9622172569765848, 0.2957400013272625]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.36666666666666664, 0.8, 0.0],
            'outputs': [0.9979901932066032, 0.17363225636869287, 0.9622172569765848, 0.2957400013272625]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.36666666666666664, 0.8, 0.0],
            'outputs': [0.9979901932066032, 0.17363225636869287, 0.9622172569765848, 0.2957400013272625]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.36666666666666664, 0.8, 0.0],
            'outputs': [0.9979901932066032, 0.17363225636869287, 0.9622172569765848, 0.2957400013272625]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.36666666666666664, 0.8, 0.0],
            'outputs': [0.9979901932066032, 0.17363225636869287, 0.9622172569765848, 0.2957400013272625]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.36666666666666664, 0.8, 0.0],
            'outputs': [0.9979901932066032, 0.17363225636869287, 0.9622172569765848, 0.2957400013272625]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.36666666666666664, 0.8, 0.0],
            'outputs': [0.9979901932066032, 0.17363225636869287, 0.9622172569765848, 0.2957400013272625]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.3333333333333333, 1.0, 1.0],
            'outputs': [0.9991045440938365, 0.9709842632736452, 0.997212159350981, 0.38719183219807113]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.3333333333333333, 1.0, 1.0],
            'outputs': [0.9991045440938365, 0.9709842632736452, 0.997212159350981, 0.38719183219807113]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.3333333333333333, 1.0, 1.0],
            'outputs': [0.9991045440938365, 0.9709842632736452, 0.997212159350981, 0.38719183219807113]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.3333333333333333, 1.0, 1.0],
            'outputs': [0.9991045440938365, 0.9709842632736452, 0.997212159350981, 0.38719183219807113]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.3333333333333333, 1.0, 1.0],
            'outputs': [0.9991045440938365, 0.9709842632736452, 0.997212159350981, 0.38719183219807113]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.3333333333333333, 1.0, 1.0],
            'outputs': [0.9991045440938365, 0.9709842632736452, 0.997212159350981, 0.38719183219807113]
        }
    ],
    [
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.5, 0.0, 0.0],
            'outputs': [0.966220027786489, 0.5484323513928898, 0.5777225596595997, -0.3733090761417048]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.5, 0.0, 0.0],
            'outputs': [0.966220027786489, 0.5484323513928898, 0.5777225596595997, -0.3733090761417048]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.4666666666666667, 0.19999999999999996, 0.0],
            'outputs': [0.9832395454612742, 0.46678736840574775, 0.7565190949577167, -0.21459733442568985]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.4666666666666667, 0.19999999999999996, 0.0],
            'outputs': [0.9832395454612742, 0.46678736840574775, 0.7565190949577167, -0.21459733442568985]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.4666666666666667, 0.19999999999999996, 0.0],
            'outputs': [0.9832395454612742, 0.46678736840574775, 0.7565190949577167, -0.21459733442568985]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.4666666666666667, 0.19999999999999996, 0.0],
            'outputs': [0.9832395454612742, 0.46678736840574775, 0.7565190949577167, -0.21459733442568985]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.4666666666666667, 0.19999999999999996, 0.0],
            'outputs': [0.9832395454612742, 0.46678736840574775, 0.7565190949577167, -0.21459733442568985]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.4666666666666667, 0.19999999999999996, 0.0],
            'outputs': [0.9832395454612742, 0.46678736840574775, 0.7565190949577167, -0.21459733442568985]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.4666666666666667, 0.19999999999999996, 0.0],
            'outputs': [0.9832395454612742, 0.46678736840574775, 0.7565190949577167, -0.21459733442568985]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.4666666666666667, 0.19999999999999996, 0.0],
            'outputs': [0.9832395454612742, 0.46678736840574775, 0.7565190949577167, -0.21459733442568985]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.43333333333333335, 0.4, 0.0],
            'outputs': [0.9917201516498022, 0.3763263691231571, 0.8660392432928059, -0.043681031435454515]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.43333333333333335, 0.4, 0.0],
            'outputs': [0.9917201516498022, 0.3763263691231571, 0.8660392432928059, -0.043681031435454515]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.43333333333333335, 0.4, 0.0],
            'outputs': [0.9917201516498022, 0.3763263691231571, 0.8660392432928059, -0.043681031435454515]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.43333333333333335, 0.4, 0.0],
            'outputs': [0.9917201516498022, 0.3763263691231571, 0.8660392432928059, -0.043681031435454515]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.43333333333333335, 0.4, 0.0],
            'outputs': [0.9917201516498022, 0.3763263691231571, 0.8660392432928059, -0.043681031435454515]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.43333333333333335, 0.0, 0.0],
            'outputs': [0.9650428939860461, 0.5257354168754955, 0.5956754414329625, -0.32543238534122976]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.4, 0.19999999999999996, 0.0],
            'outputs': [0.9826502590711199, 0.4414669845401888, 0.7679883719452404, -0.16199444912495714]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.4, 0.19999999999999996, 0.0],
            'outputs': [0.9826502590711199, 0.4414669845401888, 0.7679883719452404, -0.16199444912495714]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.4, 0.19999999999999996, 0.0],
            'outputs': [0.9826502590711199, 0.4414669845401888, 0.7679883719452404, -0.16199444912495714]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.4, 0.19999999999999996, 0.0],
            'outputs': [0.9826502590711199, 0.4414669845401888, 0.7679883719452404, -0.16199444912495714]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.36666666666666664, 0.4, 0.0],
            'outputs': [0.9914277489054587, 0.3486179670992448, 0.8727233433987311, 0.010842188643747594]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.36666666666666664, 0.4, 0.0],
            'outputs': [0.9914277489054587, 0.3486179670992448, 0.8727233433987311, 0.010842188643747594]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.36666666666666664, 0.4, 0.0],
            'outputs': [0.9914277489054587, 0.3486179670992448, 0.8727233433987311, 0.010842188643747594]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.36666666666666664, 0.4, 0.0],
            'outputs': [0.9914277489054587, 0.3486179670992448, 0.8727233433987311, 0.010842188643747594]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.36666666666666664, 0.4, 0.0],
            'outputs': [0.9914277489054587, 0.3486179670992448, 0.8727233433987311, 0.010842188643747594]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.36666666666666664, 0.4, 0.0],
            'outputs': [0.9914277489054587, 0.3486179670992448, 0.8727233433987311, 0.010842188643747594]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.36666666666666664, 0.4, 0.0],
            'outputs': [0.9914277489054587, 0.3486179670992448, 0.8727233433987311, 0.010842188643747594]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.36666666666666664, 0.4, 0.0],
            'outputs': [0.9914277489054587, 0.3486179670992448, 0.8727233433987311, 0.010842188643747594]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.3333333333333333, 0.6, 0.0],
            'outputs': [0.9957740423025938, 0.2483821688760932, 0.931997257594397, 0.18303340286146058]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.3333333333333333, 0.6, 0.0],
            'outputs': [0.9957740423025938, 0.2483821688760932, 0.931997257594397, 0.18303340286146058]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.3333333333333333, 0.6, 0.0],
            'outputs': [0.9957740423025938, 0.2483821688760932, 0.931997257594397, 0.18303340286146058]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.3333333333333333, 0.6, 0.0],
            'outputs': [0.9957740423025938, 0.2483821688760932, 0.931997257594397, 0.18303340286146058]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.3333333333333333, 0.6, 0.0],
            'outputs': [0.9957740423025938, 0.2483821688760932, 0.931997257594397, 0.18303340286146058]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.3333333333333333, 0.6, 0.0],
            'outputs': [0.9957740423025938, 0.2483821688760932, 0.931997257594397, 0.18303340286146058]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.3333333333333333, 0.6, 0.0],
            'outputs': [0.9957740423025938, 0.2483821688760932, 0.931997257594397, 0.18303340286146058]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.3333333333333333, 0.6, 0.0],
            'outputs': [0.9957740423025938, 0.2483821688760932, 0.931997257594397, 0.18303340286146058]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.3, 0.8, 0.0],
            'outputs': [0.9979189855504041, 0.14252900798733414, 0.9641945439916444, 0.3446821472574767]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.3, 0.8, 0.0],
            'outputs': [0.9979189855504041, 0.14252900798733414, 0.9641945439916444, 0.3446821472574767]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.3, 0.8, 0.0],
            'outputs': [0.9979189855504041, 0.14252900798733414, 0.9641945439916444, 0.3446821472574767]
        },
        {
            'inputs': [0.0, 1.0, 0.0, 0.0, 0.0, 0.3, 0.8, 0.0],
            'outputs': [0.9979189855504041, 0.14252900798733414, 0.9641945439916444, 0.3446821472574767]
        }
    ]
]

if __name__ == "__main__":
    check()
