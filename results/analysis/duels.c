#include "results/analysis/duels.h"

#include "tourney/model/payoffs.h"

#include <math.h>
#include <stdlib.h>

bool match_is_contest(const struct match *match)
{
    return match->seats == 2 && !match->has_stakes && !match_is_self_play(match) &&
           match->progress.outcomes.trials > 0;
}

bool match_is_payoff_contest(const struct match *match)
{
    return match_payoff_seats(match) > 1 && !match_is_self_play(match) && !match->has_people &&
           match->progress.outcomes.trials >= match->seats;
}

int selection_contested_variants(const struct selection *selection)
{
    bool *seen = memory_alloc((size_t)selection->experiment->variant_count, sizeof *seen);
    int count = 0;
    for (int i = 0; i < selection->count; i++) {
        const struct match *match = selection_match(selection, i);
        if (match_is_contest(match) && !seen[match->variant]) {
            seen[match->variant] = true;
            count++;
        }
    }
    free(seen);
    return count;
}

struct selection selection_of_active(const struct experiment *experiment, struct pool *pool)
{
    size_t size = (size_t)experiment->match_count;
    int *rows = pool_alloc(pool, size, sizeof *rows);
    double *p_values = pool_alloc(pool, size, sizeof *p_values);
    int count = 0;
    for (int row = 0; row < experiment->match_count; row++) {
        const struct match *match = &experiment->matches[row];
        p_values[row] = NAN;
        if (match->active)
            rows[count++] = row;
        if (match->active && match_is_contest(match) && !match->has_people) {
            struct outcomes outcomes = repeats_left_out(&match->progress);
            p_values[row] = outcomes_p_value(&outcomes, &experiment->settings.stop);
        }
        if (match->active && match_is_payoff_contest(match))
            p_values[row] = match_payoff_p_value(match, &experiment->settings.stop);
    }
    significance_correct(p_values, size);
    return (struct selection){experiment, rows, count, p_values};
}

struct selection selection_of_all(const struct selection *selection, struct pool *pool)
{
    const struct experiment *experiment = selection->experiment;
    struct selection all = *selection;
    int *rows = pool_alloc(pool, (size_t)experiment->match_count, sizeof *rows);
    for (all.count = 0; all.count < experiment->match_count; all.count++)
        rows[all.count] = all.count;
    all.rows = rows;
    return all;
}

struct selection selection_without_people(const struct selection *selection, struct pool *pool)
{
    int *rows = pool_alloc(pool, (size_t)selection->count, sizeof *rows);
    int count = 0;
    for (int i = 0; i < selection->count; i++)
        if (!selection_match(selection, i)->has_people)
            rows[count++] = selection->rows[i];
    return (struct selection){selection->experiment, rows, count, selection->corrected_p};
}

struct selection *selection_by_variant(const struct selection *selection, struct pool *pool,
                                       int *count)
{
    size_t variants = (size_t)selection->experiment->variant_count;
    struct selection *parts = pool_alloc(pool, variants, sizeof *parts);
    int *rows = pool_alloc(pool, (size_t)selection->count, sizeof *rows);
    int *next = memory_alloc(variants, sizeof *next);
    for (int i = 0; i < selection->count; i++)
        next[selection_match(selection, i)->variant]++;
    *count = 0;
    for (size_t variant = 0, first = 0; variant < variants; variant++) {
        int size = next[variant];
        if (size > 0)
            parts[(*count)++] = (struct selection){selection->experiment, rows + first, size,
                                                   selection->corrected_p};
        next[variant] = (int)first;
        first += (size_t)size;
    }
    for (int i = 0; i < selection->count; i++)
        rows[next[selection_match(selection, i)->variant]++] = selection->rows[i];
    free(next);
    return parts;
}

static int compare_parties(const void *a, const void *b)
{
    const int *first = ((const struct duel_part *)a)->parties;
    const int *second = ((const struct duel_part *)b)->parties;
    return first[0] != second[0] ? first[0] - second[0] : first[1] - second[1];
}

/* A duel of one match keeps that match's p-value. Pooled ones are corrected among the duels. */
static void correct_pooled(struct duels duels, const struct stop_rule *rule)
{
    double *p_values = memory_alloc(duels.count, sizeof *p_values);
    for (size_t i = 0; i < duels.count; i++)
        p_values[i] = outcomes_p_value(&duels.items[i].outcomes, rule);
    significance_correct(p_values, duels.count);
    for (size_t i = 0; i < duels.count; i++)
        if (duels.items[i].match_count > 1)
            duels.items[i].corrected_p = p_values[i];
    free(p_values);
}

struct duels duels_from_parts(const struct selection *selection, struct duel_part *parts,
                              size_t count, struct pool *pool)
{
    qsort(parts, count, sizeof *parts, compare_parties);
    size_t distinct = 0;
    for (size_t i = 0; i < count; i++)
        distinct += i == 0 || compare_parties(&parts[i - 1], &parts[i]) != 0;
    struct duels duels = {.items = pool_alloc(pool, distinct, sizeof *duels.items)};
    for (size_t i = 0; i < count; i++) {
        const struct duel_part *part = &parts[i];
        if (i == 0 || compare_parties(part - 1, part) != 0)
            duels.items[duels.count++] =
                (struct duel){.parties = {part->parties[0], part->parties[1]},
                              .corrected_p = selection->corrected_p[part->row]};
        struct duel *duel = &duels.items[duels.count - 1];
        struct outcomes outcomes =
            match_outcomes(&selection->experiment->matches[part->row], part->entrant);
        outcomes_pool(&duel->outcomes, &outcomes);
        duel->match_count++;
    }
    if (distinct < count)
        correct_pooled(duels, &selection->experiment->settings.stop);
    return duels;
}

struct duels duels_of_agents(const struct selection *selection, struct pool *pool)
{
    struct duel_part *parts = memory_alloc((size_t)selection->count, sizeof *parts);
    size_t count = 0;
    for (int i = 0; i < selection->count; i++) {
        const struct match *match = selection_match(selection, i);
        int lower = match->agents[0] > match->agents[1];
        if (match_is_contest(match))
            parts[count++] =
                (struct duel_part){{match->agents[lower], match->agents[seating_rival(lower)]},
                                   selection->rows[i],
                                   lower};
    }
    struct duels duels = duels_from_parts(selection, parts, count, pool);
    free(parts);
    return duels;
}

int duel_verdict(const struct duel *duel, int party)
{
    if (!(duel->corrected_p <= SIGNIFICANCE_LEVEL))
        return 0;
    return duel_leader(duel) == party ? 1 : -1;
}

int duel_leader(const struct duel *duel)
{
    if (duel->outcomes.is_unpaired)
        return outcomes_score(&duel->outcomes).value < 0.5;
    return duel_count(duel, 1, 1) > duel_count(duel, 0, 1);
}
