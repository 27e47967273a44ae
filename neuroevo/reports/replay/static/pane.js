// One match of a replay: its score, its stage, and a button for each agent.

import { bar, element, refill, scoreboard, setText } from "dom";
import { feedLines, mark } from "shapes";
import { Stage } from "stage";

const CLOSE_SPAN = 1500;
const CLICK_WITHIN = 28; // pixels

export class Pane {
  // `select` is called with the index of an agent, or with null.
  constructor(tape, select) {
    const canvas = element("canvas", { role: "img", ariaLabel: "The arena, from above" });
    Object.assign(this, { tape, stage: new Stage(canvas, tape.map, tape.radius), score: scoreboard(), feed: element("ul.feed") });
    this.progress = element("span.progress");
    this.cards = tape.named.map((member, index) => this.#card(member, index, () => select(index)));
    canvas.onclick = (event) => select(this.#agentAt(event));
    const title = element("h1", {}, tape.agents[0].bot);
    const header = element("header", {}, title, this.score, element("span.quiet", {}, `${tape.title && `${tape.title} on `}${tape.map.name}, seed ${tape.seed}`, this.progress));
    if (tape.aim) header.append(element("p.aim.quiet", {}, tape.aim));
    if (tape.note) header.append(element("p.note", {}, tape.note));
    const view = element("div.view", {}, canvas);
    view.style.setProperty("--shape", Math.min(Math.max(this.stage.size[0] / this.stage.size[1], 0.8), 1.8));
    this.node = element("section.pane", {}, header, view, this.feed, element("div.roster", {}, ...this.cards));
  }

  show(moment, selected, close) {
    const { tape } = this;
    const { x, y } = tape.state(selected ?? 0, moment);
    this.scene = tape.scene(moment, selected);
    this.stage.draw(this.scene, close ? { x, y, span: CLOSE_SPAN } : null);
    this.score.show(tape.scoreAt(moment));
    const progress = tape.progressAt(moment);
    setText(this.progress, progress && `: ${progress}`);
    this.cards.forEach((card, index) => card.show(tape.state(index, moment), index === selected));
    const news = tape.feed(moment);
    refill(this.feed, news, () => feedLines(news));
  }

  #card({ role, name }, index, onclick) {
    const [health, weapon, doing] = [bar(), element("span.quiet"), element("span.doing")];
    const card = element("button", { onclick }, element("span", {}, mark(role), " ", element("b", {}, name)), health, weapon, doing);
    card.show = (state, selected) => {
      card.ariaPressed = selected;
      card.classList.toggle("dead", !state.alive);
      health.show(state.health / this.tape.agents[index].full_health);
      setText(weapon, state.reloading ? "reloading" : state.weapon);
      setText(doing, state.alive ? state.doing || "–" : state.down ? "down" : "dead");
    };
    return card;
  }

  #agentAt(event) {
    const { x, y } = this.stage.pointAt(event);
    const gap = (agent) => Math.hypot(agent.x - x, agent.y - y) / this.stage.pixel;
    const near = this.scene.agents.filter((agent) => gap(agent) < CLICK_WITHIN);
    return near.sort((one, other) => gap(one) - gap(other))[0]?.index ?? null;
  }
}
