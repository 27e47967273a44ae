// All that passes between the game and its bot.

import { DECISION_SECONDS, FIELD_OF_VIEW, HEARING, ITEM, load, RULES, UNIT } from "./bot/neuroevo_bot.mjs";

const NeuroevoBot = await load(await (await fetch("bot/neuroevo_bot.wasm")).arrayBuffer());

export class Companion {
  command = { move_x: 0, move_y: 0, face_x: 0, face_y: 0, target: 0, fire: 0, rule: 0 };
  #due = 0;

  // The player is agent 1, and the companion agent 2.
  constructor(scene, me) {
    Object.assign(this, { scene, me, bot: new NeuroevoBot(me.agent, [0, 0]) });
    const { bot } = this;
    bot.useWorld(scene.level);
    scene.events
      .on("enemy", ({ agent, unit }) => bot.addAgent(agent, 1, UNIT[unit.toUpperCase()]))
      .on("hit", (attacker, victim, damage) => bot.noteHit(scene.now, attacker.agent, victim.agent, damage, attacker.x - victim.x, attacker.y - victim.y))
      .on("death", ({ agent }) => bot.noteDeath(agent))
      .on("down", ({ agent, x, y, revived }) => bot.noteDown(agent, x, y, scene.now + 30, revived))
      .on("up", (hero) => hero === me && bot.reset(scene.now))
      .on("item", ({ kind, x, y }) => bot.addItem(ITEM[kind.toUpperCase()], x, y))
      .on("taken", ({ x, y }) => bot.removeItem(x, y));
  }

  get rule() {
    return RULES[this.command.rule];
  }

  think() {
    const { scene, me, bot } = this;
    if (scene.now < this.#due) return;
    this.#due = scene.now + DECISION_SECONDS - 1e-6;
    const contacts = [scene.player, ...scene.enemies].map((other) => {
      const offset = new Phaser.Math.Vector2(other).subtract(me);
      const clear = scene.level.isClear(me, other);
      const inView = Math.abs(Phaser.Math.Angle.Wrap(offset.angle() - me.heading)) <= Phaser.Math.DegToRad(FIELD_OF_VIEW / 2);
      return { ...pose(other), agent: other.agent, alive: other.health > 0, seen: clear && inView, heard: clear && offset.length() <= HEARING };
    });
    bot.noteWave(scene.wave, scene.enemies.length + scene.waiting.length);
    this.command = bot.decide(scene.now, { ...pose(me), weapon: me.ammo[1] ? this.command.weapon : 0, ammo: me.ammo }, contacts);
  }
}

const pose = ({ x, y, body, heading, health }) => ({ x, y, vx: body.velocity.x, vy: body.velocity.y, face_x: Math.cos(heading), face_y: Math.sin(heading), health });
