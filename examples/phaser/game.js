// A small co-op shooter, with the numbers of neuroevo's game `horde`. In the address, ?seed=N fixes the level.

import { ACCELERATION, RADIUS, REVIVE_REACH, RUN_SPEED, TURN_RATE } from "./bot/neuroevo_bot.mjs";
import { Companion } from "./companion.js";
import { Level, TILE } from "./level.js";

const { Vector2, Angle, Distance, DegToRad } = Phaser.Math;
const GUNS = [{ damage: 7, interval: 0.16, spread: 0.04 }, { damage: 7.5, interval: 0.067, spread: 0.08 }]; // rifle, minigun
const UNITS = {
  hero: { health: 100, speed: RUN_SPEED, size: RADIUS },
  biter: { health: 20, speed: 480, size: 20, damage: 9, interval: 0.7, colour: 0xff6347 },
  brute: { health: 300, speed: 380, size: 45, damage: 45, interval: 1.2, colour: 0xa02020 },
};
const WAVES = [{ biter: 8 }, { biter: 14 }, { biter: 16, brute: 1 }, { biter: 24, brute: 2 }];
const REVIVE_SECONDS = 1.5;

class Shooter extends Phaser.Scene {
  create() {
    this.luck = new Phaser.Math.RandomDataGenerator([new URLSearchParams(location.search).get("seed") ?? `${Date.now()}`]);
    Object.assign(this, { level: new Level(this.luck), now: 0, wave: 0, due: 0, kills: [0, 0], enemies: [], waiting: [], items: [], ending: "" });
    const walls = this.level.walls.map((box) => this.add.rectangle(...box.map((tiles) => tiles * TILE), 0x5c667a).setOrigin(0));
    this.bodies = this.physics.add.group();
    this.physics.add.collider(this.bodies, this.physics.add.staticGroup(walls));
    this.physics.add.collider(this.bodies, this.bodies);
    this.heroes = [0x00bfff, 0x7fffd4].map((colour, place) => this.spawn("hero", { x: 150, y: 150 + 80 * place }, place + 1, colour));
    [this.player] = this.heroes;
    this.companion = new Companion(this, this.heroes[1]);
    for (const kind of ["minigun", "minigun", "pack", "pack", "pack"]) this.drop(kind, this.luck.pick(this.level.floor));
    this.pen = this.add.graphics().setDepth(1);
    this.label = this.add.text(0, 0, "", { font: "32px system-ui" }).setOrigin(0.5, 2.2).setDepth(1);
    this.keys = this.input.keyboard.addKeys("W,A,S,D");
    this.cameras.main.setZoom(0.5).startFollow(this.player);
  }

  spawn(unit, { x, y }, agent, colour = UNITS[unit].colour) {
    const actor = Object.assign(this.add.circle(x, y, UNITS[unit].size, colour), UNITS[unit], { unit, agent, heading: 0, readyAt: 0, revived: 0, ammo: [100, 0] });
    this.bodies.add(actor);
    const solid = Math.min(actor.size, RADIUS); // so that each fits between the walls
    actor.body.setCircle(solid, actor.size - solid, actor.size - solid);
    return actor;
  }

  drop(kind, { x, y }) {
    this.items.push(Object.assign(this.add.rectangle(x, y, kind === "pack" ? 30 : 60, 24, kind === "pack" ? 0x32cd32 : 0xffd700), { kind }));
    this.events.emit("item", this.items.at(-1));
  }

  update(_, milliseconds) {
    const standing = this.heroes.filter(({ health }) => health > 0);
    this.ending ||= standing.length ? "" : "You were overrun.";
    document.querySelector("#status").textContent = this.ending || `Wave ${this.wave} of ${WAVES.length}`;
    if (this.ending) return this.physics.pause();
    this.step = Math.min(milliseconds / 1000, 0.05);
    this.now += this.step;
    this.pen.clear();
    this.sendEnemies(standing);
    for (const hero of this.heroes) {
      if (hero.health <= 0) this.tend(hero, standing);
      else if (hero === this.player) this.playPerson(hero);
      else this.playCompanion(hero);
      this.pickUp(hero);
      this.pen.fillStyle(0x32cd32).fillRect(hero.x - 25, hero.y - 42, Math.max(hero.health, 0) / 2, 8);
      this.pen.lineStyle(8, 0x12141a).lineBetween(hero.x, hero.y, hero.x + 25 * Math.cos(hero.heading), hero.y + 25 * Math.sin(hero.heading));
    }
    for (const enemy of this.enemies) this.hunt(enemy, this.physics.closest(enemy, standing));
  }

  playPerson(hero) {
    const { W, A, S, D } = this.keys;
    const pointer = this.input.activePointer;
    this.run(hero, new Vector2(D.isDown - A.isDown, S.isDown - W.isDown).normalize());
    hero.heading = Angle.BetweenPoints(hero, pointer.positionToCamera(this.cameras.main));
    if (pointer.isDown) this.fire(hero, hero.ammo[1] ? 1 : 0, hero.heading);
  }

  playCompanion(hero) {
    this.companion.think();
    const { move_x, move_y, face_x, face_y, target, fire, weapon } = this.companion.command;
    const enemy = this.enemies.find(({ agent }) => agent === target);
    const way = enemy ? new Vector2(enemy).subtract(hero) : face_x || face_y ? new Vector2(face_x, face_y) : new Vector2(move_x, move_y);
    if (way.length()) hero.heading = Angle.RotateTo(hero.heading, Angle.Wrap(way.angle()), DegToRad(TURN_RATE) * this.step);
    this.run(hero, new Vector2(move_x, move_y));
    if (fire && enemy && Math.abs(Angle.Wrap(way.angle() - hero.heading)) < DegToRad(15)) this.fire(hero, weapon, way.angle());
    this.label.setPosition(hero.x, hero.y).setText(this.companion.rule);
  }

  hunt(enemy, prey) {
    const next = this.level.route(enemy.x, enemy.y, prey.x, prey.y) ?? prey;
    enemy.heading = Angle.BetweenPoints(enemy, next);
    this.run(enemy, new Vector2().setToPolar(enemy.heading));
    if (prey.health > 0 && this.now >= enemy.readyAt && Distance.BetweenPoints(enemy, prey) < enemy.size + 55) {
      enemy.readyAt = this.now + enemy.interval;
      this.hurt(prey, enemy, enemy.damage);
    }
  }

  run({ body, speed }, move) {
    body.velocity.add(move.scale(speed).subtract(body.velocity).limit(ACCELERATION * this.step));
  }

  fire(hero, slot, aim) {
    if (this.now < hero.readyAt) return;
    const gun = GUNS[slot];
    hero.readyAt = Math.max(hero.readyAt, this.now - this.step) + gun.interval;
    const way = new Vector2().setToPolar(aim + this.luck.realInRange(-gun.spread, gun.spread));
    let [reach, struck] = [this.level.cast(hero.x, hero.y, way.x, way.y, 4000), null];
    for (const enemy of this.enemies) {
      const offset = new Vector2(enemy).subtract(hero);
      if (Math.abs(way.cross(offset)) < enemy.size && way.dot(offset) > 0 && way.dot(offset) < reach) [reach, struck] = [way.dot(offset), enemy];
    }
    this.pen.lineStyle(4, 0xf0e68c).lineBetween(hero.x, hero.y, hero.x + way.x * reach, hero.y + way.y * reach);
    if (struck) this.hurt(struck, hero, gun.damage);
  }

  hurt(victim, attacker, damage) {
    this.events.emit("hit", attacker, victim, Math.min(damage, victim.health));
    if ((victim.health -= damage) > 0) return;
    this.events.emit("death", victim);
    if (victim.unit === "hero") return victim.setAlpha(0.4).body.stop().setEnable(false);
    this.kills[attacker.agent - 1]++;
    if (this.luck.frac() < 0.12) this.drop("pack", victim);
    this.enemies = this.enemies.filter((enemy) => enemy !== victim);
    victim.destroy();
  }

  tend(hero, standing) {
    const helped = standing.some((mate) => Distance.BetweenPoints(mate, hero) < REVIVE_REACH);
    hero.revived = helped ? hero.revived + this.step / REVIVE_SECONDS : 0;
    this.pen.lineStyle(6, 0x32cd32, 0.3 + hero.revived).strokeCircle(hero.x, hero.y, REVIVE_REACH);
    if (hero.revived < 1) return this.events.emit("down", hero);
    Object.assign(hero, { health: 60, revived: 0 }).setAlpha(1).body.setEnable(true);
    this.events.emit("up", hero);
  }

  pickUp(hero) {
    const item = this.items.find((each) => Distance.BetweenPoints(each, hero) < 50 && (each.kind === "pack" ? hero.health < 100 : !hero.ammo[1]));
    if (!item || hero.health <= 0) return;
    if (item.kind === "minigun") return void (hero.ammo[1] = 150); // it stays for the other
    hero.health = Math.min(hero.health + 25, 100);
    this.items.splice(this.items.indexOf(item), 1);
    this.events.emit("taken", item);
    item.destroy();
  }

  sendEnemies(standing) {
    if (!this.enemies.length && !this.waiting.length) {
      if (this.wave === WAVES.length) return void (this.ending = "You won!");
      this.waiting = this.luck.shuffle(Object.entries(WAVES[this.wave++]).flatMap(([unit, count]) => Array(count).fill(unit)));
      this.due = this.now + 4;
    }
    const place = this.luck.pick(this.level.floor);
    const hidden = standing.every((hero) => Distance.BetweenPoints(hero, place) > 900 && !this.level.isClear(hero, place));
    if (this.waiting.length && this.now >= this.due && hidden) {
      this.enemies.push(this.spawn(this.waiting.pop(), place, 3 + this.waiting.length));
      this.events.emit("enemy", this.enemies.at(-1));
      this.due = this.now + 0.3;
    }
  }
}

window.game = new Phaser.Game({
  type: Phaser.CANVAS,
  backgroundColor: "#242933",
  audio: { noAudio: true },
  scale: { mode: Phaser.Scale.RESIZE },
  physics: { default: "arcade" },
  scene: Shooter,
});
