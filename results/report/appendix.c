#include "results/report/appendix.h"

#include "base/map.h"
#include "base/text.h"
#include "base/version.h"

#include <inttypes.h>
#include <jansson.h>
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

/* Those that a file holds only where they are set, such as clocks, books and adjudication. */
static void add_other_settings(struct appendix *appendix)
{
    struct settings defaults = settings_default();
    char *texts[] = {settings_to_text(&appendix->selection->experiment->settings),
                     settings_to_text(&defaults)};
    json_t *all = json_loads(texts[0], 0, NULL);
    json_t *usual = json_loads(texts[1], 0, NULL);
    for (void *at = json_object_iter(all); at; at = json_object_iter_next(all, at)) {
        const char *key = json_object_iter_key(at);
        if (json_object_get(usual, key) || strcmp(key, "anchor") == 0)
            continue;
        char *value =
            json_dumps(json_object_iter_value(at), JSON_ENCODE_ANY | JSON_REAL_PRECISION(6));
        add(appendix, pool_text(appendix->pool, key), pool_text(appendix->pool, value));
        free(value);
    }
    json_decref(all);
    json_decref(usual);
    free(texts[0]);
    free(texts[1]);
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
        !settings_have_openings(settings)
            ? "none"
            : pool_format(pool, "%s%s%s", book ? book->name : "", book ? ", then " : "",
                          counted(settings->opening_plies, "random ply", "random plies", pool)));
    add(appendix, "capped after", counted(settings->max_plies, "ply", "plies", pool));
    if (settings->measured > 0)
        add(appendix, "referee",
            pool_format(pool, "%d playouts, margin %g", settings->referee.playouts,
                        settings->referee.margin));
    if (settings->measured > 0 && *settings->referee.agent)
        add(appendix, "referee's agent", settings->referee.agent);
    if (settings->anchor >= 0 && settings->anchor < experiment->agent_count)
        add(appendix, "anchor", experiment->agents[settings->anchor].label);
    add_other_settings(appendix);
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

/* An outside engine's pinned spec seals each of its files, as HASH:STAMP:PATH. */
static void add_sealed_files(struct appendix *appendix, const struct recipe *agent)
{
    enum { HASH = SHA256_TEXT_SIZE - 1, STAMP = 16 };
    for (const char *at = agent->pinned; *at;) {
        size_t length = strspn(at, "0123456789abcdef");
        if (length == HASH && at[HASH] == ':' && strcspn(at + HASH + 1, ":") == STAMP &&
            at[HASH + 1 + STAMP]) {
            const char *path = at + HASH + STAMP + 2;
            const char *name = basename(pool_span(appendix->pool, path, strcspn(path, " ,\"")));
            add(appendix, "", pool_format(appendix->pool, "%s sha256:%.*s", name, HASH, at));
        }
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
            if (!overrides[agent]) {
                const char *name =
                    experiment_engine_name(experiment, match->played[entrant]->identity);
                overrides[agent] = name ? pool_format(pool, "; calls itself %s", name) : "";
            }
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
        add_sealed_files(appendix, listing->recipe);
    }
    print_part(appendix, "agent", "algorithm");
}

static void add_file(struct appendix *appendix, const char *name, const char *sha256)
{
    add(appendix, name, pool_format(appendix->pool, "sha256:%s", sha256));
}

static void print_files(struct appendix *appendix)
{
    const struct store *store = appendix->store;
    char sha256[SHA256_TEXT_SIZE];
    sha256_of_bytes(store->experiment.config, strlen(store->experiment.config), sha256);
    if (*store->experiment.config)
        add_file(appendix, "the config", sha256);
    for (int i = 0; i < store->inputs.count; i++)
        add_file(appendix, store->inputs.items[i]->name, store->inputs.items[i]->sha256);
    for (int i = 0; i < store->plugin_count; i++)
        add_file(appendix, basename(store->plugins[i].path), store->plugins[i].sha256);
    print_part(appendix, "file", "hash");
}

/* Hosts that are alike but for their names share a line. */
static void add_machines(struct appendix *appendix, const char *machines)
{
    struct map counts = {0};
    for (int pass = 0; pass < 2; pass++) {
        char *rest = NULL;
        for (char *line = strtok_r(pool_text(appendix->pool, machines), "\n", &rest); line;
             line = strtok_r(NULL, "\n", &rest)) {
            char *facts = strchrnul(line, '\t');
            int *count = map_at(&counts, hash_text(0, facts));
            *count += pass == 0;
            if (pass == 0 || *count == 0)
                continue;
            const char *text = counted(*count, "host", "hosts", appendix->pool);
            char *more = NULL;
            for (char *fact = strtok_r(facts, "\t", &more); fact;
                 fact = strtok_r(NULL, "\t", &more))
                text = pool_format(appendix->pool, "%s; %s", text, fact);
            add(appendix, "", text);
            *count = 0;
        }
    }
    map_free(&counts);
}

static void print_launches(struct appendix *appendix)
{
    for (int i = 0; i < appendix->store->launch_count; i++) {
        const struct launch_record *launch = &appendix->store->launches[i];
        add(appendix, launch->started,
            pool_format(appendix->pool, "Marathon %s on %s", launch->version, launch->hosts));
        add_machines(appendix, launch->machines);
    }
    print_part(appendix, "launch", "played by");
}

static const char *methods_of_wins(const struct settings *settings, struct pool *pool)
{
    bool sequential = settings->stop.kind == STOP_SPRT || settings->stop.kind == STOP_DESIGN;
    return pool_format(
        pool,
        "A draw or a capped trial scores half, and a forfeit is a loss. Intervals are 95%%: normal "
        "over the pairs' five outcomes, and Wilson's where that fails. Significance is at 5%%, by "
        "a "
        "two-sided %s on the pairs, with Holm's correction. Ratings are a Bradley-Terry fit by "
        "maximum likelihood, with a first-move advantage for each variant, %s. ",
        sequential ? "test that allows for early stopping" : "sign-flip test",
        settings->anchor < 0 ? "about a mean of zero" : "from an anchor at zero");
}

static const char *methods_of_payoffs(const struct settings *settings, struct pool *pool)
{
    return pool_format(
        pool,
        "With stakes or more than two seats, agents are ranked by mean payoff, and each rotation "
        "is "
        "one sample and takes another order around the table. A forfeit gets the least payoff, and "
        "all other seats an equal one. Intervals of payoffs are 95%%: Student's with stakes, and "
        "otherwise from the binomial deviance. Leads are tested at 5%% by %s, with Bonferroni's "
        "correction for all pairs of agents on a variant. Ratings from more than two seats are "
        "Plackett-Luce strengths, fitted by rank breaking. ",
        settings->stop.kind == STOP_DESIGN ? "a test that allows for early stopping"
                                           : "a two-sided t test");
}

static void print_methods(const struct appendix *appendix)
{
    const struct settings *settings = &appendix->selection->experiment->settings;
    bool reproducible = true;
    int by_payoffs = 0;
    int of_people = 0;
    for (int i = 0; i < appendix->selection->count; i++) {
        const struct match *match = selection_match(appendix->selection, i);
        reproducible &= match->reproducible || match->has_people;
        by_payoffs += match_goes_by_payoffs(match);
        of_people += match->has_people;
    }
    const char *text = pool_format(
        appendix->pool,
        "Trials come in rotations that share an opening and chance, in which each agent takes each "
        "seat; with two seats, these are pairs. %s%s%s",
        by_payoffs < appendix->selection->count ? methods_of_wins(settings, appendix->pool) : "",
        by_payoffs > 0 ? methods_of_payoffs(settings, appendix->pool) : "",
        reproducible ? "The config and its seed give the same trials on any number of processors."
                     : "Matches with a clock or an outside engine cannot be repeated exactly, so "
                       "the results file holds their moves.");
    if (of_people < appendix->selection->count)
        page_body_text(appendix->page, text);
    if (of_people > 0)
        page_body_text(
            appendix->page,
            "People chose their seats, played from the start, and saw the referee's lead. Only "
            "their finished games count, and those with a hint or an undo are marked as assisted. "
            "Their scores and payoffs are means over the seats. With two seats, a score's interval "
            "joins the seats' Wilson intervals, and a normal test with a continuity correction "
            "asks whether it is a half. Their ratings come from a Bradley-Terry fit, with a "
            "first-move advantage for two seats, and equal weight for each seat at a larger "
            "table.");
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
