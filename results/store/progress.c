#include "results/store/groups.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

/* A whole-number member of struct match that /progress holds as it is. */
struct member {
    const char *name, *description;
    size_t offset, size;
};

#define MEMBER(name, member, description)                                                      \
    {                                                                                          \
        name, description, offsetof(struct match, member), sizeof(((struct match *)0)->member) \
    }

static const struct member members[] = {
    MEMBER("target", target, "trials that the config asks for"),
    MEMBER("outside", outside, "1 if an agent is another program"),
    MEMBER("cores", cores, "cores that a trial keeps busy"),
    MEMBER("measured", progress.measured_trials, "trials that have been measured"),
    MEMBER("referee", progress.referee_key, "hash of the referee that measured them"),
    MEMBER("kept", progress.kept_trials, "trials that have a row in /trials"),
    MEMBER("keep", progress.keep, "what is kept: 0 a summary, 1 trials, 2 moves"),
    MEMBER("last_result", progress.outcomes.tail,
           "of the last trial: side 0 lost 0, drew 1, won 2"),
};

static void add_played(struct table *table, const struct experiment *experiment, int entrant)
{
    struct pool *pool = &table->pool;
    const char **pinned =
        table_add_texts(table, entrant_column("pinned", entrant, pool), "pinned spec, as played");
    const char **identity =
        table_add_texts(table, entrant_column("identity", entrant, pool), "identity, as played");
    int64_t *revision =
        table_add_integers(table, entrant_column("revision", entrant, pool), "revision, as played");
    int64_t *instances = table_add_integers(
        table, entrant_column("max_instances", entrant, pool),
        pool_format(pool, "copies of %c on a host; 0 for any number", 'A' + entrant));
    for (int row = 0; row < experiment->match_count; row++) {
        const struct recipe *recipe = experiment->matches[row].played[entrant];
        instances[row] = experiment->matches[row].max_instances[entrant];
        if (!recipe)
            continue;
        pinned[row] = recipe->pinned;
        identity[row] = recipe->identity;
        revision[row] = recipe->revision;
    }
}

static void add_payoff_terms(struct table *table, const struct experiment *experiment)
{
    double *least =
        table_add_reals(table, "payoff_least", "that a seat can get, and a forfeit does");
    double *most = table_add_reals(table, "payoff_most", "that a seat can get");
    double *even = table_add_reals(table, "payoff_even", "what each seat gets from a capped trial");
    double *unit = table_add_reals(table, "payoff_unit", "of the payoffs in /tallies");
    const char **loose =
        table_add_texts(table, "loose", "payoffs of an unfinished rotation, by trial and seat");
    for (int row = 0; row < experiment->match_count; row++) {
        const struct match *match = &experiment->matches[row];
        if (!match_goes_by_payoffs(match))
            continue;
        least[row] = match->payoff_range.least;
        most[row] = match->payoff_range.most;
        even[row] = match->payoff_range.even;
        unit[row] = payoff_unit(match->payoff_range);
        for (struct reader in = reader_over(&match->progress.loose); in.left > 0 && !in.failed;)
            loose[row] = pool_format(&table->pool, "%s%s%.17g", loose[row], *loose[row] ? " " : "",
                                     reader_real(&in));
    }
}

static void write_cpu(struct hdf *hdf, const struct experiment *experiment, int entrants)
{
    struct table table = {.row_count = (size_t)experiment->match_count};
    for (int entrant = 0; entrant < entrants; entrant++) {
        double *cpu = table_add_reals(&table, entrant_column("cpu", entrant, &table.pool),
                                      "CPU seconds that the agent spent choosing its moves");
        for (int row = 0; row < experiment->match_count; row++) {
            const struct match *match = &experiment->matches[row];
            if (entrant < match->seats)
                cpu[row] = match->progress.cpu[match->order.side_of[entrant]];
        }
    }
    hdf_write_table(hdf, "/run/matches", &table);
    table_free(&table);
}

#define ENGINES "/run/engines"

static void write_engine_names(struct hdf *hdf, const struct experiment *experiment)
{
    struct table table = {.row_count = (size_t)experiment->engine_name_count};
    const char **identity = table_add_texts(&table, "identity", "of an agent, as played");
    const char **name = table_add_texts(&table, "name", "what its program calls itself");
    for (size_t row = 0; row < table.row_count; row++) {
        identity[row] = experiment->engine_names[row].identity;
        name[row] = experiment->engine_names[row].name;
    }
    if (table.row_count > 0)
        hdf_write_table(hdf, ENGINES, &table);
    table_free(&table);
}

static void read_engine_names(struct hdf *hdf, struct experiment *experiment)
{
    struct table table = hdf_read_table(hdf, ENGINES, NULL);
    const char *const *identity = hdf_texts(hdf, &table, "identity");
    const char *const *name = hdf_texts(hdf, &table, "name");
    for (size_t row = 0; row < table.row_count; row++)
        experiment_name_engine(experiment, (struct engine_name){identity[row], name[row]});
    table_free(&table);
}

void progress_write(struct hdf *hdf, const struct experiment *experiment)
{
    struct table table = {.row_count = (size_t)experiment->match_count};
    for (const struct member *member = members; member < members + COUNT_OF(members); member++) {
        int64_t *values = table_add_integers(&table, member->name, member->description);
        for (int row = 0; row < experiment->match_count; row++) {
            values[row] = 0;
            memcpy(&values[row], (char *)&experiment->matches[row] + member->offset, member->size);
        }
    }
    const char **stream = table_add_texts(&table, "stream", "a word that sets its trials apart");
    int64_t *side_of_a = table_add_integers(&table, "side_a", "A's side in /tallies");
    const char **failure = table_add_texts(&table, "failure", "why a trial cannot be played");
    int64_t *failed_trial = table_add_integers(&table, "failed_trial", "that trial");
    for (int row = 0; row < experiment->match_count; row++) {
        const struct match *match = &experiment->matches[row];
        stream[row] = match->stream;
        side_of_a[row] = match->order.side_of[0];
        if (match->progress.failure) {
            failure[row] = match->progress.failure;
            failed_trial[row] = match->progress.failed_trial;
        }
    }
    int entrants = experiment_entrant_columns(experiment);
    for (int entrant = 0; entrant < entrants; entrant++)
        add_played(&table, experiment, entrant);
    if (experiment_has_payoffs(experiment))
        add_payoff_terms(&table, experiment);
    hdf_write_table(hdf, "/progress", &table);
    table_free(&table);
    write_cpu(hdf, experiment, entrants);
    write_engine_names(hdf, experiment);
}

/* The columns that give back the matches. */
struct match_columns {
    const int64_t *members[COUNT_OF(members)];
    const int64_t *variant, *active, *reproducible, *failed_trial;
    const char *const *stream, *const *failure, *const *verdict;
    const double *llr;
    struct entrant_columns {
        const int64_t *agent, *revision, *max_instances;
        const char *const *spec, *const *pinned, *const *identity;
        const double *cpu;
    } entrants[MAX_SEATS];
    int entrant_count;

    /* NULL unless some match goes by payoffs. */
    const int64_t *stakes;
    const double *least, *most, *even;
    const char *const *loose;
};

enum { MATCHES, PROGRESS, CPU, TABLES };

static struct match_columns find_columns(struct hdf *hdf, struct table tables[TABLES])
{
    struct match_columns columns = {
        .variant = hdf_integers(hdf, &tables[MATCHES], "variant"),
        .active = hdf_integers(hdf, &tables[MATCHES], "active"),
        .reproducible = hdf_integers(hdf, &tables[MATCHES], "reproducible"),
        .verdict = hdf_texts(hdf, &tables[MATCHES], "verdict"),
        .llr = hdf_reals(hdf, &tables[MATCHES], "llr"),
        .stream = hdf_texts(hdf, &tables[PROGRESS], "stream"),
        .failure = hdf_texts(hdf, &tables[PROGRESS], "failure"),
        .failed_trial = hdf_integers(hdf, &tables[PROGRESS], "failed_trial"),
    };
    for (int i = 0; i < COUNT_OF(members); i++)
        columns.members[i] = hdf_integers(hdf, &tables[PROGRESS], members[i].name);
    struct pool *pool = &tables[MATCHES].pool;
    for (int i = 0; i < MAX_SEATS; i++) {
        if (i >= 2 && !table_column(&tables[PROGRESS], entrant_column("pinned", i, pool)))
            break;
        columns.entrants[columns.entrant_count++] = (struct entrant_columns){
            .agent = hdf_integers(hdf, &tables[MATCHES], entrant_column("agent", i, pool)),
            .spec = hdf_texts(hdf, &tables[MATCHES], entrant_column("spec", i, pool)),
            .revision = hdf_integers(hdf, &tables[PROGRESS], entrant_column("revision", i, pool)),
            .max_instances =
                hdf_integers(hdf, &tables[PROGRESS], entrant_column("max_instances", i, pool)),
            .pinned = hdf_texts(hdf, &tables[PROGRESS], entrant_column("pinned", i, pool)),
            .identity = hdf_texts(hdf, &tables[PROGRESS], entrant_column("identity", i, pool)),
            .cpu = hdf_reals(hdf, &tables[CPU], entrant_column("cpu", i, pool)),
        };
    }
    if (table_column(&tables[PROGRESS], "loose")) {
        columns.stakes = hdf_integers(hdf, &tables[MATCHES], "stakes");
        columns.least = hdf_reals(hdf, &tables[PROGRESS], "payoff_least");
        columns.most = hdf_reals(hdf, &tables[PROGRESS], "payoff_most");
        columns.even = hdf_reals(hdf, &tables[PROGRESS], "payoff_even");
        columns.loose = hdf_texts(hdf, &tables[PROGRESS], "loose");
    }
    return columns;
}

static const struct recipe *played_recipe(struct experiment *experiment,
                                          const struct entrant_columns *played, size_t row)
{
    const struct recipe *listed = experiment->agents[played->agent[row]].recipe;
    if (listed->revision == played->revision[row] &&
        strcmp(listed->pinned, played->pinned[row]) == 0 &&
        strcmp(listed->spec, played->spec[row]) == 0)
        return listed;
    struct recipe *recipe = pool_alloc(&experiment->pool, 1, sizeof *recipe);
    *recipe = *listed;
    recipe->revision = (int)played->revision[row];
    recipe->spec = pool_text(&experiment->pool, played->spec[row]);
    recipe->pinned = pool_text(&experiment->pool, played->pinned[row]);
    recipe->identity = pool_text(&experiment->pool, played->identity[row]);
    return recipe;
}

static bool read_payoff_terms(struct match *match, const struct match_columns *columns, size_t row)
{
    match->has_stakes = columns->stakes[row] == 1;
    if (!match_goes_by_payoffs(match))
        return true;
    match->payoff_range =
        (struct payoff_range){columns->least[row], columns->most[row], columns->even[row]};
    int count = 0;
    char *end = NULL;
    for (const char *at = columns->loose[row]; *at; at = end, count++) {
        bytes_put_real(&match->progress.loose, strtod(at, &end));
        if (end == at)
            return false;
    }
    return match->payoff_range.least < match->payoff_range.most && count % match->seats == 0 &&
           count < match->seats * match->seats;
}

static bool read_match(struct experiment *experiment, const struct match_columns *columns,
                       size_t row)
{
    const char *stream = columns->stream[row];
    struct match match = {.variant = (int)columns->variant[row],
                          .stream = *stream ? pool_text(&experiment->pool, stream) : "",
                          .active = columns->active[row],
                          .reproducible = columns->reproducible[row]};
    for (; match.seats < columns->entrant_count; match.seats++) {
        const struct entrant_columns *entrant = &columns->entrants[match.seats];
        int64_t agent = entrant->agent[row];
        if (agent == AGENT_NONE && match.seats > 0)
            break;
        if (agent < 0 || agent >= experiment->agent_count)
            return false;
        match.agents[match.seats] = (int)agent;
        match.played[match.seats] = played_recipe(experiment, entrant, row);
        match.max_instances[match.seats] = (int)entrant->max_instances[row];
    }
    for (int i = 0; i < COUNT_OF(members); i++)
        memcpy((char *)&match + members[i].offset, &columns->members[i][row], members[i].size);
    struct progress *progress = &match.progress;
    match.keeps_searches = progress->keep == KEEP_SEARCH;
    if (*columns->failure[row])
        progress->failure = pool_text(&experiment->pool, columns->failure[row]);
    progress->failed_trial = columns->failed_trial[row];
    progress->judgement.llr = columns->llr[row];
    if (match.variant < 0 || match.variant >= experiment->variant_count ||
        (unsigned)progress->outcomes.tail > 2 ||
        !verdict_from_name(columns->verdict[row], &progress->judgement.verdict) ||
        experiment_add_match(experiment, match) < 0)
        return false;
    struct match *added = &experiment->matches[row];
    for (int entrant = 0; entrant < added->seats; entrant++)
        added->progress.cpu[added->order.side_of[entrant]] = columns->entrants[entrant].cpu[row];
    return columns->stakes ? read_payoff_terms(added, columns, row) : added->seats <= 2;
}

/* /matches has many columns, and few of them are needed. */
static struct table read_needed_columns(struct hdf *hdf)
{
    enum { ALWAYS = 5 };
    const char *names[ALWAYS + 2 * MAX_SEATS + 2] = {"variant", "active", "reproducible", "verdict",
                                                     "llr"};
    int count = ALWAYS;
    struct pool pool = {0};
    for (int i = 0; i < MAX_SEATS; i++) {
        if (hdf_has(hdf, entrant_column("/matches/agent", i, &pool))) {
            names[count++] = entrant_column("agent", i, &pool);
            names[count++] = entrant_column("spec", i, &pool);
        }
    }
    names[count] = hdf_has(hdf, "/matches/stakes") ? "stakes" : NULL;
    struct table table = hdf_read_table(hdf, "/matches", names);
    pool_free(&pool);
    return table;
}

void progress_read(struct hdf *hdf, struct experiment *experiment)
{
    struct table tables[TABLES] = {read_needed_columns(hdf), hdf_read_table(hdf, "/progress", NULL),
                                   hdf_read_table(hdf, "/run/matches", NULL)};
    size_t count = tables[MATCHES].row_count;
    if (tables[PROGRESS].row_count != count || tables[CPU].row_count != count)
        hdf_reject(hdf, "/progress");
    struct match_columns columns = find_columns(hdf, tables);
    for (size_t row = 0; row < count && !hdf->failed; row++)
        if (!read_match(experiment, &columns, row))
            hdf_reject(hdf, "/matches");
    for (int i = 0; i < TABLES; i++)
        table_free(&tables[i]);
    if (hdf_has(hdf, ENGINES))
        read_engine_names(hdf, experiment);
}
