#include "results/analysis/ratings.h"
#include "results/analysis/records.h"
#include "results/analysis/tables.h"

#include <math.h>
#include <stdlib.h>

struct row {
    int64_t variant, agent, group, trials, cycle;
    struct estimate elo, advantage;
    double score, prior, nash_average, nash_weight;
    double elo_robust_low, elo_robust_high, advantage_robust_low, advantage_robust_high;
    double bayeselo, draw_width;
    const char *note;
};

static const struct record_field variant_field = FIELD(struct row, variant, "row of /variants");

static const struct record_field fields[] = {
    FIELD(struct row, agent, "row of /agents"),
    FIELD(struct row, elo, "Bradley-Terry rating in Elo, about the mean of the agent's group"),
    FIELD(struct row, group, "agents that matches link share a group; ratings compare within one"),
    FIELD(struct row, trials, "trials that the agent played against others"),
    FIELD(struct row, score, "its share of the points in those, from 0 to 1"),
    FIELD(struct row, prior,
          "imaginary draws in each perfect pairing that the rating needs to be finite, or 0"),
    FIELD(struct row, nash_average,
          "Elo against the unbeaten mixture of greatest entropy; needs a whole round robin"),
    FIELD(struct row, nash_weight, "the agent's share of that mixture"),
    FIELD(struct row, cycle, "shared by agents that significantly beat each other in a circle"),
    FIELD(struct row, note, "what to know before trusting the rating"),
};

static const struct record_field one_variant_fields[] = {
    FIELD(struct row, advantage, "what moving first is worth, in Elo, fitted with the ratings"),
    FIELD(struct row, elo_robust_low, "elo_low from the results' own spread, which draws narrow"),
    FIELD(struct row, elo_robust_high, "elo_high likewise"),
    FIELD(struct row, advantage_robust_low, "advantage_low likewise"),
    FIELD(struct row, advantage_robust_high, "advantage_high likewise"),
    FIELD(struct row, bayeselo,
          "rating in Elo by BayesElo's model (Rao-Kupper), without rescaling"),
    FIELD(struct row, draw_width, "in that model, the lead in Elo that wins half of the trials"),
};

struct rows {
    struct row *items;
    size_t count;
};

static void add_rows(struct rows *rows, const struct ratings *ratings, int variant,
                     struct pool *texts)
{
    for (int i = 0; i < ratings->count; i++) {
        const struct rating *rating = &ratings->items[i];
        rows->items = memory_extend(rows->items, rows->count, sizeof *rows->items);
        rows->items[rows->count++] = (struct row){
            .variant = variant,
            .agent = rating->agent,
            .group = rating->group,
            .trials = ratings->of_rankings ? rating->ranked_trials : rating->trials,
            .cycle = rating->cycle,
            .elo = rating->elo,
            .advantage = ratings->groups[rating->group].advantage,
            .score = (double)(rating->trials + rating->wins - rating->losses) /
                     (double)(2 * rating->trials),
            .prior = rating->by_prior,
            .nash_average = rating->nash_average,
            .nash_weight = rating->nash_weight,
            .note = rating_note(ratings, rating, texts),
            .elo_robust_low = rating->elo.low,
            .elo_robust_high = rating->elo.high,
            .advantage_robust_low = NAN,
            .advantage_robust_high = NAN,
            .bayeselo = NAN,
            .draw_width = NAN,
        };
    }
}

static void add_draws(struct row *rows, const struct ratings *ratings, struct pool *pool)
{
    const struct draw_rating *all = ratings_with_draws(ratings, pool);
    for (int i = 0; i < ratings->count; i++) {
        rows[i].elo_robust_low = all[i].elo.low;
        rows[i].elo_robust_high = all[i].elo.high;
        rows[i].advantage_robust_low = all[i].advantage.low;
        rows[i].advantage_robust_high = all[i].advantage.high;
        rows[i].bayeselo = all[i].bayeselo;
        rows[i].draw_width = all[i].draw_width;
    }
}

enum extent { OVERALL, BRIEF_BY_VARIANT, WHOLE_BY_VARIANT };

/* Releases the rows. */
static void store_rows(struct table *table, struct rows rows, enum extent extent)
{
    table->row_count = rows.count;
    struct records records[3];
    records[0] = records_open(table, &variant_field, extent == OVERALL ? 0 : 1);
    records[1] = records_open(table, fields, COUNT_OF(fields));
    records[2] = records_open(table, one_variant_fields,
                              extent == WHOLE_BY_VARIANT ? COUNT_OF(one_variant_fields) : 0);
    for (size_t row = 0; row < rows.count; row++)
        for (int i = 0; i < COUNT_OF(records); i++)
            records_store(&records[i], row, &rows.items[row]);
    free(rows.items);
}

static struct table fit_each_variant(const struct selection *selection, enum extent extent)
{
    struct table table = {0};
    struct pool pool = {0};
    struct rows rows = {0};
    int count = 0;
    const struct selection *parts = selection_by_variant(selection, &pool, &count);
    for (int i = 0; i < count; i++) {
        struct pool scratch = {0};
        struct ratings ratings = ratings_fit(&parts[i], &scratch);
        add_rows(&rows, &ratings, selection_match(&parts[i], 0)->variant, &table.pool);
        if (extent == WHOLE_BY_VARIANT && ratings.count > 0 && !ratings.of_rankings)
            add_draws(rows.items + rows.count - ratings.count, &ratings, &scratch);
        pool_free(&scratch);
    }
    store_rows(&table, rows, extent);
    pool_free(&pool);
    return table;
}

struct table ratings_table(const struct selection *selection)
{
    return fit_each_variant(selection, WHOLE_BY_VARIANT);
}

struct table ratings_brief_table(const struct selection *selection)
{
    return fit_each_variant(selection, BRIEF_BY_VARIANT);
}

struct table ratings_overall_table(const struct ratings *ratings)
{
    struct table table = {0};
    struct rows rows = {0};
    add_rows(&rows, ratings, -1, &table.pool);
    store_rows(&table, rows, OVERALL);
    return table;
}

struct table analysis_ratings(const struct experiment *experiment)
{
    struct pool pool = {0};
    struct selection active = selection_of_active(experiment, &pool);
    struct table table = ratings_table(&active);
    pool_free(&pool);
    return table;
}

struct table analysis_ratings_overall(const struct experiment *experiment)
{
    struct pool pool = {0};
    struct selection active = selection_of_active(experiment, &pool);
    struct ratings ratings = ratings_fit(&active, &pool);
    struct table table = ratings_overall_table(&ratings);
    pool_free(&pool);
    return table;
}
