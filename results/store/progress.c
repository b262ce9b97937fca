#include "results/store/groups.h"

#include <stddef.h>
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
    MEMBER("max_instances_a", max_instances[0], "copies of A on a host; 0 for any number"),
    MEMBER("max_instances_b", max_instances[1], "copies of B on a host; 0 for any number"),
    MEMBER("measured", progress.measured_trials, "trials that have been measured"),
    MEMBER("referee", progress.referee_key, "hash of the referee that measured them"),
    MEMBER("kept", progress.kept_trials, "trials that have a row in /trials"),
    MEMBER("keep", progress.keep, "what is kept: 0 a summary, 1 trials, 2 moves"),
    MEMBER("last_result", progress.outcomes.tail,
           "of the last trial: side 0 lost 0, drew 1, won 2"),
};

static const char *const pinned_names[] = {"pinned_a", "pinned_b"};
static const char *const identity_names[] = {"identity_a", "identity_b"};
static const char *const revision_names[] = {"revision_a", "revision_b"};
static const char *const cpu_names[] = {"cpu_a", "cpu_b"};

static void add_played(struct table *table, const struct experiment *experiment, int seat)
{
    const char **pinned = table_add_texts(table, pinned_names[seat], "pinned spec, as played");
    const char **identity = table_add_texts(table, identity_names[seat], "identity, as played");
    int64_t *revision = table_add_integers(table, revision_names[seat], "revision, as played");
    for (int row = 0; row < experiment->match_count; row++) {
        const struct recipe *recipe = experiment->matches[row].played[seat];
        if (!recipe)
            continue;
        pinned[row] = recipe->pinned;
        identity[row] = recipe->identity;
        revision[row] = recipe->revision;
    }
}

static void write_cpu(struct hdf *hdf, const struct experiment *experiment)
{
    struct table table = {.row_count = (size_t)experiment->match_count};
    for (int seat = 0; seat < 2; seat++) {
        double *cpu = table_add_reals(&table, cpu_names[seat],
                                      "CPU seconds that the agent spent choosing its moves");
        for (int row = 0; row < experiment->match_count; row++) {
            const struct match *match = &experiment->matches[row];
            if (seat < match->seats)
                cpu[row] = match->progress.cpu[match->order.side_of[seat]];
        }
    }
    hdf_write_table(hdf, "/run/matches", &table);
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
    add_played(&table, experiment, 0);
    add_played(&table, experiment, 1);
    hdf_write_table(hdf, "/progress", &table);
    table_free(&table);
    write_cpu(hdf, experiment);
}

/* The columns that give back the matches. */
struct match_columns {
    const int64_t *members[COUNT_OF(members)];
    const int64_t *variant, *active, *reproducible, *failed_trial;
    const char *const *stream, *const *failure, *const *verdict;
    const double *llr;
    struct seat_columns {
        const int64_t *agent, *revision;
        const char *const *spec, *const *pinned, *const *identity;
        const double *cpu;
    } seats[2];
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
    for (int seat = 0; seat < 2; seat++)
        columns.seats[seat] = (struct seat_columns){
            .agent = hdf_integers(hdf, &tables[MATCHES], seat ? "agent_b" : "agent_a"),
            .spec = hdf_texts(hdf, &tables[MATCHES], seat ? "spec_b" : "spec_a"),
            .revision = hdf_integers(hdf, &tables[PROGRESS], revision_names[seat]),
            .pinned = hdf_texts(hdf, &tables[PROGRESS], pinned_names[seat]),
            .identity = hdf_texts(hdf, &tables[PROGRESS], identity_names[seat]),
            .cpu = hdf_reals(hdf, &tables[CPU], cpu_names[seat]),
        };
    return columns;
}

static const struct recipe *played_recipe(struct experiment *experiment,
                                          const struct seat_columns *seat, size_t row)
{
    const struct recipe *listed = experiment->agents[seat->agent[row]].recipe;
    if (listed->revision == seat->revision[row] && strcmp(listed->pinned, seat->pinned[row]) == 0 &&
        strcmp(listed->spec, seat->spec[row]) == 0)
        return listed;
    struct recipe *recipe = pool_alloc(&experiment->pool, 1, sizeof *recipe);
    *recipe = *listed;
    recipe->revision = (int)seat->revision[row];
    recipe->spec = pool_text(&experiment->pool, seat->spec[row]);
    recipe->pinned = pool_text(&experiment->pool, seat->pinned[row]);
    recipe->identity = pool_text(&experiment->pool, seat->identity[row]);
    return recipe;
}

static bool read_match(struct experiment *experiment, const struct match_columns *columns,
                       size_t row)
{
    const char *stream = columns->stream[row];
    struct match match = {.variant = (int)columns->variant[row],
                          .stream = *stream ? pool_text(&experiment->pool, stream) : "",
                          .active = columns->active[row],
                          .reproducible = columns->reproducible[row]};
    for (int seat = 0; seat < 2; seat++) {
        int64_t agent = columns->seats[seat].agent[row];
        if (agent < (seat ? AGENT_NONE : 0) || agent >= experiment->agent_count)
            return false;
        match.agents[seat] = (int)agent;
        if (agent != AGENT_NONE)
            match.played[match.seats++] = played_recipe(experiment, &columns->seats[seat], row);
    }
    for (int i = 0; i < COUNT_OF(members); i++)
        memcpy((char *)&match + members[i].offset, &columns->members[i][row], members[i].size);
    struct progress *progress = &match.progress;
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
    for (int seat = 0; seat < added->seats; seat++)
        added->progress.cpu[added->order.side_of[seat]] = columns->seats[seat].cpu[row];
    return true;
}

void progress_read(struct hdf *hdf, struct experiment *experiment)
{
    static const char *const needed[] = {"variant", "agent_a",      "agent_b", "spec_a", "spec_b",
                                         "active",  "reproducible", "verdict", "llr",    NULL};
    struct table tables[TABLES] = {hdf_read_table(hdf, "/matches", needed),
                                   hdf_read_table(hdf, "/progress", NULL),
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
}
