#include "tourney/play/batch_sums.h"

#include "engines/play/time_control.h"
#include "tourney/concepts/catalogue.h"
#include "tourney/concepts/formulas.h"
#include "tourney/model/measures.h"
#include "tourney/play/playtest_sums.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Counts of whole numbers; only those below `top` can be other than zero. */
struct histogram {
    int64_t *counts;
    int capacity, top;
};

/* Whole numbers, one for each trial: cheaper to add to than a struct sums. */
struct whole_sums {
    __int128 sum, squares;
};

struct played_sums {
    int64_t trials;
    struct whole_sums choices[MAX_SEATS], nodes[MAX_SEATS], playouts[MAX_SEATS];
    struct sums solved_length, points[MAX_SEATS];
    struct sums adjudicated, lost_on_time[MAX_SEATS], clock_used[MAX_SEATS];
    struct sums of_game[MAX_OWN_MEASURES][MAX_SEATS], of_agents[MAX_SEATS][MAX_OWN_MEASURES];
};

struct measured_sums {
    struct sums length, branching, swings_plus_length, branching_plus_length;
    struct sums concepts[MAX_CONCEPTS];
    struct sums seat_scores[MAX_SEATS];
};

/* Between batches, all its sums are zero. */
struct batch_sums {
    const struct variant *variant;
    struct agent *agents[MAX_SEATS];
    struct played_sums played;
    struct measured_sums measured;
    struct playtest_sums playtest;
    struct histogram lengths, swings;

    struct concept_keys keys;
    struct tally_entry *entries; /* on their way into a tally; until then, fingerprints */
    size_t entry_count, entry_capacity;
};

struct batch_sums *batch_sums_open(void)
{
    struct batch_sums *batch_sums = memory_alloc(1, sizeof *batch_sums);
    concept_keys_init(&batch_sums->keys);
    return batch_sums;
}

void batch_sums_close(struct batch_sums *batch_sums)
{
    free(batch_sums->lengths.counts);
    free(batch_sums->swings.counts);
    free(batch_sums->entries);
    free(batch_sums);
}

void batch_sums_begin(struct batch_sums *batch_sums, const struct variant *variant,
                      struct agent *const agents[MAX_SEATS])
{
    batch_sums->variant = variant;
    memcpy(batch_sums->agents, agents, sizeof batch_sums->agents);
}

static void histogram_add(struct histogram *histogram, int value)
{
    if (value >= histogram->capacity) {
        int old = histogram->capacity;
        histogram->capacity = value + 1 + old / 2;
        histogram->counts = memory_resize(histogram->counts, histogram->capacity, sizeof(int64_t));
        memset(histogram->counts + old, 0, (histogram->capacity - old) * sizeof(int64_t));
    }
    histogram->top = value < histogram->top ? histogram->top : value + 1;
    histogram->counts[value]++;
}

static void whole_sums_add(struct whole_sums *sums, int64_t value)
{
    if (value == 0)
        return;
    sums->sum += value;
    sums->squares += (__int128)value * value;
}

static void enter(struct batch_sums *batch_sums, uint64_t key, struct sums sums)
{
    if (batch_sums->entry_count == batch_sums->entry_capacity) {
        batch_sums->entry_capacity = 2 * batch_sums->entry_capacity + MAX_CONCEPTS;
        batch_sums->entries = memory_resize(batch_sums->entries, batch_sums->entry_capacity,
                                            sizeof *batch_sums->entries);
    }
    batch_sums->entries[batch_sums->entry_count++] = (struct tally_entry){key, sums};
}

static void add_fingerprint(struct batch_sums *batch_sums, const struct move_list *moves)
{
    uint64_t start = *moves->position ? hash_text(0, moves->position) : 0;
    uint64_t hash = hash_bytes(start, moves->items, (size_t)moves->count * sizeof(move_t));
    uint64_t key = tally_key(MEASURE_FINGERPRINT, SIDE_NONE);
    enter(batch_sums, tally_bin_key(key, (int)(hash % TALLY_LAST_BIN)), (struct sums){.count = 1});
}

static void add_game_measures(struct batch_sums *batch_sums, const struct trial *trial)
{
    const struct variant *variant = batch_sums->variant;
    const struct about *about = &variant->game->about;
    double values[MAX_OWN_MEASURES][2];
    for (int i = 0; i < about->measure_count; i++)
        values[i][0] = values[i][1] = NAN;
    variant->steps.measure(variant->rules, trial->state, values);
    for (int i = 0; i < about->measure_count; i++) {
        bool per_seat = about->measures[i].per_seat;
        /* The step has room for two seats, so a larger table gets no measure that is per seat. */
        int values_given = !per_seat ? 1 : variant->players <= 2 ? variant->players : 0;
        for (int player = 0; player < values_given; player++)
            sums_add(
                &batch_sums->played.of_game[i][per_seat ? seating_side(trial->seating, player) : 0],
                values[i][player]);
    }
}

static void add_agent_measures(struct agent *agent, struct sums *sums)
{
    double values[MAX_OWN_MEASURES];
    for (int i = 0; i < agent->algorithm->about.measure_count; i++)
        values[i] = NAN;
    agent->algorithm->measure(agent, values);
    for (int i = 0; i < agent->algorithm->about.measure_count; i++)
        sums_add(&sums[i], values[i]);
}

void batch_sums_add_played(struct batch_sums *batch_sums, const struct trial *trial,
                           const struct trial_row *row)
{
    struct played_sums *played = &batch_sums->played;
    const struct variant *variant = batch_sums->variant;
    played->trials++;
    histogram_add(&batch_sums->lengths, row->length);
    for (int side = 0; side < variant->players; side++) {
        const struct effort *effort = &trial->efforts[seating_seat(trial->seating, side)];
        if (variant->steps.score)
            sums_add(&played->points[side], row->points[side]);
        if (!batch_sums->agents[side])
            continue;
        whole_sums_add(&played->choices[side], effort->choices);
        whole_sums_add(&played->nodes[side], effort->nodes);
        whole_sums_add(&played->playouts[side], effort->playouts);
        if (time_control_is_set(&batch_sums->agents[side]->clock)) {
            sums_add(&played->clock_used[side], effort->clock_used);
            sums_add_integer(&played->lost_on_time[side],
                             row->end == END_LOST_ON_TIME && row->quitter == side, 1);
        }
        if (batch_sums->agents[side]->algorithm->measure)
            add_agent_measures(batch_sums->agents[side], played->of_agents[side]);
    }
    if (variant->players == 1 && row->result > 0)
        sums_add_integer(&played->solved_length, row->length, 1);
    if (adjudication_is_set(&trial->terms.adjudication) || trial->terms.arbiter.judge)
        sums_add_integer(&played->adjudicated, row->end == END_ADJUDICATED, 1);
    if (variant->steps.measure)
        add_game_measures(batch_sums, trial);
    if (trial->seating.trial < FINGERPRINTED_TRIALS)
        add_fingerprint(batch_sums, &trial->moves);
}

void batch_sums_add_measured(struct batch_sums *batch_sums, const struct trace *trace)
{
    struct measured_sums *measured = &batch_sums->measured;
    double branching = formula_branching(trace);
    sums_add_integer(&measured->length, trace->length, 1);
    sums_add(&measured->branching, branching);
    sums_add(&measured->branching_plus_length, branching + trace->length);
    if (trace->swings >= 0) {
        histogram_add(&batch_sums->swings, trace->swings);
        sums_add_integer(&measured->swings_plus_length, trace->swings + trace->length, 1);
    }
    concepts_add_trial(trace, measured->concepts);
    playtest_sums_add(&batch_sums->playtest, trace);
    for (int seat = 0; seat < trace->variant->players && trace->variant->players > 2; seat++)
        sums_add(&measured->seat_scores[seat], formula_seat_score(trace, seat));
}

/* Each of these empties what it enters. */

static void settle_sums(struct batch_sums *batch_sums, const char *name, int side,
                        struct sums *sums)
{
    if (sums->count)
        enter(batch_sums, tally_key(name, side), *sums);
    *sums = (struct sums){0};
}

static void settle_whole_sums(struct batch_sums *batch_sums, const char *name, int side,
                              struct whole_sums *whole)
{
    const int64_t unit = (int64_t)1 << SUMS_FRACTION_BITS;
    struct sums sums = {batch_sums->played.trials, whole->sum * unit, whole->squares * unit};
    settle_sums(batch_sums, name, side, &sums);
    *whole = (struct whole_sums){0};
}

static void settle_histogram(struct batch_sums *batch_sums, const char *name,
                             struct histogram *histogram)
{
    uint64_t key = tally_key(name, SIDE_NONE);
    struct sums sums = {0};
    for (int value = 0; value < histogram->top; value++) {
        int64_t count = histogram->counts[value];
        if (count == 0)
            continue;
        enter(batch_sums, tally_bin_key(key, value), (struct sums){.count = count});
        sums_add_integer(&sums, value, count);
        histogram->counts[value] = 0;
    }
    histogram->top = 0;
    enter(batch_sums, key, sums);
}

static void settle_side(struct batch_sums *batch_sums, int side)
{
    struct played_sums *played = &batch_sums->played;
    settle_sums(batch_sums, MEASURE_POINTS, side, &played->points[side]);
    settle_sums(batch_sums, MEASURE_LOST_ON_TIME, side, &played->lost_on_time[side]);
    settle_sums(batch_sums, MEASURE_CLOCK_USED, side, &played->clock_used[side]);
    const struct about *game = &batch_sums->variant->game->about;
    for (int i = 0; i < game->measure_count; i++)
        settle_sums(batch_sums, game->measures[i].name,
                    game->measures[i].per_seat ? side : SIDE_NONE, &played->of_game[i][side]);
    if (!batch_sums->agents[side])
        return;
    settle_whole_sums(batch_sums, MEASURE_CHOICES, side, &played->choices[side]);
    settle_whole_sums(batch_sums, MEASURE_NODES, side, &played->nodes[side]);
    settle_whole_sums(batch_sums, MEASURE_PLAYOUTS, side, &played->playouts[side]);
    const struct about *algorithm = &batch_sums->agents[side]->algorithm->about;
    for (int i = 0; i < algorithm->measure_count; i++)
        settle_sums(batch_sums, algorithm->measures[i].name, side, &played->of_agents[side][i]);
}

static void settle_played(struct batch_sums *batch_sums)
{
    settle_histogram(batch_sums, MEASURE_LENGTH, &batch_sums->lengths);
    settle_sums(batch_sums, MEASURE_SOLVED_LENGTH, SIDE_NONE, &batch_sums->played.solved_length);
    settle_sums(batch_sums, MEASURE_ADJUDICATED, SIDE_NONE, &batch_sums->played.adjudicated);
    for (int side = 0; side < batch_sums->variant->players; side++)
        settle_side(batch_sums, side);
    batch_sums->played.trials = 0;
}

static void settle_measured(struct batch_sums *batch_sums)
{
    struct measured_sums *measured = &batch_sums->measured;
    for (int i = 0; i < concept_count(); i++) {
        struct concept_key next = batch_sums->keys.sorted[i];
        if (measured->concepts[next.concept].count)
            enter(batch_sums, next.key, measured->concepts[next.concept]);
        measured->concepts[next.concept] = (struct sums){0};
    }
    for (int seat = 0; seat < MAX_SEATS; seat++)
        settle_sums(batch_sums, CONCEPT_SEAT_SCORE, seat, &measured->seat_scores[seat]);
    settle_histogram(batch_sums, MEASURE_SWINGS, &batch_sums->swings);
    settle_sums(batch_sums, MEASURE_MEASURED_LENGTH, SIDE_NONE, &measured->length);
    settle_sums(batch_sums, MEASURE_BRANCHING, SIDE_NONE, &measured->branching);
    settle_sums(batch_sums, MEASURE_SWINGS_PLUS_LENGTH, SIDE_NONE, &measured->swings_plus_length);
    settle_sums(batch_sums, MEASURE_BRANCHING_PLUS_LENGTH, SIDE_NONE,
                &measured->branching_plus_length);
}

static void pack_entries(struct batch_sums *batch_sums, struct tally *tally)
{
    tally_add(tally, batch_sums->entries, batch_sums->entry_count);
    batch_sums->entry_count = 0;
}

void batch_sums_settle(struct batch_sums *batch_sums, struct batch_result *result)
{
    if (batch_sums->played.trials) {
        settle_played(batch_sums);
        pack_entries(batch_sums, &result->played);
    }
    if (batch_sums->measured.length.count) {
        settle_measured(batch_sums);
        pack_entries(batch_sums, &result->measured);
        playtest_sums_settle(&batch_sums->playtest, &result->measured);
    }
}
