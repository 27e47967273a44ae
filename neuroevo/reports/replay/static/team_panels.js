// The parts of live play's display that are about the team: the flags, the standing order, and the orders' keys.

import { element, refill } from "dom";
import { ORDER_KEYS } from "hands";
import { mark } from "shapes";
import { flagName, flagNews, FLAGS, HALF_TIME, ORDERS } from "teamwork";

export class FlagStatus {
  constructor(screen) {
    Object.assign(this, { screen, node: element("div.flags"), news: element("div.news", { role: "status" }) });
  }

  show({ flags, announcements, changed_ends }) {
    const { cast, seat } = this.screen;
    const state = ({ state, carrier, home_in }) => {
      if (state === "carried") return carrier === seat ? "you have it" : `${cast[carrier].label.toLowerCase()} has it`;
      return state === "home" ? "at home" : `dropped, home in ${home_in} s`;
    };
    const words = flags.map((flag, team) => ` ${flagName(team)}: ${state(flag)}`);
    refill(this.node, words, () => words.map((text, team) => element(`span.${flags[team].state}`, {}, mark(FLAGS[team]), text)));
    const news = changed_ends ? [HALF_TIME] : announcements.slice(-2).map(({ what, owner, actor }) => flagNews(what, owner, cast[actor]?.label));
    refill(this.news, news, () => news.map((text) => element("div", {}, `${text}.`)));
  }

  // What to do with a flag in hand, or null without one.
  advice({ flags: [ours, theirs] }) {
    if (theirs?.carrier !== this.screen.seat) return null;
    return ours.state === "home" ? "Bring it to our base!" : "To score, our own flag must be back at our base.";
  }
}

// The standing order, unless the teammate cannot heed it.
export const heededOrder = ({ orders }, { order }) => (orders?.heeded.includes(order?.kind) ? order : null);

export function orderStatus(screen, snapshot) {
  if (snapshot.missed) return "You see no enemy to attack.";
  const order = heededOrder(screen, snapshot);
  if (!order) return "";
  return `Order: ${ORDERS[order.kind]}${order.obeying || !snapshot.mates[0].health ? "" : " (not being carried out)"}`;
}

export function orderKeys({ heeded, if_none }) {
  if (!heeded.length) return element("div.controls.orders", {}, if_none);
  const keys = Object.entries(ORDER_KEYS).filter(([, kind]) => heeded.includes(kind));
  const controls = keys.map(([code, kind]) => [code.at(-1), ORDERS[kind]]);
  if (heeded.includes("go") && heeded.includes("hunt")) controls.push(["Shift click", "go or attack there"]);
  return element("div.controls.orders", {}, element("b", {}, "Orders"), ...controls.map(control));
}

export const control = ([keys, action]) => element("span", {}, element("kbd", {}, keys), ` ${action}`);
