// The panel about the selected agent: how it is, why it does what it does, and its network.

import { element, refill, roundsText, setText } from "dom";
import { drawNetwork, listHeight } from "network";
import { describeCommand, describeGivers, ruleLines } from "reasons";
import { key, mark } from "shapes";
import { FLAG_WORDS, ORDERS } from "teamwork";

const ROLE_WORDS = { companion: "companion", player: "player", opponent: "opponent" };
const RULES_IN_SIGHT = 6; // with more, those that act are repeated at the top

export class Inspector {
  constructor(node) {
    Object.assign(this, { node, vitals: element("p"), sight: element("p.quiet"), doings: element("ul.doings") });
    Object.assign(this, { order: element("p.order"), command: element("p.command"), rules: element("ol.rules") });
    Object.assign(this, { heading: element("h3"), canvas: element("canvas", { role: "img", ariaLabel: "Its network" }) });
    Object.assign(this, { acting: element("div.acting"), gloss: element("p.gloss", { role: "status" }) });
    // A finger cannot hover.
    node.onpointerdown = ({ target }) => setText(this.gloss, target.closest("[title]")?.title ?? "");
  }

  // `place` tells the matches of a replay apart, `match` says which in words, and `index` may be null.
  show(place, tape, index, moment, match) {
    refill(this.node, [place, index], () => [...this.#parts(tape, index, match), key({ ...ROLE_WORDS, ...(tape.flags.length && FLAG_WORDS), ...(tape.orders && { order: "order" }), ...(tape.calls.length && { call: "call-out" }) })]);
    if (index === null) return;
    const { doings, network, reasoning } = tape.agents[index];
    const state = tape.state(index, moment);
    const labels = tape.seenIn(state).map(({ label }) => label);
    const count = (label) => labels.filter((each) => each === label).length;
    const seen = [...new Set(labels)].map((label) => (count(label) > 1 ? `${label} × ${count(label)}` : label));
    setText(this.vitals, `Health ${state.health} · armour ${state.armour} · ${state.weapon} ${roundsText(state.ammo, state.magazine, state.reloading)}`);
    setText(this.sight, state.alive ? `Sees ${seen.join(", ") || "nobody"}` : state.down ? "Down" : "Dead");
    const order = tape.order(moment);
    setText(this.order, order ? `Ordered: ${ORDERS[order.kind]}${!state.alive ? "" : order.obeying ? " · obeying" : " · not obeying"}` : "Under no order");
    const acting = state.alive ? state.doing : null;
    refill(this.doings, [doings, acting], () =>
      doings.filter(Boolean).map((doing) => element("li", { ariaCurrent: doing === acting }, doing)),
    );
    if (reasoning) {
      const decision = tape.decision(index, moment);
      const none = state.alive ? "It has decided nothing yet in this life." : `It decides nothing while it is ${state.down ? "down" : "dead"}.`;
      setText(this.command, decision === null ? none : `${describeCommand(tape, index, decision)} ${describeGivers(reasoning, decision)}`);
      refill(this.rules, [place, index, decision], () => ruleLines(reasoning, decision));
      const copy = (line) => element("div", {}, ...line.cloneNode(true).childNodes);
      refill(this.acting, [place, index, decision], () => [...this.rules.querySelectorAll("[aria-current=true]")].map(copy));
    }
    if (!network) return;
    const thought = tape.thought(index, moment);
    const module = thought && network.modules.length ? `module ${thought.module + 1} of ${network.modules.length} · ` : "";
    setText(this.heading, thought ? `Network's raw outputs: ${module}blue +, orange −` : "Network: resting");
    drawNetwork(this.canvas, network, thought);
  }

  #frame(network) {
    const height = listHeight(network);
    const frame = element(height ? "div.network.listed" : "div.network", {}, this.canvas);
    frame.style.setProperty("--list", `${height}px`);
    return frame;
  }

  #parts(tape, index, match) {
    if (index === null) return [element("p.quiet", {}, "Select an agent to see what it sees.")];
    const { bot, unit, doings, network, reasoning } = tape.agents[index];
    // A Python bot, and an older recording, have only the name of what is acting.
    const why = reasoning
      ? [this.command, ...(reasoning.rules.length > RULES_IN_SIGHT ? [this.acting] : []), this.gloss, element("h3", {}, "Its rules, in order, with the values that they read"), this.rules]
      : doings.some(Boolean) ? [element("h3", {}, "What it is doing"), this.doings] : [];
    const caveat = element("p.key", {}, "These are not the command. A rule uses only some of them, and its action may add to them.");
    return [
      element("h2", {}, mark(tape.cast[index].role), " ", unit ? `${unit}, played by ${bot}` : bot),
      ...(match ? [element("p.quiet.match", {}, match)] : []),
      this.vitals,
      this.sight,
      ...(tape.orders && index === 0 ? [this.order] : []),
      ...why,
      ...(network ? [this.heading, caveat, this.#frame(network)] : []),
      element("p.key", {}, "The light is its field of view. Lines are its wall rays, and wedges its pie slices."),
    ];
  }
}
