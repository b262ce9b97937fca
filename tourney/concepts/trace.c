#include "tourney/concepts/trace.h"

#include "tourney/concepts/names.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool are_neighbours(const struct site *a, const struct site *b)
{
    float x = a->x - b->x;
    float y = a->y - b->y;
    return !a->aside && !b->aside && x * x + y * y < 1.5F;
}

static int count_cell_edges(const struct board *board, int cells, int sides)
{
    int edges = cells * sides;
    for (int i = 0; i < board->site_count; i++)
        for (int j = 0; j < i; j++)
            edges -= are_neighbours(&board->sites[i], &board->sites[j]);
    return edges;
}

/* By Euler's formula, a board of one piece has one more of cells and vertices than it has edges. */
static int count_elements(const struct board *board, enum site_shape shape, int sites)
{
    int edges = shape == SITE_SQUARE    ? count_cell_edges(board, sites, 4)
                : shape == SITE_HEXAGON ? count_cell_edges(board, sites, 6)
                : shape == SITE_POINT   ? board->link_count
                : shape == SITE_PIT     ? 0
                                        : sites;
    return edges ? 2 * edges + 1 : 0;
}

static void survey_board(struct trace *trace)
{
    const struct variant *variant = trace->variant;
    const struct board *board = &variant->board;
    variant->steps.pieces(variant->rules, trace->state, trace->pieces);
    enum site_shape shape = SITE_PIT;
    int seeds = 0;
    for (int i = 0; i < board->site_count; i++) {
        if (!board->sites[i].aside) {
            shape = board->sites[i].shape;
            seeds += shape == SITE_PIT ? trace->pieces[i].count : 0;
            trace->sites++;
        }
    }
    trace->elements = count_elements(board, shape, trace->sites);
    trace->largest_count = seeds ? seeds : 1;
}

void trace_open(struct trace *trace, const struct variant *variant, struct referee referee)
{
    *trace = (struct trace){.variant = variant, .referee = referee};
    struct pool *pool = &trace->pool;
    size_t sites = (size_t)variant->board.site_count;
    trace->state = variant_new_state(variant, pool);
    trace->next_state = variant_new_state(variant, pool);
    trace->legal = variant_new_moves(variant, pool);
    trace->move_values = pool_alloc(pool, (size_t)variant->max_moves, sizeof(double));
    trace->pieces = pool_alloc(pool, sites, sizeof(struct piece));
    trace->was_occupied = pool_alloc(pool, sites, sizeof(bool));
    if (variant->steps.pieces)
        survey_board(trace);
}

void trace_close(struct trace *trace)
{
    free(trace->positions);
    free(trace->samples);
    free(trace->hashes);
    pool_free(&trace->pool);
    *trace = (struct trace){0};
}

unsigned leading_seats(const double *values, int seats)
{
    unsigned leaders = 1;
    for (int seat = 1, best = 0; seat < seats; seat++) {
        if (values[seat] > values[best]) {
            best = seat;
            leaders = 0;
        }
        leaders |= (unsigned)(values[seat] == values[best]) << seat;
    }
    return leaders;
}

double spread_of_seats(const double *values, int seats)
{
    double highest = values[0];
    double lowest = values[0];
    for (int seat = 1; seat < seats; seat++) {
        highest = values[seat] > highest ? values[seat] : highest;
        lowest = values[seat] < lowest ? values[seat] : lowest;
    }
    return highest - lowest;
}

static void reserve_positions(struct trace *trace, int count)
{
    if (count <= trace->capacity)
        return;
    trace->capacity = count + trace->capacity / 2;
    size_t capacity = (size_t)trace->capacity;
    trace->positions = memory_resize(trace->positions, capacity, sizeof *trace->positions);
    trace->samples = memory_resize(trace->samples, capacity, sizeof *trace->samples);
    trace->hashes = memory_resize(trace->hashes, capacity, sizeof *trace->hashes);
}

static void look_at_board(struct trace *trace, struct position *position)
{
    const struct variant *variant = trace->variant;
    memset(trace->pieces, 0, (size_t)variant->board.site_count * sizeof *trace->pieces);
    variant->steps.pieces(variant->rules, trace->state, trace->pieces);
    for (int site = 0; site < variant->board.site_count; site++) {
        const struct piece *piece = &trace->pieces[site];
        if (piece->count == 0)
            continue;
        uint64_t word = 0;
        _Static_assert(sizeof *piece == sizeof word, "a piece is hashed as one word");
        memcpy(&word, piece, sizeof word);
        position->board_hash += hash_join(word, (uint64_t)site);
        if (variant->board.sites[site].aside)
            continue;
        position->occupied++;
        position->pieces += piece->count;
        trace->covered += !trace->was_occupied[site];
        trace->was_occupied[site] = true;
    }
}

static void look_at_state(struct trace *trace, struct position *position)
{
    const struct variant *variant = trace->variant;
    if (trace->sites)
        look_at_board(trace, position);
    position->state_hash =
        hash_join(variant->steps.hash(variant->rules, trace->state), position->board_hash);
    if (variant->steps.score && variant->players > 1) {
        double points[MAX_SEATS] = {0};
        variant->steps.score(variant->rules, trace->state, points);
        position->score_difference = spread_of_seats(points, variant->players);
    }
}

static void count_tags(struct trace *trace, int legal_count)
{
    const struct variant *variant = trace->variant;
    int looked_at = variant->same_tags ? 1 : legal_count;
    int counts[MOVE_TAG_BITS] = {0};
    uint32_t seen = 0;
    for (int i = 0; i < looked_at; i++) {
        uint32_t tags =
            variant->steps.move_facts(variant->rules, trace->state, trace->legal[i]).tags;
        for (seen |= tags; tags; tags &= tags - 1)
            counts[__builtin_ctz(tags)]++;
    }
    for (; seen; seen &= seen - 1)
        trace->tag_shares[__builtin_ctz(seen)] += (double)counts[__builtin_ctz(seen)] / looked_at;
}

static void look_at_moves(struct trace *trace, struct position *position, move_t played)
{
    const struct variant *variant = trace->variant;
    position->branching = variant->steps.legal(variant->rules, trace->state, trace->legal);
    struct move_facts facts = {.to = SITE_NONE};
    if (variant->steps.move_facts) {
        facts = variant->steps.move_facts(variant->rules, trace->state, played);
        count_tags(trace, position->branching);
    }
    position->distance = facts.distance;
    position->site = facts.to;
    position->kinds = variant->more->move_kinds
                          ? variant->more->move_kinds(variant->rules, trace->state, played)
                          : facts.tags;
}

static void value_moves(struct trace *trace, struct position *position, uint64_t seed,
                        struct budget *budget)
{
    const struct variant *variant = trace->variant;
    double *values = trace->move_values;
    int count = position->branching;
    double sum = 0;
    double best = -1;
    double worst = 1;
    for (int i = 0; i < count && !budget->stopped; i++) {
        memcpy(trace->next_state, trace->state, variant->state_size);
        variant->steps.apply(variant->rules, trace->next_state, trace->legal[i]);
        struct referee_case next = {variant, trace->next_state, hash_join(~seed, (uint64_t)i)};
        double of_seats[MAX_SEATS];
        referee_values(&trace->referee, next, budget, of_seats);
        values[i] = of_seats[position->player];
        sum += values[i];
        best = values[i] > best ? values[i] : best;
        worst = values[i] < worst ? values[i] : worst;
    }
    /* Among equal values, rounding could put the mean below them all. */
    if (best <= worst)
        return;
    double mean = sum / count;
    double squares = 0;
    int outstanding = 0;
    for (int i = 0; i < count; i++) {
        squares += (values[i] - mean) * (values[i] - mean);
        outstanding += values[i] > mean + 0.75 * (best - mean);
    }
    position->move_variance = squares / (count - 1);
    position->narrowness = (double)outstanding / count;
}

/* A position on which nobody gave a score keeps the values of the one before. At a larger table a
 * seat's score says nothing of the others'. */
static void take_noted_values(const struct trace *trace, const struct move_note *notes)
{
    struct position *position = &trace->positions[trace->length];
    double value = position->player == PLAYER_NONE
                       ? NAN
                       : engine_score_value(notes[position->moves_made].score);
    for (int seat = 0; seat < trace->variant->players; seat++) {
        if (!isnan(value) && (seat == position->player || trace->variant->players == 2))
            position->values[seat] = seat == position->player ? value : -value;
        else
            position->values[seat] = trace->length > 0 ? position[-1].values[seat] : 0;
    }
}

/* Gives the newest position its value and leader. */
static void judge(struct trace *trace, struct traced_trial trial, struct lead *lead,
                  struct budget *budget)
{
    struct position *position = &trace->positions[trace->length];
    struct referee_case now = {trace->variant, trace->state,
                               hash_join(trial.seed, (uint64_t)trace->length),
                               .has_own_value = trial.notes != NULL};
    bool last = position->player == PLAYER_NONE;
    if (last && trace->end == END_CAPPED)
        position->values[0] = 0;
    else if (trial.notes && !(last && trace->end == END_RULES))
        take_noted_values(trace, trial.notes);
    else
        referee_values(&trace->referee, now, budget, position->values);
    if (trace->length > 0 &&
        referee_turn_is_over(trace->variant, position[-1].player, position->player)) {
        /* Two players that disagree would hand each other the lead at every move. */
        bool is_by_players = trial.notes && !*trace->referee.agent && !last;
        double values[MAX_SEATS];
        for (int seat = 0; seat < MAX_SEATS; seat++)
            values[seat] = is_by_players ? (position[-1].values[seat] + position->values[seat]) / 2
                                         : position->values[seat];
        position->swing = referee_judge_lead(&trace->referee, now, values, lead);
    }
    position->leader = lead->leader;
    if (trace->referee.clarity && !last)
        value_moves(trace, position, now.seed, budget);
}

static void begin(struct trace *trace, struct traced_trial trial)
{
    const struct variant *variant = trace->variant;
    reserve_positions(trace, trial.moves->count + 1);
    trace->length = 0;
    trace->end = trial.end;
    memcpy(trace->payoffs, trial.payoffs, (size_t)variant->players * sizeof *trial.payoffs);
    trace->winners = leading_seats(trial.payoffs, variant->players);
    trace->ending = (struct ending){END_FAMILY_NONE, 0};
    trace->ending_name = "";
    trace->first_move[0] = '\0';
    trace->covered = 0;
    memset(trace->tag_shares, 0, sizeof trace->tag_shares);
    memset(trace->was_occupied, 0, (size_t)variant->board.site_count);
    move_list_rewind(trial.moves, variant, trace->state);
}

bool trace_take(struct trace *trace, struct traced_trial trial, struct budget *budget)
{
    const struct variant *variant = trace->variant;
    struct lead lead = {.leader = PLAYER_NONE};
    begin(trace, trial);
    budget_start(budget, 0);
    int player = variant->steps.player(variant->rules, trace->state);
    for (int made = 0; made <= trial.moves->count; made++) {
        bool last = made == trial.moves->count;
        if (last || player != PLAYER_CHANCE) {
            struct position *position = &trace->positions[trace->length];
            *position = (struct position){.player = last ? PLAYER_NONE : player,
                                          .moves_made = made,
                                          .values = {NAN},
                                          .leader = PLAYER_NONE};
            if (player != PLAYER_FAILED)
                look_at_state(trace, position);
            if (!last)
                look_at_moves(trace, position, trial.moves->items[made]);
            if (!last && trace->length == 0 && !*trial.moves->position)
                variant->steps.move_text(variant->rules, trace->state, trial.moves->items[made],
                                         trace->first_move);
            if (variant->players > 1)
                judge(trace, trial, &lead, budget);
            if (!budget_spend(budget, 1))
                return false;
            trace->length += !last;
        }
        if (!last)
            player = variant->steps.apply(variant->rules, trace->state, trial.moves->items[made]);
    }
    if (player == PLAYER_NONE && variant->steps.ending)
        trace->ending = variant->steps.ending(variant->rules, trace->state);
    if (player == PLAYER_NONE)
        trace->ending_name = name_of_ending(variant, trace->state, trace->payoffs);
    trace->swings = variant->players > 1 ? lead.swings : -1;
    return true;
}
