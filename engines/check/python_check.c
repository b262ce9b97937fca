#include "engines/check/python_check.h"

#include "base/bytes.h"
#include "engines/api/playout.h"
#include "engines/python/game_steps.h"

#include <inttypes.h>

/* Work is counted, not timed, so that the verdict is the same on every machine. */
enum { FEWEST_MOVES = 1000, FEWEST_GAMES = 3, MOST_GAMES = 200, LONGEST_GAME = PLAYOUT_PLY_CAP };

/* What one way of making a call has left. */
struct answer {
    int64_t result;
    unsigned char *record, *out;
};

struct comparison {
    const struct variant *variant;
    struct game_link *link;
    struct error *error;
    struct rng rng;
    void *state;
    move_t *moves;
    struct answer compiled, plain;
    struct bytes texts; /* the moves of this game */
};

bool python_game_is_compiled(const struct variant *variant)
{
    return python_link_of(variant) && !python_link_of(variant)->fastest[STEP_APPLY].is_plain;
}

static const char *field_at(const struct game_link *link, size_t offset)
{
    const json_t *fields = json_object_get(link->facts, "fields");
    for (size_t i = 0; i < json_array_size(fields); i++) {
        const char *name = "";
        json_int_t first = 0;
        json_int_t size = 0;
        json_unpack(json_array_get(fields, i), "[sII]", &name, &first, &size);
        if ((json_int_t)offset >= first && (json_int_t)offset < first + size)
            return name;
    }
    return "the state";
}

/* The bytes of `out` that mean something. */
static size_t size_written(const struct game_link *link, enum python_step_name step, int64_t result)
{
    if (step == STEP_LEGAL)
        return (size_t)result * sizeof(move_t);
    return step == STEP_PRINT || step == STEP_MOVE_TEXT ? (size_t)result
                                                        : step_out_size(link, step);
}

static bool answers_agree(const struct comparison *work, struct step_call call)
{
    const struct answer *compiled = &work->compiled;
    const struct answer *plain = &work->plain;
    const struct game_link *link = work->link;
    const char *name = step_name(call.step);
    if (plain->result <= STEP_FAILED || compiled->result <= STEP_FAILED) {
        game_link_explain(work->link, call, work->state, &work->rng, work->error);
        return compiled->result > STEP_FAILED &&
               error_append(work->error, " (only as plain Python; the compiled code goes on)");
    }
    for (size_t i = 0; i < link->record_size; i++)
        if (compiled->record[i] != plain->record[i])
            return error_set(work->error,
                             "compiled and plain Python part in the step `%s`, which leaves other "
                             "values in %s",
                             name, field_at(link, i));
    if (compiled->result != plain->result)
        return error_set(work->error,
                         "compiled and plain Python part in the step `%s`, which gives %" PRId64
                         "%s when compiled and %" PRId64 " when not",
                         name, compiled->result, call.step == STEP_LEGAL ? " moves" : "",
                         plain->result);
    return memcmp(compiled->out, plain->out, size_written(link, call.step, plain->result)) == 0 ||
           error_set(work->error,
                     "compiled and plain Python part in the step `%s`, which gives other %s", name,
                     call.step == STEP_LEGAL ? "moves" : "values");
}

static void prepare_answer(const struct comparison *work, enum python_step_name step,
                           const struct answer *answer)
{
    memcpy(answer->record, work->state, work->link->record_size);
    memset(answer->out, 0, step_out_size(work->link, step));
    if (step == STEP_RESAMPLE)
        memcpy(answer->out, &work->rng, sizeof work->rng);
}

static bool compare(struct comparison *work, enum python_step_name step, int64_t argument)
{
    struct game_link *link = work->link;
    struct step_call call = {step, argument};
    if (!link->plain[step].function || link->fastest[step].is_plain)
        return true;
    prepare_answer(work, step, &work->compiled);
    prepare_answer(work, step, &work->plain);
    work->compiled.result = game_link_call(link, call, work->compiled.record, work->compiled.out);
    work->plain.result = game_link_call_plain(link, call, work->plain.record, work->plain.out);
    return answers_agree(work, call);
}

static bool compare_secrets(struct comparison *work, int seat)
{
    if (!work->variant->more->observe)
        return true;
    _Alignas(STATE_ALIGNMENT) char seen[variant_state_stride(work->variant)];
    struct comparison of_seen = *work;
    of_seen.state = seen;
    variant_observe(work->variant, work->state, seat, seen);
    return compare(work, STEP_OBSERVE, seat) && compare(&of_seen, STEP_RESAMPLE, seat);
}

static bool compare_move(struct comparison *work, int player, move_t move)
{
    if (player == PLAYER_CHANCE && !compare(work, STEP_WEIGHT, move))
        return false;
    if (player != PLAYER_CHANCE &&
        !(compare(work, STEP_HEURISTIC, 0) && compare(work, STEP_MOVE_KINDS, move) &&
          compare_secrets(work, player)))
        return false;
    int64_t seat = rng_below(&work->rng, (uint32_t)work->variant->players);
    if (!compare(work, STEP_MOVE_TEXT, move) || !compare(work, STEP_MOVE_FACTS, move) ||
        !compare(work, STEP_SEES, move + (seat << 32)))
        return false;
    char text[MOVE_TEXT_SIZE];
    work->variant->steps.move_text(work->variant->rules, work->state, move, text);
    bytes_printf(&work->texts, " %s", text);
    return compare(work, STEP_APPLY, move);
}

static bool compare_game(struct comparison *work, int *moves_made)
{
    const struct game_steps *steps = &work->variant->steps;
    const void *rules = work->variant->rules;
    work->texts.size = 0;
    memset(work->state, 0, work->variant->state_size);
    if (!compare(work, STEP_START, 0))
        return false;
    steps->start(rules, work->state);
    int player = steps->player(rules, work->state);
    for (int ply = 0; player >= PLAYER_CHANCE && ply < LONGEST_GAME; ply++, ++*moves_made) {
        if (!compare(work, STEP_LEGAL, 0) || !compare(work, STEP_SCORE, 0) ||
            !compare(work, STEP_PIECES, 0) || !compare(work, STEP_HASH, 0))
            return false;
        int count = steps->legal(rules, work->state, work->moves);
        move_t move = playout_draw(player == PLAYER_CHANCE ? steps->weight : NULL, rules,
                                   work->state, work->moves, count, &work->rng);
        if (!compare_move(work, player, move))
            return false;
        player = steps->apply(rules, work->state, move);
    }
    return player != PLAYER_NONE ||
           (compare(work, STEP_PAYOFFS, 0) && compare(work, STEP_ENDING, 0) &&
            compare(work, STEP_END_NAME, 0) && compare(work, STEP_PRINT, 0));
}

static struct answer new_answer(const struct game_link *link, struct pool *pool)
{
    size_t size = step_out_size(link, STEP_LEGAL) + step_out_size(link, STEP_PIECES) +
                  step_out_size(link, STEP_PRINT);
    return (struct answer){.record = pool_alloc(pool, 1, variant_state_stride(link->variant)),
                           .out = pool_alloc(pool, 1, size)};
}

bool python_game_compare(const struct variant *variant, int *moves, struct error *error)
{
    struct pool pool = {0};
    struct game_link *link = python_link_of(variant);
    struct comparison work = {.variant = variant,
                              .link = link,
                              .error = error,
                              .rng = rng_seeded(1),
                              .state = variant_new_state(variant, &pool),
                              .moves = variant_new_moves(variant, &pool),
                              .compiled = new_answer(link, &pool),
                              .plain = new_answer(link, &pool)};
    int made = 0;
    bool agree = true;
    for (int game = 0; agree && game < MOST_GAMES && (game < FEWEST_GAMES || made < FEWEST_MOVES);
         game++)
        agree = compare_game(&work, &made);
    *moves += made;
    if (!agree) {
        error_append(error, work.texts.size ? ", after the moves%s" : ", at the start%s",
                     bytes_text(&work.texts));
        error_prefix(error, "%s: ", variant->spec);
    }
    agree = variant_is_sound(variant, error) && agree;
    error->bad_input = true;
    bytes_free(&work.texts);
    pool_free(&pool);
    return agree;
}
