// How each thing looks. Shape always says what colour says, for colour-blind viewers.

import { element } from "dom";

const style = getComputedStyle(document.documentElement);
const names = "blue sky orange vermilion green purple yellow grey ink floor wall pit text quiet line".split(" ");
export const COLOURS = Object.fromEntries(names.map((name) => [name, style.getPropertyValue(`--${name}`).trim()]));
export const ROLES = { companion: COLOURS.blue, player: COLOURS.sky, opponent: COLOURS.vermilion };
export const TURN = 2 * Math.PI;

const ITEMS = {
  health: [COLOURS.green, new Path2D("M-.35-1h.7v.65H1v.7H.35V1h-.7V.35H-1v-.7h.65z")],
  armour: [COLOURS.purple, new Path2D("M0-1l.85.3v.7Q.85.7 0 1.1Q-.85.7-.85 0v-.7z")],
  weapon: [COLOURS.ink, new Path2D("M-1.1-.6h2.3v.6H0l-.3.9h-.7l.2-.9h-.3z")],
  ammo: [COLOURS.wall, new Path2D("M-.6.6v-.9l.25-.35.25.35v.9zM.1.6v-.9l.25-.35.25.35v.9z")],
};
const BODIES = {
  companion: new Path2D("M1 0A1 1 0 0 0-1 0A1 1 0 0 0 1 0z"),
  player: new Path2D("M1 0A1 1 0 0 0-1 0A1 1 0 0 0 1 0z"),
  opponent: new Path2D("M1.25 0L0 1.15-1.15 0 0-1.15z"),
};

export function tint(colour, opacity) {
  return colour + Math.round(255 * Math.min(Math.max(opacity, 0), 1)).toString(16).padStart(2, "0");
}

export function disc(pen, x, y, radius) {
  pen.beginPath();
  pen.arc(x, y, radius, 0, TURN);
}

export function stroke(pen, colour, width, points, lineCap = "round") {
  if (points) pen.beginPath();
  for (const [x, y] of points ?? []) pen.lineTo(x, y);
  Object.assign(pen, { strokeStyle: colour, lineWidth: width, lineCap, lineJoin: "round" });
  pen.stroke();
}

export function fill(pen, colour, ...path) {
  pen.fillStyle = colour;
  pen.fill(...path);
}

function placed(pen, x, y, size, angle, draw) {
  pen.save();
  pen.translate(x, y);
  pen.rotate(angle);
  pen.scale(size, size);
  draw();
  pen.restore();
}

export function drawItem(pen, gives, x, y, size, opacity = 1) {
  const [colour, path] = ITEMS[gives];
  placed(pen, x, y, size, 0, () => fill(pen, tint(colour, opacity), path));
}

export function drawBody(pen, role, x, y, radius, facing, flash = 0) {
  placed(pen, x, y, radius, facing ?? 0, () => {
    if (facing !== null) stroke(pen, COLOURS.ink, 0.42, [[0, 0], [1.75, 0]]);
    fill(pen, ROLES[role], BODIES[role]);
    if (flash > 0) fill(pen, tint("#ffffff", 0.8 * flash), BODIES[role]);
    Object.assign(pen, { strokeStyle: COLOURS.ink, lineWidth: 0.16 }).stroke(BODIES[role]);
    disc(pen, 0, 0, 0.36);
    if (role === "companion") fill(pen, "#ffffff");
  });
}

// A small picture of a role or an item, for use in text.
export function mark(kind) {
  const canvas = element("canvas.mark", { width: 36, height: 36 });
  const pen = canvas.getContext("2d");
  if (kind in ROLES) {
    drawBody(pen, kind, 18, 18, 13, null);
  } else {
    disc(pen, 18, 18, 17);
    fill(pen, kind === "pit" ? COLOURS.pit : COLOURS.floor);
    stroke(pen, COLOURS.grey, 1.5);
    if (kind in ITEMS) drawItem(pen, kind, 18, 18, 11);
  }
  return canvas;
}

// `roles` gives the word for each role that is to be shown.
export function key(roles) {
  const entries = [...Object.entries(roles), ...[...Object.keys(ITEMS), "pit"].map((kind) => [kind, kind])];
  return element("div.key", {}, ...entries.map(([kind, word]) => element("span", {}, mark(kind), " ", word)));
}

// `deaths` hold the {role, label} of a killer and a victim. A suicide has no killer.
export function feedLines(deaths) {
  const named = ({ role, label }) => [mark(role), ` ${label}`];
  return deaths.map(({ killer, victim }) =>
    element("li", {}, ...(killer ? [...named(killer), " killed ", ...named(victim)] : [...named(victim), " died"])),
  );
}
