// A network, lit by its activity. The links shown are those that carry the most just now.

import { blankCanvas } from "dom";
import { COLOURS, disc, fill, stroke, tint } from "shapes";

const LINKS_SHOWN = 60;
const [LEFT, RIGHT] = [122, 52]; // room for the names, in pixels
const LINE = 10.5;

const bySign = (value) => (value < 0 ? COLOURS.orange : COLOURS.sky);

// `activity` is in hundredths, or null while the network rests.
export function drawNetwork(canvas, { neurons, links }, activity) {
  const { pen, width, height } = blankCanvas(canvas);
  const places = neurons.map(([, , x, y]) => [LEFT + x * (width - LEFT - RIGHT), 4 + y * (height - 8)]);
  const values = neurons.map((_, index) => (activity ? activity[index] / 100 : 0));
  const signals = links.map(([source, target, weight]) => ({ source, target, signal: weight * (activity ? values[source] : 1) }));
  const strongest = signals.sort((one, other) => Math.abs(other.signal) - Math.abs(one.signal)).slice(0, LINKS_SHOWN);
  for (const { source, target, signal } of strongest.toReversed()) {
    const share = Math.abs(signal / strongest[0].signal) || 0;
    const colour = activity ? tint(bySign(signal), 0.1 + 0.8 * share) : tint(COLOURS.quiet, 0.15);
    if (share) stroke(pen, colour, 0.5 + 2 * share, [places[source], places[target]]);
  }

  // There is seldom room to name every input, so those with the most say come first.
  const named = [];
  const hasRoom = (y) => named.every((index) => Math.abs(places[index][1] - y) >= LINE);
  for (const index of [...strongest.map(({ source }) => source), ...neurons.keys()]) {
    if (neurons[index][0] === "input" && hasRoom(places[index][1])) named.push(index);
  }
  pen.textBaseline = "middle";
  neurons.forEach(([kind, name], index) => {
    const [[x, y], value] = [places[index], values[index]];
    disc(pen, x, y, { input: 2.6, hidden: 4.5, output: 7 }[kind]);
    fill(pen, COLOURS.line);
    fill(pen, tint(bySign(value), Math.abs(value)));
    if (kind === "output") {
      Object.assign(pen, { font: "12px system-ui, sans-serif", textAlign: "left", fillStyle: COLOURS.text });
      pen.fillText(name, x + 10, y - 7, RIGHT - 10);
      if (activity) pen.fillText(value.toFixed(2), x + 10, y + 7, RIGHT - 10);
    } else if (named.includes(index)) {
      Object.assign(pen, { font: "10px system-ui, sans-serif", textAlign: "right" });
      Object.assign(pen, { fillStyle: tint(COLOURS.text, 0.45 + 0.55 * Math.abs(value)) }).fillText(name, x - 7, y, LEFT - 8);
    }
  });
}
