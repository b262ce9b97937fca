#include "results/report/appendix.h"

#include "base/text.h"
#include "base/version.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Each part is a table of two columns. */
struct appendix {
    const struct selection *selection;
    const struct store *store;
    const struct page *page;
    const char *(*rows)[2]; /* of the part so far */
    size_t row_count;
    struct pool *pool;
};

static void add(struct appendix *appendix, const char *name, const char *text)
{
    appendix->rows = memory_extend(appendix->rows, appendix->row_count, sizeof *appendix->rows);
    appendix->rows[appendix->row_count][0] = name;
    appendix->rows[appendix->row_count++][1] = text;
}

static void print_part(struct appendix *appendix, const char *first, const char *second)
{
    struct table table = {.row_count = appendix->row_count};
    for (size_t i = 0; i < 2; i++) {
        const char **texts = table_add_texts(&table, i ? second : first, "");
        for (size_t row = 0; row < table.row_count; row++)
            texts[row] = appendix->rows[row][i];
    }
    if (table.row_count > 0) {
        page_table(appendix->page, &table);
        page_gap(appendix->page);
    }
    table_free(&table);
    free(appendix->rows);
    appendix->rows = NULL;
    appendix->row_count = 0;
}

static const char *describe_stop(const struct stop_rule *rule, struct pool *pool)
{
    const char *bands = "";
    switch (rule->kind) {
    case STOP_SPRT:
        return pool_format(pool, "SPRT of %g against %g %sElo, alpha %g, beta %g", rule->elo0,
                           rule->elo1, rule->normalized ? "normalised " : "", rule->alpha,
                           rule->beta);
    case STOP_PRECISION:
        return pool_format(pool, "once the score is known to within %g", rule->precision);
    case STOP_DESIGN:
        for (const struct band *band = rule->bands; band < rule->bands + rule->band_count; band++)
            bands = pool_format(pool, "%s%s %s %g to %g", bands, *bands ? "," : "", band->measure,
                                band->low, band->high);
        return pool_format(pool, "once inside or outside of%s", bands);
    case STOP_NEVER:
        break;
    }
    return "never";
}

static void print_settings(struct appendix *appendix, const char *where)
{
    const struct experiment *experiment = appendix->selection->experiment;
    const struct settings *settings = &experiment->settings;
    const struct input *book = inputs_find(&appendix->store->inputs, settings->openings);
    struct pool *pool = appendix->pool;
    int64_t trials = 0;
    int open = 0;
    for (int i = 0; i < appendix->selection->count; i++) {
        const struct match *match = selection_match(appendix->selection, i);
        trials += match->progress.outcomes.trials;
        open += match_status(experiment, match) != MATCH_DONE;
    }
    add(appendix, "name", experiment->name);
    add(appendix, "analysed by", "Marathon " MARATHON_VERSION);
    add(appendix, "played",
        pool_format(pool, "%s in %s", counted(trials, "trial", "trials", pool),
                    counted(appendix->selection->count, "match", "matches", pool)));
    if (open > 0)
        add(appendix, "not finished", counted(open, "match", "matches", pool));
    if (where)
        add(appendix, "only where", where);
    add(appendix, "seed", pool_format(pool, "%" PRId64, settings->seed));
    add(appendix, "trials a match", counted(settings->trials, "at most", "at most", pool));
    add(appendix, "stopped early", describe_stop(&settings->stop, pool));
    add(appendix, "openings",
        pool_format(pool, "%s%s%s", book ? book->name : "", book ? ", then " : "",
                    counted(settings->opening_plies, "random ply", "random plies", pool)));
    add(appendix, "capped after", counted(settings->max_plies, "ply", "plies", pool));
    if (settings->measured > 0)
        add(appendix, "referee",
            pool_format(pool, "%d playouts, margin %g", settings->referee.playouts,
                        settings->referee.margin));
    print_part(appendix, "experiment", "");
}

/* With the defaults too, which a later release may not share. */
static const char *describe_recipe(const struct recipe *recipe, struct pool *pool)
{
    const char *text = pool_format(pool, "%s, revision %d", recipe->name, recipe->revision);
    for (int i = 0; i < recipe->value_count; i++)
        if (*recipe->values[i].text)
            text = pool_format(pool, "%s%s %s=%s", text, i ? "," : ":", recipe->values[i].key,
                               recipe->values[i].text);
    return text;
}

/* An identity names each file, program and plugin by its hash. */
static void add_hashes(struct appendix *appendix, const struct listing *listing)
{
    enum { LENGTH = SHA256_TEXT_SIZE - 1 };
    for (const char *at = listing->recipe->identity; *at;) {
        size_t length = strspn(at, "0123456789abcdef");
        const char *hash = pool_span(appendix->pool, at, length);
        if (length == LENGTH && !inputs_find(&appendix->store->inputs, hash))
            add(appendix, "", pool_format(appendix->pool, "code with SHA-256 %s", hash));
        at += length ? length : 1;
    }
}

static void print_variants(struct appendix *appendix)
{
    int count = 0;
    const struct selection *parts =
        selection_by_variant(appendix->selection, appendix->pool, &count);
    for (int i = 0; i < count; i++) {
        const struct listing *variant =
            &appendix->selection->experiment->variants[selection_match(&parts[i], 0)->variant];
        add(appendix, variant->label, describe_recipe(variant->recipe, appendix->pool));
        add_hashes(appendix, variant);
    }
    print_part(appendix, "variant", "rules");
}

/* Those of the selection, each with the variants on which it is played otherwise. */
static void print_agents(struct appendix *appendix)
{
    const struct experiment *experiment = appendix->selection->experiment;
    struct pool *pool = appendix->pool;
    const char **overrides = pool_alloc(pool, (size_t)experiment->agent_count, sizeof *overrides);
    int *last_variants = pool_alloc(pool, (size_t)experiment->agent_count, sizeof *last_variants);
    for (int i = 0; i < appendix->selection->count; i++) {
        const struct match *match = selection_match(appendix->selection, i);
        for (int entrant = 0; entrant < match->seats; entrant++) {
            int agent = match->agents[entrant];
            const char *spec = match->played[entrant]->spec;
            bool is_new = !overrides[agent] || last_variants[agent] != match->variant;
            overrides[agent] = overrides[agent] ? overrides[agent] : "";
            last_variants[agent] = match->variant;
            if (is_new && strcmp(spec, experiment->agents[agent].recipe->spec) != 0)
                overrides[agent] = pool_format(pool, "%s; on %s: %s", overrides[agent],
                                               experiment->variants[match->variant].label, spec);
        }
    }
    for (int agent = 0; agent < experiment->agent_count; agent++) {
        const struct listing *listing = &experiment->agents[agent];
        if (!overrides[agent])
            continue;
        add(appendix, listing->label,
            pool_format(pool, "%s%s", describe_recipe(listing->recipe, pool), overrides[agent]));
        add_hashes(appendix, listing);
    }
    print_part(appendix, "agent", "algorithm");
}

static void print_files(struct appendix *appendix)
{
    const struct store *store = appendix->store;
    char *sha256 = pool_alloc(appendix->pool, SHA256_TEXT_SIZE, 1);
    sha256_of_bytes(store->experiment.config, strlen(store->experiment.config), sha256);
    if (*store->experiment.config)
        add(appendix, "the config", sha256);
    for (int i = 0; i < store->inputs.count; i++)
        add(appendix, store->inputs.items[i]->name, store->inputs.items[i]->sha256);
    for (int i = 0; i < store->plugin_count; i++)
        add(appendix, basename(store->plugins[i].path), store->plugins[i].sha256);
    print_part(appendix, "file", "SHA-256");
}

static void print_launches(struct appendix *appendix)
{
    for (int i = 0; i < appendix->store->launch_count; i++) {
        const struct launch_record *launch = &appendix->store->launches[i];
        add(appendix, launch->started,
            pool_format(appendix->pool, "Marathon %s on %s", launch->version, launch->hosts));
    }
    print_part(appendix, "launch", "played by");
}

static void print_methods(const struct appendix *appendix)
{
    const struct settings *settings = &appendix->selection->experiment->settings;
    bool reproducible = true;
    for (int i = 0; i < appendix->selection->count; i++)
        reproducible &= selection_match(appendix->selection, i)->reproducible;
    bool sequential = settings->stop.kind == STOP_SPRT || settings->stop.kind == STOP_DESIGN;
    const char *text = pool_format(
        appendix->pool,
        "Trials come in rotations that share an opening and chance, in which each agent takes each "
        "seat; with two seats, these are pairs. A draw or a capped trial scores half, and a "
        "forfeit is a loss. Intervals are 95%%: normal over the pairs' five outcomes, and Wilson's "
        "where that fails. Significance is at 5%%, by a two-sided %s on the pairs, with Holm's "
        "correction. Ratings are a Bradley-Terry fit by maximum likelihood, with a first-move "
        "advantage for each variant, %s. %s",
        sequential ? "test that allows for early stopping" : "sign-flip test",
        settings->anchor < 0 ? "about a mean of zero" : "from an anchor at zero",
        reproducible ? "The config and its seed give the same trials on any number of processors."
                     : "Matches with a clock or an outside engine cannot be repeated exactly, so "
                       "the results file holds their moves.");
    page_body_text(appendix->page, text);
}

void report_appendix(struct report *report, const struct store *store, const struct page *page)
{
    struct appendix appendix = {&report->selection, store, page, .pool = &report->pool};
    print_settings(&appendix, report->where);
    print_variants(&appendix);
    print_agents(&appendix);
    print_files(&appendix);
    print_launches(&appendix);
    print_methods(&appendix);
}
