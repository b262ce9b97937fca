#include "results/analysis/factors.h"

#include "base/map.h"

#include <stdlib.h>
#include <string.h>

enum role { ROLE_VARIANT, ROLE_AGENT, ROLE_OPPONENT, ROLE_COUNT };

struct search {
    const struct selection *selection;
    struct pool *pool;
    struct factor *found;
    int count;
    struct map tried; /* by role and parameter */
};

/* NULL for the opponent in self-play, whose parameters are the agent's. */
static const struct listing *listing_of(const struct selection *selection, int index,
                                        enum role role)
{
    const struct match *match = selection_match(selection, index);
    if (role == ROLE_VARIANT)
        return &selection->experiment->variants[match->variant];
    if (role == ROLE_OPPONENT && (match->seats == 1 || match_is_self_play(match)))
        return NULL;
    return &selection->experiment->agents[match->agents[role == ROLE_OPPONENT]];
}

static struct factor read_factor(const struct search *search, enum role role, const char *key)
{
    static const char *const prefixes[] = {"", "agent.", "opponent."};
    size_t count = (size_t)search->selection->count;
    struct factor factor = {.name = pool_format(search->pool, "%s%s", prefixes[role], key),
                            .labels = memory_alloc(count, sizeof *factor.labels),
                            .levels = memory_alloc(count, sizeof *factor.levels)};
    struct map seen = {0};
    for (int i = 0; i < search->selection->count; i++) {
        const struct listing *listing = listing_of(search->selection, i, role);
        const struct param_value *value = listing ? recipe_value(listing->recipe, key) : NULL;
        int *place = value ? map_at(&seen, hash_text(0, value->text)) : NULL;
        if (place && *place == 0) {
            factor.labels[factor.level_count++] = value->text;
            *place = factor.level_count;
        }
        factor.levels[i] = place ? *place - 1 : LEVEL_NONE;
    }
    map_free(&seen);
    return factor;
}

static void *pool_copy(struct pool *pool, const void *items, int count, size_t size)
{
    return memcpy(pool_alloc(pool, (size_t)count, size), items, (size_t)count * size);
}

static void keep_factor(struct search *search, struct factor factor)
{
    struct pool *pool = search->pool;
    int count = search->selection->count;
    for (struct factor *twin = search->found; twin && twin < search->found + search->count;
         twin++) {
        if (memcmp(twin->levels, factor.levels, (size_t)count * sizeof(int)) != 0)
            continue;
        twin->name = pool_format(pool, "%s, %s", twin->name, factor.name);
        for (int level = 0; level < twin->level_count; level++)
            twin->labels[level] =
                pool_format(pool, "%s, %s", twin->labels[level], factor.labels[level]);
        return;
    }
    factor.labels = pool_copy(pool, factor.labels, factor.level_count, sizeof *factor.labels);
    factor.levels = pool_copy(pool, factor.levels, count, sizeof *factor.levels);
    search->found = memory_extend(search->found, (size_t)search->count, sizeof factor);
    search->found[search->count++] = factor;
}

static void try_parameters(struct search *search, enum role role, const struct recipe *recipe)
{
    for (int i = 0; i < recipe->value_count; i++) {
        const char *key = recipe->values[i].key;
        if ((*map_at(&search->tried, hash_text(role, key)))++)
            continue;
        struct factor factor = read_factor(search, role, key);
        if (factor.level_count > 1)
            keep_factor(search, factor);
        free(factor.labels);
        free(factor.levels);
    }
}

/* A cell is a sum of these, so that one level can be exchanged for another. */
static uint64_t hash_level(const struct factors *factors, const struct factor *factor, int level)
{
    return hash_join(hash_join(0, (uint64_t)(factor - factors->items)), (uint64_t)level);
}

struct factors factors_find(const struct selection *selection, struct pool *pool)
{
    struct search search = {selection, pool};
    struct factors factors = {
        .cells = pool_alloc(pool, (size_t)selection->count, sizeof *factors.cells)};
    for (enum role role = ROLE_VARIANT; role < ROLE_COUNT; role++) {
        for (int i = 0; i < selection->count; i++) {
            const struct listing *listing = listing_of(selection, i, role);
            if (!listing)
                continue;
            try_parameters(&search, role, listing->recipe);
            factors.cells[i] += hash_text(hash_text(role, listing->name), listing->recipe->name);
        }
    }
    factors.count = search.count;
    if (search.found)
        factors.items = pool_copy(pool, search.found, search.count, sizeof *search.found);
    for (int f = 0; f < factors.count; f++)
        for (int i = 0; i < selection->count; i++)
            factors.cells[i] += hash_level(&factors, &factors.items[f], factors.items[f].levels[i]);
    free(search.found);
    map_free(&search.tried);
    return factors;
}

uint64_t factors_cell_at(const struct factors *factors, int index, const struct factor *factor,
                         int level)
{
    return factors->cells[index] - hash_level(factors, factor, factor->levels[index]) +
           hash_level(factors, factor, level);
}
