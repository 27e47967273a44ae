/* A small escort game, unlike the arena, whose companion is played by the native library.
 * Usage: small_game SEED [still]. With "still" the companion's commands are ignored, as a control. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "neuroevo_bot.h"

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

enum { COMPANION, PLAYER, GUARD, PROWLER, ACTORS }; /* The library numbers each of these one higher. */
enum { FPS = 60, FRAMES = 120 * FPS, WIDTH = 2400, HEIGHT = 1800, NEAR = 400, BULLETS = 64 };
static const double DT = 1.0 / FPS, RADIUS = 24, BULLET_SPEED = 1500, DAMAGE = 20, DEGREE = 3.14159265358979 / 180;

typedef struct { double x, y; } Vec;
typedef struct { Vec at, velocity; double angle, health, fired_at, back_at; int leg, bumped; } Actor;
typedef struct { Vec at, way; int shooter, flying; } Bullet;

/* Four rooms in a ring, with doors off the straight lines. These must agree with small_game.toml. */
static const struct { double left, top, right, bottom; } WALLS[] = {
    {1180, 0, 1220, 150}, {1180, 350, 1220, 1450}, {1180, 1650, 1220, 1800},
    {0, 880, 200, 920},   {400, 880, 2000, 920},   {2200, 880, 2400, 920},
    {1650, 400, 1850, 600}, {550, 1200, 750, 1400},
};
static const Vec ROUND[] = {{600, 600},   {1000, 250},  {2100, 250}, {2100, 1200},
                            {1500, 1550}, {300, 1550},  {300, 700}};
static const Vec SPAWNS[ACTORS] = {{450, 450}, {600, 600}, {2250, 1650}, {950, 1100}};
static const int32_t TEAMS[ACTORS] = {0, 0, 1, 1};

static Actor actors[ACTORS];
static Bullet bullets[BULLETS];
static NeuroevoBot *bot;
static double now;
static uint32_t dice;
static int kills, deaths, errors;

/* Not rand(), so that a seed plays alike with every C library. From -1 to 1. */
static double roll(void) { return (dice = dice * 1664525u + 1013904223u) / 2147483648.0 - 1; }
static Vec minus(Vec a, Vec b) { return (Vec){a.x - b.x, a.y - b.y}; }
static Vec step(Vec from, Vec way, double by) { return (Vec){from.x + way.x * by, from.y + way.y * by}; }
static Vec heading(double angle) { return (Vec){cos(angle), sin(angle)}; }
static double distance(Vec a, Vec b) { return hypot(a.x - b.x, a.y - b.y); }
static double bearing(Vec way) { return atan2(way.y, way.x); }
static double angle_to(const Actor *a, Vec way) { return remainder(bearing(way) - a->angle, 360 * DEGREE); }

static void check(int32_t status) {
    if (status != NEUROEVO_OK && !errors++) fprintf(stderr, "%.2f s: %s\n", now, neuroevo_status_text(status));
}

static int blocked(Vec p, double margin) {
    for (int i = 0; i < COUNT(WALLS); i++)
        if (p.x > WALLS[i].left - margin && p.x < WALLS[i].right + margin && p.y > WALLS[i].top - margin &&
            p.y < WALLS[i].bottom + margin) return 1;
    return p.x < margin || p.y < margin || p.x > WIDTH - margin || p.y > HEIGHT - margin;
}

static int in_reach(Vec from, Vec to, double range) {
    double length = distance(from, to);
    if (length > range) return 0;
    for (double along = 0; along < length; along += 10)
        if (blocked(step(from, minus(to, from), along / length), 0)) return 0;
    return 1;
}

static void spawn(int who) {
    actors[who] = (Actor){.at = step(SPAWNS[who], heading(roll() * 180 * DEGREE), 40), .health = 100, .fired_at = -9};
    if (who == COMPANION) check(neuroevo_reset(bot, now));
}

/* Bodies are squares that slide along walls and pass through each other; velocity eases toward the wish. */
static void walk(Actor *a, Vec wish) {
    a->velocity = step(a->velocity, minus(wish, a->velocity), 8 * DT);
    int stop_x = blocked((Vec){a->at.x + a->velocity.x * DT, a->at.y}, RADIUS);
    a->at.x += (a->velocity.x *= !stop_x) * DT;
    int stop_y = blocked((Vec){a->at.x, a->at.y + a->velocity.y * DT}, RADIUS);
    a->at.y += (a->velocity.y *= !stop_y) * DT;
    a->bumped = stop_x || stop_y;
}

/* Turns toward `way`, and says whether it faces that nearly enough to shoot. */
static int turn(Actor *a, Vec way) {
    if (way.x || way.y) a->angle += fmax(-300 * DEGREE * DT, fmin(300 * DEGREE * DT, angle_to(a, way)));
    return fabs(angle_to(a, way)) < 15 * DEGREE;
}

static double cooldown(int who) { return fmax(0, actors[who].fired_at + (who == COMPANION ? 0.3 : 0.8) - now); }

static void shoot(int who) {
    for (int i = 0; i < BULLETS && !cooldown(who); i++) {
        if (bullets[i].flying) continue;
        bullets[i] = (Bullet){actors[who].at, heading(actors[who].angle + roll() * 4 * DEGREE), who, 1};
        actors[who].fired_at = now;
    }
}

/* It hits before it moves, or it would pass an enemy that the shooter stands on. */
static void fly(Bullet *b) {
    for (int who = 0; who < ACTORS && b->flying; who++) {
        Actor *a = &actors[who];
        if (TEAMS[who] == TEAMS[b->shooter] || a->health <= 0 || distance(a->at, b->at) > RADIUS) continue;
        b->flying = 0;
        check(neuroevo_note_hit(bot, now, b->shooter + 1, who + 1, DAMAGE, -b->way.x, -b->way.y));
        if ((a->health -= DAMAGE) > 0) continue;
        check(neuroevo_note_death(bot, who + 1));
        a->back_at = now + (TEAMS[who] ? 8 : 2);
        kills += b->shooter == COMPANION;
        deaths += who == COMPANION;
    }
    b->at = step(b->at, b->way, BULLET_SPEED * DT);
    if (blocked(b->at, 0)) b->flying = 0;
}

/* The player is unarmed, so every kill is the companion's. */
static void play_player(Actor *a) {
    if (distance(a->at, ROUND[a->leg]) < 30) a->leg = (a->leg + 1) % COUNT(ROUND);
    Vec way = heading(bearing(minus(ROUND[a->leg], a->at)));
    turn(a, way);
    walk(a, (Vec){way.x * 250, way.y * 250});
}

static void play_monster(int who) {
    Actor *a = &actors[who];
    for (int prey = COMPANION; prey <= PLAYER; prey++) {
        if (actors[prey].health <= 0 || !in_reach(a->at, actors[prey].at, 700)) continue;
        if (turn(a, minus(actors[prey].at, a->at))) shoot(who);
        walk(a, (Vec){0, 0});
        return;
    }
    a->angle += roll() * (a->bumped ? 180 : 5) * DEGREE;
    walk(a, step((Vec){0, 0}, heading(a->angle), who == PROWLER ? 150 : 0));
}

static void decide(NeuroevoCommand *command) {
    const Actor *me = &actors[COMPANION];
    NeuroevoBody body = {.x = me->at.x, .y = me->at.y, .vx = me->velocity.x, .vy = me->velocity.y,
                         .face_x = cos(me->angle), .face_y = sin(me->angle), .health = me->health,
                         .cooldown = cooldown(COMPANION), .touching_wall = me->bumped,
                         .weapon = NEUROEVO_WEAPON_RIFLE, .ammo[NEUROEVO_WEAPON_RIFLE] = 50}; /* It never runs out. */
    NeuroevoContact contacts[ACTORS];
    NeuroevoProjectile shots[BULLETS];
    int contact_count = 0, shot_count = 0;
    for (int who = PLAYER; who < ACTORS; who++) {
        const Actor *a = &actors[who];
        if (a->health <= 0) continue;
        int ahead = fabs(angle_to(me, minus(a->at, me->at))) <= NEUROEVO_FIELD_OF_VIEW / 2 * DEGREE;
        contacts[contact_count++] = (NeuroevoContact){
            .agent = who + 1, .alive = 1, .x = a->at.x, .y = a->at.y, .vx = a->velocity.x, .vy = a->velocity.y,
            .face_x = cos(a->angle), .face_y = sin(a->angle), .health = a->health, .firing = now - a->fired_at < 0.5,
            .seen = ahead && in_reach(me->at, a->at, INFINITY), .heard = in_reach(me->at, a->at, NEUROEVO_HEARING)};
    }
    for (const Bullet *b = bullets; b < bullets + BULLETS; b++)
        if (b->flying) shots[shot_count++] = (NeuroevoProjectile){b->at.x, b->at.y, b->way.x, b->way.y, b->shooter + 1};
    check(neuroevo_decide(bot, now, &body, contacts, contact_count, shots, shot_count, command));
}

static void obey(Actor *me, const NeuroevoCommand *command) {
    Vec move = {command->move_x, command->move_y}, face = {command->face_x, command->face_y};
    if (command->target) face = minus(actors[command->target - 1].at, me->at);
    int aimed = turn(me, face.x || face.y ? face : move);
    if (command->fire && (aimed || !command->target)) shoot(COMPANION);
    walk(me, step((Vec){0, 0}, move, NEUROEVO_RUN_SPEED));
}

int main(int argc, char **argv) {
    int still = argc == 3 && !strcmp(argv[2], "still");
    if (argc != 2 + still) return fprintf(stderr, "usage: %s SEED [still]\n", argv[0]), 2;
    dice = (uint32_t)strtoul(argv[1], NULL, 10);
    if (!(bot = neuroevo_create(COMPANION + 1, TEAMS, ACTORS, dice))) return fputs("no bot\n", stderr), 1;

    Actor *me = &actors[COMPANION], *player = &actors[PLAYER];
    NeuroevoCommand command = {0};
    int near = 0, together = 0, period = (int)lround(NEUROEVO_DECISION_SECONDS * FPS);
    double travelled = 0;
    for (int frame = 0; frame < FRAMES; frame++) {
        now = frame * DT;
        for (int who = 0; who < ACTORS; who++)
            if (actors[who].health <= 0 && now >= actors[who].back_at) spawn(who);
        if (me->health > 0) {
            Vec before = me->at;
            if (frame % period == 0) decide(&command);
            if (!still) obey(me, &command);
            travelled += distance(before, me->at);
        } else command = (NeuroevoCommand){0};
        if (player->health > 0) play_player(player);
        for (int who = GUARD; who < ACTORS; who++)
            if (actors[who].health > 0) play_monster(who);
        for (int i = 0; i < BULLETS; i++)
            if (bullets[i].flying) fly(&bullets[i]);
        /* The far side of a wall is not near, and nobody can follow the dead. */
        together += player->health > 0;
        near += player->health > 0 && me->health > 0 && in_reach(me->at, player->at, NEAR);
    }
    neuroevo_destroy(bot);
    printf("{\"near\": %.3f, \"travelled\": %.0f, \"kills\": %d, \"deaths\": %d, \"errors\": %d}\n",
           (double)near / together, travelled, kills, deaths, errors);
    return 0;
}
