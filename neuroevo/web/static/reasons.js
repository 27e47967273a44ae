// Why a bot does what it does just now: its command in words, then each rule and how it fared.

import { element } from "dom";
import { flagName } from "teamwork";

const [NOT_REACHED, CHANNEL_TAKEN, DID_NOT_HOLD, COULD_NOT_ACT, OPENED, GAVE_MOVE, GAVE_ATTACK, SPOKE] = [0, 1, 2, 3, 4, 5, 6, 8];
const [MOVE, ATTACK] = [GAVE_MOVE - OPENED, GAVE_ATTACK - OPENED]; // as bits, so that a rule may give both
const NOWHERE = 900_000; // the distance to nobody, and the time since never, are about a million
const OF_A_SCORE = {
  network: "how much its network has learnt to want that rule, given what it senses now",
  acting: "1 for the rule that is acting already, and 0 for the others",
};
const AT_ITEM = 20;
const AT_AGENT = 600;

const shown = (number) => String(Number(number.toFixed(Math.abs(number) < 10 ? 2 : 0)));

export function describeCommand(tape, index, decision) {
  const { commands, frames } = tape.agents[index].reasoning;
  const now = Object.fromEntries(Object.entries(commands).map(([name, column]) => [name, column[decision]]));
  const target = tape.cast[now.target]?.label;
  const attack = now.melee ? "strikes" : now.fire ? `fires ${target ? `at ${target}` : "ahead"}` : target ? `faces ${target}, and holds fire` : "holds fire";
  const parts = [describeMove(tape, index, frames[decision], now), attack, now.jump && "jumps", now.reload && "reloads"];
  return `It ${parts.filter(Boolean).join("; ")}.`;
}

// The rules that gave the command, which may be far down the list.
export function describeGivers({ rules }, decision) {
  const [move, attack] = [MOVE, ATTACK].map((channel) => giverOf(rules, channel, decision));
  if (move === attack) return move ? `Rule: ${move}.` : "No rule could act.";
  return [move && `Rule for moving: ${move}.`, attack && `Rule for attacking: ${attack}.`].filter(Boolean).join(" ");
}

const giverOf = (rules, channel, decision) => rules.find(({ outcomes }) => outcomes[decision] > OPENED && (outcomes[decision] - OPENED) & channel)?.name;

function describeMove(tape, index, frame, { pace, heading, goal_x, goal_y, target }) {
  if (pace < 5) return "stands still";
  const going = pace > 90 ? "runs" : `moves at ${pace}% of a run`;
  const fromGoal = ({ x, y }) => Math.hypot(x - goal_x, y - goal_y);
  const others = tape.agents.map((_, other) => ({ ...tape.state(other, frame), other })).filter(({ other, alive }) => other !== index && alive);
  if (goal_x !== -1) {
    const flag = tape.flags.findIndex(({ x, y }) => fromGoal({ x: x[frame], y: y[frame] }) < AT_ITEM);
    const base = tape.bases(frame).findIndex((each) => fromGoal(each) < AT_ITEM);
    if (flag >= 0 || base >= 0) return `${going} to ${flag >= 0 ? flagName(flag) : base ? "their base" : "our base"}`;
    const item = tape.map.items.find((each) => fromGoal(each) < AT_ITEM);
    const [agent] = others.filter((each) => fromGoal(each) < AT_AGENT).sort((one, other) => fromGoal(one) - fromGoal(other));
    return `${going} to ${item ? `pick up the ${item.kind.replaceAll("_", " ")}${item.kind.includes(item.gives) ? "" : ` (${item.gives})`}` : agent ? `a spot near ${tape.cast[agent.other].label}` : "a spot on the map"}`;
  }
  const [me, foe] = [tape.state(index, frame), others.find(({ other }) => other === target)];
  if (!foe) return going;
  const closing = Math.cos((heading * Math.PI) / 180 - Math.atan2(foe.y - me.y, foe.x - me.x));
  return `${going} ${closing > 0.5 ? "toward" : closing < -0.5 ? "away from" : "sideways around"} ${tape.cast[target].label}`;
}

// `decision` is null while the agent has made none in this life.
export function ruleLines({ rules, facts, terms }, decision) {
  const glosses = new Map(facts.map(({ name, meaning, values }) => [name, [decision === null ? null : factText(name, meaning, values[decision] / 100), meaning]]));
  for (const [name, text] of terms) glosses.set(name, [Number.isNaN(Number(text)) ? null : shown(Number(text)), text]);
  const lines = rules.map((rule, place) => {
    const outcome = decision === null ? null : rule.outcomes[decision];
    const scored = rule.score && decision !== null && wasOpened(groupOf(rules, place), decision);
    const parts = [
      rule.when && element("span.text", {}, "when ", ...annotated(rule.when, glosses)),
      rule.score && element("span.text", {}, "score ", ...(scored ? [element("b", {}, (rule.scores[decision] / 100).toFixed(2)), " = "] : []), ...annotated(rule.score, glosses)),
      element("span.text", { title: rule.meaning }, ...(rule.do ? ["do ", ...annotated(rule.do, glosses, true)] : [rule.by_score ? "takes the one with the highest score that can act:" : "tries these in order:"])),
      outcome > OPENED && element("span.meaning", { title: rule.meaning }, rule.meaning.replaceAll("`", "").split(/(?<=\.) /)[0]),
    ];
    const never = rule.do && !(rule.acts ??= rule.outcomes.some((each) => each > OPENED));
    const verdict = decision === null ? "" : verdictOf(rules, place, decision);
    const title = element("span", {}, element("b.name", {}, rule.name), rule.channel === "both" ? "" : ` (${rule.channel} only) `, " ", element("span.verdict", {}, verdict), never ? element("i", {}, " It never gets to act in this match.") : "");
    const line = element("li", { ariaCurrent: outcome > OPENED }, title, ...parts.filter(Boolean));
    line.classList.toggle("untried", outcome === null || outcome <= CHANNEL_TAKEN);
    line.style.marginLeft = `${0.9 * rule.depth}em`;
    return line;
  });
  const notes = terms.filter(([, text]) => Number.isNaN(Number(text))).map(([name, text]) => [`${name} stands for `, ...annotated(text, glosses)]);
  const written = [...terms.map(([, text]) => text), ...rules.map(({ score }) => score)].join(" ");
  for (const [name, meaning] of Object.entries(OF_A_SCORE)) if (new RegExp(`\\b${name}\\b`).test(written)) notes.push([`${name} is ${meaning}`]);
  const firstScored = Math.max(rules.findIndex(({ score }) => score), 0); // where most of them are needed
  return lines.toSpliced(firstScored, 0, ...notes.map((note) => element("li.term", {}, element("span.text", {}, ...note))));
}

const groupOf = (rules, place) => rules.slice(0, place).findLast(({ depth }) => depth < rules[place].depth);
const wasOpened = (group, decision) => !group || group.outcomes[decision] === OPENED;

function verdictOf(rules, place, decision) {
  const rule = rules[place];
  const outcome = rule.outcomes[decision];
  const wanted = { move: [MOVE], attack: [ATTACK], both: [MOVE, ATTACK] }[rule.channel];
  const givers = [...new Set(wanted.map((channel) => giverOf(rules, channel, decision)).filter(Boolean))].join(" and ");
  if (outcome === NOT_REACHED && !wasOpened(groupOf(rules, place), decision)) return "Not tried, as its group was passed over.";
  if (outcome === NOT_REACHED || outcome === CHANNEL_TAKEN) return `Not tried: ${givers} ${rule.score ? "scored higher" : "came first"}.`;
  if (outcome === DID_NOT_HOLD) return "Its condition is false.";
  if (outcome === COULD_NOT_ACT) return `Cannot act: ${rule.obstacle}.`;
  if (outcome === OPENED) return "";
  if (outcome === SPOKE) return "Speaks, and the rules below go on.";
  return { [GAVE_MOVE]: "Gives the move.", [GAVE_ATTACK]: "Gives the attack." }[outcome] ?? "Gives the move and the attack.";
}

function factText(name, meaning, value) {
  if (meaning.startsWith("Whether")) return value ? "yes" : "no";
  return value > NOWHERE ? (name.endsWith("_ago") ? "not in this life" : "none") : shown(value);
}

// Each name is followed by its value. In an action, only what comes after an equals sign is one.
function annotated(text, glosses, isAction = false) {
  return text.split(/([\p{L}_][\p{L}\d_]*)/u).flatMap((part, place, parts) => {
    const [value, meaning] = (!isAction || parts[place - 1]?.trim().endsWith("=") ? glosses.get(part.toLowerCase()) : null) ?? [];
    return meaning ? [element("span", { title: meaning }, part), value === null ? "" : element("output", {}, value)] : [part];
  });
}
