#include "results/analysis/playtest.h"

#include "results/analysis/records.h"
#include "tourney/concepts/static.h"
#include "tourney/model/payoffs.h"

#include <math.h>
#include <stdlib.h>

static bool has_one_agent(const struct match *match)
{
    return match->seats == 1 || match_is_self_play(match);
}

struct panels panels_of(const struct selection *selection, struct pool *pool)
{
    int count = 0;
    const struct selection *parts = selection_by_variant(selection, pool, &count);
    struct selection *found = NULL;
    struct panels panels = {0};
    for (const struct selection *part = parts; part < parts + count; part++) {
        if (!selection->experiment->variants[selection_match(part, 0)->variant].legend)
            continue;
        int *mixed = pool_alloc(pool, (size_t)part->count, sizeof *mixed);
        struct selection rest = {part->experiment, mixed, 0, part->corrected_p};
        for (int i = 0; i < part->count; i++) {
            const struct match *match = selection_match(part, i);
            if (match->progress.measured_trials == 0)
                continue;
            if (!has_one_agent(match)) {
                mixed[rest.count++] = part->rows[i];
                continue;
            }
            found = memory_extend(found, panels.count, sizeof *found);
            found[panels.count++] =
                (struct selection){part->experiment, &part->rows[i], 1, part->corrected_p};
        }
        found = memory_extend(found, panels.count, sizeof *found);
        found[panels.count] = rest;
        panels.count += rest.count > 0;
    }
    panels.items = pool_alloc(pool, (size_t)panels.count, sizeof *panels.items);
    for (int i = 0; i < panels.count; i++)
        panels.items[i] = found[i];
    free(found);
    return panels;
}

static bool has_concept(const struct listing *variant, const char *name)
{
    return variant->concepts && variant->concepts[static_concept_find(name)] == 1;
}

/* repeats.h judges only two seats without stakes. Elsewhere, agents that always answer alike play
 * each rotation's game in every seat. */
static bool repeats(const struct match *match, bool has_chance)
{
    if (match->seats == 2 && !match->has_stakes)
        return match->progress.repeats;
    return !has_chance && match_distinct_share(match) <= 0.5;
}

struct playtest playtest_open(const struct selection *matches)
{
    const struct match *first = selection_match(matches, 0);
    const struct listing *variant = &matches->experiment->variants[first->variant];
    bool has_chance =
        has_concept(variant, "Stochastic") || has_concept(variant, "InitialRandomPlacement");
    bool shares_luck = has_chance || settings_have_openings(&matches->experiment->settings);
    struct playtest playtest = {.match = first,
                                .legend = variant->legend,
                                .agent = first->agents[0],
                                .overlap = shares_luck ? first->seats : 1};
    struct tally pooled = {0};
    for (int i = 0; i < matches->count; i++) {
        const struct match *match = selection_match(matches, i);
        tally_merge(&pooled, &match->progress.measured);
        playtest.repeats |= repeats(match, has_chance);
        if (!has_one_agent(match) || match->agents[0] != first->agents[0])
            playtest.agent = AGENT_NONE;
    }
    for (struct tally_walk walk = tally_walk(&pooled); tally_next(&walk);) {
        if (walk.entry.key < playtest_topic_key(0))
            continue;
        playtest.entries = memory_extend(playtest.entries, playtest.entry_count, sizeof walk.entry);
        playtest.entries[playtest.entry_count++] = walk.entry;
    }
    tally_free(&pooled);
    playtest.trials = playtest_find(&playtest, TOPIC_TRIALS, PLAYTEST_ALL).count;
    return playtest;
}

void playtest_close(struct playtest *playtest)
{
    free(playtest->entries);
    *playtest = (struct playtest){0};
}

static int compare_key(const void *key, const void *entry)
{
    uint64_t wanted = *(const uint64_t *)key;
    uint64_t held = ((const struct tally_entry *)entry)->key;
    return (wanted > held) - (wanted < held);
}

struct sums playtest_find(const struct playtest *playtest, enum playtest_topic topic, int bin)
{
    if (playtest->entry_count == 0)
        return (struct sums){0};
    uint64_t key = playtest_key(topic, bin);
    const struct tally_entry *found =
        bsearch(&key, playtest->entries, playtest->entry_count, sizeof *found, compare_key);
    return found ? found->sums : (struct sums){0};
}

struct sums playtest_total(const struct playtest *playtest, enum playtest_topic topic)
{
    struct sums total = {0};
    for (size_t i = 0; i < playtest->entry_count; i++)
        if (tally_key_split(playtest->entries[i].key).name == playtest_topic_key(topic))
            sums_merge(&total, playtest->entries[i].sums);
    return total;
}

static struct moments moments_of(const struct playtest *playtest, struct sums sums, double unit)
{
    double count = (double)sums.count;
    double variance = sums.count > 1 ? sums_variance(sums) * (count - 1) / count : 0;
    return (struct moments){count / playtest->overlap, unit * sums_mean(sums),
                            unit * unit * variance};
}

struct bounded_mean playtest_worth(const struct playtest *playtest, struct sums sums)
{
    struct payoff_range range = playtest->match->payoff_range;
    if (!playtest->match->has_stakes)
        return (struct bounded_mean){moments_of(playtest, sums, 1), 0, 1};
    return (struct bounded_mean){moments_of(playtest, sums, payoff_unit(range)), range.least,
                                 range.most};
}

/* Of any of the three tables. */
struct row {
    int64_t variant, agent, trials;
    struct estimate share, score, payoff;
    const char *move, *site, *kind, *name;
    int64_t from_site, to_site, site_number, never;
    double x, y;
    struct estimate moves_per_trial;

    size_t order; /* in which it was made */
};

struct rows {
    struct row *items;
    size_t count;
    struct pool *pool;
};

static const struct estimate unknown = {NAN, NAN, NAN};

static struct estimate as_evidence(const struct playtest *playtest, struct estimate estimate)
{
    return playtest->repeats ? (struct estimate){estimate.value, NAN, NAN} : estimate;
}

/* For something that happened in `sums.count` of so many trials. */
static struct row *add_row(struct rows *rows, const struct playtest *playtest, struct sums sums,
                           int64_t trials)
{
    double overlap = playtest->overlap;
    struct estimate share = wilson_estimate((double)sums.count / overlap, (double)trials / overlap);
    struct bounded_mean mean = playtest_worth(playtest, sums);
    bool has_stakes = playtest->match->has_stakes;
    /* Student's interval needs a few samples. */
    struct estimate worth =
        as_evidence(playtest, mean_estimate(mean, has_stakes && mean.moments.count >= 3));
    rows->items = memory_extend(rows->items, rows->count, sizeof *rows->items);
    rows->items[rows->count] = (struct row){.variant = playtest->match->variant,
                                            .agent = playtest->agent,
                                            .trials = sums.count,
                                            .share = as_evidence(playtest, share),
                                            .score = has_stakes ? unknown : worth,
                                            .payoff = has_stakes ? worth : unknown,
                                            .moves_per_trial = unknown,
                                            .order = rows->count};
    return &rows->items[rows->count++];
}

static double worth_of(const struct row *row)
{
    return row->trials == 0 ? -INFINITY : fmax(row->score.value, row->payoff.value);
}

static int compare_worths(const void *a, const void *b)
{
    const struct row *first = a;
    const struct row *second = b;
    if (worth_of(first) != worth_of(second))
        return worth_of(first) > worth_of(second) ? -1 : 1;
    return (first->order > second->order) - (first->order < second->order);
}

#define UNNAMED "(other)"

static void add_first_moves(struct rows *rows, const struct playtest *playtest)
{
    const struct legend *legend = playtest->legend;
    struct sums rest = playtest_total(playtest, TOPIC_FIRST_MOVE);
    int64_t trials = rest.count;
    size_t first = rows->count;
    for (int i = 0; i < legend->entry_count && trials > 0; i++) {
        const struct legend_entry *entry = &legend->entries[i];
        if (entry->topic != TOPIC_FIRST_MOVE)
            continue;
        struct sums sums = playtest_find(playtest, entry->topic, entry->bin);
        sums_remove(&rest, sums);
        struct row *row = add_row(rows, playtest, sums, trials);
        row->move = entry->name;
        row->from_site = entry->from;
        row->to_site = entry->to;
    }
    if (rows->count > first)
        qsort(rows->items + first, rows->count - first, sizeof *rows->items, compare_worths);
    if (rest.count > 0) {
        struct row *row = add_row(rows, playtest, rest, trials);
        row->move = UNNAMED;
        row->from_site = row->to_site = SITE_NONE;
    }
}

static void add_sites(struct rows *rows, const struct playtest *playtest)
{
    const struct board *board = &playtest->legend->board;
    bool is_played_on = playtest_total(playtest, TOPIC_SITE).count > 0;
    for (int number = 0; number < board->site_count && is_played_on; number++) {
        const struct site *site = &board->sites[number];
        struct sums sums = playtest_find(playtest, TOPIC_SITE, number);
        if (site->aside && sums.count == 0)
            continue;
        struct row *row = add_row(rows, playtest, sums, playtest->trials);
        row->site = pool_format(rows->pool, "%.*s", (int)sizeof site->name, site->name);
        row->site_number = number;
        row->x = site->x;
        row->y = site->y;
        row->moves_per_trial.value =
            (double)playtest_find(playtest, TOPIC_SITE_MOVES, number).count /
            (double)playtest->trials;
    }
}

/* `sums` leave out the trials without such a move. */
static struct estimate moves_per_trial(const struct playtest *playtest, struct sums sums)
{
    sums.count = playtest->trials;
    struct moments moments = moments_of(playtest, sums, 1);
    if (!(moments.variance > 0) || moments.count < 3)
        return (struct estimate){moments.mean, NAN, NAN};
    return as_evidence(playtest, mean_estimate((struct bounded_mean){moments, 0, INFINITY}, true));
}

static void add_named(struct rows *rows, const struct playtest *playtest,
                      const struct legend_entry *entry, struct sums sums)
{
    struct row *row = add_row(rows, playtest, sums, playtest->trials);
    row->kind = entry->topic == TOPIC_ENDING ? "ending" : "move";
    row->name = entry->name;
    row->never = sums.count == 0;
    if (entry->topic == TOPIC_MOVE_KIND) {
        row->score = row->payoff = unknown;
        row->moves_per_trial = moves_per_trial(playtest, sums);
    }
}

static void add_endings(struct rows *rows, const struct playtest *playtest)
{
    const struct legend *legend = playtest->legend;
    for (enum playtest_topic topic = TOPIC_ENDING; topic <= TOPIC_MOVE_KIND; topic++) {
        struct sums rest = playtest_total(playtest, topic);
        for (int i = 0; i < legend->entry_count; i++) {
            const struct legend_entry *entry = &legend->entries[i];
            if (entry->topic != topic)
                continue;
            struct sums sums = playtest_find(playtest, topic, entry->bin);
            sums_remove(&rest, sums);
            if (sums.count > 0 || entry->is_declared)
                add_named(rows, playtest, entry, sums);
        }
        if (topic == TOPIC_ENDING && rest.count > 0)
            add_named(rows, playtest, &(struct legend_entry){topic, UNNAMED}, rest);
    }
}

static const struct record_field panel_fields[] = {
    FIELD(struct row, variant, "row of /variants"),
    FIELD(struct row, agent, "row of /agents that had every seat; none for different agents"),
};

static struct table table_of(struct panels panels, const struct record_field *fields, int count,
                             void (*add_rows)(struct rows *rows, const struct playtest *playtest))
{
    struct table table = {0};
    struct rows rows = {.pool = &table.pool};
    for (int i = 0; i < panels.count; i++) {
        struct playtest playtest = playtest_open(&panels.items[i]);
        if (playtest.trials > 0)
            add_rows(&rows, &playtest);
        playtest_close(&playtest);
    }
    table.row_count = rows.count;
    struct records whose = records_open(&table, panel_fields, COUNT_OF(panel_fields));
    struct records figures = records_open(&table, fields, count);
    for (size_t row = 0; row < rows.count; row++) {
        records_store(&whose, row, &rows.items[row]);
        records_store(&figures, row, &rows.items[row]);
    }
    free(rows.items);
    return table;
}

struct table playtest_first_moves(struct panels panels)
{
    static const struct record_field fields[] = {
        FIELD(struct row, move, "the first that a seat made, chosen or forced"),
        FIELD(struct row, from_site, "the number of the site that it leaves"),
        FIELD(struct row, to_site, "the number of the site that it goes to"),
        FIELD(struct row, trials, "measured trials that began with it"),
        FIELD(struct row, share, "their share of those that began at the game's start"),
        FIELD(struct row, score, "of the seat that made it"),
        FIELD(struct row, payoff, "that seat's mean payoff, in a game with stakes"),
    };
    return table_of(panels, fields, COUNT_OF(fields), add_first_moves);
}

struct table playtest_sites(struct panels panels)
{
    static const struct record_field fields[] = {
        FIELD(struct row, site, "its name"),
        FIELD(struct row, site_number, "from 0"),
        FIELD(struct row, x, "where it is drawn; neighbours are about 1 apart"),
        FIELD(struct row, y, "likewise, downward"),
        {"moves_per_trial", FIELD_REAL, offsetof(struct row, moves_per_trial.value),
         "mean number of moves to it"},
        FIELD(struct row, trials, "measured trials with a move to it"),
        FIELD(struct row, share, "their share of all"),
        FIELD(struct row, score, "of the seat that moved there first"),
        FIELD(struct row, payoff, "that seat's mean payoff, in a game with stakes"),
    };
    return table_of(panels, fields, COUNT_OF(fields), add_sites);
}

struct table playtest_endings(struct panels panels)
{
    static const struct record_field fields[] = {
        FIELD(struct row, kind, "ending, or move"),
        FIELD(struct row, name, "the game's own, or else that of a concept"),
        FIELD(struct row, never, "1 if the rules provide for it, but no measured trial had it"),
        FIELD(struct row, trials, "measured trials that ended so, or had such a move"),
        FIELD(struct row, share, "their share of all"),
        FIELD(struct row, moves_per_trial, "mean number of such moves"),
        FIELD(struct row, score, "of the first seat, in the trials that ended so"),
        FIELD(struct row, payoff, "its mean payoff in them, in a game with stakes"),
    };
    return table_of(panels, fields, COUNT_OF(fields), add_endings);
}
