#include "engines/agents/negamax.h"

enum {
    DEPTH_FINAL = 255,    /* in the table */
    LOOK_AHEAD_DEPTH = 3, /* from here on, moves are ranked by the heuristic of their states */
    HISTORY_LIMIT = 1 << 14,
};

/* A state whose moves are being searched. */
struct frame {
    const void *state;
    int player, ply, depth;
    struct window window;
    void *child;
    move_t *moves;
    int32_t *ranks;
};

static struct search_verdict search_state(struct negamax *search, struct frame *frame);

bool negamax_open(struct negamax *search, struct agent *agent, int megabytes, struct error *error)
{
    const struct variant *variant = agent->variant;
    size_t lists = 2 * ((size_t)variant->max_moves + MOVE_SLACK) * sizeof(move_t);
    search->variant = variant;
    search->frame_size = variant_state_stride(variant) + lists + -lists % STATE_ALIGNMENT;
    search->key_count = search_key_count(variant);
    size_t stack = (NEGAMAX_MAX_PLY + 1) * search->frame_size;
    size_t history = 2 * (size_t)search->key_count * sizeof *search->history;
    if (!arena_open(&search->frames, stack + history, error))
        return false;
    search->history = (int32_t *)(search->frames.bytes + stack);
    if (search_reserve(&search->table.arena, megabytes, error))
        return true;
    arena_close(&search->frames);
    return false;
}

void negamax_close(struct negamax *search)
{
    arena_close(&search->frames);
    arena_close(&search->table.arena);
}

void negamax_start(struct negamax *search, struct budget *budget)
{
    transpositions_clear(&search->table);
    memset(search->history, 0, 2 * (size_t)search->key_count * sizeof *search->history);
    search->budget = budget;
    search->nodes = 0;
}

static void frame_place(const struct negamax *search, struct frame *frame)
{
    frame->child = search->frames.bytes + (size_t)frame->ply * search->frame_size;
    frame->moves = (move_t *)((char *)frame->child + variant_state_stride(search->variant));
    frame->ranks = (int32_t *)frame->moves + search->variant->max_moves + MOVE_SLACK;
}

static int clamp(int64_t value, int limit)
{
    return (int)(value > limit ? limit : value < -limit ? -limit : value);
}

/* For player 0. */
static int estimate(const struct negamax *search, const void *state)
{
    const struct variant *variant = search->variant;
    if (!search->heuristic)
        return 0;
    return clamp((int)(VALUE_ONE * variant->steps.heuristic(variant->rules, state)), VALUE_ONE - 1);
}

/* The verdict on a move, for the frame's player. */
static struct search_verdict search_move(struct negamax *search, const struct frame *frame,
                                         move_t move, struct window window)
{
    const struct variant *variant = search->variant;
    if (search->nodes >= search->node_limit || !budget_spend(search->budget, 1)) {
        search->aborted = true;
        return (struct search_verdict){0, false};
    }
    search->nodes++;
    int sign = search_sign(frame->player);
    struct frame next = {
        .state = frame->child,
        .player = search_step(variant, frame->state, move, frame->child),
        .ply = frame->ply + 1,
        .depth = frame->depth - (frame->player != PLAYER_CHANCE),
    };
    if (next.player < PLAYER_CHANCE) {
        int outcome = search_outcome(variant, next.state, next.player);
        return (struct search_verdict){sign * outcome * (VALUE_WIN - next.ply),
                                       next.player == PLAYER_NONE};
    }
    if (next.depth == 0 || next.ply >= NEGAMAX_MAX_PLY)
        return (struct search_verdict){sign * estimate(search, next.state), false};
    bool turned = search_sign(next.player) != sign;
    next.window = turned ? (struct window){-window.beta, -window.alpha} : window;
    struct search_verdict verdict = search_state(search, &next);
    return (struct search_verdict){turned ? -verdict.value : verdict.value, verdict.final};
}

/* The mean is a win or a loss only if every move of chance gives that. */
static struct search_verdict search_chance(struct negamax *search, const struct frame *frame)
{
    const struct variant *variant = search->variant;
    int count = variant->steps.legal(variant->rules, frame->state, frame->moves);
    int64_t sum = 0;
    int64_t total = 0;
    int least = VALUE_INFINITE;
    int most = -VALUE_INFINITE;
    bool final = true;
    for (int i = 0; i < count && !search->aborted; i++) {
        struct search_verdict verdict = search_move(
            search, frame, frame->moves[i], (struct window){-VALUE_INFINITE, VALUE_INFINITE});
        int64_t weight = search_weight(variant, frame->state, frame->moves[i]);
        sum += weight * clamp(verdict.value, VALUE_ONE);
        total += weight;
        least = verdict.value < least ? verdict.value : least;
        most = verdict.value > most ? verdict.value : most;
        final &= verdict.final;
    }
    if (least > VALUE_ONE || most < -VALUE_ONE)
        return (struct search_verdict){least > VALUE_ONE ? least : most, final};
    return (struct search_verdict){total > 0 ? clamp(sum / total, VALUE_ONE - 1) : 0, final};
}

static int32_t *history_of(const struct negamax *search, int player, move_t move)
{
    return &search->history[(uint32_t)player * search->key_count +
                            search_key(move, search->key_count)];
}

/* Moves toward the limit ever more slowly, so that recent results count the most. */
static void history_add(int32_t *history, int change)
{
    *history += change - *history * (change < 0 ? -change : change) / HISTORY_LIMIT;
}

static void rank_moves(const struct negamax *search, const struct frame *frame, int first,
                       int count)
{
    const struct variant *variant = search->variant;
    bool look_ahead = search->heuristic && frame->depth >= LOOK_AHEAD_DEPTH;
    for (int i = first; i < count; i++) {
        frame->ranks[i] = *history_of(search, frame->player, frame->moves[i]);
        if (!look_ahead)
            continue;
        int next = search_step(variant, frame->state, frame->moves[i], frame->child);
        int value = next < PLAYER_CHANCE ? VALUE_WIN * search_outcome(variant, frame->child, next)
                                         : estimate(search, frame->child);
        frame->ranks[i] += search_sign(frame->player) * value * 16;
    }
}

static void swap_moves(const struct frame *frame, int to, int from)
{
    move_t move = frame->moves[from];
    frame->moves[from] = frame->moves[to];
    frame->ranks[from] = frame->ranks[to];
    frame->moves[to] = move;
}

/* Most searches end after a move or two, so the rest are never sorted. */
static void bring_best_to(const struct frame *frame, int place, int count)
{
    int best = place;
    for (int i = place + 1; i < count; i++)
        best = frame->ranks[i] > frame->ranks[best] ? i : best;
    swap_moves(frame, place, best);
}

static void reward_cutoff(struct negamax *search, const struct frame *frame, int index)
{
    int bonus = frame->depth < 8 ? frame->depth * frame->depth : 64;
    history_add(history_of(search, frame->player, frame->moves[index]), bonus);
    for (int i = 0; i < index; i++)
        history_add(history_of(search, frame->player, frame->moves[i]), -bonus);
}

/* The first `ordered` moves keep their places. Sets `best_index` unless no move was finished. */
static struct search_verdict search_moves(struct negamax *search, const struct frame *frame,
                                          int count, int ordered, int *best_index)
{
    struct search_verdict best = {-VALUE_INFINITE, true};
    struct window window = frame->window;
    for (int i = 0; i < count; i++) {
        if (i == ordered && count - i > 1)
            rank_moves(search, frame, i, count);
        if (i >= ordered)
            bring_best_to(frame, i, count);
        struct search_verdict verdict = search_move(search, frame, frame->moves[i], window);
        if (search->aborted)
            return (struct search_verdict){best.value, false};
        best.final &= verdict.final;
        if (verdict.value <= best.value)
            continue;
        best.value = verdict.value;
        *best_index = i;
        if (verdict.value >= window.beta) {
            reward_cutoff(search, frame, i);
            return verdict;
        }
        window.alpha = verdict.value > window.alpha ? verdict.value : window.alpha;
    }
    return best;
}

/* The table counts the distance to a win from its own state, and the search from the root. */
static int shift_win(int value, int plies)
{
    if (value >= -VALUE_ONE && value <= VALUE_ONE)
        return value;
    int size = (value > 0 ? value : -value) + plies;
    return (value > 0 ? 1 : -1) * (size > VALUE_ONE ? size : VALUE_ONE + 1);
}

static bool recall(const struct transposition *known, const struct frame *frame,
                   struct search_verdict *out)
{
    *out =
        (struct search_verdict){shift_win(known->value, -frame->ply), known->depth == DEPTH_FINAL};
    return known->depth >= frame->depth &&
           (known->bound == BOUND_BOTH ||
            (known->bound == BOUND_LOWER && out->value >= frame->window.beta) ||
            (known->bound == BOUND_UPPER && out->value <= frame->window.alpha));
}

static enum bound bound_of(const struct frame *frame, int value)
{
    if (frame->player == PLAYER_CHANCE)
        return BOUND_BOTH;
    return (value > frame->window.alpha ? BOUND_LOWER : 0) |
           (value < frame->window.beta ? BOUND_UPPER : 0);
}

static struct search_verdict search_player(struct negamax *search, const struct frame *frame,
                                           const struct transposition *known, move_t *best_move)
{
    const struct variant *variant = search->variant;
    int count = variant->steps.legal(variant->rules, frame->state, frame->moves);
    int ordered = 0;
    for (int i = 0; known && !ordered && i < count; i++) {
        ordered = frame->moves[i] == known->move;
        if (ordered)
            swap_moves(frame, 0, i);
    }
    int best = 0;
    struct search_verdict verdict = search_moves(search, frame, count, ordered, &best);
    *best_move = frame->moves[best];
    return verdict;
}

static struct search_verdict search_state(struct negamax *search, struct frame *frame)
{
    const struct variant *variant = search->variant;
    move_t move = 0;
    if (frame->player != PLAYER_CHANCE && variant->steps.winning_move &&
        variant->steps.winning_move(variant->rules, frame->state, &move))
        return (struct search_verdict){VALUE_WIN - frame->ply - 1, true};
    uint64_t hash = variant->steps.hash(variant->rules, frame->state);
    const struct transposition *known = transpositions_find(&search->table, hash);
    struct search_verdict verdict;
    if (known && recall(known, frame, &verdict))
        return verdict;
    int64_t nodes_before = search->nodes;
    frame_place(search, frame);
    verdict = frame->player == PLAYER_CHANCE ? search_chance(search, frame)
                                             : search_player(search, frame, known, &move);
    if (search->aborted)
        return verdict;
    transpositions_store(
        &search->table,
        (struct transposition){
            .hash = hash,
            .move = move,
            .value = (int16_t)shift_win(verdict.value, frame->ply),
            .depth = verdict.final ? DEPTH_FINAL : frame->depth,
            .bound = bound_of(frame, verdict.value),
            .effort = 64 - __builtin_clzll((uint64_t)(search->nodes - nodes_before) | 1),
        });
    return verdict;
}

struct search_verdict negamax_search(struct negamax *search, const struct turn *turn, move_t *moves,
                                     int depth, struct window window)
{
    struct frame frame = {turn->state, turn->player, 0, depth, window};
    frame_place(search, &frame);
    frame.moves = moves;
    search->aborted = false;
    int best = 0;
    struct search_verdict verdict =
        search_moves(search, &frame, turn->move_count, turn->move_count, &best);
    move_t move = moves[best];
    memmove(moves + 1, moves, (size_t)best * sizeof *moves);
    moves[0] = move;
    return verdict;
}
