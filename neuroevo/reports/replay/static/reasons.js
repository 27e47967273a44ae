// Why a bot does what it does just now: its command in words, then each rule and how it fared.

import { element } from "dom";

const [NOT_REACHED, CHANNEL_TAKEN, DID_NOT_HOLD, COULD_NOT_ACT, OPENED, GAVE_MOVE, GAVE_ATTACK, SPOKE, WIELDED] = [0, 1, 2, 3, 4, 5, 6, 8, 9];
const [MOVE, ATTACK] = [GAVE_MOVE - OPENED, GAVE_ATTACK - OPENED]; // as bits, so that a rule may give both
const NOWHERE = 900_000; // about the distance to nobody, and the time since what it never knew or has forgotten
const OF_A_SCORE = {
  network: "how much its network has learnt to want that rule, given what it senses now",
  acting: "1 for the rule that is acting already, and 0 for the others",
};

const shown = (number) => String(Number(number.toFixed(Math.abs(number) < 10 ? 2 : 0)));

export function describeCommand(tape, index, decision) {
  const { commands, frames } = tape.agents[index].reasoning;
  const now = Object.fromEntries(Object.entries(commands).map(([name, column]) => [name, column[decision]]));
  const target = tape.cast[now.target]?.label;
  const { ammo, reloading } = tape.state(index, frames[decision]);
  const fires = ammo && !reloading ? "fires" : "tries to fire";
  const attack = now.melee ? "strikes" : now.fire ? `${fires} ${target ? `at ${target}` : "ahead"}` : target ? `faces ${target}, and holds fire` : "holds fire";
  const parts = [describeMove(tape, index, frames[decision], now), attack, now.jump && "jumps", now.reload && "reloads"];
  return `It ${parts.filter(Boolean).join("; ")}.`;
}

// The rules that gave the command, which may be far down the list.
export function describeGivers({ rules }, decision) {
  const [move, attack] = [MOVE, ATTACK].map((channel) => giverOf(rules, channel, decision));
  if (move === attack) return move ? `Rule: ${move.name}.` : "No rule gave a command.";
  return [move && `Rule for moving: ${move.name}.`, attack && `Rule for attacking: ${attack.name}.`].filter(Boolean).join(" ");
}

const giverOf = (rules, channel, decision) => rules.find(({ outcomes }) => outcomes[decision] > OPENED && outcomes[decision] < SPOKE && (outcomes[decision] - OPENED) & channel);

// What the move is for is as its action stated it. An older recording has only whether it was on a route.
function describeMove(tape, index, frame, { pace, heading, goal_x, purpose, about }) {
  if (pace < 5) return "stands still";
  const going = pace > 90 ? "runs" : `moves at ${pace}% of a run`;
  const blanks = {
    agent: () => tape.cast[about].label,
    item() {
      const { kind, gives } = tape.map.items[about];
      return `the ${kind.replaceAll("_", " ")}${kind.includes(gives) ? "" : ` (${gives})`}`;
    },
    bearing() {
      const [me, other] = [index, about].map((agent) => tape.state(agent, frame));
      const closing = Math.cos((heading * Math.PI) / 180 - Math.atan2(other.y - me.y, other.x - me.x));
      return closing > 0.5 ? "toward" : closing < -0.5 ? "away from" : "sideways around";
    },
  };
  const words = tape.agents[index].reasoning.purposes[purpose] ?? (goal_x === -1 ? "" : "along a route");
  return `${going} ${words.replace(/{(agent|item|bearing)}/g, (_, name) => blanks[name]())}`.trim();
}

// `decision` is null while the agent has made none in this life.
export function ruleLines({ rules, facts, terms }, decision) {
  const glosses = new Map(facts.map(({ name, meaning, values }) => [name, [decision === null ? null : factText(meaning, values[decision] / 100), meaning]]));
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
  const givers = [...new Set(wanted.map((channel) => giverOf(rules, channel, decision)).filter(Boolean))];
  // One that is outside its group was never weighed against it.
  const sameGroup = (giver) => groupOf(rules, rules.indexOf(giver)) === groupOf(rules, place);
  const lead = (giver) => (sameGroup(giver) ? giver.scores[decision] - rule.scores[decision] : 0);
  const why = (giver) => (lead(giver) > 0 ? "scored higher" : lead(giver) < 0 && giver.score ? "was chosen earlier, and it keeps to that" : giver.score && rule.score && sameGroup(giver) ? "scored about the same" : "came first");
  if (outcome === NOT_REACHED && !wasOpened(groupOf(rules, place), decision)) return "Not tried, as its group was passed over.";
  if (outcome === NOT_REACHED || outcome === CHANNEL_TAKEN) return `Not tried: ${givers.map((giver) => `${giver.name} ${why(giver)}`).join(", and ")}.`;
  if (outcome === DID_NOT_HOLD) return "Its condition is false.";
  if (outcome === COULD_NOT_ACT) return `Cannot act: ${rule.obstacle}.`;
  if (outcome === OPENED) return "";
  if (outcome === SPOKE) return "Speaks, and the rules below go on.";
  if (outcome === WIELDED) return "Chooses the weapon, and the rules below go on.";
  return { [GAVE_MOVE]: "Gives the move.", [GAVE_ATTACK]: "Gives the attack." }[outcome] ?? "Gives the move and the attack.";
}

function factText(meaning, value) {
  if (meaning.startsWith("Whether")) return value ? "yes" : "no";
  return value > NOWHERE ? "none" : shown(value);
}

// Each name is followed by its value. In an action, only what comes after an equals sign is one.
function annotated(text, glosses, isAction = false) {
  return text.split(/([\p{L}_][\p{L}\d_]*)/u).flatMap((part, place, parts) => {
    const [value, meaning] = (!isAction || parts[place - 1]?.trim().endsWith("=") ? glosses.get(part.toLowerCase()) : null) ?? [];
    return meaning ? [element("span", { title: meaning }, part), value === null ? "" : element("output", {}, value)] : [part];
  });
}
