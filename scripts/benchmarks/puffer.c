// One of PufferLib's environments, for the section `peer`, which compiles this with -DGAME_<name>.
//
// Each line of input is a number of games to play at once. The answer is the agents' decisions a second.
// Settings are those of PufferLib's config/ocean/<name>.ini, or else the defaults of its Python class.
//
// Each game defines Game, Sense (one number of an observation), start() and act(), and these counts:
// SENSES and ACTIONS for one learner, LEARNERS (played by the policy) and AGENTS (scripted ones too).

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

// The policy has one weighted sum for each action, not one for each choice, so that it costs little.
static int choose(float sum, int choices) { return (unsigned)abs((int)sum) % choices; }

#if defined(GAME_moba)
#include "moba/moba.h"
typedef MOBA Game;
typedef uint8_t Sense;
enum { SENSES = 510, ACTIONS = 6, LEARNERS = 5, AGENTS = 10 };

static void start(Game *game) {
    enum { SIDE = 128, CELLS = SIDE * SIDE };
    static unsigned char routes[CELLS][CELLS], *map;
    static int queue[3 * 8 * CELLS];
    bool first = !map;
    if (first) map = read_file("resources/moba/game_map.npy");
    game->vision_range = 5;
    game->agent_speed = 1;
    game->discretize = game->script_opponents = true;
    game->reward_xp = 0.0016926873f;
    game->reward_tower = 4.525112f;
    game->ai_paths = (unsigned char *)routes;
    game->ai_path_buffer = queue;
    init_moba(game, map);
    if (first) {  // it would find routes as they are needed, on the clock, where our map is baked before
        memset(routes, 255, sizeof routes);
        for (int cell = 0; cell < CELLS; cell++) bfs(game->map, routes[cell], queue, cell / SIDE, cell % SIDE);
    }
}

static void act(Game *game, int learner, const float *sums) {
    static const int choices[ACTIONS] = {7, 7, 3, 2, 2, 2};
    int *action = game->actions + learner * ACTIONS;
    for (int i = 0; i < ACTIONS; i++) action[i] = choose(sums[i], choices[i]);
    for (int i = 0; i < 2; i++) action[i] = 100 * (action[i] - 3);  // velocities, as its Python class scales them
}

#elif defined(GAME_blastar)
#include "blastar/blastar.h"
typedef Blastar Game;
typedef float Sense;
enum { SENSES = 10, ACTIONS = 1, LEARNERS = 1, AGENTS = 1 };

static void start(Game *game) { init(game, SENSES); }

static void act(Game *game, int learner, const float *sums) { game->actions[learner] = choose(*sums, 6); }

#elif defined(GAME_school)
#include "school/school.h"
typedef School Game;
typedef float Sense;
enum { SENSES = 39, ACTIONS = 3, LEARNERS = 512, AGENTS = 512 };

static void start(Game *game) {
    game->size_x = game->size_y = game->size_z = 2;
    game->num_agents = AGENTS;
    game->num_armies = 2;
    init(game);
}

static void act(Game *game, int learner, const float *sums) {
    for (int i = 0; i < ACTIONS; i++) game->actions[learner * ACTIONS + i] = (choose(sums[i], 9) - 4) / 4.0f;
}

#elif defined(GAME_nmmo3)
#include "nmmo3/nmmo3.h"
typedef MMO Game;
typedef uint8_t Sense;
enum { SENSES = 1707, ACTIONS = 1, LEARNERS = 1024, AGENTS = 1024 };

static void start(Game *game) {
    game->width = game->height = 512;
    game->num_players = AGENTS;
    game->num_enemies = game->num_resources = 2048;
    game->num_weapons = 1024;
    game->num_gems = 512;
    game->tiers = 5;
    game->levels = 40;
    game->teleportitis_prob = 0.001f;
    game->enemy_respawn_ticks = 2;
    game->item_respawn_ticks = 100;
    game->x_window = 7;
    game->y_window = 5;
    game->reward_combat_level = game->reward_prof_level = game->reward_item_level = 1;
    game->reward_death = -1;
    init(game);
}

static void act(Game *game, int learner, const float *sums) { game->actions[learner] = choose(*sums, 26); }
#endif

enum { MOST_GAMES = 4096, DECISIONS_A_CLOCK_READ = 4096 };
static const double SECONDS = 0.2;

// Bytes are weighed in integers, which is the faster way.
typedef __typeof__(_Generic((Sense)0, float: 0.0f, default: (int16_t)0)) Weight;
typedef __typeof__((Sense)0 * (Weight)0) Sum;

// Bytes are padded to whole vectors, with weights of zero, to spare a slow loop over the last few.
enum { PADDED = sizeof(Sense) == 1 ? (SENSES + 63) / 64 * 64 : SENSES };

static Game games[MOST_GAMES];
static Weight weights[ACTIONS][PADDED];

static void open_game(Game *game) {
    game->observations = calloc(LEARNERS * SENSES + PADDED, sizeof(Sense));
    game->actions = calloc(LEARNERS * ACTIONS, sizeof *game->actions);
    game->rewards = calloc(AGENTS, sizeof *game->rewards);
    game->terminals = calloc(AGENTS, sizeof *game->terminals);
    start(game);
    c_reset(game);
}

// Floats are summed in lanes only if they may be reordered, which is allowed here and not in the games.
__attribute__((optimize("fast-math"))) static Sum weigh(const Sense *seen, const Weight *by) {
    Sum sum = 0;
    for (int i = 0; i < PADDED; i++) sum += seen[i] * by[i];
    return sum;
}

static void step(Game *game) {
    for (int learner = 0; learner < LEARNERS; learner++) {
        const Sense *seen = game->observations + learner * SENSES;
        float sums[ACTIONS];
        for (int action = 0; action < ACTIONS; action++) sums[action] = weigh(seen, weights[action]);
        act(game, learner, sums);
    }
    c_step(game);
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec * 1e-9;
}

int main(void) {
    for (int action = 0; action < ACTIONS; action++)
        for (int i = 0; i < SENSES; i++) weights[action][i] = rand() % 255 - 127;
    puts("ready");
    fflush(stdout);
    for (int count, opened = 0; scanf("%d", &count) == 1 && count > 0 && count <= MOST_GAMES;) {
        while (opened < count) open_game(&games[opened++]);
        long decisions = 0;
        double began = now(), taken;
        do {
            for (long until = decisions + DECISIONS_A_CLOCK_READ; decisions < until; decisions += count * AGENTS)
                for (int i = 0; i < count; i++) step(&games[i]);
        } while ((taken = now() - began) < SECONDS);
        printf("%.0f\n", decisions / taken);
        fflush(stdout);
    }
}
