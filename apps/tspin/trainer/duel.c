#include "apps/tspin/trainer/duel.h"

#include "base/clock.h"
#include "engines/catalog/recipe.h"
#include "engines/games/tetris/versus.h"
#include "engines/play/trial.h"

#include <stdlib.h>
#include <string.h>

enum { HUMAN, COMPUTER };
enum { MOST_GAMES = 3, WINS_NEEDED = 2, LEVEL_COUNT = 3 };

struct duel {
    struct desk *desk;
    struct visit visit;
    int level;
    struct variant *variant;
    struct agent *agent;
    struct trial trial;
    struct rng choices;
    json_t *round;   /* the one that is being played, or NULL */
    json_t *summary; /* of the last game that ended, or NULL */
    int games, wins[2];
    bool is_running;
    double started;
};

static const char *level_name(int level)
{
    static const char *const names[LEVEL_COUNT] = {"easy", "medium", "hard"};
    return names[level];
}

struct duel *duel_open(struct desk *desk, const struct visit *visit, const json_t *request,
                       struct error *error)
{
    const char *name = member_text(request, "level");
    int level = 0;
    while (name && level < LEVEL_COUNT && strcmp(name, level_name(level)) != 0)
        level++;
    if (!name || level == LEVEL_COUNT) {
        error_set(error, "the level must be easy, medium or hard");
        return NULL;
    }
    char spec[32];
    snprintf(spec, sizeof spec, "beam:level=%s", name);
    struct duel *duel = memory_alloc(1, sizeof *duel);
    *duel = (struct duel){.desk = desk,
                          .visit = *visit,
                          .level = level,
                          .variant = variant_open(desk->registry, "tetris", error),
                          .choices = rng_seeded(hash_join(visit->seed, MOST_GAMES))};
    duel->agent = duel->variant ? agent_open(desk->registry, spec, duel->variant, error) : NULL;
    if (!duel->agent) {
        duel_close(duel);
        return NULL;
    }
    trial_open(&duel->trial, duel->variant);
    return duel;
}

void duel_close(struct duel *duel)
{
    if (!duel)
        return;
    agent_close(duel->agent);
    trial_close(&duel->trial);
    variant_close(duel->variant);
    json_decref(duel->summary);
    free(duel);
}

static bool is_decided(const struct duel *duel)
{
    return !duel->is_running && (duel->games == MOST_GAMES || duel->wins[HUMAN] == WINS_NEEDED ||
                                 duel->wins[COMPUTER] == WINS_NEEDED);
}

static json_t *side_to_json(const struct duel *duel, int player)
{
    const struct versus_rules *rules = duel->variant->rules;
    const struct versus *versus = duel->trial.state;
    const struct side *side = &versus->sides[player];
    return json_pack("{s:o, s:o, s:o, s:i, s:i, s:i, s:i}", "field", field_to_json(&side->field),
                     "queue", queue_to_json(versus->queue + side->next, rules->previews + 1),
                     "hold", queue_to_json(&side->hold, side->hold != MINO_NONE), "pending",
                     side->pending, "pieces", side->pieces, "tspins", side->tspins, "garbage",
                     side->attack);
}

static json_t *choices_to_json(struct duel *duel)
{
    json_t *choices = json_array();
    int count = duel->is_running ? trial_legal(&duel->trial) : 0;
    for (int i = 0; i < count; i++)
        json_array_append_new(choices, placement_to_json(versus_placement(duel->trial.legal[i])));
    return choices;
}

static json_t *duel_to_json(struct duel *duel)
{
    return json_pack("{s:i, s:[ii], s:[oo], s:o}", "game", duel->games, "wins", duel->wins[HUMAN],
                     duel->wins[COMPUTER], "sides", side_to_json(duel, HUMAN),
                     side_to_json(duel, COMPUTER), "choices", choices_to_json(duel));
}

/* The trial's witness: adds the holes of the garbage that enters to each side's entry of the round.
 */
static void note_hole(void *context, move_t move)
{
    const struct duel *duel = context;
    const struct versus *versus = duel->trial.state;
    json_t *side = json_array_get(duel->round, versus->sides[HUMAN].rising ? HUMAN : COMPUTER);
    if (duel->trial.player == PLAYER_CHANCE && move >= VERSUS_HOLE)
        json_array_append_new(json_object_get(side, "holes"), json_integer(move - VERSUS_HOLE));
}

/* Tetris cannot fail. */
static void play_chance(struct duel *duel, json_t *round)
{
    duel->round = round;
    trial_advance(&duel->trial, &(struct budget){0}, &(struct error){0});
    duel->round = NULL;
}

json_t *duel_next(struct duel *duel, const json_t *request, struct error *error)
{
    (void)request;
    if (duel->is_running || is_decided(duel)) {
        error_set(error, duel->is_running ? "finish this game first" : "the match is over");
        return NULL;
    }
    struct trial_terms terms = {.agents[COMPUTER] = duel->agent, .witness = {note_hole, duel}};
    trial_start(&duel->trial, &terms, 0);
    duel->trial.chance = rng_seeded(hash_join(duel->visit.seed, (uint64_t)duel->games));
    play_chance(duel, NULL);
    duel->games++;
    duel->is_running = true;
    duel->started = clock_now();
    return duel_to_json(duel);
}

json_t *duel_resume(struct duel *duel, const json_t *request, struct error *error)
{
    if (duel->games == 0)
        return duel_next(duel, request, error);
    json_t *reply = duel_to_json(duel);
    if (!duel->is_running)
        json_object_set(reply, "summary", duel->summary);
    return reply;
}

static const char *result_name(int lead)
{
    return lead > 0 ? "won" : lead < 0 ? "lost" : "drawn";
}

static json_t *end_game(struct duel *duel, int outcome, bool resigned, struct error *error)
{
    const struct side *side = &((const struct versus *)duel->trial.state)->sides[HUMAN];
    double seconds = seconds_since(duel->started);
    double rate = seconds > 0 ? 60 * side->tspins / seconds : 0;
    duel->is_running = false;
    duel->wins[outcome > 0 ? HUMAN : COMPUTER] += outcome != 0;
    int lead = duel->wins[HUMAN] - duel->wins[COMPUTER];
    json_t *summary = json_pack("{s:s, s:s, s:i, s:s, s:b, s:s*, s:f, s:i, s:i, s:i, s:f}", "match",
                                duel->visit.ticket, "level", level_name(duel->level), "number",
                                duel->games, "result", result_name(outcome), "resigned", resigned,
                                "match_result", is_decided(duel) ? result_name(lead) : NULL,
                                "seconds", seconds, "pieces", side->pieces, "tspins", side->tspins,
                                "garbage", side->attack, "tspins_per_minute", rate);
    json_t *reply = duel_to_json(duel);
    json_object_set(reply, "summary", summary);
    json_decref(duel->summary);
    duel->summary = json_incref(summary);
    if (log_append(&duel->desk->log, "game", duel->visit.player, summary, error))
        return reply;
    json_decref(reply);
    return NULL;
}

/* Makes a move, and says what it will do when the round is resolved. */
static json_t *commit(struct duel *duel, move_t move)
{
    struct side side = ((const struct versus *)duel->trial.state)->sides[duel->trial.player];
    struct placement placement = versus_placement(move);
    struct clear clear = streak_lock(&side.streak, &side.field, placement);
    trial_apply(&duel->trial, move);
    return json_pack("{s:o, s:i, s:i, s:i, s:b, s:b, s:[]}", "placement",
                     placement_to_json(placement), "spin", (int)placement.spin, "rows", clear.rows,
                     "attack", clear.attack, "back_to_back", clear.is_back_to_back, "perfect",
                     clear.is_perfect, "holes");
}

/* A dragged piece has no last action, so a placement gets the best spin that it can have. */
static bool read_move(const struct duel *duel, const json_t *request, move_t *out,
                      struct error *error)
{
    const struct versus *versus = duel->trial.state;
    const struct side *side = &versus->sides[HUMAN];
    struct placement placement;
    if (!placement_from_json(json_object_get(request, "placement"), &placement, error))
        return false;
    int held = versus_held_piece(duel->variant->rules, versus, HUMAN);
    placement.held = json_is_true(json_object_get(request, "held")) && held != MINO_NONE;
    if (placement.mino != (placement.held ? held : versus->queue[side->next]) ||
        !reach_find(&side->field, &placement))
        return error_set(error, "the current piece cannot come to rest there");
    *out = versus_move(placement);
    return true;
}

static bool check_running(const struct duel *duel, struct error *error)
{
    return duel->is_running || error_set(error, "no game is running");
}

json_t *duel_place(struct duel *duel, const json_t *request, struct error *error)
{
    move_t move = 0;
    if (!check_running(duel, error) || !read_move(duel, request, &move, error))
        return NULL;
    json_t *round = json_array();
    json_array_append_new(round, commit(duel, move));
    struct choice answer = trial_ask(&duel->trial, &duel->choices, &(struct budget){0});
    json_array_append_new(round, commit(duel, answer.move));
    play_chance(duel, round);
    json_t *reply = duel->trial.player == PLAYER_NONE
                        ? end_game(duel, (int)duel->trial.payoffs[HUMAN], false, error)
                        : duel_to_json(duel);
    json_object_set_new(reply, "round", round);
    return reply;
}

json_t *duel_resign(struct duel *duel, const json_t *request, struct error *error)
{
    (void)request;
    return check_running(duel, error) ? end_game(duel, -1, true, error) : NULL;
}
