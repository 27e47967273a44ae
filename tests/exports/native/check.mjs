// Makes the calls of a recorded match through the JavaScript wrapper. It fails at the first command that differs.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { load, read, RECORDS } from "./neuroevo_bot.mjs";

const NeuroevoBot = await load(readFileSync("neuroevo_bot.wasm"));
const view = new DataView(new Uint8Array(readFileSync(process.argv[2])).buffer);
const CALLS = { 1: "reset", 3: "noteHit", 4: "noteDeath", 5: "notePickup", 6: "noteFlag", 7: "noteScore", 8: "noteHalfTime", 9: "noteMessage", 10: "setPlayer", 11: "setUnit", 12: "noteDown", 13: "noteWave", 15: "addItem" };
let [at, decisions, bot] = [0, 0, null];
const next = (record) => read(view, (at += record.size) - record.size, record);
const some = (length, make) => Array.from({ length }, (_, place) => make(place));
const numbers = (count) => some(count, () => view.getFloat64((at += 8) - 8, true));
let answers = [];
const world = { cast: () => answers.shift().distance, route: () => answers.shift() };

while (at < view.byteLength) {
  const [kind, ...given] = numbers(8);
  if (kind === 0) {
    bot?.destroy();
    bot = new NeuroevoBot(given[0], some(given[1], (agent) => agent >= given[3]), given[2]);
  } else if (kind === 14) {
    bot.useWorld(world);
  } else if (kind === 2) {
    answers = some(given[3], () => numbers(3)).map(([distance, x, y]) => ({ distance, x, y }));
    const reports = [next(RECORDS.Body), some(given[1], () => next(RECORDS.Contact)), some(given[2], () => next(RECORDS.Projectile))];
    assert.deepEqual(bot.decide(given[0], ...reports), next(RECORDS.Command));
    decisions++;
  } else {
    bot[CALLS[kind]](...given);
  }
}
bot.useWorld(world); // which throws, as it has no answers left
assert.throws(() => bot.decide(1e5, { face_x: 1, health: 100 }, []), TypeError);
assert.throws(() => bot.setNumber("nonesuch", 1), /no such number/);
assert.throws(() => bot.reset(NaN), /NaN/);
console.log(`All ${decisions} commands agree.`);
