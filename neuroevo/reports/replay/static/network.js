// A network, lit by its activity. The links shown are those that carry the most just now.

import { blankCanvas } from "dom";
import { COLOURS, disc, fill, stroke, tint } from "shapes";

const LINKS_SHOWN = 60;
const [LEFT, RIGHT, RIGHT_OF_LIST] = [122, 52, 108]; // room for the names, in pixels
const LINE = 10.5;
const ROW = 12; // of a list of outputs
const FEW_OUTPUTS = 4;
const DIMMED = 0.35;

const bySign = (value) => (value < 0 ? COLOURS.orange : COLOURS.sky);

// More than a few outputs are listed, one to a row. This is the height that they need, or 0 for a few.
export function listHeight({ neurons, modules }) {
  const rows = neurons.filter(([kind]) => kind === "output").length + modules.length;
  return rows > FEW_OUTPUTS || modules.length ? ROW * rows + 8 : 0;
}

// `thought` holds the activity in hundredths and the acting module, or is null while the network rests.
export function drawNetwork(canvas, network, thought) {
  const [{ neurons, links, modules }, activity, listed] = [network, thought?.activity, listHeight(network) > 0];
  const idle = new Set(modules.filter((_, module) => thought && module !== thought.module).flat());
  const { pen, width, height } = blankCanvas(canvas);
  const places = neurons.map(([, , x, y]) => [LEFT + x * (width - LEFT - (listed ? RIGHT_OF_LIST : RIGHT)), 4 + y * (height - 8)]);
  const values = neurons.map((_, index) => (activity ? activity[index] / 100 : 0));
  const signals = links
    .filter(([, target]) => !idle.has(target))
    .map(([source, target, weight]) => ({ source, target, signal: weight * (activity ? values[source] : 1) }));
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
    pen.globalAlpha = idle.has(index) ? DIMMED : 1;
    disc(pen, x, y, { input: 2.6, hidden: 4.5, output: listed ? 4.5 : 7 }[kind]);
    fill(pen, COLOURS.line);
    fill(pen, tint(bySign(value), Math.abs(value)));
    if (kind === "output" && listed) {
      Object.assign(pen, { font: "10px system-ui, sans-serif", textAlign: "left", fillStyle: COLOURS.text });
      pen.fillText(name, x + 8, y, RIGHT_OF_LIST - 40);
      if (activity) Object.assign(pen, { textAlign: "right" }).fillText(value.toFixed(2), width, y, 30);
    } else if (kind === "output") {
      Object.assign(pen, { font: "12px system-ui, sans-serif", textAlign: "left", fillStyle: COLOURS.text });
      pen.fillText(name, x + 10, y - 7, RIGHT - 10);
      if (activity) pen.fillText(value.toFixed(2), x + 10, y + 7, RIGHT - 10);
    } else if (named.includes(index)) {
      Object.assign(pen, { font: "10px system-ui, sans-serif", textAlign: "right" });
      Object.assign(pen, { fillStyle: tint(COLOURS.text, 0.45 + 0.55 * Math.abs(value)) }).fillText(name, x - 7, y, LEFT - 8);
    }
  });

  Object.assign(pen, { globalAlpha: 1, font: "600 10px system-ui, sans-serif", textAlign: "left" });
  modules.forEach(([first], module) => {
    if (first === undefined) return;
    const [[x, y], acts] = [places[first], module === thought?.module];
    pen.fillStyle = acts ? COLOURS.yellow : COLOURS.quiet;
    pen.fillText(`Module ${module + 1}${acts ? " acts" : ""}`, x + 8, y - ROW);
  });
}
