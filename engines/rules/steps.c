#include "engines/rules/steps.h"

#include "engines/api/playout.h"
#include "engines/rules/interpret/run.h"

#include <math.h>

enum { MOST_MOVES = 1 << 17 };

static size_t size_of(const struct rule_game *game)
{
    return game->model->cell_count * sizeof(int32_t);
}

static void start(const void *rules, void *state)
{
    const struct rule_game *game = rules;
    memcpy(state, game->start, size_of(game));
}

static int player(const void *rules, const void *state)
{
    (void)rules;
    const int32_t *cells = state;
    if (cells[CELL_WINNER] == WINNER_NONE)
        return cells[CELL_PLAYER] - 1;
    return cells[CELL_WINNER] == WINNER_FAILED ? PLAYER_FAILED : PLAYER_NONE;
}

static int outcome(const void *rules, const void *state)
{
    (void)rules;
    int32_t winner = ((const int32_t *)state)[CELL_WINNER];
    return (winner == 1) - (winner == 2);
}

static int list_frame(const struct rule_game *game, int32_t *frame, move_t *moves, int enough)
{
    struct error unused;
    int count = program_list(game->program, frame, moves, enough);
    return count >= 0 ? count : interpret_listing(game->model, frame, moves, &unused);
}

/* Listing cannot fail here, since `settle` has tried it. */
static int list_state(const struct rule_game *game, const int32_t *cells, move_t *moves)
{
    int32_t frame[game->program->slot_count];
    return list_frame(game, memcpy(frame, cells, size_of(game)), moves, INT32_MAX);
}

static int legal(const void *rules, const void *state, move_t *moves)
{
    const struct rule_game *game = rules;
    int count = list_state(game, state, moves);
    for (int i = 0; game->model->group_count && i < count; i++)
        moves[i] = model_move_key(game->model, state, moves[i]);
    return count;
}

/* The two locations of the move that `legal` gave as `key`. */
static move_t move_of(const struct rule_game *game, const int32_t *cells, move_t key)
{
    const struct model *model = game->model;
    if (model_move_from(key) <= model->location_count &&
        model->locations[model_move_to(key)].relevant)
        return key;
    if (game->program->listing_is_safe) {
        int32_t frame[game->program->slot_count];
        return program_find(game->program, memcpy(frame, cells, size_of(game)), key);
    }
    move_t moves[game->max_moves + MOVE_SLACK];
    for (int i = 0, count = list_state(game, cells, moves); i < count; i++)
        if (model_move_key(model, cells, moves[i]) == key)
            return moves[i];
    return 0;
}

/* Ends a running game whose player has no move, or whose moves cannot be listed. */
static void settle(const struct rule_game *game, int32_t *frame)
{
    if (frame[CELL_WINNER] != WINNER_NONE)
        return;
    move_t moves[game->max_moves + MOVE_SLACK];
    int count = list_frame(game, frame, moves, game->program->listing_is_safe ? 1 : INT32_MAX);
    if (count <= 0)
        frame[CELL_WINNER] = count == 0 ? 0 : WINNER_FAILED;
}

/* A move that fails leaves the state as it was, so that `failure` can try it again. */
static int apply(const void *rules, void *state, move_t key)
{
    const struct rule_game *game = rules;
    move_t move = move_of(game, state, key);
    int32_t frame[game->program->slot_count];
    int32_t *cells = state;
    struct error unused;
    if (!program_play(game->program, memcpy(frame, state, size_of(game)), move) &&
        !interpret_move(game->model, memcpy(frame, state, size_of(game)), move, &unused)) {
        cells[CELL_WINNER] = WINNER_FAILED;
        cells[CELL_FAILED_MOVE] = (int32_t)move;
        return PLAYER_FAILED;
    }
    settle(game, frame);
    return player(rules, memcpy(state, frame, size_of(game)));
}

static void failure(const void *rules, const void *state, struct error *error)
{
    const struct rule_game *game = rules;
    int32_t cells[game->model->cell_count];
    move_t moves[game->max_moves + MOVE_SLACK];
    memcpy(cells, state, sizeof cells);
    if (cells[CELL_FAILED_MOVE])
        interpret_move(game->model, cells, (move_t)cells[CELL_FAILED_MOVE], error);
    else
        interpret_listing(game->model, cells, moves, error);
}

/* Plays in one frame, and lists the moves once a ply. False if a fragment gives up, or the listing
 * fails. */
static bool play_compiled(const struct rule_game *game, int32_t *frame, move_t *moves,
                          struct rng *rng)
{
    for (int ply = 0; ply < PLAYOUT_PLY_CAP && frame[CELL_WINNER] == WINNER_NONE; ply++) {
        int count = list_frame(game, frame, moves, INT32_MAX);
        if (count <= 0)
            return count == 0;
        if (!program_play(game->program, frame, moves[rng_below(rng, (uint32_t)count)]))
            return false;
    }
    return true;
}

static int playout(const void *rules, const void *state, struct rng *rng)
{
    const struct rule_game *game = rules;
    int32_t frame[game->program->slot_count];
    move_t moves[game->max_moves + MOVE_SLACK];
    struct rng before = *rng;
    if (play_compiled(game, memcpy(frame, state, size_of(game)), moves, rng))
        return outcome(rules, frame);
    *rng = before;
    struct playout_loop loop = {player, legal, apply, outcome};
    return playout_loop_run(loop, rules, memcpy(frame, state, size_of(game)), moves, rng, NULL, 0);
}

static uint64_t hash(const void *rules, const void *state)
{
    return model_hash(((const struct rule_game *)rules)->model, state);
}

static void score(const void *rules, const void *state, double points[2])
{
    (void)rules;
    const int32_t *cells = state;
    points[0] = cells[CELL_SCORES];
    points[1] = cells[CELL_SCORES + 1];
}

static void print(const void *rules, const void *state, FILE *out)
{
    display_print(&((const struct rule_game *)rules)->display, state, out);
}

static void pieces(const void *rules, const void *state, struct piece *out)
{
    display_pieces(&((const struct rule_game *)rules)->display, state, out);
}

static void move_text(const void *rules, const void *state, move_t key, char out[MOVE_TEXT_SIZE])
{
    const struct rule_game *game = rules;
    move_t moves[game->max_moves + MOVE_SLACK];
    struct site_position position = {state, moves, list_state(game, state, moves)};
    display_move(&game->display, position, move_of(game, state, key), out);
}

/* What a move does besides moving its element. */
static uint32_t effect_tags(const struct rule_game *game, const int32_t *before, move_t move)
{
    const struct model *model = game->model;
    const int *sites = game->display.sites;
    int32_t after[model->cell_count];
    int next =
        apply(game, memcpy(after, before, sizeof after), model_move_key(model, before, move));
    uint32_t tags = model->players == 2 && next == player(game, before) ? TAG_MOVE_AGAIN : 0;
    for (int element = 1; element <= model->element_count; element++) {
        bool was_shown = sites[before[model->where_cell + element]] != SITE_NONE;
        bool is_shown = sites[after[model->where_cell + element]] != SITE_NONE;
        if (element == before[CELL_CONTENTS + model_move_from(move)])
            continue;
        if (was_shown != is_shown)
            tags |= is_shown ? TAG_ADD_EFFECT : TAG_REMOVE_EFFECT;
        else if (is_shown && model_attribute(model, before, ATTRIBUTE_OWNER, element) !=
                                 model_attribute(model, after, ATTRIBUTE_OWNER, element))
            tags |= TAG_FLIP;
    }
    return tags;
}

static struct move_facts move_facts(const void *rules, const void *state, move_t key)
{
    const struct rule_game *game = rules;
    move_t move = move_of(game, state, key);
    const struct display *display = &game->display;
    struct move_facts facts = {effect_tags(game, state, move),
                               display->sites[model_move_from(move)],
                               display->sites[model_move_to(move)]};
    if (facts.from == SITE_NONE) {
        facts.tags |= facts.to == SITE_NONE ? TAG_PASS_DECISION : TAG_ADD_DECISION;
    } else if (facts.to == SITE_NONE) {
        facts = (struct move_facts){facts.tags | TAG_REMOVE_DECISION, SITE_NONE, facts.from};
    } else {
        const struct site *from = &display->board.sites[facts.from];
        const struct site *to = &display->board.sites[facts.to];
        float distance = fmaxf(fabsf(from->x - to->x), fabsf(from->y - to->y));
        facts.distance = (int)lroundf(fminf(fmaxf(distance, 1), MODEL_MAX_LOCATIONS));
        facts.tags |=
            TAG_FROM_TO_DECISION | TAG_FROM_TO_DECISION_WITHIN_BOARD | TAG_FROM_TO_DECISION_EMPTY;
    }
    return facts;
}

static void describe(struct variant *variant, const struct rule_game *game)
{
    const struct model *model = game->model;
    variant->rules = game;
    variant->steps = (struct game_steps){
        start,
        player,
        legal,
        apply,
        outcome,
        hash,
        print,
        move_text,
        .failure = failure,
        .score = model->has_scores ? score : NULL,
        .playout = playout,
        .pieces = pieces,
        .move_facts = move_facts,
    };
    variant->state_size = size_of(game);
    variant->max_moves = game->max_moves;
    variant->players = model->players;
    variant->board = game->display.board;
    variant->score_scale = fmax(1, variant->board.site_count / 2.0);
    variant->piece_types = model->kind_count;
    variant->tags_are_guessed = true;
    variant->move_tags = TAG_ADD_DECISION | TAG_PASS_DECISION | TAG_REMOVE_DECISION |
                         TAG_FROM_TO_DECISION | TAG_FROM_TO_DECISION_WITHIN_BOARD |
                         TAG_FROM_TO_DECISION_EMPTY | TAG_ADD_EFFECT | TAG_REMOVE_EFFECT |
                         TAG_FLIP | TAG_MOVE_AGAIN;
}

bool rule_game_open(struct variant *variant, const struct model *model, struct error *error)
{
    struct pool *pool = &variant->pool;
    int64_t max_moves = model_most_moves(model);
    if (max_moves > MOST_MOVES) {
        error_set(error,
                  "the patterns allow over %d moves in one position; narrow them, or make "
                  "the board smaller",
                  MOST_MOVES);
        return error_locate(error, model->file, model->rules[0].place.line);
    }
    struct rule_game *game = pool_alloc(pool, 1, sizeof *game);
    *game = (struct rule_game){model, program_compile(model, pool), display_open(model, pool),
                               .max_moves = (int)max_moves};
    int32_t *frame = pool_alloc(pool, game->program->slot_count, sizeof *frame);
    model_start(model, frame);
    settle(game, frame);
    game->start = frame;
    describe(variant, game);
    if (frame[CELL_WINNER] != WINNER_FAILED)
        return true;
    failure(game, frame, error);
    error->bad_input = true;
    return error_append(error, " (before the first move)");
}
