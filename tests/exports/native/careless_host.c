/* A host with bugs: on several threads, it hands its bots sound reports with some bytes spoilt.
 * Each thread does the same, so each must end with the same digest. */
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "neuroevo_bot.h"

enum { THREADS = 4, STATUSES = NEUROEVO_BUSY + 1 };
typedef struct { long rounds, statuses[STATUSES]; uint64_t luck, digest; NeuroevoBot *bot; int casts, routes; } Work;

static uint32_t draw(Work *work, uint32_t below) {
    work->luck = work->luck * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)(work->luck >> 33) % below;
}

static double odd_number(Work *work) {
    const double numbers[] = {NAN, INFINITY, -INFINITY, 1e300, -1e8, 9e8, 1e-300, 5e-324, 0, -1, 1, 250, 3e3};
    return numbers[draw(work, sizeof numbers / sizeof *numbers)];
}

static int32_t odd_whole(Work *work) {
    const int32_t numbers[] = {INT32_MIN, INT32_MAX, -1, 0, 1, 2, 3, 4, 5, 9, 17, 64, 257};
    return numbers[draw(work, sizeof numbers / sizeof *numbers)];
}

static int32_t agent_or_not(Work *work) { return draw(work, 9) ? (int32_t)draw(work, 5) : odd_whole(work); }

static double place_or_not(Work *work) { return draw(work, 9) ? 100 + draw(work, 2600) : odd_number(work); }

static void spoil(Work *work, void *record, size_t size) {
    double number = odd_number(work);
    int32_t whole = odd_whole(work);
    if (draw(work, 8) == 0) memcpy((char *)record + 8 * draw(work, size / 8), &number, 8);
    if (draw(work, 8) == 0) memcpy((char *)record + 4 * draw(work, size / 4), &whole, 4);
}

static double cast(void *given, double x, double y, double dx, double dy, double limit) {
    Work *work = given;
    if (!isfinite(x + y + limit) || fabs(hypot(dx, dy) - 1) > 1e-3 || ++work->casts > NEUROEVO_MAX_CASTS) abort();
    work->statuses[neuroevo_reset(work->bot, 0)]++;
    return draw(work, 3) ? limit : odd_number(work);
}

static double route(void *given, double x, double y, double to_x, double to_y, double *next_x, double *next_y) {
    Work *work = given;
    if (!isfinite(x + y + to_x + to_y) || ++work->routes > NEUROEVO_MAX_ROUTES) abort();
    *next_x = draw(work, 3) ? x : odd_number(work), *next_y = draw(work, 3) ? y : odd_number(work);
    return odd_number(work);
}

static void *run(void *given) {
    Work *work = given;
    const int32_t teams[] = {0, 0, 1, 1};
    NeuroevoBot *bot = work->bot = neuroevo_create(1, teams, 4, 7);
    for (long round = 0; round < work->rounds; round++) {
        double now = round * 0.1, x = 100 + draw(work, 3400), y = 100 + draw(work, 2600); /* in walls too */
        NeuroevoBody body = {.x = x, .y = y, .face_x = 1, .health = draw(work, 100), .ammo = {50}};
        NeuroevoContact contacts[3];
        NeuroevoProjectile shot = {.x = x + 50, .y = y, .dx = -1, .shooter = 3};
        NeuroevoCommand command = {0};
        for (int place = 0; place < 3; place++) {
            int apart = draw(work, 4);
            contacts[place] = (NeuroevoContact){.agent = place + 2, .alive = 1, .x = apart ? 100 + draw(work, 3400) : x,
                                                .y = y, .health = 50, .seen = draw(work, 3) == 0, .heard = draw(work, 2)};
        }
        spoil(work, &body, sizeof body);
        spoil(work, contacts, sizeof contacts);
        spoil(work, &shot, sizeof shot);
        if (round > work->rounds / 2) { /* with flags */
            int32_t state = draw(work, 9) ? (int32_t)draw(work, 4) : odd_whole(work);
            work->statuses[neuroevo_note_flag(bot, now, draw(work, 2), state, agent_or_not(work), place_or_not(work), y)]++;
            work->statuses[neuroevo_note_score(bot, now, odd_whole(work), odd_number(work))]++;
            if (draw(work, 99) == 0) work->statuses[neuroevo_note_half_time(bot)]++;
        }
        if (round > 3 * work->rounds / 4 && draw(work, 200) == 0) neuroevo_use_world(bot, &(NeuroevoWorld){work, cast, route});
        work->casts = work->routes = 0;
        work->statuses[neuroevo_add_item(bot, (int32_t)draw(work, 30) - 1, 100 * draw(work, 9), place_or_not(work))]++;
        work->statuses[neuroevo_remove_item(bot, 100 * draw(work, 9), place_or_not(work))]++;
        if (draw(work, 50) == 0) work->statuses[neuroevo_remove_agent(bot, agent_or_not(work))]++;
        if (draw(work, 9) == 0) work->statuses[neuroevo_add_agent(bot, draw(work, 5), draw(work, 2), draw(work, 2))]++;
        work->statuses[neuroevo_set_number(bot, "closer", odd_number(work))]++;
        int32_t say = draw(work, 9) ? (int32_t)draw(work, 12) : odd_whole(work), speaker = agent_or_not(work);
        work->statuses[neuroevo_note_message(bot, now, speaker, say, agent_or_not(work), x, place_or_not(work))]++;
        work->statuses[neuroevo_set_unit(bot, agent_or_not(work), agent_or_not(work))]++;
        work->statuses[neuroevo_note_down(bot, agent_or_not(work), place_or_not(work), y, now + odd_number(work), odd_number(work))]++;
        work->statuses[neuroevo_note_wave(bot, odd_whole(work), odd_whole(work))]++;
        int32_t count = draw(work, 50) ? 3 : draw(work, 2) ? 1000 : -1;
        int32_t status = neuroevo_decide(bot, now, draw(work, 99) ? &body : NULL, contacts, count, &shot, 1, &command);
        work->statuses[status]++;
        if (!(hypot(command.move_x, command.move_y) < 1.001 && isfinite(command.face_x + command.face_y))) abort();
        if (command.target < 0 || command.target > 4 || command.weapon < 0 || command.weapon >= NEUROEVO_WEAPONS) abort();
        if (command.say < 0 || command.say > NEUROEVO_SAY_CARRIER || command.say_about < 0 || command.say_about > 4) abort();
        work->digest = work->digest * 31 + (uint64_t)(int64_t)(1e6 * command.move_x);
        work->statuses[neuroevo_note_hit(bot, now, odd_whole(work), odd_whole(work), odd_number(work), odd_number(work), 1)]++;
        work->statuses[neuroevo_note_death(bot, draw(work, 9) ? 17 : odd_whole(work))]++;
        work->statuses[neuroevo_note_pickup(bot, odd_whole(work), odd_number(work), 250, odd_number(work))]++;
        work->statuses[neuroevo_reset(bot, draw(work, 40) ? -1 : odd_number(work))]++;
    }
    neuroevo_destroy(bot);
    return NULL;
}

int main(int count, char **arguments) {
    const int32_t teams[] = {0, 1};
    if (neuroevo_create(0, teams, 2, 0) || neuroevo_create(3, teams, 2, 0) || neuroevo_create(1, teams, 65, 0) ||
        neuroevo_create(1, NULL, 2, 0) || neuroevo_reset(NULL, 0) != NEUROEVO_NULL_POINTER)
        return 1;
    neuroevo_destroy(NULL);

    Work work[THREADS] = {0};
    pthread_t threads[THREADS];
    for (int each = 0; each < THREADS; each++) {
        work[each].rounds = atol(arguments[count - 1]);
        pthread_create(&threads[each], NULL, run, &work[each]);
    }
    for (int each = 0; each < THREADS; each++) pthread_join(threads[each], NULL);
    for (int status = 0; status < STATUSES; status++) printf("%ld ", work[0].statuses[status]);
    for (int each = 1; each < THREADS; each++)
        if (work[each].digest != work[0].digest) return 2;
    return 0;
}
