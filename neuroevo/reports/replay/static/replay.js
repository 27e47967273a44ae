// The replay page: one clock, which the mouse and the keys set, for one or two matches.

import { clock, element, setText } from "dom";
import { Inspector } from "inspector";
import { Pane } from "pane";
import { mark } from "shapes";
import { Tape } from "tape";
import { FLAGS } from "teamwork";
import { drawTimeline } from "timeline";

const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4, 8];
const LEAP_SECONDS = 5;
const LARGEST_WHOLE_MAP = 9000;

const byId = (id) => document.getElementById(id);

async function unpack(text) {
  const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

const tapes = (await unpack(byId("recordings").textContent)).map((recording) => new Tape(recording));
const panes = tapes.map((tape, place) => new Pane(tape, (selected) => change({ place, selected })));
const inspector = new Inspector(byId("inspector"));
const rate = tapes[0].tick_rate;
const lastFrame = Math.max(...tapes.map((tape) => tape.lastFrame));
const close = Math.max(...panes[0].stage.size) > LARGEST_WHOLE_MAP;
const has = { flags: tapes.some((tape) => tape.flags.length), orders: tapes.some((tape) => tape.ordersGiven.length) };
const state = { moment: 0, playing: true, speed: SPEEDS.indexOf(1), place: 0, selected: 0, close, stale: true };

function change(changes) {
  Object.assign(state, changes, { stale: true });
  if (!state.playing) setText(byId("notice"), "");
  state.moment = Math.min(Math.max(state.moment, 0), lastFrame);
  state.speed = Math.min(Math.max(state.speed, 0), SPEEDS.length - 1);
}

const goTo = (moment) => change({ moment, playing: false });
const step = (frames) => goTo(Math.floor(state.moment) + frames);
const leap = (seconds) => change({ moment: state.moment + seconds * rate });
const toggle = () => change({ playing: !state.playing, moment: state.moment < lastFrame ? state.moment : 0 });
const zoom = () => change({ close: !state.close });

function jump(what, backward) {
  const frames = tapes[state.place].landmarks(what, state.selected < tapes[state.place].agents.length ? (state.selected ?? 0) : 0);
  const frame = backward ? frames?.findLast((each) => each < Math.floor(state.moment)) : frames?.find((each) => each > state.moment);
  byId("landmark").value = what;
  if (frame !== undefined) goTo(frame);
  const lacking = frames ? `No ${backward ? "earlier" : "later"} one.` : "This recording does not mark them.";
  setText(byId("notice"), frame === undefined ? lacking : "");
}

// A link can name a moment, as in #frame=120&agent=1.
function followLink() {
  const asked = new URLSearchParams(location.hash.slice(1));
  const whole = (name) => Math.abs(Number.parseInt(asked.get(name))) || 0;
  if (asked.has("frame")) change({ moment: whole("frame"), selected: whole("agent"), playing: false });
}

const KEYS = {
  " ": toggle,
  arrowleft: ({ shiftKey }) => (shiftKey ? leap(-LEAP_SECONDS) : step(-1)),
  arrowright: ({ shiftKey }) => (shiftKey ? leap(LEAP_SECONDS) : step(1)),
  arrowup: () => change({ speed: state.speed + 1 }),
  arrowdown: () => change({ speed: state.speed - 1 }),
  home: () => change({ moment: 0 }),
  end: () => goTo(lastFrame),
  escape: () => change({ selected: null }),
  n: () => jump("kill", false),
  p: () => jump("kill", true),
  d: ({ shiftKey }) => jump("death", shiftKey),
  s: ({ shiftKey }) => jump("steal", shiftKey),
  r: ({ shiftKey }) => jump("rule", shiftKey),
  ...(has.flags && { c: ({ shiftKey }) => jump("capture", shiftKey) }),
  ...(has.orders && { o: ({ shiftKey }) => jump("order", shiftKey) }),
  f: zoom,
  ...Object.fromEntries([..."123456789"].map((digit) => [digit, () => change({ selected: digit - 1 })])),
};

function show() {
  const { moment, place, selected } = state;
  const within = (tape) => (selected < tape.agents.length ? selected : null);
  panes.forEach((pane) => pane.show(moment, within(pane.tape), state.close));
  inspector.show(place, tapes[place], within(tapes[place]), moment, tapes.length > 1 && `In the ${place ? "second" : "first"} match, that of ${tapes[place].agents[0].bot}`);
  drawTimeline(byId("timeline").firstElementChild, tapes, moment, lastFrame);
  setText(byId("clock"), `${clock((Math.floor(moment) + 1) / rate, 2)} / ${clock((lastFrame + 1) / rate)}`);
  setText(byId("play"), state.playing ? "Pause" : "Play");
  byId("scrub").value = Math.floor(moment);
  byId("follow").ariaPressed = state.close;
  if (byId("speed").selectedIndex !== state.speed) byId("speed").selectedIndex = state.speed;
}

function animate(now, before) {
  if (state.playing) {
    // A tab in the background gets no frames, and should not leap when it comes back.
    const moment = state.moment + (Math.min(now - before, 200) / 1000) * rate * SPEEDS[state.speed];
    change({ moment, playing: moment < lastFrame });
  }
  if (state.stale) show();
  state.stale = false;
  requestAnimationFrame((next) => animate(next, now));
}

byId("panes").append(...panes.map((pane) => pane.node));
setText(byId("whose"), [...new Set(tapes.map((tape) => tape.cast[tape.agents.indexOf(tape.player)].role))].join("'s or "));
byId("captures").prepend(...FLAGS.map((flag) => mark(flag)));
for (const node of document.querySelectorAll("[data-needs]")) if (!has[node.dataset.needs]) node.remove();
document.body.classList.toggle("pair", tapes.length > 1);
byId("timeline").style.setProperty("--lanes", tapes.length);
byId("speed").append(...SPEEDS.map((speed) => element("option", {}, `${speed}×`)));
byId("speed").onchange = ({ target }) => change({ speed: target.selectedIndex });
Object.assign(byId("scrub"), { max: lastFrame, oninput: ({ target }) => goTo(target.valueAsNumber) });
const buttons = { play: toggle, back: () => step(-1), forward: () => step(1), follow: zoom };
const jumps = { earlier: () => jump(byId("landmark").value, true), later: () => jump(byId("landmark").value, false) };
for (const [id, act] of Object.entries({ ...buttons, ...jumps })) {
  byId(id).onclick = act;
}
const OWN_KEYS = { BUTTON: [" "], SELECT: [" ", "ArrowUp", "ArrowDown"] };
addEventListener("keydown", (event) => {
  const act = KEYS[event.key.toLowerCase()];
  if (!act || event.ctrlKey || event.metaKey || event.altKey || OWN_KEYS[event.target.tagName]?.includes(event.key)) return;
  event.preventDefault();
  act(event);
});
addEventListener("click", ({ detail, target }) => detail && target.closest("button")?.blur()); // after a mouse's click, Space still plays
addEventListener("hashchange", followLink);
followLink();
new ResizeObserver(() => change({})).observe(document.body);
requestAnimationFrame((now) => animate(now, now));
