#include "tourney/ledger.h"

#include "tourney/concepts/catalogue.h"
#include "tourney/concepts/formulas.h"
#include "tourney/measures.h"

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
    struct whole_sums choices[2], nodes[2], playouts[2];
    struct sums solved_length, points[2];
    struct sums of_game[MAX_OWN_MEASURES][2], of_agents[2][MAX_OWN_MEASURES];
};

struct measured_sums {
    struct sums length, branching, swings_plus_length, branching_plus_length;
    struct sums concepts[MAX_CONCEPTS];
};

/* Between batches, all its sums are zero. */
struct ledger {
    const struct variant *variant;
    struct agent *agents[2];
    struct played_sums played;
    struct measured_sums measured;
    struct histogram lengths, swings;

    struct concept_keys keys;
    struct tally_entry *entries; /* on their way into a tally; until then, fingerprints */
    size_t entry_count, entry_capacity;
};

struct ledger *ledger_open(void)
{
    struct ledger *ledger = memory_alloc(1, sizeof *ledger);
    concept_keys_init(&ledger->keys);
    return ledger;
}

void ledger_close(struct ledger *ledger)
{
    free(ledger->lengths.counts);
    free(ledger->swings.counts);
    free(ledger->entries);
    free(ledger);
}

void ledger_begin(struct ledger *ledger, const struct variant *variant,
                  struct agent *const agents[2])
{
    ledger->variant = variant;
    ledger->agents[0] = agents[0];
    ledger->agents[1] = agents[1];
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

static void enter(struct ledger *ledger, uint64_t key, struct sums sums)
{
    if (ledger->entry_count == ledger->entry_capacity) {
        ledger->entry_capacity = 2 * ledger->entry_capacity + MAX_CONCEPTS;
        ledger->entries =
            memory_resize(ledger->entries, ledger->entry_capacity, sizeof *ledger->entries);
    }
    ledger->entries[ledger->entry_count++] = (struct tally_entry){key, sums};
}

static void add_fingerprint(struct ledger *ledger, const struct move_list *moves)
{
    uint64_t hash = hash_bytes(0, moves->items, (size_t)moves->count * sizeof(move_t));
    uint64_t key = tally_key(MEASURE_FINGERPRINT, SIDE_NONE);
    enter(ledger, tally_bin_key(key, (int)(hash % TALLY_LAST_BIN)), (struct sums){.count = 1});
}

static void add_game_measures(struct ledger *ledger, const struct trial *trial)
{
    const struct variant *variant = ledger->variant;
    const struct about *about = &variant->game->about;
    double values[MAX_OWN_MEASURES][2];
    for (int i = 0; i < about->measure_count; i++)
        values[i][0] = values[i][1] = NAN;
    variant->steps.measure(variant->rules, trial->table.state, values);
    for (int i = 0; i < about->measure_count; i++) {
        bool per_seat = about->measures[i].per_seat;
        for (int player = 0; player < (per_seat ? variant->players : 1); player++)
            sums_add(&ledger->played.of_game[i][per_seat ? player ^ trial->first : 0],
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

void ledger_add_played(struct ledger *ledger, const struct trial *trial,
                       const struct trial_row *row)
{
    struct played_sums *played = &ledger->played;
    const struct variant *variant = ledger->variant;
    played->trials++;
    histogram_add(&ledger->lengths, row->length);
    for (int side = 0; side < variant->players; side++) {
        const struct effort *effort = &trial->efforts[side ^ trial->first];
        whole_sums_add(&played->choices[side], effort->choices);
        whole_sums_add(&played->nodes[side], effort->nodes);
        whole_sums_add(&played->playouts[side], effort->playouts);
        if (variant->steps.score)
            sums_add(&played->points[side], row->points[side]);
        if (ledger->agents[side]->algorithm->measure)
            add_agent_measures(ledger->agents[side], played->of_agents[side]);
    }
    if (variant->players == 1 && row->result > 0)
        sums_add_integer(&played->solved_length, row->length, 1);
    if (variant->steps.measure)
        add_game_measures(ledger, trial);
    if (trial->number < FINGERPRINTED_TRIALS)
        add_fingerprint(ledger, &trial->moves);
}

void ledger_add_measured(struct ledger *ledger, const struct trace *trace)
{
    struct measured_sums *measured = &ledger->measured;
    double branching = formula_branching(trace);
    sums_add_integer(&measured->length, trace->length, 1);
    sums_add(&measured->branching, branching);
    sums_add(&measured->branching_plus_length, branching + trace->length);
    if (trace->swings >= 0) {
        histogram_add(&ledger->swings, trace->swings);
        sums_add_integer(&measured->swings_plus_length, trace->swings + trace->length, 1);
    }
    concepts_add_trial(trace, measured->concepts);
}

/* Each of these empties what it enters. */

static void settle_sums(struct ledger *ledger, const char *name, int side, struct sums *sums)
{
    if (sums->count)
        enter(ledger, tally_key(name, side), *sums);
    *sums = (struct sums){0};
}

static void settle_whole_sums(struct ledger *ledger, const char *name, int side,
                              struct whole_sums *whole)
{
    const int64_t unit = (int64_t)1 << SUMS_FRACTION_BITS;
    struct sums sums = {ledger->played.trials, whole->sum * unit, whole->squares * unit};
    settle_sums(ledger, name, side, &sums);
    *whole = (struct whole_sums){0};
}

static void settle_histogram(struct ledger *ledger, const char *name, struct histogram *histogram)
{
    uint64_t key = tally_key(name, SIDE_NONE);
    struct sums sums = {0};
    for (int value = 0; value < histogram->top; value++) {
        int64_t count = histogram->counts[value];
        if (count == 0)
            continue;
        enter(ledger, tally_bin_key(key, value), (struct sums){.count = count});
        sums_add_integer(&sums, value, count);
        histogram->counts[value] = 0;
    }
    histogram->top = 0;
    enter(ledger, key, sums);
}

static void settle_side(struct ledger *ledger, int side)
{
    struct played_sums *played = &ledger->played;
    settle_whole_sums(ledger, MEASURE_CHOICES, side, &played->choices[side]);
    settle_whole_sums(ledger, MEASURE_NODES, side, &played->nodes[side]);
    settle_whole_sums(ledger, MEASURE_PLAYOUTS, side, &played->playouts[side]);
    settle_sums(ledger, MEASURE_POINTS, side, &played->points[side]);
    const struct about *game = &ledger->variant->game->about;
    for (int i = 0; i < game->measure_count; i++)
        settle_sums(ledger, game->measures[i].name, game->measures[i].per_seat ? side : SIDE_NONE,
                    &played->of_game[i][side]);
    const struct about *algorithm = &ledger->agents[side]->algorithm->about;
    for (int i = 0; i < algorithm->measure_count; i++)
        settle_sums(ledger, algorithm->measures[i].name, side, &played->of_agents[side][i]);
}

static void settle_played(struct ledger *ledger)
{
    settle_histogram(ledger, MEASURE_LENGTH, &ledger->lengths);
    settle_sums(ledger, MEASURE_SOLVED_LENGTH, SIDE_NONE, &ledger->played.solved_length);
    for (int side = 0; side < ledger->variant->players; side++)
        settle_side(ledger, side);
    ledger->played.trials = 0;
}

static void settle_measured(struct ledger *ledger)
{
    struct measured_sums *measured = &ledger->measured;
    for (int i = 0; i < concept_count(); i++) {
        struct concept_key next = ledger->keys.sorted[i];
        if (measured->concepts[next.concept].count)
            enter(ledger, next.key, measured->concepts[next.concept]);
        measured->concepts[next.concept] = (struct sums){0};
    }
    settle_histogram(ledger, MEASURE_SWINGS, &ledger->swings);
    settle_sums(ledger, MEASURE_MEASURED_LENGTH, SIDE_NONE, &measured->length);
    settle_sums(ledger, MEASURE_BRANCHING, SIDE_NONE, &measured->branching);
    settle_sums(ledger, MEASURE_SWINGS_PLUS_LENGTH, SIDE_NONE, &measured->swings_plus_length);
    settle_sums(ledger, MEASURE_BRANCHING_PLUS_LENGTH, SIDE_NONE, &measured->branching_plus_length);
}

static void pack_entries(struct ledger *ledger, struct tally *tally)
{
    tally_add(tally, ledger->entries, ledger->entry_count);
    ledger->entry_count = 0;
}

void ledger_settle(struct ledger *ledger, struct harvest *harvest)
{
    if (ledger->played.trials) {
        settle_played(ledger);
        pack_entries(ledger, &harvest->played);
    }
    if (ledger->measured.length.count) {
        settle_measured(ledger);
        pack_entries(ledger, &harvest->measured);
    }
}
