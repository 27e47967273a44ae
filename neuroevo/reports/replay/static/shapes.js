// How each thing looks. Shape always says what colour says, for colour-blind viewers.

import { element } from "dom";
import { flagNews, FLAGS } from "teamwork";

const style = getComputedStyle(document.documentElement);
const names = "blue sky orange vermilion green purple yellow grey ink floor wall pit text quiet line".split(" ");
export const COLOURS = Object.fromEntries(names.map((name) => [name, style.getPropertyValue(`--${name}`).trim()]));
export const ROLES = { companion: COLOURS.blue, player: COLOURS.sky, opponent: COLOURS.vermilion };
export const OWNERS = { [-1]: { colour: COLOURS.orange, word: "" }, 0: { colour: ROLES.companion, word: ": ours" }, 1: { colour: ROLES.opponent, word: ": theirs" } };
export const RINGS = { order: COLOURS.green, call: COLOURS.purple };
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
const TEAMS = ["companion", "opponent"]; // the role whose colour and shape a team's things take
const CLOTHS = [new Path2D("M0-2l1.5.5L0-1z"), new Path2D("M0-2h1.5l-.5.5.5.5H0z")];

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

export function drawBody(pen, role, x, y, radius, facing, flash = 0, armed = true) {
  placed(pen, x, y, radius, facing ?? 0, () => {
    if (facing !== null && armed) stroke(pen, COLOURS.ink, 0.42, [[0, 0], [1.75, 0]]);
    fill(pen, ROLES[role], BODIES[role]);
    if (flash > 0) fill(pen, tint("#ffffff", 0.8 * flash), BODIES[role]);
    Object.assign(pen, { strokeStyle: COLOURS.ink, lineWidth: 0.16 }).stroke(BODIES[role]);
    disc(pen, 0, 0, 0.36);
    if (role === "companion") fill(pen, "#ffffff");
  });
}

// Its pole stands on the point.
export function drawFlag(pen, team, x, y, size) {
  placed(pen, x, y, size, 0, () => {
    stroke(pen, COLOURS.floor, 0.3, [[0, 0], [0, -2]]);
    fill(pen, ROLES[TEAMS[team]], CLOTHS[team]);
    Object.assign(pen, { strokeStyle: COLOURS.ink, lineWidth: 0.08 }).stroke(CLOTHS[team]);
    stroke(pen, COLOURS.ink, 0.14, [[0, 0], [0, -2]]);
  });
}

export function drawBase(pen, team, x, y, radius) {
  const [colour, shape] = [ROLES[TEAMS[team]], BODIES[TEAMS[team]]];
  placed(pen, x, y, radius, 0, () => {
    fill(pen, tint(colour, 0.2), shape);
    Object.assign(pen, { strokeStyle: colour, lineWidth: 0.09 }).stroke(shape);
  });
}

// A small picture of a role, an item, a flag, our base, an order or a call-out, for use in text.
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
    if (FLAGS.includes(kind)) drawFlag(pen, FLAGS.indexOf(kind), 12, 30, 12);
    if (kind === "base") drawBase(pen, 0, 18, 18, 13);
    if (kind in RINGS) {
      disc(pen, 18, 18, 10);
      pen.setLineDash(kind === "order" ? [5, 4] : []);
      stroke(pen, RINGS[kind], 4, null, "butt");
    }
  }
  return canvas;
}

// `roles` gives the word for each role, or other mark, that is to be shown besides the items.
export function key(roles) {
  const entries = [...Object.entries(roles), ...[...Object.keys(ITEMS), "pit"].map((kind) => [kind, kind])];
  return element("div.key", {}, ...entries.map(([kind, word]) => element("span", {}, mark(kind), " ", word)));
}

// An event's line, or null for the death of one of a horde, as those would crowd out the rest.
export function newsOf(what, actor, victim, cast) {
  if (cast[victim].horde) return null;
  const verb = what === "revive" ? "revived" : cast.some(({ horde }) => horde) ? "downed" : "killed";
  return { killer: actor === victim ? null : cast[actor], victim: cast[victim], verb };
}

// A death holds the {role, label} of a killer and a victim, and a suicide has no killer. Its `verb` may be another. Other news is a flag's {what, owner, actor}, or a {text}.
export function feedLines(news) {
  const named = ({ role, label }) => [mark(role), ` ${label}`];
  const parts = ({ killer, victim, verb, what, owner, actor, text }) => {
    if (text) return [text];
    if (what) return [mark(FLAGS[owner]), ` ${flagNews(what, owner, actor?.label)}`];
    return killer ? [...named(killer), ` ${verb ?? "killed"} `, ...named(victim)] : [...named(victim), " died"];
  };
  return news.map((each) => element("li", {}, ...parts(each)));
}
