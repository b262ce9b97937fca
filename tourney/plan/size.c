#include "tourney/plan/size.h"

#include <math.h>

/* Looking at so many pairs takes a fraction of a second. */
#define MOST_PAIRS_BEFORE_SAME 5e7

static const char *size_text(double size, char out[NUMBER_TEXT_SIZE])
{
    if (size < 1e15)
        return text_from_count((int64_t)size, out);
    snprintf(out, NUMBER_TEXT_SIZE, "%.0e", fmin(size, 1e300));
    return out;
}

static const struct entry *largest_entry(const struct entry_list *list, const struct entry *largest)
{
    for (const struct entry *entry = list->entries; entry < list->entries + list->count; entry++)
        largest = entry->sweep.size > largest->sweep.size ? entry : largest;
    return largest;
}

bool plan_refuse_size(const struct config *config, double matches, struct error *error)
{
    const struct entry *largest =
        largest_entry(&config->agents, largest_entry(&config->games, config->games.entries));
    char sizes[4][NUMBER_TEXT_SIZE];
    node_refuse(largest->node, error,
                "too many matches: %s, from %s variant%s and %s agent%s, and the limit is %s; "
                "sweep fewer values, or sweep them together",
                size_text(matches, sizes[0]), size_text(config->games.size, sizes[1]),
                config->games.size == 1 ? "" : "s", size_text(config->agents.size, sizes[2]),
                config->agents.size == 1 ? "" : "s", size_text(MAX_MATCHES, sizes[3]));
    return config->pairing.kind == PAIRING_ROUND_ROBIN && config->agents.size > 20 &&
           error_append(error, ", or try pairing = { random = 20; }");
}

/* Of the entry's first variant; 2 if that cannot be opened. */
static int seats_of(const struct entry *game)
{
    struct pool pool = {0};
    struct error unused;
    const struct recipe *recipe =
        combination_resolve((struct combination){game, 0}, NULL, &pool, &unused);
    struct variant *variant =
        recipe ? variant_open_pinned(game->source.registry, recipe->pinned, &unused) : NULL;
    int seats = variant ? variant->players : 2;
    variant_close(variant);
    pool_free(&pool);
    return seats;
}

static double matches_on_variant(const struct config *config, int seats)
{
    if (seats == 1)
        return config->agents.size;
    double matches = pairing_estimate(&config->pairing, &config->agents, seats);
    return config->pairing.same && matches <= MOST_PAIRS_BEFORE_SAME ? 1 : fmax(matches, 1);
}

bool plan_check_tables(const struct config *config, int seats, struct error *error)
{
    double matches = matches_on_variant(config, seats);
    return matches <= MAX_MATCHES || plan_refuse_size(config, matches, error);
}

bool plan_check_size(const struct config *config, struct error *error)
{
    const struct entry_list *games = &config->games;
    double agents = config->agents.size;
    if (games->size * fmax(matches_on_variant(config, 2), agents) <= MAX_MATCHES)
        return true;
    double matches = 0;
    for (const struct entry *game = games->entries; game < games->entries + games->count; game++)
        matches += game->sweep.size * matches_on_variant(config, seats_of(game));
    return fmax(matches, agents) <= MAX_MATCHES ||
           plan_refuse_size(config, fmax(matches, agents), error);
}
