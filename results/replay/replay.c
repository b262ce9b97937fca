#include "results/replay/replay.h"

#include "base/map.h"
#include "engines/catalog/plugin_loader.h"
#include "engines/catalog/received_code.h"
#include "engines/python/interpreter.h"
#include "engines/python/python_file.h"
#include "results/replay/crash_replay.h"
#include "tourney/concepts/referee_agent.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <strings.h>

/* A replay that is being put together. */
struct retrieval {
    struct replay_request request;
    const struct experiment *experiment;
    const struct match *match;
    struct batch batch;
    struct trial trial;
    int64_t limit;       /* of the trials that will be asked for, in order */
    struct bytes stored; /* the rows of some of them */
    struct reader unread;
    struct batch_runner *runner;
    struct batch_result played;
    struct error *error;
};

/* The identity of what a plugin brings holds that plugin's hash. */
static bool comes_from(const struct recipe *recipe, const char *sha256)
{
    return recipe && strstr(recipe->identity, sha256);
}

static bool is_built_in(const struct recipe *recipe)
{
    const char *origin = strrchr(recipe->identity, '@');
    return !origin || strlen(origin) != SHA256_TEXT_SIZE ||
           strspn(origin, "@0123456789abcdef") != SHA256_TEXT_SIZE;
}

/* Stored moves need only the game. */
static bool needs_agents(struct replay_request request)
{
    const struct match *match = &request.store->experiment.matches[request.match];
    const struct progress *progress = &match->progress;
    return match->reproducible &&
           !(progress->keep >= KEEP_MOVES && request.trial < progress->kept_trials);
}

static bool needs_plugin(struct replay_request request, const char *sha256)
{
    const struct experiment *experiment = &request.store->experiment;
    const struct match *match = &experiment->matches[request.match];
    bool needed = comes_from(experiment->variants[match->variant].recipe, sha256);
    for (int entrant = 0; entrant < match->seats && needs_agents(request); entrant++)
        needed |= comes_from(match->played[entrant], sha256);
    return needed;
}

static bool is_loaded(const struct registry *registry, const char *sha256)
{
    for (int i = 0; i < registry->plugin_count; i++)
        if (strcmp(registry->plugins[i].sha256, sha256) == 0)
            return true;
    return false;
}

static bool has_trusted_python_agent(const struct experiment *experiment, struct registry *registry)
{
    for (int row = 0; row < experiment->agent_count; row++) {
        const char *sha256 = NULL;
        const char *path = NULL;
        if (!python_file_is_named(experiment->agents[row].recipe->pinned, &registry->pool, &sha256,
                                  &path))
            continue;
        const struct input *input = inputs_find(&registry->inputs, sha256);
        if (input && python_trusts(input))
            return true;
    }
    return false;
}

/* Each is compiled here, since the page gives its replays only a few seconds. */
void replay_allow_python_games(const struct store *store, struct registry *registry, FILE *notices)
{
    struct map tried = {0};
    struct error unused;
    if (has_trusted_python_agent(&store->experiment, registry))
        python_restart(&unused);
    for (int row = 0; row < store->experiment.variant_count; row++) {
        const char *pinned = store->experiment.variants[row].recipe->pinned;
        const char *sha256 = NULL;
        const char *path = NULL;
        if (python_file_is_named(pinned, &registry->pool, &sha256, &path) &&
            (*map_at(&tried, hash_text(hash_text(0, sha256), path)))++ == 0 &&
            received_python_allow(pinned, &registry->inputs, notices, &unused) && python_is_here())
            variant_close(variant_open_pinned(registry, pinned, &unused));
    }
    map_free(&tried);
}

bool replay_load_plugins(struct replay_request request, struct registry *registry, FILE *notices,
                         struct error *error)
{
    for (int i = 0; i < request.store->plugin_count; i++) {
        struct plugin_file plugin = request.store->plugins[i];
        struct received_code code = {plugin.path, plugin.sha256, "plugin", "--plugin"};
        if (needs_plugin(request, plugin.sha256) && !is_loaded(registry, plugin.sha256) &&
            !(received_code_allow(code, notices, error) && plugin_load(registry, plugin, error)))
            return false;
    }
    const struct experiment *experiment = &request.store->experiment;
    const struct match *match = &experiment->matches[request.match];
    bool is_allowed = received_python_allow(experiment->variants[match->variant].recipe->pinned,
                                            &registry->inputs, notices, error);
    for (int entrant = 0; is_allowed && entrant < match->seats && needs_agents(request); entrant++)
        is_allowed = received_python_allow(match->played[entrant]->pinned, &registry->inputs,
                                           notices, error);
    return is_allowed;
}

static bool check_revision(const struct retrieval *work, enum engine_kind kind,
                           const struct recipe *recipe)
{
    const struct registry_entry *entry =
        registry_find(work->request.registry, kind, recipe->name, work->error);
    if (!entry || (entry->origin ? !comes_from(recipe, entry->origin) : !is_built_in(recipe)))
        return error_set(work->error,
                         "this program lacks the %s that played it; if that came from a plugin, "
                         "give the same build with --plugin",
                         recipe->name);
    if (entry->about->revision == recipe->revision)
        return true;
    return error_set(work->error,
                     "it was played with revision %d of %s, and this program has revision %d; "
                     "replay it with the version of Marathon that played it",
                     recipe->revision, recipe->name, entry->about->revision);
}

/* Whatever the file says of its match, it must not get a program started. */
static bool is_played_inside(const struct recipe *agent)
{
    size_t length = strcspn(agent->pinned, ":");
    return length == strlen(agent->name) && strncmp(agent->pinned, agent->name, length) == 0 &&
           strcasecmp(agent->name, "external") != 0;
}

static bool check_agents(const struct retrieval *work)
{
    for (int side = 0; side < work->match->seats; side++) {
        const struct recipe *agent = match_side(work->match, side);
        if (!check_revision(work, ENGINE_ALGORITHM, agent))
            return false;
        if (!is_played_inside(agent))
            return error_set(work->error, "that would start a program which the file names");
    }
    return true;
}

static bool check_trial_number(const struct retrieval *work)
{
    int64_t trials = work->match->progress.outcomes.trials;
    if (work->request.trial >= 0 && work->request.trial < trials)
        return true;
    if (trials == 0)
        return error_set(work->error, "no trial of this match has been played yet");
    return error_set(work->error, "this match has trials 0 to %" PRId64, trials - 1);
}

static struct trial_row first_row(const struct bytes *rows)
{
    struct reader reader = reader_over(rows);
    struct trial_row row;
    trial_row_take(&reader, &row);
    return row;
}

static struct batch_runner *runner_of(struct retrieval *work)
{
    if (!work->runner)
        work->runner = batch_runner_open(work->request.registry, &work->experiment->settings);
    return work->runner;
}

static bool play_again(struct retrieval *work, bool has_row, struct trial_row *row)
{
    if (!work->match->reproducible)
        return error_set(work->error, "its moves were not stored, and it cannot be played again");
    if (!check_agents(work))
        return false;
    work->batch.first = work->request.trial;
    batch_result_free(&work->played);
    batch_runner_play(runner_of(work), &work->batch, (struct shift){0}, &work->played);
    if (work->played.failure)
        return error_fail(work->error, "playing it again failed: %s", work->played.failure);
    struct trial_row stored = *row;
    *row = first_row(&work->played.rows);
    row->notes.times = NULL; /* not those of the run */
    if (has_row &&
        (stored.result != row->result || stored.length != row->length ||
         memcmp(stored.payoffs, row->payoffs, (size_t)stored.seats * sizeof *row->payoffs) != 0))
        return error_fail(work->error, "it now plays differently from the stored trial; run with "
                                       "keep = \"moves\" if an agent or game cannot repeat itself");
    return true;
}

static bool find_row(struct retrieval *work, struct trial_row *row)
{
    enum { ROWS_AT_ONCE = 4096 };
    struct replay_request request = work->request;
    int64_t kept = work->match->progress.kept_trials;
    int64_t limit = work->limit < kept ? work->limit : kept;
    bool has_row = request.trial < kept;
    if (has_row && !work->unread.left) {
        struct trial_range range = {request.trial, request.trial + ROWS_AT_ONCE};
        range.limit = range.limit < limit ? range.limit : limit;
        work->stored.size = 0;
        if (!store_read_rows(request.store, request.match, range, &work->stored, work->error))
            return false;
        work->unread = reader_over(&work->stored);
    }
    trial_row_take(&work->unread, row);
    bool has_moves = row->moves && work->match->progress.keep >= KEEP_MOVES;
    return has_moves || play_again(work, has_row, row);
}

/* Makes only the first `safe_count` moves, and names the one after them. */
static void list_steps(struct replay *replay, const struct move_list *moves, int safe_count)
{
    const struct variant *variant = replay->variant;
    struct replay_step *steps = pool_alloc(&replay->pool, (size_t)moves->count + 1, sizeof *steps);
    void *start = variant_new_state(variant, &replay->pool);
    move_list_rewind(moves, variant, start);
    steps[0] = (struct replay_step){
        .player = PLAYER_NONE, .text = "", .state = start, .values = {NAN}, .leader = PLAYER_NONE};
    replay->position = pool_text(&replay->pool, moves->position);
    replay->steps = steps;
    replay->step_count = 1;
    for (int i = 0; i < moves->count && steps[i].state; i++) {
        char text[MOVE_TEXT_SIZE];
        variant->steps.move_text(variant->rules, steps[i].state, moves->items[i], text);
        void *state = pool_alloc(&replay->pool, 1, variant_state_stride(variant));
        memcpy(state, steps[i].state, variant->state_size);
        bool made = i < safe_count &&
                    variant->steps.apply(variant->rules, state, moves->items[i]) != PLAYER_FAILED;
        steps[replay->step_count++] =
            (struct replay_step){.player = variant->steps.player(variant->rules, steps[i].state),
                                 .move = moves->items[i],
                                 .text = pool_text(&replay->pool, text),
                                 .state = made ? state : NULL,
                                 .values = {NAN},
                                 .leader = PLAYER_NONE};
    }
}

static void copy_leads(struct replay *replay, const struct trace *trace)
{
    const struct position *position = trace->positions;
    for (int i = 0; i < replay->step_count; i++) {
        struct replay_step *step = &replay->steps[i];
        step->leader = i ? step[-1].leader : PLAYER_NONE;
        if (position->moves_made == i) {
            memcpy(step->values, position->values, sizeof step->values);
            step->leader = position->leader;
            step->swing = position++->swing;
        }
    }
    replay->swings = trace->swings;
}

static void add_captions(struct replay *replay)
{
    enum { MOST_NAMED = 16 };
    struct replay_step *steps = replay->steps;
    for (int first = 0, last = 0; last < replay->step_count; last++) {
        if (steps[last].player == PLAYER_CHANCE && last + 1 < replay->step_count &&
            steps[last + 1].player == PLAYER_CHANCE && steps[last + 1].state)
            continue;
        struct bytes caption = {0};
        for (int i = first; i <= last && i < first + MOST_NAMED; i++)
            bytes_printf(&caption, "%s%s", i > first ? " " : "", steps[i].text);
        if (last - first >= MOST_NAMED)
            bytes_printf(&caption, " and %d more", last + 1 - first - MOST_NAMED);
        steps[last].caption = pool_text(&replay->pool, bytes_text(&caption));
        bytes_free(&caption);
        first = last + 1;
    }
}

/* A replay starts no program, and a referee that goes by the time would say something else now. */
static bool hear_referee(struct retrieval *work, struct referee_agent *referee,
                         struct traced_trial *traced, struct error *error)
{
    const char *pinned = work->experiment->settings.referee.agent;
    bool has_agent = *pinned && work->match->seats == 2;
    if (has_agent &&
        !referee_agent_open(referee, work->request.registry, pinned, work->trial.variant, error))
        return false;
    if (has_agent && referee->agent->unrepeatable)
        return error_set(error, "the referee cannot repeat its values");
    return referee_gather_notes(has_agent ? referee : NULL, &work->trial, traced,
                                &(struct budget){0}, error) == TRIAL_FINISHED;
}

/* A trial that the run did not measure may lead the referee's playouts to a fault of the game. */
static void add_leads(struct replay *replay, struct retrieval *work)
{
    struct referee referee = work->experiment->settings.referee;
    referee.clarity = false;
    struct trace trace;
    trace_open(&trace, work->trial.trap.variant, referee);
    struct traced_trial traced = {&work->trial.moves, replay->end, replay->payoffs,
                                  seating_referee_seed(work->trial.seating, work->batch.stream)};
    struct failure_trap *trap = &work->trial.trap;
    struct budget budget = {0};
    struct error fault;
    struct referee_agent agent = {0};
    bool is_heard = hear_referee(work, &agent, &traced, &fault);
    if (is_heard) {
        failure_trap_begin(trap, NULL, &budget);
        trace_take(&trace, traced, &budget);
        failure_trap_end(trap);
    }
    if (is_heard && failure_trap_is_clear(trap, &fault))
        copy_leads(replay, &trace);
    else
        replay->referee_failure = pool_text(&replay->pool, fault.message);
    referee_agent_close(&agent);
    trace_close(&trace);
}

static bool retrieve_finished(struct replay *replay, struct retrieval *work)
{
    struct trial_row row;
    if (!check_trial_number(work) || !find_row(work, &row) ||
        !trial_follow(&work->trial, work->request.trial, work->batch.fixed_sides, &row,
                      work->error))
        return false;
    memcpy(replay->payoffs, work->trial.payoffs, sizeof replay->payoffs);
    replay->quitter = row.quitter < 0 ? -1 : seating_seat(work->trial.seating, row.quitter);
    replay->end = row.end;
    replay->reason = row.reason ? pool_text(&replay->pool, row.reason) : NULL;
    replay->length = row.length;
    list_steps(replay, &work->trial.moves, work->trial.moves.count);
    for (int i = 1; i < replay->step_count && work->trial.terms.keeps_notes; i++)
        replay->steps[i].note = work->trial.notes[i - 1];
    if (!work->request.without_referee)
        add_leads(replay, work);
    return true;
}

/* Leaves the trial's move list empty, at the position of its opening. */
static bool find_position(struct retrieval *work)
{
    const struct settings *settings = &work->experiment->settings;
    const struct input *file = inputs_find(&work->request.registry->inputs, settings->openings);
    struct openings openings = openings_for(settings);
    trial_start(&work->trial, &(struct trial_terms){.chance_stream = work->batch.chance_stream},
                work->request.trial);
    bool found = (!file || openings_read(&openings, file, work->error)) &&
                 trial_play_opening(&work->trial, &openings, work->error);
    work->trial.moves.count = 0;
    openings_free(&openings);
    return found;
}

static bool retrieve_failed(struct replay *replay, struct retrieval *work)
{
    struct move_list *moves = &work->trial.moves;
    replay->failure = pool_text(&replay->pool, work->match->progress.failure);
    bool safe = true;
    if (replay->variant->more->position_parse && !find_position(work))
        return false;
    if (work->match->reproducible) {
        if (!check_agents(work))
            return false;
        safe = crash_replay_play(runner_of(work), &work->batch, moves);
    }
    list_steps(replay, moves, safe ? moves->count : moves->count - 1);
    return true;
}

/* Returns the variant, which outlives the retrieval, or NULL. End the retrieval even then. */
static struct variant *begin(struct retrieval *work, struct replay_request request, int64_t limit,
                             struct error *error)
{
    const struct experiment *experiment = &request.store->experiment;
    *work = (struct retrieval){.request = request,
                               .experiment = experiment,
                               .match = &experiment->matches[request.match],
                               .limit = limit,
                               .error = error};
    work->batch = batch_for(experiment, work->match, request.trial, 1);
    work->batch.redo = true;
    work->batch.measured = false;
    work->batch.keep = KEEP_SEARCH;
    const struct recipe *recipe = experiment->variants[work->match->variant].recipe;
    struct variant *variant = check_revision(work, ENGINE_GAME, recipe)
                                  ? variant_open_pinned(request.registry, recipe->pinned, error)
                                  : NULL;
    if (variant)
        trial_open(&work->trial, variant);
    return variant;
}

static bool end(struct retrieval *work, bool done)
{
    trial_close(&work->trial);
    batch_runner_close(work->runner);
    bytes_free(&work->stored);
    batch_result_free(&work->played);
    return done || error_prefix(work->error, "trial %" PRId64 " of match %d cannot be replayed: ",
                                work->request.trial, work->request.match);
}

static bool retrieve(struct replay *replay, struct retrieval *work)
{
    struct seating seating = match_seating(work->match, work->request.trial);
    for (int seat = 0; seat < seating.seats; seat++)
        replay->entrants[seat] = seating_entrant(seating, &work->match->order, seat);
    const struct progress *progress = &work->match->progress;
    bool failed = progress->failure && work->request.trial == progress->failed_trial;
    return failed ? retrieve_failed(replay, work) : retrieve_finished(replay, work);
}

bool replay_open(struct replay *replay, struct replay_request request, struct error *error)
{
    struct retrieval work;
    *replay =
        (struct replay){.variant = begin(&work, request, request.trial + 1, error), .swings = -1};
    bool done = replay->variant && retrieve(replay, &work);
    add_captions(replay);
    return end(&work, done);
}

bool replay_each(struct replay_request request, int64_t limit, struct trial_visitor visitor,
                 struct error *error)
{
    struct retrieval work;
    struct variant *variant = begin(&work, request, limit, error);
    bool done = variant;
    for (int64_t number = request.trial; done && number < limit; number++) {
        struct trial_row row;
        work.request.trial = number;
        done = find_row(&work, &row) &&
               trial_follow(&work.trial, number, work.batch.fixed_sides, &row, error) &&
               visitor.visit(visitor.context, &work.trial, error);
    }
    done = end(&work, done);
    variant_close(variant);
    return done;
}

void replay_close(struct replay *replay)
{
    variant_close(replay->variant);
    pool_free(&replay->pool);
    *replay = (struct replay){0};
}
