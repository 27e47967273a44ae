// A recording, read at any moment. A moment is a number of frames, and may lie between two.

import { newsOf } from "shapes";
import { LIFETIMES, mixAngles } from "stage";
import { HALF_TIME, ORDERS, PING_SECONDS } from "teamwork";

const SEEN_BITS = 29; // of a track's `sees`
const TRAIL_SECONDS = 2.5;
const FEED_SECONDS = 4;
const LONGEST_LABEL = 24;
const MOST_LABELS = 6; // more names would hide the match, so numbers stand for them

const radians = (degrees) => (degrees * Math.PI) / 180;

// How many entries of a list that is in the order of its frames come at or before `frame`.
function countUpTo(list, frame, frameOf = (entry) => entry[0]) {
  let [low, high] = [0, list.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (frameOf(list[middle]) <= frame) low = middle + 1;
    else high = middle;
  }
  return low;
}

const between = (list, after, upTo) => list.slice(countUpTo(list, after), countUpTo(list, upTo));

export class Tape {
  constructor(recording) {
    Object.assign(this, recording);
    this.lastFrame = this.score[0].length - 1;
    this.deaths = this.events.filter(([, what]) => what === "death");
    this.fates = this.events.filter(([, what]) => what === "death" || what === "revive");
    this.captures = this.flag_events.filter(([, what]) => what === "captured");
    this.calls = this.messages.filter(([, kind]) => !(kind in ORDERS));
    this.ordersGiven = this.messages.filter(([, kind, speaker]) => kind in ORDERS && speaker && !this.agents[speaker].team); // to the companion
    this.cast = this.agents.map(({ bot: own, unit, team, of_horde: horde, radius, track }, index) => {
      const bot = unit || own;
      const name = bot.length > LONGEST_LABEL ? `${bot.slice(0, LONGEST_LABEL - 1)}…` : bot;
      const number = !horde && this.agents.filter((other) => (other.unit || other.bot) === bot).length > 1 ? ` ${index + 1}` : "";
      const role = team ? "opponent" : index === 1 ? "player" : "companion";
      return { role, label: `${name}${number}`, name: `${bot}${number}`, horde, radius, armed: !unit || track.ammo.some(Boolean) };
    });
    this.named = this.cast.filter(({ horde }) => !horde);
    this.player = this.agents[this.agents[1].team ? 0 : 1];
  }

  frameAt(moment) {
    return Math.min(Math.floor(moment), this.lastFrame);
  }

  scoreAt(moment) {
    return this.score.map((points) => points[this.frameAt(moment)]);
  }

  progressAt(moment) {
    return this.progress[countUpTo(this.progress, this.frameAt(moment)) - 1]?.[1] ?? "";
  }

  // The members of the cast that an agent in that state sees.
  seenIn({ sees, sees_beyond = 0 }) {
    return this.cast.filter((_, other) => Math.floor(other < SEEN_BITS ? sees / 2 ** other : sees_beyond / 2 ** (other - SEEN_BITS)) % 2);
  }

  state(index, moment) {
    const { track, doings } = this.agents[index];
    const [frame, next] = [this.frameAt(moment), this.frameAt(moment + 1)];
    const share = track.alive[frame] && track.alive[next] ? moment % 1 : 0;
    const mixed = (column) => column[frame] + share * (column[next] - column[frame]);
    return {
      ...Object.fromEntries(Object.entries(track).map(([name, column]) => [name, column[frame]])),
      x: mixed(track.x),
      y: mixed(track.y),
      z: mixed(track.z),
      facing: mixAngles(radians(track.facing[frame] / 10), radians(track.facing[next] / 10), share),
      weapon: this.weapons[track.weapon[frame]],
      doing: doings[track.doing[frame]],
    };
  }

  // The decision that is in force, or null if the network did not make that one. `module` is null if it has only one.
  thought(index, moment) {
    const { frames, activity, acting } = this.agents[index].network;
    const last = countUpTo(frames, this.frameAt(moment), (frame) => frame) - 1;
    const inForce = last >= 0 && this.frameAt(moment) - frames[last] < this.ticks_per_decision;
    return inForce ? { activity: activity[last], module: acting[last] ?? null } : null;
  }

  // The position of the decision in force among an agent's reasoning, or null if it has made none in this life.
  decision(index, moment) {
    const [{ reasoning, track }, frame] = [this.agents[index], this.frameAt(moment)];
    const last = countUpTo(reasoning.frames, frame, (made) => made) - 1;
    return last < 0 || track.alive.slice(reasoning.frames[last], frame + 1).includes(0) ? null : last;
  }

  #marks(frame) {
    const [, marks = []] = this.marks[countUpTo(this.marks, frame) - 1] ?? [];
    return marks.map(([label, x, y, radius, owner, beacon]) => ({ label, x, y, radius, owner, beacon }));
  }

  // The one that the companion is under, or null.
  order(moment) {
    const frame = this.frameAt(moment);
    if (!this.orders?.kind[frame]) return null;
    const now = Object.fromEntries(Object.entries(this.orders).map(([name, column]) => [name, column[frame]]));
    return { ...now, kind: Object.keys(ORDERS)[now.kind] };
  }

  // The frames at which something happens, for an agent. Null if the recording does not say.
  landmarks(what, index) {
    const { doing, alive } = this.agents[index].track;
    const finders = {
      kill: () => this.deaths.map(([frame]) => frame),
      death: () => this.deaths.filter(([, , , victim]) => victim === index).map(([frame]) => frame - 1), // while it still decides
      steal: () => this.kill_steals,
      capture: () => this.captures.map(([frame]) => frame),
      order: () => this.ordersGiven.map(([frame]) => frame),
      rule: () => [...doing.keys()].filter((frame) => frame && alive[frame] && doing[frame] !== doing[frame - 1]),
    };
    return finders[what]();
  }

  feed(moment) {
    const lately = (list) => between(list, moment - FEED_SECONDS * this.tick_rate, moment);
    const deaths = lately(this.fates).map(([frame, what, actor, victim]) => ({ frame, ...newsOf(what, actor, victim ?? actor, this.cast) })).filter(({ victim }) => victim);
    const flags = lately(this.flag_events).map(([frame, what, owner, actor]) => ({ frame, what, owner, actor: this.cast[actor] }));
    const halves = lately(this.half_time ? [[this.half_time]] : []).map(([frame]) => ({ frame, text: HALF_TIME }));
    return [...deaths, ...flags, ...halves].sort((one, other) => one.frame - other.frame).slice(-5);
  }

  scene(moment, selected) {
    moment = Math.min(moment, this.lastFrame);
    const frame = this.frameAt(moment);
    const states = this.agents.map((_, index) => this.state(index, moment));
    const effects = this.#effects(moment);
    const watcher = states[selected]?.alive ? states[selected] : null;
    const agents = states.map((state, index) => ({
      ...state,
      ...this.cast[index],
      index,
      label: this.named.length > MOST_LABELS && index !== selected ? String(index + 1) : this.cast[index].label,
      health: state.health / this.agents[index].full_health,
      line: between(this.lines, moment - LIFETIMES.line * this.tick_rate, moment).findLast(([, speaker]) => speaker === index)?.[2],
      flash: effects.some(({ what, victim }) => what === "damage" && victim === index) ? 0.6 : 0,
      selected: index === selected,
      trail: this.cast[index].horde ? [] : [...this.#trail(index, frame), [state.x, state.y]],
    }));
    const flights = between(this.flights, frame - 1, frame).map(([, weapon, x, y, dx, dy]) => {
      return { x: x + dx * (moment % 1), y: y + dy * (moment % 1), dx, dy, weapon: this.weapons[weapon] };
    });
    return {
      agents: agents.filter((agent) => agent.alive || agent.down),
      items: this.absences.map((spans) => !spans.some(([went, back]) => went <= frame && frame < back)),
      flights,
      effects,
      marks: this.#marks(frame),
      flags: this.flags.map(({ x, y, carrier }, team) => {
        const carrying = states[carrier[frame]];
        return { team, x: carrying?.x ?? x[frame], y: carrying?.y ?? y[frame], carried: Boolean(carrying) };
      }),
      calls: this.#calls(moment),
      order: this.order(moment),
      eye: watcher && this.#eye(this.agents[selected], watcher, frame),
    };
  }

  #effects(moment) {
    return between(this.events, moment - LIFETIMES.death * this.tick_rate, moment)
      .map(([frame, what, actor, victim, x, y, amount]) => {
        const { track } = this.agents[actor];
        const { role, horde } = this.cast[what === "death" ? (victim ?? actor) : actor];
        return { what, role, horde, victim, x, y, amount, from: [track.x[frame], track.y[frame]], age: (moment - frame) / this.tick_rate };
      })
      .filter(({ what, age }) => age < LIFETIMES[what]);
  }

  // Each speaker's latest.
  #calls(moment) {
    const lately = between(this.calls, moment - PING_SECONDS * this.tick_rate, moment);
    return [...new Map(lately.map(([frame, kind, speaker, , x, y]) => [speaker, { kind, x, y, age: (moment - frame) / this.tick_rate }])).values()];
  }

  #trail(index, frame) {
    const { track } = this.agents[index];
    const points = [];
    for (let at = frame; at >= 0 && track.alive[at] && frame - at < TRAIL_SECONDS * this.tick_rate; at--) {
      points.push([track.x[at], track.y[at]]);
    }
    return points.reverse();
  }

  #eye({ track, rays, slices, field_of_view }, { x, y, facing }, frame) {
    const end = ({ angle, reach }) => {
      const way = radians(track.facing[frame] / 10 + angle);
      return { x: track.x[frame] + reach[frame] * Math.cos(way), y: track.y[frame] + reach[frame] * Math.sin(way) };
    };
    const wedge = ({ of, start, end, nearness }) => ({ of, start: radians(start), end: radians(end), nearness: nearness[frame] / 100 });
    return { x, y, facing, fieldOfView: radians(field_of_view), darkness: 0.17, rays: rays.map(end), slices: slices.map(wedge) };
  }
}
