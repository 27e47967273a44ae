/* Two libraries in one program, on an endless plain, each with its player 1000 to the right. */
#include <stdio.h>

#include "jude_bot.h"
#include "medic_bot.h"

static int32_t in_callback;

static double cast(void *bot, double x, double y, double dx, double dy, double limit) {
    if (bot) in_callback = medic_reset(bot, 0);
    return limit;
}

static double route(void *bot, double x, double y, double to_x, double to_y, double *next_x, double *next_y) {
    *next_x = to_x, *next_y = to_y;
    return 0;
}

static void show(const char *who, const char *rule, NeuroevoCommand made) {
    printf(made.has_goal ? "%s: %s, to %.0f %.0f\n" : "%s: %s, staying\n", who, rule, made.goal_x, made.goal_y);
}

int main(void) {
    NeuroevoBot *medic = medic_create(1, (int32_t[]){0}, 1, 0), *jude = jude_create(1, (int32_t[]){0, 0}, 2, 0);
    NeuroevoBody body = {.face_x = 1, .health = 100, .ammo = {50}};
    NeuroevoContact late = {.agent = 40, .alive = 1, .seen = 1, .x = 1000, .health = 100}, player = late;
    NeuroevoCommand made;
    player.agent = 2;
    int32_t without = medic_decide(medic, 0, &body, NULL, 0, NULL, 0, &made);
    medic_use_world(medic, &(NeuroevoWorld){medic, cast, route});
    jude_use_world(jude, &(NeuroevoWorld){NULL, cast, route});
    if (medic_add_agent(medic, 40, 0, 0) || medic_decide(medic, 0, &body, &late, 1, NULL, 0, &made)) return 1;
    show("medic", medic_rule_name(made.rule), made);
    if (jude_decide(jude, 0, &body, &player, 1, NULL, 0, &made)) return 1;
    show("jude", jude_rule_name(made.rule), made);
    if (medic_set_number(medic, "near", 1200) || medic_decide(medic, 1, &body, &late, 1, NULL, 0, &made)) return 1;
    show("kept farther", medic_rule_name(made.rule), made);
    if (medic_remove_agent(medic, 40) || medic_decide(medic, 2, &body, &late, 1, NULL, 0, &made) != NEUROEVO_BAD_AGENT) return 1;
    printf("out of range %d, asked in a callback %d, without a world %d\n", medic_set_number(medic, "pull", 2), in_callback, without);
    return 0;
}
