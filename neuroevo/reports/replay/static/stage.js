// The one renderer, for replays and for live play. It draws a scene, and knows no rule of the game.
//
// A scene has these lists, with angles in radians and ages in seconds:
//   agents   {role, label, x, y, z, facing, health (1 is full), flash, selected, trail, line}
//            and perhaps {radius, armed, down, horde}. One of a horde has no label, and a health bar only once it is hurt
//   items    for each of the map's items: true if it is there, false if it is not, null if unknown
//   flights  {x, y, dx, dy, weapon}
//   effects  {what, role, x, y, from, amount, age}
//   sounds   {role, x, y}
//   marks    {label, x, y, radius (0 for a place), owner (a team, or -1), beacon}
//   flags    {team, x, y, carried}
//   calls    {kind, x, y, age}
// It may have an `eye`: {x, y, facing, fieldOfView, darkness, rays, slices, threat},
// and an `order`: {kind, x, y, within}.

import { blankCanvas } from "dom";
import { COLOURS, disc, drawBase, drawBody, drawFlag, drawItem, fill, OWNERS, RINGS, ROLES, stroke, tint, TURN } from "shapes";
import { PING_SECONDS } from "teamwork";
import { Terrain } from "terrain";

export const LIFETIMES = { shot: 0.14, damage: 0.2, blast: 0.4, death: 2.5, revive: 0.8, line: 3 };
const BORDER = 40;
const LEAST_BODY = 6.5; // pixels: a whole map on a phone would leave specks
const SLICE_RADIUS = 420; // how far a slice is filled when its sensor reads 1
const SLICES = { enemy: COLOURS.vermilion, mate: COLOURS.sky };

const font = (size) => `600 ${size}px system-ui, sans-serif`;

export class Stage {
  constructor(canvas, map, radius) {
    Object.assign(this, { canvas, map, radius, terrain: new Terrain(map), pixel: 1, view: { left: 0, top: 0 } });
    this.size = [this.terrain.right - this.terrain.left + 2 * BORDER, this.terrain.bottom - this.terrain.top + 2 * BORDER];
  }

  // The point of the map that is under a pointer.
  pointAt({ clientX, clientY }) {
    const { left, top } = this.canvas.getBoundingClientRect();
    return { x: this.view.left + (clientX - left) * this.pixel, y: this.view.top + (clientY - top) * this.pixel };
  }

  // A `camera` is {x, y, span}, the span being of the shorter side. Without one, the whole map is shown.
  draw(scene, camera) {
    const { pen, width, height } = blankCanvas(this.canvas);
    if (!width || !height) return;
    const { terrain } = this;
    const { x, y } = camera ?? { x: (terrain.left + terrain.right) / 2, y: (terrain.top + terrain.bottom) / 2 };
    const pixel = camera ? camera.span / Math.min(width, height) : Math.max(this.size[0] / width, this.size[1] / height);
    const [across, down] = [(width * pixel) / 2, (height * pixel) / 2];
    const view = { left: x - across, top: y - down, right: x + across, bottom: y + down };
    Object.assign(this, { pen, pixel, view, body: Math.max(this.radius, LEAST_BODY * pixel) });
    pen.scale(1 / pixel, 1 / pixel);
    pen.translate(-view.left, -view.top);

    terrain.drawGround(pen, view, pixel);
    if (scene.eye) terrain.drawShadows(pen, scene.eye, view, scene.eye.darkness);
    terrain.drawWalls(pen, pixel);
    for (const mark of scene.marks) this.#mark(mark);
    if (scene.order) this.#order(scene.order);
    this.map.items.forEach((item, index) => this.#item(item, scene.items[index]));
    if (scene.eye) this.#senses(scene.eye);
    for (const agent of scene.agents) this.#trail(agent);
    for (const effect of scene.effects) this.#effect(effect);
    for (const flight of scene.flights) this.#flight(flight);
    for (const sound of scene.sounds ?? []) this.#sound(sound);
    for (const agent of scene.agents) this.#agent(agent);
    for (const flag of scene.flags) this.#flag(flag);
    for (const call of scene.calls) this.#call(call);
    const bubbles = [];
    for (const agent of scene.agents) if (agent.line) bubbles.push(this.#bubble(agent, bubbles));
  }

  // A carrier has a ring, and holds the flag to one side of its name.
  #flag({ team, x, y, carried }) {
    const { pen, pixel, body } = this;
    if (carried) {
      disc(pen, x, y, 1.6 * body + 2 * pixel);
      stroke(pen, team ? ROLES.opponent : ROLES.companion, 2.5 * pixel);
    }
    const size = Math.max(1.3 * body, 12 * pixel);
    if (carried) drawFlag(pen, team, x + 1.6 * body + 2 * pixel, y + size, size);
    else drawFlag(pen, team, x, y, size);
  }

  #order({ kind, x, y, within }) {
    const { pen, pixel } = this;
    const radius = kind === "hunt" ? 3 * this.body : within; // it is about someone, not about a place
    disc(pen, x, y, radius);
    fill(pen, tint(RINGS.order, 0.08));
    pen.setLineDash([8 * pixel, 6 * pixel]);
    stroke(pen, RINGS.order, 2 * pixel, null, "butt");
    pen.setLineDash([]);
    if (kind === "hold" || kind === "go") {
      disc(pen, x, y, 5 * pixel);
      stroke(pen, RINGS.order, 3 * pixel);
    }
    this.#text(kind, x, y + radius + 8 * pixel, 12, COLOURS.ink, tint(COLOURS.floor, 0.85));
  }

  #call({ kind, x, y, age }) {
    const { pen, pixel, body } = this;
    const opacity = 3 * (1 - age / PING_SECONDS);
    for (const [size, share] of [[1, 1], [1 + 1.5 * (age % 1), 1 - (age % 1)]]) {
      disc(pen, x, y, size * 1.8 * body);
      stroke(pen, tint(RINGS.call, Math.min(opacity, share)), 3 * pixel);
    }
    this.#text(kind, x, y + 1.8 * body + 12 * pixel, 11, tint(COLOURS.ink, opacity), tint(COLOURS.floor, 0.85 * opacity));
  }

  #item({ kind, gives, x, y }, present) {
    const opacity = present ? 1 : present === null ? 0.45 : 0.14;
    const size = Math.max(24, 5 * this.pixel);
    drawItem(this.pen, gives, x, y, size, opacity);
    if (gives === "weapon" && this.pixel < 8) this.#text(kind, x, y + size + 8 * this.pixel, 10, tint(COLOURS.ink, 0.75 * opacity));
  }

  // A zone, a team's place, or nobody's. That is bright as a beacon, and then waits at the edge of the screen.
  #mark({ label, x, y, radius, owner, beacon }) {
    const { pen, pixel, body } = this;
    const { colour, word } = OWNERS[owner];
    const caption = (text, below) => this.#text(text, x, y + below + 8 * pixel, 12, COLOURS.ink, tint(COLOURS.floor, 0.85));
    if (radius) {
      disc(pen, x, y, radius);
      fill(pen, tint(colour, 0.18));
      stroke(pen, colour, 2.5 * pixel);
      caption(label + word, radius);
    } else if (owner >= 0) {
      drawBase(pen, owner, x, y, 3 * body);
      caption(label, 3.5 * body);
    } else {
      if (beacon) [x, y] = this.#onScreen(x, y);
      const half = (4 + 4 * Math.max(label.length, 1)) * pixel;
      pen.beginPath();
      pen.roundRect(x - half, y - 8 * pixel, 2 * half, 16 * pixel, 3 * pixel);
      fill(pen, beacon ? COLOURS.yellow : COLOURS.floor);
      stroke(pen, COLOURS.ink, pixel);
      this.#text(label, x, y + pixel, 11, COLOURS.ink);
    }
  }

  // It moves clear of the `others`, as an order and its answer come together. Returns where it is.
  #bubble({ line, ...agent }, others) {
    const { pen, pixel, view } = this;
    pen.font = font(12);
    const half = (pen.measureText(line).width / 2 + 8) * pixel;
    const x = Math.min(Math.max(agent.x, view.left + half), view.right - half);
    let y = Math.max(agent.y - this.body - 34 * pixel, view.top + 12 * pixel);
    const step = (y - view.top < 60 * pixel ? 24 : -24) * pixel;
    while (others.some((other) => Math.abs(other.x - x) < other.half + half && Math.abs(other.y - y) < 23 * pixel)) y += step;
    pen.beginPath();
    pen.roundRect(x - half, y - 11 * pixel, 2 * half, 22 * pixel, 8 * pixel);
    fill(pen, "#ffffff");
    stroke(pen, COLOURS.ink, pixel);
    this.#text(line, x, y, 12, COLOURS.ink);
    return { x, y, half };
  }

  #onScreen(x, y) {
    const [{ left, top, right, bottom }, inset] = [this.view, 10 * this.pixel];
    return [Math.min(Math.max(x, left + inset), right - inset), Math.min(Math.max(y, top + inset), bottom - inset)];
  }

  #senses({ x, y, facing, rays = [], slices = [], threat }) {
    const { pen, pixel } = this;
    for (const ray of rays) {
      stroke(pen, tint(COLOURS.blue, 0.4), pixel, [[x, y], [ray.x, ray.y]]);
      disc(pen, ray.x, ray.y, 2.2 * pixel);
      fill(pen, COLOURS.sky);
    }
    for (const { of, start, end, nearness } of slices) {
      if (!nearness && of === "mate") continue;
      pen.beginPath();
      pen.moveTo(x, y);
      pen.arc(x, y, SLICE_RADIUS * (nearness || 1), facing + start, facing + end);
      pen.closePath();
      if (nearness) fill(pen, tint(SLICES[of], 0.35));
      stroke(pen, nearness ? SLICES[of] : tint(COLOURS.wall, 0.2), pixel);
    }
    if (threat) {
      pen.beginPath();
      pen.arc(x, y, 5 * this.body, threat.angle - 0.45, threat.angle + 0.45);
      stroke(pen, tint(COLOURS.vermilion, threat.strength), 7 * pixel);
    }
  }

  #trail({ role, trail = [] }) {
    const parts = 6;
    for (let part = 0; part < parts; part++) {
      const [from, to] = [part, part + 1].map((edge) => Math.floor(((trail.length - 1) * edge) / parts));
      stroke(this.pen, tint(ROLES[role], (0.55 * (part + 1)) / parts), 0.45 * this.body, trail.slice(from, to + 1), "butt");
    }
  }

  #effect({ what, role, horde, x, y, from, amount, age }) {
    const { pen, pixel, body } = this;
    const left = 1 - age / LIFETIMES[what];
    if (what === "shot") {
      if (from) stroke(pen, tint(role === "opponent" ? COLOURS.vermilion : COLOURS.blue, 0.85 * left), 1.6 * pixel, [from, [x, y]]);
      disc(pen, x, y, 3 * pixel);
      fill(pen, tint(COLOURS.orange, left));
    } else if (what === "blast") {
      disc(pen, x, y, amount * (1 - 0.7 * left ** 3));
      fill(pen, tint(COLOURS.orange, 0.55 * left));
      stroke(pen, tint(COLOURS.vermilion, left), 1.5 * pixel);
    } else if (what === "revive") {
      disc(pen, x, y, body * (1 + 6 * age));
      stroke(pen, tint(COLOURS.green, left), 4 * pixel);
    } else if (what === "death" && horde) {
      disc(pen, x, y, body * (0.6 + Math.min(3 * age, 0.5)));
      fill(pen, tint(ROLES[role], 0.35 * left));
    } else if (what === "death") {
      for (const lean of [-body, body]) stroke(pen, tint(ROLES[role], 2 * left), 0.5 * body, [[x - body, y - lean], [x + body, y + lean]]);
      disc(pen, x, y, body * (1 + 12 * age));
      stroke(pen, tint(ROLES[role], 1 - 2.5 * age), 2 * pixel);
    }
  }

  #flight({ x, y, dx, dy, weapon }) {
    const size = Math.max(weapon === "rocket" ? 11 : 5, 2 * this.pixel);
    stroke(this.pen, tint(COLOURS.orange, 0.6), size, [[x - 0.6 * dx, y - 0.6 * dy], [x, y]]);
    disc(this.pen, x, y, size);
    fill(this.pen, weapon === "rocket" ? COLOURS.ink : COLOURS.orange);
  }

  #sound({ role, x, y }) {
    const { pen, pixel, body } = this;
    pen.setLineDash([4 * pixel, 5 * pixel]);
    disc(pen, x, y, 1.3 * body);
    stroke(pen, role === "opponent" ? COLOURS.orange : COLOURS.sky, 2.5 * pixel);
    pen.setLineDash([]);
  }

  #agent(agent) {
    const { pen, pixel } = this;
    const { role, label, z, facing, health, flash, selected, down, horde } = agent;
    // One that is off the screen waits at its edge, as a small mark.
    const [x, y] = this.#onScreen(agent.x, agent.y);
    if (Math.hypot(x - agent.x, y - agent.y) > 20 * pixel) return drawBody(pen, role, x, y, 5 * pixel, null);

    const size = (this.body * (agent.radius ?? this.radius)) / this.radius;
    if (down) return drawBody(pen, role, x, y, size, null, 0.6);
    const radius = size * (1 + z / 160);
    disc(pen, x + 4 + z / 3, y + 6 + z / 2, size);
    fill(pen, tint(COLOURS.ink, 0.25));
    if (selected) {
      pen.beginPath();
      pen.arc(x, y, radius + 4 * pixel, 0, TURN);
      stroke(pen, COLOURS.ink, 1.5 * pixel);
    }
    drawBody(pen, role, x, y, radius, facing, flash, agent.armed);
    if (health !== null && !(horde && health === 1)) {
      const [half, below] = [1.5 * size, y + radius + 8 * pixel];
      stroke(pen, tint(COLOURS.ink, 0.4), 3 * pixel, [[x - half, below], [x + half, below]]);
      stroke(pen, COLOURS.green, 3 * pixel, [[x - half, below], [x - half + 2 * half * Math.min(health, 2), below]]);
    }
    if (!horde || selected) this.#text(label, x, y - radius - 12 * pixel, 12, COLOURS.ink, tint(COLOURS.floor, 0.85));
  }

  #text(text, x, y, size, colour, halo) {
    const { pen, pixel } = this;
    pen.save();
    pen.translate(x, y);
    pen.scale(pixel, pixel);
    Object.assign(pen, { font: font(size), textAlign: "center", textBaseline: "middle" });
    if (halo) Object.assign(pen, { strokeStyle: halo, lineWidth: 3, lineJoin: "round" }).strokeText(text, 0, 0);
    Object.assign(pen, { fillStyle: colour }).fillText(text, 0, 0);
    pen.restore();
  }
}

export function mixAngles(from, to, share) {
  return from + share * (((((to - from) % TURN) + 1.5 * TURN) % TURN) - TURN / 2);
}
