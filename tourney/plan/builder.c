#include "tourney/plan/builder.h"

#include "engines/play/time_control.h"
#include "tourney/concepts/catalogue.h"
#include "tourney/concepts/names.h"
#include "tourney/concepts/referee_agent.h"
#include "tourney/concepts/static.h"
#include "tourney/model/measures.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* What a match needs to know of an agent on its variant. */
struct agent_traits {
    bool unrepeatable, outside;
    int cores, max_instances;
    bool keeps_searches, has_clock;
};

/* An own measure of one of these names would get a column that /matches has already. */
static const char *const column_stems[] = {"agent",   "spec",     "wins", "score",
                                           "win_pct", "forfeits", "cpu",  "swing"};

/* Columns of /matches, in an experiment that can have such trials. */
static const struct measure lost_on_time = {MEASURE_LOST_ON_TIME,
                                            "1 for a trial that it lost on time", true};
static const struct measure clock_used = {MEASURE_CLOCK_USED, "seconds that it used in a trial",
                                          true};
static const struct measure adjudicated = {MEASURE_ADJUDICATED,
                                           "1 for a trial that was adjudicated"};

/* NULL unless a known measure has this name, or the same key. */
static const struct known_measure *find_clash(const struct experiment *experiment, const char *name)
{
    uint64_t key = tally_key(name, SIDE_NONE);
    for (int i = 0; i < experiment->measure_count; i++)
        if (tally_key(experiment->measures[i].measure.name, SIDE_NONE) == key)
            return &experiment->measures[i];
    return NULL;
}

static bool refuse_measure(const char *name, const char *other, struct error *error)
{
    return error_set(error, "the measure \"%s\" clashes with \"%s\"; give it another name", name,
                     other);
}

static bool declare_shared(struct experiment *experiment, struct measure measure,
                           struct error *error)
{
    const struct known_measure *known = find_clash(experiment, measure.name);
    if (known && (known->own || strcmp(known->measure.name, measure.name) != 0))
        return refuse_measure(measure.name, known->measure.name, error);
    experiment_add_measure(experiment, measure, false);
    return true;
}

/* Games may share a measure, and so may algorithms. A game and an algorithm would add to the same
 * sums. */
static bool declare_own(struct plan_builder *builder, struct measure measure, enum engine_kind kind,
                        struct error *error)
{
    measure.per_seat |= kind == ENGINE_ALGORITHM;
    for (int i = 0; i < COUNT_OF(column_stems); i++)
        if (strcasecmp(column_stems[i], measure.name) == 0)
            return refuse_measure(measure.name, column_stems[i], error);
    const struct known_measure *known = find_clash(builder->experiment, measure.name);
    int *owner = map_at(&builder->declared, hash_text(0, measure.name));
    if (known && (!known->own || strcmp(known->measure.name, measure.name) != 0 ||
                  known->measure.per_seat != measure.per_seat || *owner == 1 + !kind))
        return refuse_measure(measure.name, known->measure.name, error);
    *owner = 1 + (int)kind;
    experiment_add_measure(builder->experiment, measure, true);
    return true;
}

static bool declare_measures(struct plan_builder *builder, const struct about *about,
                             enum engine_kind kind, struct error *error)
{
    if ((*map_at(&builder->declared, hash_text(1 + kind, about->name)))++)
        return true;
    for (int i = 0; i < about->measure_count; i++)
        if (!declare_own(builder, about->measures[i], kind, error))
            return error_prefix(error, "%s: ", about->name);
    return true;
}

bool plan_builder_open(struct plan_builder *builder, struct experiment *experiment,
                       const struct registry *registry, struct error *error)
{
    *builder = (struct plan_builder){
        .experiment = experiment, .registry = registry, .failed_agent = AGENT_NONE};
    for (int i = 0; core_measure_at(i); i++)
        if (!declare_shared(experiment, *core_measure_at(i), error))
            return false;
    for (int i = 0; concept_at(i); i++)
        if (!declare_shared(experiment, *concept_at(i), error))
            return false;
    const struct settings *settings = &experiment->settings;
    builder->openings = openings_for(settings);
    if (!*settings->openings)
        return true;
    const struct input *file = inputs_find(&registry->inputs, settings->openings);
    return file ? openings_read(&builder->openings, file, error)
                : error_fail(error, "the content of the openings file is not at hand");
}

static void close_variant(struct plan_builder *builder)
{
    variant_close(builder->variant);
    map_free(&builder->opened);
    free(builder->traits);
    builder->variant = NULL;
    builder->traits = NULL;
    builder->trait_count = 0;
    builder->is_checked = false;
}

void plan_builder_close(struct plan_builder *builder)
{
    close_variant(builder);
    openings_free(&builder->openings);
    map_free(&builder->legends);
    map_free(&builder->copies);
    map_free(&builder->declared);
}

const struct variant *plan_builder_variant(struct plan_builder *builder,
                                           const struct recipe *recipe, struct error *error)
{
    if (!builder->variant || builder->recipe != recipe) {
        close_variant(builder);
        builder->recipe = recipe;
        builder->variant = variant_open_pinned(builder->registry, recipe->pinned, error);
    }
    return builder->variant;
}

static bool declare_payoffs(struct plan_builder *builder, struct error *error)
{
    if (!builder->variant->more->payoffs || (*map_at(&builder->declared, hash_text(0, "")))++)
        return true;
    for (int i = 0; rotation_measure_at(i); i++)
        if (!declare_shared(builder->experiment, *rotation_measure_at(i), error))
            return false;
    return true;
}

static bool check_judging(struct plan_builder *builder, struct error *error)
{
    const struct settings *settings = &builder->experiment->settings;
    const struct variant *variant = builder->variant;
    if (settings_adjudicate(settings) && variant->players != 2)
        return error_set(error, "adjudicate needs two seats, and %s has %d", variant->spec,
                         variant->players);
    if (settings_adjudicate(settings) && !declare_own(builder, adjudicated, ENGINE_GAME, error))
        return false;
    struct referee_agent referee = {0};
    bool opens =
        !*settings->referee.agent || variant->players != 2 ||
        referee_agent_open(&referee, builder->registry, settings->referee.agent, variant, error);
    referee_agent_close(&referee);
    return opens;
}

/* Once for each game. */
static void warn_of_variant(struct plan_builder *builder)
{
    const struct variant *variant = builder->variant;
    const char *warning = variant_warning(variant);
    if (warning && builder->notices &&
        (*map_at(&builder->declared,
                 hash_text(hash_text(0, warning), variant->game->about.name)))++ == 0)
        fprintf(builder->notices, "warning: %s: %s\n", variant->spec, warning);
}

static bool check_variant(struct plan_builder *builder, struct error *error)
{
    if (!builder->is_checked)
        warn_of_variant(builder);
    if (!builder->is_checked)
        builder->is_checked =
            declare_payoffs(builder, error) && check_judging(builder, error) &&
            declare_measures(builder, &builder->variant->game->about, ENGINE_GAME, error) &&
            openings_check(&builder->openings, builder->variant, error);
    return builder->is_checked;
}

static void add_legend(struct plan_builder *builder, struct listing *listing)
{
    struct experiment *experiment = builder->experiment;
    struct pool scratch = {0};
    const struct legend *legend = legend_of(builder->variant, listing->concepts, &scratch);
    int *first = map_at(&builder->legends, legend->hash);
    if (*first == 0)
        *first = 1 + (int)(listing - experiment->variants);
    listing->legend = experiment->variants[*first - 1].legend;
    if (!listing->legend)
        listing->legend = legend_copy(legend, &experiment->pool);
    pool_free(&scratch);
}

static bool describe_variant(struct plan_builder *builder, struct listing *listing,
                             struct error *error)
{
    if (listing->concepts)
        return true;
    float *values = pool_alloc(&builder->experiment->pool, static_concept_count(), sizeof *values);
    if (!static_concepts_of(builder->variant, values, error))
        return false;
    listing->concepts = values;
    if (builder->experiment->settings.measured > 0)
        add_legend(builder, listing);
    return true;
}

static const struct agent_traits *find_traits(struct plan_builder *builder,
                                              const struct recipe *recipe, struct error *error)
{
    int *place = map_at(&builder->opened, hash_text(0, recipe->pinned));
    if (*place)
        return &builder->traits[*place - 1];
    struct agent *agent =
        agent_open_pinned(builder->registry, recipe->pinned, builder->variant, error);
    if (!agent)
        return NULL;
    struct agent_traits traits = {agent->unrepeatable,   agent->outside,
                                  agent->cores,          agent->max_instances,
                                  agent->keeps_searches, time_control_is_set(&agent->clock)};
    const struct about *about = &agent->algorithm->about;
    agent_close(agent);
    if (!declare_measures(builder, about, ENGINE_ALGORITHM, error) ||
        (traits.has_clock && (!declare_own(builder, lost_on_time, ENGINE_ALGORITHM, error) ||
                              !declare_own(builder, clock_used, ENGINE_ALGORITHM, error))))
        return NULL;
    builder->traits = memory_extend(builder->traits, builder->trait_count, sizeof traits);
    builder->traits[builder->trait_count++] = traits;
    *place = builder->trait_count;
    return &builder->traits[*place - 1];
}

static bool seat_agents(struct plan_builder *builder, struct match *match, struct error *error)
{
    match->reproducible = !match->has_people;
    match->keeps_searches = referee_hears_players(builder->variant);
    match->cores = 1;
    for (int seat = 0; seat < match->seats; seat++) {
        if (!match->played[seat])
            match->played[seat] = builder->experiment->agents[match->agents[seat]].recipe;
        if (match->has_people)
            continue;
        const struct agent_traits *traits = find_traits(builder, match->played[seat], error);
        if (!traits) {
            builder->failed_agent = match->agents[seat];
            return false;
        }
        match->reproducible &= !traits->unrepeatable;
        match->outside |= traits->outside;
        match->keeps_searches |= traits->keeps_searches;
        match->cores = traits->cores > match->cores ? traits->cores : match->cores;
        match->max_instances[seat] = traits->max_instances;
    }
    return true;
}

static void add_copy(struct plan_builder *builder, struct match match)
{
    struct experiment *experiment = builder->experiment;
    const char *stream = match.stream ? match.stream : "";
    uint64_t agents = 0;
    for (int seat = 0; seat < match.seats; seat++)
        agents += hash_text(0, match.played[seat]->identity);
    uint64_t key = hash_text(hash_text(agents, builder->recipe->identity), stream);
    int *copies = map_at(&builder->copies, key);
    do {
        match.stream = pool_format(&experiment->pool, "%s%scopy %d", stream, *stream ? " " : "",
                                   ++*copies + 1);
    } while (experiment_add_match(experiment, match) < 0);
}

int64_t plan_builder_round_trials(struct plan_builder *builder, int64_t trials, int seats,
                                  const struct node *node)
{
    int size = seats > 2 ? seats : 2;
    int64_t rounded = (trials + size - 1) / size * size;
    if (rounded == trials || builder->rounded_sizes & 1U << size)
        return rounded;
    builder->rounded_sizes |= 1U << size;
    char unit[sizeof "rotations of 2147483647"] = "pairs";
    if (size > 2)
        snprintf(unit, sizeof unit, "rotations of %d", size);
    node_notice(node, builder->notices,
                "trials are played in %s, so %" PRId64 " is rounded up to %" PRId64, unit, trials,
                rounded);
    return rounded;
}

bool plan_builder_add(struct plan_builder *builder, struct match match, struct error *error)
{
    struct experiment *experiment = builder->experiment;
    builder->failed_agent = AGENT_NONE;
    const struct variant *variant =
        plan_builder_variant(builder, experiment->variants[match.variant].recipe, error);
    if (!variant)
        return false;
    if (variant->players > 2 && variant->players != match.seats)
        return error_set(error,
                         "%s has %d seats, so name %d agents, or two for one against a field of "
                         "the other, or one for self-play",
                         variant->spec, variant->players, variant->players);
    if (variant->players != match.seats)
        return error_set(error, "%s is a game for %s", variant->spec,
                         variant->players == 1 ? "one player, so name one agent"
                                               : "two players, so name two agents");
    if (!check_variant(builder, error) ||
        !describe_variant(builder, &experiment->variants[match.variant], error) ||
        !seat_agents(builder, &match, error))
        return false;
    match.active = true;
    match.has_stakes = variant->has_stakes;
    match.payoff_range = variant->payoff_range;
    match.target = match.target ? match.target : experiment->settings.trials;
    match.target = (match.target + match.seats - 1) / match.seats * match.seats;
    if (match.has_people)
        match.target = 0;
    if (experiment_add_match(experiment, match) < 0)
        add_copy(builder, match);
    return true;
}
