/* Any step may fail. One that changes a state marks it as failed, and leaves it otherwise as it
 * was. One that only reads gives a harmless answer and leaves a fault pending, which the next move
 * or `has_fault` takes up. Either way the call is kept, so that `failure` can make it again. */
#include "engines/python/game_steps.h"

#include "base/bytes.h"
#include "engines/api/playout.h"
#include "engines/python/move_trail.h"

#include <stdlib.h>

enum { LONGEST_MOVE_LIST = 1400 }; /* in bytes of a message */

/* Follows the game's own record. */
struct tail {
    struct trail_mark mark;
    int32_t player;
    int32_t failed_step;
    int32_t unused; /* a state has no padding, so that its bytes can be compared */
    int64_t failed_argument;
};

static _Thread_local struct {
    const struct python_rules *rules; /* NULL unless one is pending */
    void *state;
    struct rng rng;   /* as the last `resample` was given it */
    uint64_t endless; /* a hash of the last call that did not end, which is not made twice */
} fault;

static struct tail *tail_of(const struct python_rules *rules, const void *state)
{
    return (struct tail *)((char *)state + rules->tail_offset);
}

static size_t size_of(const struct python_rules *rules)
{
    return rules->tail_offset + sizeof(struct tail);
}

static uint64_t hash_call(const struct python_rules *rules, struct step_call call,
                          const void *state)
{
    return hash_bytes(hash_join(hash_join((uintptr_t)rules, call.step), (uint64_t)call.argument),
                      state, rules->link->record_size);
}

static void mark_failed(const struct python_rules *rules, void *state, struct step_call call)
{
    struct tail *tail = tail_of(rules, state);
    *tail = (struct tail){tail->mark, PLAYER_FAILED, call.step, .failed_argument = call.argument};
}

static bool has_failed(const struct python_rules *rules, const void *state)
{
    return tail_of(rules, state)->player == PLAYER_FAILED;
}

static bool is_known_endless(const struct python_rules *rules, struct step_call call,
                             const void *state)
{
    return fault.endless && fault.endless == hash_call(rules, call, state);
}

static void leave_pending(const struct python_rules *rules, const void *state)
{
    fault.rules = rules;
    fault.state = memcpy(memory_resize(fault.state, 1, size_of(rules)), state, size_of(rules));
}

/* Gives -1 on failure. */
static int64_t read_state(const struct python_rules *rules, const void *state,
                          struct step_call call, void *out)
{
    if (has_failed(rules, state) || fault.rules == rules)
        return -1;
    int64_t result = is_known_endless(rules, call, state)
                         ? STEP_FAILED
                         : game_link_call(rules->link, call, (void *)state, out);
    if (result > STEP_FAILED)
        return result;
    if (result == STEP_ENDLESS)
        fault.endless = hash_call(rules, call, state);
    leave_pending(rules, state);
    mark_failed(rules, fault.state, call);
    return -1;
}

static int change_state(const struct python_rules *rules, void *state, struct step_call call,
                        void *out)
{
    if (fault.rules == rules) {
        memcpy(state, fault.state, size_of(rules));
        fault.rules = NULL;
    }
    if (has_failed(rules, state))
        return PLAYER_FAILED;
    char before[rules->tail_offset];
    memcpy(before, state, sizeof before);
    int64_t result = is_known_endless(rules, call, state)
                         ? STEP_FAILED
                         : game_link_call(rules->link, call, state, out);
    if (result > STEP_FAILED)
        return (int)result;
    memcpy(state, before, sizeof before);
    if (result == STEP_ENDLESS && call.step != STEP_RESAMPLE)
        fault.endless = hash_call(rules, call, state);
    mark_failed(rules, state, call);
    return PLAYER_FAILED;
}

static int player(const void *rules, const void *state)
{
    return tail_of(rules, state)->player;
}

static void start(const void *rules, void *state)
{
    memset(state, 0, size_of(rules));
    if (change_state(rules, state, (struct step_call){STEP_START}, NULL) != PLAYER_FAILED)
        tail_of(rules, state)->player =
            change_state(rules, state, (struct step_call){STEP_PLAYER}, NULL);
}

static int legal(const void *rules, const void *state, move_t *moves)
{
    int count = (int)read_state(rules, state, (struct step_call){STEP_LEGAL}, moves);
    if (count > 0)
        return count;
    moves[0] = 0;
    return 1;
}

static int apply(const void *rules, void *state, move_t move)
{
    int next = change_state(rules, state, (struct step_call){STEP_APPLY, move}, NULL);
    struct tail *tail = tail_of(rules, state);
    if (next != PLAYER_FAILED)
        *tail = (struct tail){trail_extend(tail->mark, move), next};
    return next;
}

static void read_seats(const struct python_rules *rules, const void *state,
                       enum python_step_name step, double *values)
{
    double all[MAX_SEATS] = {0};
    read_state(rules, state, (struct step_call){step}, all);
    memcpy(values, all, (size_t)rules->link->variant->players * sizeof *all);
}

static void payoffs(const void *rules, const void *state, double values[MAX_SEATS])
{
    read_seats(rules, state, STEP_PAYOFFS, values);
}

static void score(const void *rules, const void *state, double *points)
{
    read_seats(rules, state, STEP_SCORE, points);
}

static int outcome(const void *rules, const void *state)
{
    double values[MAX_SEATS];
    payoffs(rules, state, values);
    return (values[0] > 0) - (values[0] < 0);
}

static uint64_t hash(const void *data, const void *state)
{
    const struct python_rules *rules = data;
    uint64_t value = 0;
    if (!rules->link->fastest[STEP_HASH].function)
        return hash_bytes(0, state, rules->link->record_size);
    read_state(rules, state, (struct step_call){STEP_HASH}, &value);
    return value;
}

static void print(const void *rules, const void *state, FILE *out)
{
    char *text = memory_alloc(PRINT_TEXT_SIZE, 1);
    int64_t size = read_state(rules, state, (struct step_call){STEP_PRINT}, text);
    if (size >= 0)
        fwrite(text, 1, (size_t)size, out);
    else
        fputs("(the game has failed)\n", out);
    free(text);
}

static void end_text(char text[MOVE_TEXT_SIZE], int64_t size, move_t move)
{
    if (size > 0)
        text[size < MOVE_TEXT_SIZE ? size : MOVE_TEXT_SIZE - 1] = '\0';
    else
        snprintf(text, MOVE_TEXT_SIZE, "#%u", move);
}

static void move_text(const void *rules, const void *state, move_t move, char out[MOVE_TEXT_SIZE])
{
    end_text(out, read_state(rules, state, (struct step_call){STEP_MOVE_TEXT, move}, out), move);
}

static uint32_t weight(const void *rules, const void *state, move_t move)
{
    int64_t value = read_state(rules, state, (struct step_call){STEP_WEIGHT, move}, NULL);
    return value < 0 ? 1 : (uint32_t)value;
}

static double heuristic(const void *rules, const void *state)
{
    double value = 0;
    read_state(rules, state, (struct step_call){STEP_HEURISTIC}, &value);
    return value;
}

static void pieces(const void *rules, const void *state, struct piece *out)
{
    read_state(rules, state, (struct step_call){STEP_PIECES}, out);
}

static struct move_facts move_facts(const void *rules, const void *state, move_t move)
{
    struct move_facts facts = {0};
    if (read_state(rules, state, (struct step_call){STEP_MOVE_FACTS, move}, &facts) < 0)
        return (struct move_facts){0, SITE_NONE, SITE_NONE};
    return facts;
}

static struct ending ending(const void *rules, const void *state)
{
    struct ending value = {0};
    read_state(rules, state, (struct step_call){STEP_ENDING}, &value);
    return value;
}

static const char *const *ending_names(const void *rules)
{
    return ((const struct python_rules *)rules)->ending_names;
}

static int named_ending(const void *rules, const void *state)
{
    int64_t place = read_state(rules, state, (struct step_call){STEP_END_NAME}, NULL);
    return place < 0 ? 0 : (int)place;
}

static const char *const *move_kind_names(const void *rules)
{
    return ((const struct python_rules *)rules)->move_kind_names;
}

static uint32_t move_kinds(const void *rules, const void *state, move_t move)
{
    int64_t kinds = read_state(rules, state, (struct step_call){STEP_MOVE_KINDS, move}, NULL);
    return kinds < 0 ? 0 : (uint32_t)kinds;
}

/* Of a step whose callers cannot expect the player to change. */
static void change_or_leave_pending(const struct python_rules *rules, void *state,
                                    struct step_call call, void *out)
{
    struct tail *tail = tail_of(rules, state);
    struct tail before = *tail;
    if (fault.rules != rules && !has_failed(rules, state) &&
        change_state(rules, state, call, out) == PLAYER_FAILED) {
        leave_pending(rules, state);
    }
    *tail = before;
    tail->mark = TRAIL_GUESSED; /* the moves so far are among what a seat may not know */
}

static void observe(const void *rules, void *state, int seat)
{
    change_or_leave_pending(rules, state, (struct step_call){STEP_OBSERVE, seat}, NULL);
}

static void resample(const void *rules, void *state, int seat, struct rng *rng)
{
    if (fault.rules != rules)
        fault.rng = *rng;
    change_or_leave_pending(rules, state, (struct step_call){STEP_RESAMPLE, seat}, rng);
}

static bool sees(const void *rules, const void *state, move_t move, int seat)
{
    struct step_call call = {STEP_SEES, move + ((int64_t)seat << 32)};
    return read_state(rules, state, call, NULL) > 0;
}

/* Whoever calls this goes the same way move by move if it fails, and so finds the cause. */
static int finish(const void *data, void *state, struct rng *rng)
{
    const struct python_rules *rules = data;
    if (fault.rules == rules)
        return PLAYER_FAILED;
    int64_t last = game_link_call(rules->link, (struct step_call){STEP_FINISH}, state, rng);
    return tail_of(rules, state)->player = last > STEP_FAILED ? (int)last : PLAYER_FAILED;
}

static int playout(const void *data, const void *state, struct rng *rng)
{
    const struct python_rules *rules = data;
    const struct variant *variant = rules->link->variant;
    _Alignas(STATE_ALIGNMENT) char scratch[variant_state_stride(variant)];
    struct rng before = *rng;
    if (fault.rules == rules) { /* it must stay pending, or the trap's second try would miss it */
        playout_report_failure();
        return 0;
    }
    int last = finish(rules, memcpy(scratch, state, size_of(rules)), rng);
    if (last != PLAYER_FAILED)
        return last == PLAYER_NONE ? outcome(rules, scratch) : 0;
    *rng = before;
    move_t moves[variant->max_moves + MOVE_SLACK];
    struct playout_loop loop = {player, legal, apply, outcome,
                                rules->link->fastest[STEP_WEIGHT].function ? weight : NULL};
    memcpy(scratch, state, size_of(rules));
    return playout_loop_run(loop, rules, scratch, moves, rng, NULL, 0);
}

static void put_move(struct game_link *link, void *record, move_t move, struct bytes *out)
{
    char text[MOVE_TEXT_SIZE] = "";
    end_text(text, game_link_call(link, (struct step_call){STEP_MOVE_TEXT, move}, record, text),
             move);
    bytes_printf(out, " %s", text);
}

/* Moves from the start are named as they are made again, and others in the state that failed. */
static void append_moves(const struct python_rules *rules, const void *failed, struct error *error)
{
    struct game_link *link = rules->link;
    const struct tail *tail = tail_of(rules, failed);
    struct pool pool = {0};
    struct bytes texts = {0};
    move_t *moves = pool_alloc(&pool, (size_t)tail->mark.depth + 1, sizeof *moves);
    void *record = pool_alloc(&pool, 1, variant_state_stride(link->variant));
    struct trail_mark first = trail_follow(tail->mark, moves);
    bool is_whole = first.depth == 0 && first.earlier_key == 0;
    if (!is_whole)
        memcpy(record, failed, link->record_size);
    else if (tail->failed_step != STEP_START)
        game_link_call(link, (struct step_call){STEP_START}, record, NULL);
    for (uint32_t i = first.depth; i < tail->mark.depth; i++) {
        put_move(link, record, moves[i], &texts);
        if (is_whole)
            game_link_call(link, (struct step_call){STEP_APPLY, moves[i]}, record, NULL);
    }
    if (tail->failed_step == STEP_APPLY)
        put_move(link, record, (move_t)tail->failed_argument, &texts);
    const char *list = bytes_text(&texts);
    bool is_cut = first.depth > 0 || texts.size > LONGEST_MOVE_LIST;
    if (texts.size > LONGEST_MOVE_LIST)
        list = strchr(list + texts.size - LONGEST_MOVE_LIST, ' ');
    if (*list)
        error_append(error, ", after the moves%s%s", is_cut ? " ..." : "", list);
    if (first.depth == 0 && !is_whole)
        error_append(error, ", %s what one seat knows", *list ? "in a guess from" : "in");
    else if (is_whole && !*list)
        error_append(error, ", at the start");
    bytes_free(&texts);
    pool_free(&pool);
}

static void failure(const void *data, const void *state, struct error *error)
{
    const struct python_rules *rules = data;
    const struct tail *tail = tail_of(rules, state);
    struct step_call call = {(enum python_step_name)tail->failed_step, tail->failed_argument};
    game_link_explain(rules->link, call, state, &fault.rng, error);
    append_moves(rules, state, error);
}

static bool has_fault(const void *rules, struct error *error)
{
    if (fault.rules != rules)
        return false;
    fault.rules = NULL;
    failure(rules, fault.state, error);
    return true;
}

struct game_link *python_link_of(const struct variant *variant)
{
    return variant->steps.start == start ? ((const struct python_rules *)variant->rules)->link
                                         : NULL;
}

void python_steps_forget(const struct python_rules *rules)
{
    if (fault.rules == rules)
        fault.rules = NULL;
    fault.endless = 0;
}

void python_steps_fill(struct variant *variant, struct python_rules *rules, bool has_payoffs)
{
    bool has[STEP_COUNT];
    for (int step = 0; step < STEP_COUNT; step++)
        has[step] = rules->link->fastest[step].function;
    has[STEP_FINISH] &= !rules->link->fastest[STEP_FINISH].is_plain;
    rules->tail_offset = (rules->link->record_size + 8) / 8 * 8;
    variant->rules = rules;
    variant->state_size = size_of(rules);
    variant->steps = (struct game_steps){
        start,
        player,
        legal,
        apply,
        has_payoffs ? NULL : outcome,
        hash,
        print,
        move_text,
        .weight = has[STEP_WEIGHT] ? weight : NULL,
        .failure = failure,
        .score = has[STEP_SCORE] ? score : NULL,
        .heuristic = has[STEP_HEURISTIC] ? heuristic : NULL,
        .playout = has[STEP_FINISH] && !has_payoffs ? playout : NULL,
        .pieces = has[STEP_PIECES] ? pieces : NULL,
        .move_facts = has[STEP_MOVE_FACTS] ? move_facts : NULL,
        .ending = has[STEP_ENDING] ? ending : NULL,
    };
    struct more_steps *more = pool_alloc(&variant->pool, 1, sizeof *more);
    *more = (struct more_steps){
        MORE_STEPS,
        .payoffs = has_payoffs ? payoffs : NULL,
        .finish = has[STEP_FINISH] && has_payoffs ? finish : NULL,
        .observe = has[STEP_OBSERVE] ? observe : NULL,
        .resample = has[STEP_RESAMPLE] ? resample : NULL,
        .sees = has[STEP_SEES] ? sees : NULL,
        .ending_names = has[STEP_END_NAME] ? ending_names : NULL,
        .named_ending = has[STEP_END_NAME] ? named_ending : NULL,
        .move_kind_names = has[STEP_MOVE_KINDS] ? move_kind_names : NULL,
        .move_kinds = has[STEP_MOVE_KINDS] ? move_kinds : NULL,
        .has_fault = has_fault,
    };
    variant->more = more;
}
