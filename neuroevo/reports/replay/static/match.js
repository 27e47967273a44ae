// A live match. The server sends a snapshot each tick, and the picture glides from where it is to that.

import { element } from "dom";
import { Hands } from "hands";
import { Hud } from "hud";
import { Markers } from "markers";
import { newsOf } from "shapes";
import { LIFETIMES, mixAngles, Stage } from "stage";
import { heededOrder } from "team_panels";
import { FLAGS } from "teamwork";

const SPAN = 1700;
const GLIDE_TICKS = 1.2; // a little over one, so that a late snapshot does not stop the picture
const FEED_SECONDS = 4;
const SEND_MILLISECONDS = { soonest: 12, latest: 200 };

// Nobody's place is a marker, as the stage does not know where the panels lie.
const isGoal = ({ radius, owner }) => !radius && owner < 0;
const goalMarker = ({ label, x, y, beacon }) => ({ kind: beacon ? "goal.next" : "goal", text: label, x, y, points: beacon });

export class Match {
  constructor(screen, link) {
    const canvas = element("canvas", { role: "img", ariaLabel: "The arena, from above" });
    Object.assign(this, { screen, link, canvas, hud: new Hud(screen), stage: new Stage(canvas, screen.map, screen.radius) });
    Object.assign(this, { snapshot: null, events: [], origins: new Map(), sent: { at: 0 }, ending: new AbortController() });
    this.leave = element("button.leave", { onclick: () => link.send({ type: "press", screen: screen.id, button: screen.button.id }) }, screen.button.label);
    this.markers = new Markers([...this.hud.panels, this.hud.banner, this.leave]);
    const view = element("div.view", {}, canvas, this.markers.node, ...this.hud.panels, this.hud.banner);
    this.node = element("div.match", {}, view, this.hud.help, this.leave);
    const on = {
      change: () => this.#sendControls(),
      pause: () => link.send({ type: "pause", paused: true }),
      resume: () => this.#resume(),
      weapon: (slot) => link.send({ type: "weapon", slot }),
      cycle: (step) => this.#cycle(step),
      order: (kind) => this.#order(kind),
    };
    this.hands = new Hands(view, on, this.ending.signal);
    requestAnimationFrame(() => this.#animate());
  }

  receive(snapshot) {
    if (snapshot.type !== "snapshot") return;
    const now = performance.now();
    const respawned = snapshot.alive && !this.snapshot?.alive;
    this.origins = new Map(respawned || !this.snapshot ? [] : this.#agents(now).map((agent) => [agent.index, agent]));
    Object.assign(this, { snapshot, arrivedAt: now });
    this.events = [...this.events.filter(({ at }) => now - at < 1000 * FEED_SECONDS), ...snapshot.events.map((event) => ({ ...event, at: now }))];
    this.leave.hidden = !snapshot.paused;
    const { cast } = this.screen;
    const fates = this.events.filter(({ what }) => what === "death" || what === "revive");
    this.hud.show(snapshot, fates.map(({ what, actor, victim }) => newsOf(what, actor, victim, cast)).filter(Boolean).slice(-5));
  }

  close() {
    this.ending.abort();
  }

  // Returns whether it was paused, as the click that ends a pause should not fire.
  #resume() {
    if (this.snapshot?.paused) this.link.send({ type: "pause", paused: false });
    return this.snapshot?.paused;
  }

  // The server works out which enemy is meant, if any.
  #order(kind) {
    const { orders } = this.screen;
    const applies = kind === "point" ? orders?.heeded.length : orders?.kinds.includes(kind);
    if (!applies || !this.own) return false;
    const { x, y } = this.hands.pointer ? this.stage.pointAt(this.hands.pointer) : this.own;
    this.#resume();
    this.link.send({ type: "tell", order: [kind, Math.round(x), Math.round(y)] });
    return true;
  }

  #cycle(step) {
    if (!this.snapshot) return;
    const { ammo, weapon } = this.snapshot;
    const slots = ammo.map((_, turn) => (weapon + (turn + 1) * step + ammo.length) % ammo.length);
    this.link.send({ type: "weapon", slot: slots.find((slot) => ammo[slot]) ?? weapon });
  }

  #aim() {
    const { pointer } = this.hands;
    if (!pointer || !this.own) return null;
    const { x, y } = this.stage.pointAt(pointer);
    return Math.atan2(y - this.own.y, x - this.own.x);
  }

  #sendControls() {
    const { move, firing, striking, jumping, reloading } = this.hands;
    this.sent = { at: performance.now(), aim: this.#aim() };
    this.link.send({ type: "controls", move, aim: this.sent.aim, fire: firing, melee: striking, jump: jumping, reload: reloading });
  }

  #progress(now) {
    return Math.min(((now - this.arrivedAt) * this.screen.tick_rate) / 1000 / GLIDE_TICKS, 1);
  }

  #agents(now) {
    const share = this.#progress(now);
    return this.snapshot.agents.map((agent) => {
      const from = this.origins.get(agent.index) ?? agent;
      const [x, y, z] = ["x", "y", "z"].map((axis) => from[axis] + share * (agent[axis] - from[axis]));
      return { ...agent, x, y, z, facing: mixAngles(from.facing, agent.facing, share) };
    });
  }

  #animate() {
    if (this.ending.signal.aborted) return;
    requestAnimationFrame(() => this.#animate());
    if (!this.snapshot) return;
    const now = performance.now();
    const scene = this.#scene(now);
    const { clientWidth: width, clientHeight: height } = this.canvas;
    const scale = Math.min(width, height) / SPAN;
    const fromCentre = ({ x, y }) => ({ x: (x - this.own.x) * scale, y: (y - this.own.y) * scale });
    const onScreen = ({ x, y }) => Math.abs(x) <= width / 2 && Math.abs(y) <= height / 2;
    const drawn = scene.agents.filter((agent) => onScreen(fromCentre(agent)));
    const beyond = this.#places(scene).filter((place) => !onScreen(fromCentre(place)));
    this.markers.show([...beyond, ...this.#markers(scene.agents, drawn)].map((marker) => ({ ...marker, ...fromCentre(marker) })));
    this.stage.draw({ ...scene, agents: drawn }, { x: this.own.x, y: this.own.y, span: SPAN });
    // The controls are sent again now and then, in case the server dropped one.
    const turned = Math.abs(this.#aim() - this.sent.aim) > 1e-3;
    if (now - this.sent.at > SEND_MILLISECONDS[turned ? "soonest" : "latest"]) this.#sendControls();
  }

  // The goals to come, those who are `seen` but not `drawn`, and unseen teammates whose place is told.
  #markers(seen, drawn) {
    const { snapshot, screen } = this;
    const told = snapshot.mates.filter(({ index, place }) => place && !seen.some((agent) => agent.index === index));
    const agents = [...seen.filter((agent) => !drawn.includes(agent) && !agent.down), ...told.map(({ index, place }) => ({ index, ...place }))];
    return [...agents.map(({ index, x, y }) => ({ kind: screen.cast[index].role, x, y, points: true })), ...snapshot.marks.filter(isGoal).map(goalMarker).reverse()];
  }

  // What the stage draws, and a marker points to while that is off the screen.
  #places({ marks, flags, calls, order }) {
    const { screen, snapshot } = this;
    const home = snapshot.flags[1]?.carrier === screen.seat && snapshot.flags[0].state !== "home" ? [snapshot.flags[0].base] : [];
    return [
      ...(order ? [{ ...order, kind: "order" }] : []),
      ...calls.map((call) => ({ ...call, kind: "call" })),
      ...marks.filter(({ beacon }) => beacon).map(goalMarker),
      ...home.map((base) => ({ ...base, kind: "base" })),
      ...flags.map((flag) => ({ ...flag, kind: FLAGS[flag.team] })),
    ].map(({ kind, text, x, y }) => ({ kind, text, x, y, points: true }));
  }

  #scene(now) {
    const { snapshot, screen } = this;
    const effects = this.events
      .map((event) => ({ ...event, age: (now - event.at) / 1000, ...screen.cast[event.what === "death" ? event.victim : event.actor] }))
      .filter(({ what, age, x }) => age < LIFETIMES[what] && x !== null);
    const agents = this.#agents(now).map((agent) => ({
      ...agent,
      ...screen.cast[agent.index],
      health: agent.health === null ? null : agent.health / screen.full_health,
      line: snapshot.lines.findLast(({ speaker }) => speaker === agent.index)?.text,
      flash: effects.some(({ what, victim }) => what === "damage" && victim === agent.index) ? 0.9 : 0,
    }));
    const aim = snapshot.paused ? null : this.#aim();
    const own = agents.find(({ index }) => index === screen.seat);
    const eyes = (this.own = agents.find(({ index }) => index === snapshot.watching));
    own.facing = aim ?? own.facing; // it turns with the mouse, without waiting for the server
    const back = 1 - this.#progress(now);
    const flags = snapshot.flags.flatMap(({ place, carrier }, team) => {
      const { x, y } = agents.find(({ index }) => index === carrier) ?? place ?? {};
      return place ? [{ team, x, y, carried: carrier !== null }] : [];
    });
    const fallen = [{ index: screen.seat, down: snapshot.down }, ...snapshot.mates].filter(({ down }) => down).map(({ index, down }) => ({ index, ...down, ...screen.cast[index], down: true }));
    const order = heededOrder(screen, snapshot);
    const { x, y } = (order?.kind === "follow" ? own : order?.place) ?? {};
    return {
      flags,
      marks: snapshot.marks.filter((mark) => !isGoal(mark)),
      calls: snapshot.calls,
      order: order?.place ? { ...order, x, y } : null,
      agents: [...fallen, ...agents.filter((agent) => agent !== own || snapshot.alive)],
      items: snapshot.items,
      flights: snapshot.flights.map((flight) => ({ ...flight, x: flight.x - back * flight.dx, y: flight.y - back * flight.dy })),
      effects,
      sounds: snapshot.sounds.map((sound) => ({ ...sound, ...screen.cast[sound.index] })),
      eye: { ...eyes, fieldOfView: snapshot.alive || eyes !== own ? screen.field_of_view : 0, darkness: 0.42, threat: snapshot.threat },
    };
  }
}
