// The words for flags and orders, which play and replays share. Team 0 is "ours" in both.

export const FLAG_WORDS = { our_flag: "our flag", their_flag: "their flag" };
export const FLAGS = Object.keys(FLAG_WORDS); // by team, as `mark` names them
export const HALF_TIME = "Half time: the teams change ends";
export const PING_SECONDS = 3;
// In the sequence that a recording numbers them by.
export const ORDERS = { free: "do as you like", follow: "follow me", hold: "hold here", go: "go there", hunt: "attack that enemy", attack: "go for their flag", defend: "defend our flag" };

export const flagName = (team) => FLAG_WORDS[FLAGS[team]];

// `who` did it, and is missing for a flag that went home by itself.
export function flagNews(what, owner, who) {
  return who ? `${who} ${what === "taken" ? "took" : what} ${flagName(owner)}` : `${owner ? "Their" : "Our"} flag went home`;
}
