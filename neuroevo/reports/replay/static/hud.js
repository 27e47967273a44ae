// What stands over the stage in live play.

import { bar, clock, element, refill, roundsText, scoreboard, setText } from "dom";
import { feedLines, key } from "shapes";
import { control, FlagStatus, orderKeys, orderStatus } from "team_panels";
import { FLAG_WORDS } from "teamwork";

const HELP = [["W A S D", "move"], ["Mouse", "aim"], ["Click", "fire"], ["Right click", "strike"], ["Space", "jump"]];

export class Hud {
  constructor(screen) {
    Object.assign(this, { screen, score: scoreboard(), clock: element("div.clock"), feed: element("ul.feed") });
    Object.assign(this, { vitals: element("div.panel.vitals"), weapons: element("div.panel.weapons"), banner: element("div.panel.banner") });
    this.objective = element("div.objective", {}, screen.objective);
    this.flags = new FlagStatus(screen);
    this.panels = [element("div.panel.standing", {}, this.score, this.clock, this.flags.node, this.objective, this.flags.news), this.feed, this.vitals, this.weapons];
    const arms = [...(screen.has_magazines ? [["R", "reload"]] : []), ...(screen.weapons.length > 1 ? [[`1–${screen.weapons.length}`, "weapon"]] : [])];
    const controls = [...HELP, ...arms, ["Esc", "pause"]].map(control);
    const words = { player: "you", companion: "teammate", opponent: "opponent", ...(screen.has_flags && FLAG_WORDS) };
    this.help = element("div.help", {}, element("b.no-mouse", {}, "Playing needs a keyboard and a mouse."), element("div.controls", {}, ...controls), key(words));
    if (screen.orders) this.help.prepend(orderKeys(screen.orders));
  }

  show(snapshot, deaths) {
    const { health, armour, weapon, ammo, magazines, reloading, mates, lines, alive, paused } = snapshot;
    const { screen } = this;
    this.score.show(snapshot.score);
    const half = snapshot.half_time_in === null ? "" : ` · half time in ${clock(Math.ceil(snapshot.half_time_in))}`;
    setText(this.clock, clock(Math.ceil(snapshot.seconds_left)) + half + (snapshot.progress && ` · ${snapshot.progress}`));
    refill(this.feed, deaths, () => feedLines(deaths));
    this.flags.show(snapshot);
    const order = orderStatus(screen, snapshot);
    refill(this.vitals, [health, armour, mates, snapshot.energy, lines, order], () => [
      ...lines.map(({ text }) => element("i", {}, `“${text}”`)),
      ...(order ? [element("span.order", {}, order)] : []),
      ...mates.flatMap((mate) => this.#gauge("mate", mate.health, `${screen.cast[mate.index].label} ${mate.health ? `${mate.health} · ${mate.distance} ${screen.unit && `${screen.unit} `}away` : mate.down ? `is down: ${mate.down.seconds} s` : "is dead"}`)),
      ...this.#gauge("armour", armour, `Armour ${armour}`),
      ...(snapshot.energy === null ? [] : [element("span", {}, `Energy ${snapshot.energy}%`)]),
      ...this.#gauge("health", health, `Health ${health}`),
    ]);
    const rounds = (slot) => roundsText(ammo[slot], magazines[slot], reloading && slot === weapon);
    refill(this.weapons, [weapon, ammo, magazines, reloading], () =>
      screen.weapons.map((name, slot) =>
        element(ammo[slot] ? "div" : "div.lacking", { ariaCurrent: slot === weapon }, `${slot + 1} ${name}`, element("b", {}, rounds(slot))),
      ),
    );
    const advice = [screen.title, screen.objective, `Click, or move, to ${snapshot.tick > 1 ? "go on" : "start"}.`].filter(Boolean).join("\n");
    setText(this.objective, this.flags.advice(snapshot) ?? screen.objective);
    this.objective.hidden = paused; // the banner has it then
    setText(this.banner, paused ? advice : this.#fate(snapshot));
    this.banner.classList.toggle("aside", !paused && snapshot.watching !== screen.seat);
    this.banner.hidden = (alive || snapshot.back_in === 0) && !paused; // half time takes everyone off for a tick
  }

  #fate({ down, back_in }) {
    if (down) return down.revived ? `Being revived: ${Math.floor(100 * down.revived)}%` : `You are down. A teammate has ${down.seconds} s to get you up.`;
    if (this.screen.has_waves) return "You died. You are back once this wave is cleared.";
    return `You died.${back_in === null ? "" : ` Back in ${back_in} s.`}`;
  }

  #gauge(kind, amount, text) {
    const filling = bar(kind);
    filling.show(amount / this.screen.full_health);
    return [element(`span.${kind}`, {}, text), filling];
  }
}
