/* Each kind of warning names its first few matches, and counts the rest. */
#include "engines/external/timing.h"
#include "results/report/printers.h"
#include "results/report/repeats.h"
#include "results/report/sheet.h"
#include "results/report/summary.h"
#include "tourney/count/count.h"
#include "tourney/design/bands.h"
#include "tourney/model/measures.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_NAMED = 3, MOST_ADVISED_PLAYOUTS = 10000 };

struct scene {
    const struct experiment *experiment;
    const char *path; /* quoted for a shell */
    struct pool pool;
};

struct warning {
    /* What is wrong with a match, or NULL. */
    const char *(*find)(struct scene *scene, int row);
    const char *advice;
    const char *(*advise)(const struct experiment *experiment, struct pool *pool); /* instead */
};

static const char *find_repeats(struct scene *scene, int row)
{
    return repeats_describe(scene->experiment, &scene->experiment->matches[row], &scene->pool);
}

static const char *find_forfeits(struct scene *scene, int row)
{
    const struct match *match = &scene->experiment->matches[row];
    const char *text = NULL;
    for (int seat = 0; seat < match->seats; seat++)
        if (match_forfeits(match, seat) > 0)
            text =
                pool_format(&scene->pool, "%s%s%s forfeited %s", text ? text : "",
                            text ? ", and " : "", match_label(scene->experiment, match, seat),
                            counted(match_forfeits(match, seat), "trial", "trials", &scene->pool));
    return text;
}

static struct sums sums_of(const struct match *match, const char *measure, int entrant)
{
    return tally_find(&match->progress.played, match_measure_key(match, measure, entrant));
}

static const char *find_time_losses(struct scene *scene, int row)
{
    const struct match *match = &scene->experiment->matches[row];
    const char *text = NULL;
    for (int seat = 0; seat < match->seats && !match->reproducible; seat++) {
        int64_t lost =
            (int64_t)(sums_of(match, MEASURE_LOST_ON_TIME, seat).sum >> SUMS_FRACTION_BITS);
        if (lost > 0)
            text = pool_format(&scene->pool, "%s%s%s lost %s on time", text ? text : "",
                               text ? ", and " : "", match_label(scene->experiment, match, seat),
                               counted(lost, "trial", "trials", &scene->pool));
    }
    return text;
}

/* A few moves may run over on a busy host, and many engines are quick about easy ones. */
static const char *find_mistiming(struct scene *scene, int row)
{
    const struct match *match = &scene->experiment->matches[row];
    const char *text = NULL;
    for (int seat = 0; seat < match->seats && match->outside; seat++) {
        double over = sums_mean(sums_of(match, timing_measures[TIMING_OVERRUNS].name, seat));
        double under = sums_mean(sums_of(match, timing_measures[TIMING_UNDERRUNS].name, seat));
        double ms = sums_mean(sums_of(match, timing_measures[TIMING_MOVE_MS].name, seat));
        if (!(over > 0.02 || under > 0.5))
            continue;
        text = pool_format(&scene->pool,
                           "%s%s%s took far %s than its time limit in %.0f%% of its moves, and %s "
                           "ms a move on average",
                           text ? text : "", text ? "; " : "",
                           match_label(scene->experiment, match, seat),
                           over > 0.02 ? "longer" : "less", 100 * (over > 0.02 ? over : under),
                           page_number(ms, &scene->pool));
    }
    return text;
}

static const char *find_capped(struct scene *scene, int row)
{
    const struct match *match = &scene->experiment->matches[row];
    const struct outcomes *outcomes = &match->progress.outcomes;
    if (match->seats == 1 || match->has_people || 10 * outcomes->capped <= outcomes->trials)
        return NULL;
    return pool_format(&scene->pool, "%" PRId64 " of %s were capped", outcomes->capped,
                       counted(outcomes->trials, "trial", "trials", &scene->pool));
}

static const char *find_failure(struct scene *scene, int row)
{
    const struct match *match = &scene->experiment->matches[row];
    if (match_status(scene->experiment, match) != MATCH_FAILED)
        return NULL;
    const struct outcomes *outcomes = &match->progress.outcomes;
    for (int side = 0; side < match->seats; side++)
        if (count_is_over_forfeit_limit(outcomes, side))
            return pool_format(&scene->pool, "the match failed: %s", match->progress.failure);
    return pool_format(&scene->pool,
                       "trial %" PRId64
                       " failed: %s; see marathon replay %s --match %d --trial %" PRId64,
                       match->progress.failed_trial, match->progress.failure, scene->path, row,
                       match->progress.failed_trial);
}

static const char *find_other_referee(struct scene *scene, int row)
{
    const struct match *match = &scene->experiment->matches[row];
    bool differs = match->has_people &&
                   match->progress.referee_key != referee_key(&scene->experiment->settings.referee);
    return differs ? "another referee measured these games" : NULL;
}

static const struct warning warnings[] = {
    {find_other_referee, "Their swings do not compare with the agents'. Ratings are not affected."},
    {find_repeats, .advise = repeats_advice},
    {find_capped, "A capped trial counts as a draw. Raise max_plies to play them out."},
    {find_time_losses, "Those are real losses. If the hosts were busy, raise clock_margin, or see "
                       "--table hosts."},
    {find_mistiming, "An engine that does not keep to ms is not playing at the strength that you "
                     "set. A clock is enforced."},
    {find_forfeits, "A forfeit counts as a loss. The column `end` of /trials says which they are."},
    {find_failure, NULL},
};

static void warn(struct scene *scene, const struct warning *warning, FILE *out)
{
    const struct experiment *experiment = scene->experiment;
    int count = 0;
    for (int row = 0; row < experiment->match_count; row++) {
        const char *finding = experiment->matches[row].active ? warning->find(scene, row) : NULL;
        if (!finding || count++ >= MOST_NAMED)
            continue;
        char *match = match_describe(experiment, &experiment->matches[row]);
        const char *line = pool_format(&scene->pool, "%s: %s", match, finding);
        fprintf(out, "warning: %s\n", escape_for(FORMAT_TEXT, line, &scene->pool));
        free(match);
    }
    if (count > MOST_NAMED)
        fprintf(out, "warning: and likewise in %s\n",
                counted(count - MOST_NAMED, "more match", "more matches", &scene->pool));
    if (count > 0 && (warning->advice || warning->advise))
        fprintf(out, "  %s\n",
                warning->advice ? warning->advice : warning->advise(experiment, &scene->pool));
}

static const char *quote_for_shell(const char *path, struct pool *pool)
{
    if (!strpbrk(path, " \t\n!\"#$&'()*;<>?[\\]`{|}~"))
        return path;
    const char *quoted = "";
    for (const char *at = path; *at; at++)
        quoted = pool_format(pool, *at == '\'' ? "%s'\\'%c" : "%s%c", quoted, *at);
    return pool_format(pool, "'%s'", quoted);
}

/* One referee serves all the matches, so this is said once. */
static void warn_of_noise(const struct experiment *experiment, FILE *out)
{
    const struct referee *referee = &experiment->settings.referee;
    int row = 0;
    while (row < experiment->match_count &&
           !(experiment->matches[row].active &&
             match_swings_are_noise(experiment, &experiment->matches[row])))
        row++;
    if (row == experiment->match_count)
        return;
    fprintf(out,
            "warning: with referee.playouts = %d and a margin of %g, many swings are the referee's "
            "noise\n  Swings and gr_swing are too high, and get no finding or design verdict. ",
            referee->playouts, referee->margin);
    double needed = referee_playouts_needed(referee->margin);
    if (needed <= MOST_ADVISED_PLAYOUTS)
        fprintf(out, "Set referee.playouts to %.0f or more.\n", needed);
    else
        fputs("Leave referee.playouts and referee.margin at their defaults.\n", out);
}

void report_warnings(const struct experiment *experiment, const char *path, FILE *out)
{
    struct scene scene = {.experiment = experiment};
    scene.path = quote_for_shell(path ? path : "FILE", &scene.pool);
    for (int i = 0; i < COUNT_OF(warnings); i++)
        warn(&scene, &warnings[i], out);
    warn_of_noise(experiment, out);
    pool_free(&scene.pool);
}
