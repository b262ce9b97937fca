#include "tourney/play/playtest_sums.h"

#include "tourney/concepts/names.h"
#include "tourney/model/rotations.h"
#include "tourney/model/row.h"

#include <stdlib.h>

static int place_of(struct playtest_sums *sums, enum playtest_topic topic, int bin)
{
    uint64_t key = playtest_key(topic, bin);
    int *place = map_at(&sums->places, hash_mix(key));
    if (*place == 0) {
        sums->entries = memory_extend(sums->entries, sums->count, sizeof *sums->entries);
        sums->last_trials = memory_extend(sums->last_trials, sums->count, sizeof(int64_t));
        sums->entries[sums->count].key = key;
        *place = ++sums->count;
    }
    return *place - 1;
}

static void count(struct playtest_sums *sums, enum playtest_topic topic, int bin)
{
    int place = place_of(sums, topic, bin);
    sums->entries[place].sums.count++;
}

/* Only a trial's first value counts. */
static void add(struct playtest_sums *sums, enum playtest_topic topic, int bin, double value)
{
    int place = place_of(sums, topic, bin);
    if (sums->last_trials[place] != sums->trials)
        sums_add(&sums->entries[place].sums, value);
    sums->last_trials[place] = sums->trials;
}

static double worth_of(const struct trace *trace, int seat)
{
    const struct variant *variant = trace->variant;
    if (variant->has_stakes)
        return trace->payoffs[seat] / payoff_unit(variant->payoff_range);
    if (variant->players == 1)
        return trace->payoffs[0] > 0;
    return payoff_places(trace->payoffs, variant->players, seat) / (2.0 * (variant->players - 1));
}

static void add_moves(struct playtest_sums *sums, const struct trace *trace, const double *worths)
{
    int made[MAX_GAME_NAMES] = {0};
    for (int i = 0; i < trace->length; i++) {
        const struct position *position = &trace->positions[i];
        for (uint32_t kinds = position->kinds; kinds; kinds &= kinds - 1)
            made[__builtin_ctz(kinds)]++;
        if (position->site < 0 || position->site >= trace->variant->board.site_count)
            continue;
        add(sums, TOPIC_SITE, position->site, worths[position->player]);
        count(sums, TOPIC_SITE_MOVES, position->site);
    }
    for (int bit = 0; bit < MAX_GAME_NAMES; bit++)
        if (made[bit])
            add(sums, TOPIC_MOVE_KIND, playtest_bin(name_of_move_kind(trace->variant, bit)),
                made[bit]);
}

void playtest_sums_add(struct playtest_sums *sums, const struct trace *trace)
{
    double worths[MAX_SEATS] = {0};
    for (int seat = 0; seat < trace->variant->players; seat++)
        worths[seat] = worth_of(trace, seat);
    sums->trials++;
    count(sums, TOPIC_TRIALS, PLAYTEST_ALL);
    if (trace->end == END_RULES)
        count(sums, TOPIC_TRIALS, PLAYTEST_BY_RULES);
    if (*trace->first_move) {
        count(sums, TOPIC_TRIALS, PLAYTEST_WITH_FIRST_MOVE);
        add(sums, TOPIC_FIRST_MOVE, playtest_bin(trace->first_move),
            worths[trace->positions[0].player]);
    }
    const char *ending = trace->end == END_RULES ? trace->ending_name : trial_end_name(trace->end);
    add(sums, TOPIC_ENDING, playtest_bin(ending), worths[0]);
    add_moves(sums, trace, worths);
}

void playtest_sums_settle(struct playtest_sums *sums, struct tally *tally)
{
    tally_add(tally, sums->entries, (size_t)sums->count);
    free(sums->entries);
    free(sums->last_trials);
    map_free(&sums->places);
    *sums = (struct playtest_sums){0};
}
