#include "tourney/plan/resume.h"

#include "tourney/count/count.h"
#include "tourney/model/people.h"

#include <inttypes.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

static bool check_number(const char *what, int64_t stored, int64_t planned, struct error *error)
{
    return stored == planned ||
           error_set(error, "its trials were played with %s = %" PRId64 ", not %" PRId64, what,
                     stored, planned);
}

static bool check_revision(const struct recipe *stored, const struct recipe *planned,
                           struct error *error)
{
    return stored->revision == planned->revision ||
           error_set(error, "its trials were played by revision %d of %s, not revision %d",
                     stored->revision, stored->name, planned->revision);
}

bool experiment_check_alike(const struct experiment *plan, const struct experiment *stored,
                            struct error *error)
{
    const struct settings *old = &stored->settings;
    const struct settings *new = &plan->settings;
    if (experiment_is_of_people(plan) || experiment_is_of_people(stored))
        return true;
    if (!check_number("seed", old->seed, new->seed, error) ||
        !check_number("opening_plies", old->opening_plies, new->opening_plies, error) ||
        !check_number("max_plies", old->max_plies, new->max_plies, error))
        return false;
    if (settings_adjudication_key(old) != settings_adjudication_key(new))
        return error_set(error, "its trials were played with other rules of adjudication");
    if (strcmp(old->openings, new->openings) != 0)
        return error_set(error, "its trials were played with other openings");
    if (old->book.is_random != new->book.is_random || old->book.plies != new->book.plies)
        return error_set(error, "its trials were played with another order or depth of the book");
    for (const struct match *match = stored->matches; match < stored->matches + stored->match_count;
         match++) {
        int row = experiment_find_match(plan, match->id);
        if (row < 0)
            continue;
        const struct match *planned = &plan->matches[row];
        if (!check_revision(stored->variants[match->variant].recipe,
                            plan->variants[planned->variant].recipe, error))
            return false;
        for (int side = 0; side < match->seats; side++)
            if (!check_revision(match_side(match, side), match_side(planned, side), error))
                return false;
    }
    return true;
}

/* Finds the row that a variant or agent of the source has in the target, adding it if need be. */
struct listing_map {
    struct experiment *target;
    enum engine_kind kind;
    const struct listing *sources;
    int *rows; /* by source row, plus one */
    struct hsearch_data by_identity, by_label;
    struct pool keys;
};

static ENTRY *look_up(struct hsearch_data *table, const char *key, ACTION action)
{
    ENTRY *entry = NULL;
    hsearch_r((ENTRY){.key = (char *)key}, action, &entry, table);
    return entry;
}

/* Two entries may play alike under different names, and a match keeps the revision that played it.
 */
static const char *listing_key(struct listing_map *map, const struct listing *listing)
{
    return pool_format(&map->keys, "%s\n%s\n%d", listing->name, listing->recipe->identity,
                       listing->recipe->revision);
}

static void map_note(struct listing_map *map, const struct listing *listing, int row)
{
    int *kept = pool_alloc(&map->keys, 1, sizeof *kept);
    *kept = row;
    look_up(&map->by_identity, listing_key(map, listing), ENTER)->data = kept;
    look_up(&map->by_label, listing->label, ENTER);
}

static void map_open(struct listing_map *map, struct experiment *target,
                     const struct experiment *source, enum engine_kind kind)
{
    bool games = kind == ENGINE_GAME;
    int known = games ? target->variant_count : target->agent_count;
    int coming = games ? source->variant_count : source->agent_count;
    *map = (struct listing_map){target, kind, games ? source->variants : source->agents};
    map->rows = pool_alloc(&map->keys, coming, sizeof *map->rows);
    size_t most = (size_t)known + coming + (size_t)experiment_people(source).matches;
    hcreate_r(2 * most + 1, &map->by_identity);
    hcreate_r(2 * most + 1, &map->by_label);
    for (int row = 0; row < known; row++)
        map_note(map, games ? &target->variants[row] : &target->agents[row], row);
}

static void map_close(struct listing_map *map)
{
    hdestroy_r(&map->by_identity);
    hdestroy_r(&map->by_label);
    pool_free(&map->keys);
}

static int map_add(struct listing_map *map, struct listing listing)
{
    const char *label = listing.label;
    for (int copy = 2; look_up(&map->by_label, listing.label, FIND); copy++)
        listing.label = pool_format(&map->target->pool, "%s (%d)", label, copy);
    int row = map->kind == ENGINE_GAME ? experiment_add_variant(map->target, listing)
                                       : experiment_add_agent(map->target, listing);
    map_note(map, &listing, row);
    return row;
}

static int map_row(struct listing_map *map, int source_row)
{
    if (!map->rows[source_row]) {
        const struct listing *listing = &map->sources[source_row];
        const ENTRY *known = look_up(&map->by_identity, listing_key(map, listing), FIND);
        map->rows[source_row] = 1 + (known ? *(int *)known->data : map_add(map, *listing));
    }
    return map->rows[source_row] - 1;
}

static bool plays_alike(const struct recipe *one, const struct recipe *other)
{
    return one->revision == other->revision && strcmp(one->identity, other->identity) == 0;
}

/* People play a spec, and a config gives that any name. To be rated beside its agents, their
 * matches take the rows that play alike. */
static int map_variant_of_people(struct listing_map *map, int source_row)
{
    for (int row = 0; row < map->target->variant_count; row++)
        if (plays_alike(map->target->variants[row].recipe, map->sources[source_row].recipe))
            return row;
    return map_row(map, source_row);
}

/* The match's variant is the target's already. An agent may play differently on each variant. */
static int map_agent_of_people(struct listing_map *map, const struct match *match, int entrant)
{
    const struct experiment *target = map->target;
    const struct recipe *played = match->played[entrant];
    bool *differs = pool_alloc(&map->keys, (size_t)target->agent_count, sizeof *differs);
    for (int seat = 0; seat < entrant; seat++)
        if (plays_alike(match->played[seat], played))
            return match->agents[seat];
    for (int row = 0; row < target->match_count; row++) {
        const struct match *other = &target->matches[row];
        for (int i = 0; other->variant == match->variant && i < other->seats; i++) {
            if (plays_alike(other->played[i], played))
                return other->agents[i];
            differs[other->agents[i]] = true;
        }
    }
    for (int row = 0; row < target->agent_count; row++)
        if (!differs[row] && plays_alike(target->agents[row].recipe, played))
            return row;
    struct listing listing = map->sources[match->agents[entrant]];
    if (!plays_alike(listing.recipe, played))
        listing = (struct listing){played->name, played->spec, played};
    return map_add(map, listing);
}

/* The order in which matches are brought. */
enum rank { RANK_ACTIVE, RANK_PEOPLE, RANK_INACTIVE, RANKS };

static enum rank rank_of(const struct match *match)
{
    return match->has_people ? RANK_PEOPLE : match->active ? RANK_ACTIVE : RANK_INACTIVE;
}

/* A variant of release 1.0 has no legend, nor has one of a plan that measures nothing. */
static void share_legend(struct listing *to, const struct listing *from)
{
    if (!to->legend)
        to->legend = from->legend;
}

static void bring_match(struct match *from, struct listing_map *variants,
                        struct listing_map *agents)
{
    struct match match = *from;
    from->progress = (struct progress){0};
    match.variant = match.has_people ? map_variant_of_people(variants, match.variant)
                                     : map_row(variants, match.variant);
    share_legend(&variants->target->variants[match.variant], &variants->sources[from->variant]);
    for (int entrant = 0; entrant < match.seats; entrant++)
        match.agents[entrant] = match.has_people ? map_agent_of_people(agents, &match, entrant)
                                                 : map_row(agents, match.agents[entrant]);
    experiment_add_match(variants->target, match);
}

static void move_progress(struct match *to, struct match *from)
{
    progress_clear(&to->progress);
    to->progress = from->progress;
    from->progress = (struct progress){0};
}

/* Adds the source's matches for which `wanted` is set, with their progress. */
static void bring_matches(struct experiment *target, struct experiment *source, const bool *wanted)
{
    struct listing_map variants;
    struct listing_map agents;
    map_open(&variants, target, source, ENGINE_GAME);
    map_open(&agents, target, source, ENGINE_ALGORITHM);
    int before = target->match_count;
    for (enum rank rank = RANK_ACTIVE; rank < RANKS; rank++) {
        for (int row = 0; row < source->match_count; row++) {
            struct match *match = &source->matches[row];
            if (wanted[row] && rank_of(match) == rank &&
                experiment_find_match(target, match->id) < 0)
                bring_match(match, &variants, &agents);
        }
    }
    for (int i = 0; i < source->measure_count; i++)
        if (!source->measures[i].own || target->match_count > before)
            experiment_add_measure(target, source->measures[i].measure, source->measures[i].own);
    map_close(&variants);
    map_close(&agents);
    for (int i = 0; i < source->engine_name_count; i++)
        experiment_name_engine(target, source->engine_names[i]);
    pool_absorb(&target->pool, &source->pool);
}

/* Matches counted by what a changed config means for them. */
struct changes {
    int measured_again, thinned, overshot, retired;
};

/* Forgets what the plan's settings would have made differently, so that it is redone. */
static void fit_progress(const struct experiment *plan, struct match *match,
                         struct changes *changes)
{
    struct progress *progress = &match->progress;
    enum keep keep = match_keep(plan, match);
    uint64_t key = referee_key(&plan->settings.referee);
    /* Rows that cannot be played again stay, though they lack their searches. */
    bool keeps_more = keep > progress->keep && (match->reproducible || progress->keep < KEEP_MOVES);
    changes->thinned += keep < progress->keep && progress->kept_trials > 0;
    changes->overshot += progress->outcomes.trials > match->target;
    if (keeps_more || keep == KEEP_SUMMARY)
        progress->kept_trials = 0;
    if (keeps_more || key != progress->referee_key ||
        progress->measured_trials > plan->settings.measured) {
        changes->measured_again += progress->measured_trials > 0 && plan->settings.measured > 0;
        progress->measured_trials = 0;
        tally_free(&progress->measured);
    }
    progress->keep = keep;
    progress->referee_key = key;
    progress->failure = NULL;
    count_judge(plan, match);
}

static void print_changes(struct changes changes, FILE *notices)
{
    const struct {
        int count;
        const char *what;
    } lines[] = {
        {changes.measured_again, "whose measured trials are replayed and measured again"},
        {changes.thinned, "that keep less of each trial from now on (raise keep to get it back)"},
        {changes.overshot, "that have more trials than the config asks for, and keep them"},
        {changes.retired, "that the config no longer names, and that are kept as inactive (report "
                          "--inactive counts them)"},
    };
    for (int i = 0; notices && i < COUNT_OF(lines); i++)
        if (lines[i].count > 0)
            fprintf(notices, "Stored matches %s: %d.\n", lines[i].what, lines[i].count);
}

void experiment_resume(struct experiment *plan, struct experiment *stored, FILE *notices)
{
    struct changes changes = {0};
    bool *retired = memory_alloc(stored->match_count, sizeof *retired);
    for (int row = 0; row < stored->match_count; row++) {
        struct match *match = &stored->matches[row];
        int planned = experiment_find_match(plan, match->id);
        if (planned >= 0) {
            move_progress(&plan->matches[planned], match);
            continue;
        }
        retired[row] = match->progress.outcomes.trials > 0 || match->progress.waiting;
        if (match->has_people)
            continue;
        changes.retired += retired[row] && match->active;
        match->active = false;
    }
    for (int row = 0; row < plan->match_count; row++)
        fit_progress(plan, &plan->matches[row], &changes);
    bring_matches(plan, stored, retired);
    free(retired);
    print_changes(changes, notices);
}

void experiment_merge_people(struct experiment *merged, struct experiment *other, bool *taken)
{
    for (int row = 0; row < other->match_count; row++)
        taken[row] = other->matches[row].has_people &&
                     experiment_find_match(merged, other->matches[row].id) < 0;
    bring_matches(merged, other, taken);
}

static bool is_further(const struct progress *one, const struct progress *other)
{
    if (one->outcomes.trials != other->outcomes.trials)
        return one->outcomes.trials > other->outcomes.trials;
    int64_t lead =
        one->measured_trials + one->kept_trials - other->measured_trials - other->kept_trials;
    if (lead != 0)
        return lead > 0;
    /* A shard lists the matches of the others too, and one may have failed in its first trial. */
    return (one->failure || one->waiting) && !other->failure && !other->waiting;
}

void experiment_merge(struct experiment *merged, struct experiment *other, bool *taken)
{
    for (int row = 0; row < other->match_count; row++) {
        struct match *match = &other->matches[row];
        int known = experiment_find_match(merged, match->id);
        taken[row] = known < 0 || is_further(&match->progress, &merged->matches[known].progress);
        if (known < 0)
            continue;
        struct match *kept = &merged->matches[known];
        share_legend(&merged->variants[kept->variant], &other->variants[match->variant]);
        kept->active |= match->active;
        if (match->target > kept->target)
            kept->target = match->target;
        if (taken[row])
            move_progress(kept, match);
        if (taken[row] && kept->order.side_of[0] != match->order.side_of[0])
            count_judge(merged, kept);
    }
    bring_matches(merged, other, taken);
}
