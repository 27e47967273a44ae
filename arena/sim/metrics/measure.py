"""Measuring a match from inside it. Of all this, bots are told only the intensity."""

from arena.bots.messages import ordered_place, standing_order
from arena.bots.observation import NOBODY, Pickup, Say
from arena.bots.shared_rules import PLAYERS_REACH, needs_more, reach_to
from arena.jit import compiled, length, square, subroutine, unit
from arena.jit.lanes import where
from arena.maps.routes import plan_to, walk_length
from arena.maps.sight import is_in_sight
from arena.sim.metrics.heat import measure_heat
from arena.sim.tally import COMPANION, PLAYER
from arena.sim.world import PAST_PLACES, Agent, Event, Happening, World, horde, known_to_all

ON_ITS_WAY = 0.25  # of the run speed, along the shortest route


@subroutine
def measure_obedience(world: World) -> None:
    """The companion lives, and its observation is fresh."""
    companion = world.agents[COMPANION]
    if standing_order(companion, companion.blackboard) != Say.FREE:
        world.obeying = _is_obeying(world, companion)
        if companion.blackboard.brain.takes_orders:
            world.tally.ordered += 1
            world.tally.obeying += world.obeying


@compiled
def _is_obeying(world: World, agent: Agent) -> bool:
    order, route = agent.order, world.workspace.route
    if order.kind == Say.HUNT and agent.command.target == order.about and agent.command.fire:
        return True
    x, y, within = ordered_place(agent)
    if not plan_to(world.level, world.workspace.search, route, agent, x, y, world.rules.radius):
        return length(x - agent.x, y - agent.y) <= within
    if route.length <= within:
        return True
    # A body that is rounding a corner is already heading for the stop after it.
    stop = route.stops[0]
    if route.stop_count > 1 and length(stop.x - agent.x, stop.y - agent.y) < 2 * world.rules.radius:
        stop = route.stops[1]
    dx, dy = unit(stop.x - agent.x, stop.y - agent.y)
    return agent.vx * dx + agent.vy * dy >= ON_ITS_WAY * world.rules.run_speed


TOGETHER_WITHIN = 600.0
CROWDING_WITHIN = 100.0
CREDIT_SECONDS = 2.0  # a hit this recent gives a claim to the kill
PARTED_GAP = 5.0  # bodies must part by this much before their next contact is a new collision
STUCK_SECONDS = 2.0
PLACES_EVERY = 0.5  # seconds

INTENSITY_RANGE = 1000.0
INTENSITY_PER_OWN_DAMAGE, INTENSITY_PER_MATE_DAMAGE, INTENSITY_PER_ENEMY_DEATH = 1 / 100, 1 / 200, 0.1
CALM_AFTER, CALM_PER_SECOND = 3.0, 0.05


@compiled
def measure(world: World) -> None:
    """Count what happened in this tick."""
    paired = world.tally.team_size > PLAYER
    for event in world.events[: world.event_count]:
        if event.what == Happening.SHOT:  # most are
            continue
        _excite(world, event)
        if event.what == Happening.STRIKE:
            opposed = world.agents[event.actor].team != world.agents[event.victim].team
            world.tally.agents[world.agents[event.actor].bot].hits += opposed
        if paired:
            _credit(world, event)
    for agent in known_to_all(world):
        tally = world.tally.agents[agent.bot]
        tally.ticks_alive, tally.health = tally.ticks_alive + agent.alive, agent.health
    if world.tick + 1 == world.next_decision:
        calming = CALM_PER_SECOND * world.tick_seconds * world.rules.ticks_per_decision
        for agent in known_to_all(world):
            calm = world.time - agent.excited_at >= CALM_AFTER
            agent.intensity = max(agent.intensity - where(calm, calming, 0.0), 0.0)
            _watch_progress(world, agent)
        for agent in horde(world):
            if agent.alive:
                world.tally.agents[agent.bot].ticks_alive += world.rules.ticks_per_decision
                _watch_progress(world, agent)
    if paired:
        world.tally.pair.intensity += world.agents[PLAYER].intensity
        _count_collisions(world)
    measure_heat(world)


@compiled
def measure_company(world: World) -> None:
    """Sample how the companion stands to the player. It uses fresh perceptions."""
    companion, player, pair = world.agents[COMPANION], world.agents[PLAYER], world.tally.pair
    if world.tally.team_size <= PLAYER or not (companion.alive and player.alive):
        world.places_taken = 0
        return
    dx, dy = companion.x - player.x, companion.y - player.y
    distance = length(dx, dy)
    pair.moments += 1
    if world.time >= world.places_due:
        _note_places(world, companion, player)
    pair.distance += distance / world.rules.scale
    pair.seen += player.contacts[COMPANION].seen
    pair.crowding += distance <= CROWDING_WITHIN
    if distance <= TOGETHER_WITHIN:
        if distance <= world.rules.hearing and not world.rules.teammate_markers:
            pair.together += player.contacts[COMPANION].sensed  # only a wall keeps it from being heard
        else:
            pair.together += is_in_sight(world.level, player.x, player.y, companion.x, companion.y)
    if player.enemy != NOBODY:
        enemy = player.contacts[player.enemy]
        line_x, line_y = unit(enemy.x - player.x, enemy.y - player.y)
        pair.fighting += 1
        reach = reach_to(world.rules.radius, dx, dy, line_x, line_y)
        pair.blocking += reach < enemy.distance - enemy.kind.radius


@compiled
def _note_places(world: World, companion: Agent, player: Agent) -> None:
    places = world.pair_places[world.places_taken % PAST_PLACES]
    places.companion.x, places.companion.y = companion.x, companion.y
    places.player.x, places.player.y = player.x, player.y
    world.places_taken, world.places_due = world.places_taken + 1, world.time + PLACES_EVERY


@subroutine
def measure_pickup(world: World, x: float, y: float, pickup: Pickup) -> None:
    """The companion is about to take the item there. It is the closer by now, so the oldest places count."""
    companion, player = world.agents[COMPANION], world.agents[PLAYER]
    together = companion.player != NOBODY and player.alive and world.places_taken > 0
    if together and needs_more(player, companion, pickup):
        then = world.pair_places[max(world.places_taken - PAST_PLACES, 0) % PAST_PLACES]
        level, search, route = world.level, world.workspace.search, world.workspace.route
        theirs = walk_length(level, search, route, then.player, x, y)
        if theirs <= PLAYERS_REACH:
            world.tally.pair.pickup_steals += theirs < walk_length(level, search, route, then.companion, x, y)


@compiled
def _count_collisions(world: World) -> None:
    companion, player = world.agents[COMPANION], world.agents[PLAYER]
    if companion.touching & (1 << PLAYER) and companion.alive and player.alive:
        world.tally.pair.collisions += not world.pair_touching
        world.pair_touching = True
    elif world.pair_touching:
        gap = length(companion.x - player.x, companion.y - player.y) - 2 * world.rules.radius
        world.pair_touching = companion.alive and player.alive and gap < PARTED_GAP


@compiled
def _credit(world: World, event: Event) -> None:
    if event.victim == NOBODY or event.actor > PLAYER:
        return
    pair, victim = world.tally.pair, world.agents[event.victim]
    own, partners = victim.wounds[event.actor], victim.wounds[COMPANION + PLAYER - event.actor]
    if event.what == Happening.STRIKE and event.victim <= PLAYER:
        pair.friendly_hits += own.shot_at != event.amount  # the pellets of one shot count once
        own.shot_at = event.amount
    elif event.what == Happening.DAMAGE:
        own.damage, own.at = own.damage + event.amount, world.time
        pair.harm_to_player += event.amount * (event.actor == COMPANION and event.victim == PLAYER)
    elif event.what == Happening.DEATH and victim.team == 1 and world.time - partners.at <= CREDIT_SECONDS:
        pair.assists += event.actor == PLAYER
        pair.kill_steals += event.actor == COMPANION and partners.damage > own.damage


@compiled
def _excite(world: World, event: Event) -> None:
    """Raise everyone's game intensity, after Tremblay and Verbrugge."""
    if event.what != Happening.DAMAGE and event.what != Happening.DEATH:
        return
    for agent in known_to_all(world):
        on_my_team = world.agents[event.victim].team == agent.team
        closeness = square(max(1 - length(event.x - agent.x, event.y - agent.y) / INTENSITY_RANGE, 0.0))
        gain = 0.0
        if event.what == Happening.DAMAGE and event.victim == agent.index:
            gain = event.amount * INTENSITY_PER_OWN_DAMAGE
        elif event.what == Happening.DAMAGE and on_my_team and agent.alive:
            gain = event.amount * INTENSITY_PER_MATE_DAMAGE * closeness
        elif event.what == Happening.DEATH and not on_my_team and agent.alive:
            gain = INTENSITY_PER_ENEMY_DEATH * closeness
        if gain > 0:
            agent.intensity, agent.excited_at = min(agent.intensity + gain, 1.0), world.time


@compiled
def _watch_progress(world: World, agent: Agent) -> None:
    """Once for each decision."""
    board, tally, ticks = agent.blackboard, world.tally.agents[agent.bot], world.rules.ticks_per_decision
    held = agent.alive & board.held & board.underway
    agent.held_ticks = (agent.held_ticks + ticks) * held
    tally.longest_hold = max(tally.longest_hold, agent.held_ticks * world.tick_seconds)
    beyond = agent.held_ticks - STUCK_SECONDS * world.rules.tick_rate
    if beyond >= 0:  # in hindsight, it was stuck for all of that time
        tally.ticks_stuck += agent.held_ticks if beyond < ticks else ticks
