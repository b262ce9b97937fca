#include "apps/play/keeper.h"

#include "base/clock.h"
#include "results/store/combine.h"
#include "results/store/groups.h"
#include "results/store/journal.h"
#include "results/store/lock.h"
#include "tourney/config/goal.h"
#include "tourney/model/people.h"
#include "tourney/plan/builder.h"
#include "tourney/play/batch_runner.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* Each waits a few seconds, as for another sitting that is adding a game. */
enum { LOCK_TRIES = 3 };

struct keeper {
    struct sitting sitting; /* whose path may become that of a spare file */
    struct recipe game, opponent;
    struct referee referee;
    const char *began;
    uint64_t token;     /* tells this sitting, in this file, from all others */
    const char *remark; /* on the last game */
    bool has_lost;
    struct pool pool;
};

/* The results file, while it is locked. */
struct visit {
    char *path;
    struct lock lock;
    struct store store; /* without matches if there is no file yet */
};

static bool visit_open(struct visit *visit, const char *name, int tries, struct error *error)
{
    *visit = (struct visit){store_resolve_path(name)};
    const char *path = visit->path;
    if (!store_check_output(path, error))
        return false;
    while (!lock_take(&visit->lock, path, error)) {
        lock_release(&visit->lock);
        if (--tries == 0)
            return false;
    }
    struct stat status;
    if (stat(path, &status) != 0 || status.st_size == 0) {
        store_open(&visit->store);
        return !(journal_exists(path, JOURNAL_OPEN) || journal_exists(path, JOURNAL_CLOSED)) ||
               error_set(error, "%s is missing, but a run has left its journal", name);
    }
    if (!store_load(&visit->store, path, stderr, error))
        return false;
    const struct experiment *experiment = &visit->store.experiment;
    return experiment->match_count == 0 || !stream_is_of_tuning(experiment->matches[0].stream) ||
           error_set(error, "%s holds a tuning", name);
}

static void visit_close(struct visit *visit)
{
    store_close(&visit->store);
    lock_release(&visit->lock);
    free(visit->path);
}

static void draw_token(struct keeper *keeper)
{
    char host[LOCK_HOST_SIZE] = "";
    gethostname(host, sizeof host - 1);
    keeper->token = hash_join(hash_join(hash_text(keeper->token, host), (uint64_t)getpid()),
                              (uint64_t)(clock_now() * 1e9));
}

static bool resolve(struct keeper *keeper, struct recipe *recipe, enum engine_kind kind,
                    const char *spec, struct error *error)
{
    struct recipe_source source = {keeper->sitting.registry, kind};
    return !spec || recipe_resolve_text(recipe, &keeper->pool, source, spec, error);
}

/* A referee that is an agent may be a program, which no file may get started. */
static bool adopt_referee(struct keeper *keeper, struct error *error)
{
    struct visit visit;
    bool is_open = visit_open(&visit, keeper->sitting.path, 1, error);
    keeper->referee = visit.store.experiment.settings.referee;
    if (*keeper->referee.agent)
        keeper->referee = settings_default().referee;
    visit_close(&visit);
    return is_open ||
           error_append(error, "; keep the games in another file, which marathon merge can join "
                               "with others later");
}

struct keeper *keeper_open(struct sitting sitting, struct error *error)
{
    struct keeper *keeper = memory_alloc(1, sizeof *keeper);
    keeper->sitting = sitting;
    char began[CLOCK_TEXT_SIZE];
    clock_utc_text(began);
    keeper->began = pool_text(&keeper->pool, began);
    draw_token(keeper);
    if (resolve(keeper, &keeper->game, ENGINE_GAME, sitting.game, error) &&
        resolve(keeper, &keeper->opponent, ENGINE_ALGORITHM, sitting.opponent, error) &&
        adopt_referee(keeper, error))
        return keeper;
    keeper_close(keeper);
    return NULL;
}

bool keeper_close(struct keeper *keeper)
{
    if (!keeper)
        return true;
    bool has_all = !keeper->has_lost;
    pool_free(&keeper->pool);
    free(keeper);
    return has_all;
}

static const char *name_in(struct keeper *keeper, const char *name, struct finished_game game)
{
    return game.is_assisted ? pool_format(&keeper->pool, "%s (assisted)", name) : name;
}

/* Specs are the labels, since later sittings may bring others of the same name. */
static struct listing listing_of(const struct recipe *recipe)
{
    return (struct listing){recipe->name, recipe->spec, recipe};
}

/* Fills an empty store with the game's match, without any trial. */
static bool plan_match(struct keeper *keeper, struct finished_game game, struct store *store,
                       struct error *error)
{
    struct experiment *plan = &store->experiment;
    struct sitting sitting = keeper->sitting;
    plan->name = "Games of people";
    struct match match = {
        .variant = experiment_add_variant(plan, listing_of(&keeper->game)),
        .seats = game.trial->variant->players,
        .stream = pool_format(&plan->pool, SITTING_STREAM "%s %016llx seat %d", keeper->began,
                              (unsigned long long)keeper->token, game.seat),
        .has_people = true,
        .progress = {.keep = KEEP_MOVES, .referee_key = referee_key(&keeper->referee)},
    };
    int player = experiment_add_agent(
        plan, person_listing(name_in(keeper, sitting.player, game), &plan->pool));
    int other = AGENT_NONE;
    if (sitting.rival)
        other = experiment_add_agent(
            plan, person_listing(name_in(keeper, sitting.rival, game), &plan->pool));
    else if (sitting.opponent)
        other = experiment_add_agent(plan, listing_of(&keeper->opponent));
    for (int seat = 0; seat < match.seats; seat++)
        match.agents[seat] = seat == game.seat ? player : other;
    store_add_inputs(store, &sitting.registry->inputs);
    for (int i = 0; i < sitting.registry->plugin_count; i++)
        store_add_plugin(store, sitting.registry->plugins[i]);
    struct plan_builder builder;
    bool done = plan_builder_open(&builder, plan, sitting.registry, error) &&
                plan_builder_add(&builder, match, error);
    plan_builder_close(&builder);
    return done;
}

/* Returns the row of the game's match, which is added if the store lacks it; or -1. */
static int find_match(struct keeper *keeper, struct finished_game game, struct store *store,
                      struct error *error)
{
    struct store planned;
    store_open(&planned);
    bool done = plan_match(keeper, game, &planned, error);
    uint64_t id = done ? planned.experiment.matches[0].id : 0;
    if (done && experiment_find_match(&store->experiment, id) < 0) {
        struct shard shard = store->shard;
        if (store->experiment.match_count == 0)
            store->experiment.name = planned.experiment.name;
        done = store_merge(store, &planned, error);
        store_finish_merging(store);
        store->shard = shard;
    }
    store_close(&planned);
    return done ? experiment_find_match(&store->experiment, id) : -1;
}

static const char *moves_of(struct keeper *keeper, struct trial *trial)
{
    struct bytes text = {0};
    move_list_print(&trial->moves, trial->variant, trial->scratch, &text);
    const char *moves = pool_text(&keeper->pool, bytes_text(&text));
    bytes_free(&text);
    return moves;
}

/* As a worker does a stored trial. On failure there is no result to release. */
static bool tally_game(struct keeper *keeper, struct trial *trial, struct batch batch,
                       struct batch_result *result, struct error *error)
{
    struct trial seated = *trial;
    seated.seating = seating_of(batch.seats, batch.first, batch.fixed_sides);
    struct trial_row row;
    trial_to_row(&seated, &row);
    row.moves = moves_of(keeper, trial);
    struct bytes rows = {0};
    trial_row_put(&rows, &row);
    batch.stored_rows = reader_over(&rows);
    struct settings settings = settings_default();
    settings.referee = keeper->referee;
    struct batch_runner *runner = batch_runner_open(keeper->sitting.registry, &settings);
    batch_runner_play(runner, &batch, (struct shift){0}, result);
    batch_runner_close(runner);
    bytes_free(&rows);
    if (!result->failure)
        return true;
    error_fail(error, "%s", result->failure);
    batch_result_free(result);
    return false;
}

static bool write_journal(const struct visit *visit, const struct batch_result *result,
                          struct error *error)
{
    struct journal journal;
    if (!journal_open(&journal, visit->path, experiment_format(&visit->store.experiment), error))
        return false;
    struct bytes record = {0};
    batch_result_put(&record, result);
    journal_add(&journal, RECORD_BATCH_RESULT, record.data, record.size);
    bytes_free(&record);
    return journal_close(&journal, error);
}

/* A journal's record counts only for a match that the file lists. So a match's first game is safe
 * once the file is replaced, and any other once it is in the journal. */
static bool secure(struct keeper *keeper, struct trial *trial, struct batch batch,
                   struct visit *visit, struct error *error)
{
    struct batch_result result;
    batch.measured = false;
    if (!tally_game(keeper, trial, batch, &result, error))
        return false;
    bool is_in_journal = batch.first > 0 && write_journal(visit, &result, error);
    if (counter_add(store_counter(&visit->store), &result) != COUNT_TAKEN)
        return error_fail(error, "%s does not take the game", visit->path);
    return is_in_journal || store_save(&visit->store, visit->path, error);
}

/* Only a match's first trials can be measured ones, so after a failure the sitting begins anew. */
static void measure(struct keeper *keeper, struct trial *trial, struct batch batch,
                    struct visit *visit)
{
    struct batch_result result;
    struct error error;
    batch.redo = true;
    if (!tally_game(keeper, trial, batch, &result, &error)) {
        keeper->remark = pool_format(
            &keeper->pool, " Its swings and concepts could not be measured: %s.", error.message);
        draw_token(keeper);
        return;
    }
    if (!write_journal(visit, &result, &error))
        fprintf(stderr, "warning: %s\n", error.message);
    counter_add(store_counter(&visit->store), &result);
}

/* The referee plays on from every position, which takes a while and may meet a fault in the rules.
 * So the game is on disk before that begins. */
static bool add_to(struct keeper *keeper, struct finished_game game, struct visit *visit,
                   struct error *error)
{
    struct store *store = &visit->store;
    store_mend_rows(store, visit->path, stderr);
    int row = find_match(keeper, game, store, error);
    if (row < 0)
        return false;
    const struct match *match = &store->experiment.matches[row];
    struct batch batch = batch_for(&store->experiment, match, match->progress.outcomes.trials, 1);
    if (!secure(keeper, game.trial, batch, visit, error))
        return false;
    measure(keeper, game.trial, batch, visit);
    if (!store_save(store, visit->path, error))
        fprintf(stderr, "warning: %s; the game is in its journal\n", error->message);
    return true;
}

static bool add_game(struct keeper *keeper, struct finished_game game, struct error *error)
{
    struct visit visit;
    bool done = visit_open(&visit, keeper->sitting.path, LOCK_TRIES, error) &&
                add_to(keeper, game, &visit, error);
    visit_close(&visit);
    return done;
}

/* Beside the file, or else in the current folder. */
static bool add_to_spare(struct keeper *keeper, struct finished_game game)
{
    struct keeper before = *keeper;
    draw_token(keeper);
    const char *slash = strrchr(before.sitting.path, '/');
    const char *names[] = {before.sitting.path, slash ? slash + 1 : NULL};
    struct error unused;
    for (int i = 0; i < COUNT_OF(names) && names[i]; i++) {
        keeper->sitting.path = pool_format(&keeper->pool, "%s.spare-%06x.h5", names[i],
                                           (unsigned)(keeper->token >> 40));
        if (add_game(keeper, game, &unused))
            return true;
    }
    keeper->sitting.path = before.sitting.path;
    keeper->token = before.token;
    return false;
}

static const char *keep(struct keeper *keeper, struct finished_game game)
{
    struct pool *pool = &keeper->pool;
    const char *path = keeper->sitting.path;
    const char *names = name_in(keeper, keeper->sitting.player, game);
    if (keeper->sitting.rival)
        names = pool_format(pool, "%s and %s", names, name_in(keeper, keeper->sitting.rival, game));
    struct error error;
    keeper->remark = "";
    if (add_game(keeper, game, &error))
        return pool_format(pool, "The game is kept in %s, under %s.%s", path, names,
                           keeper->remark);
    if (add_to_spare(keeper, game))
        return pool_format(pool,
                           "%s. So this game and the next are kept in %s, under %s; marathon merge "
                           "joins the files.%s",
                           error.message, keeper->sitting.path, names, keeper->remark);
    keeper->has_lost = true;
    return pool_format(pool, "The game could NOT be kept: %s. Its moves were: %s", error.message,
                       moves_of(keeper, game.trial));
}

const char *keeper_add(struct keeper *keeper, struct finished_game game)
{
    static const int requests[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE};
    sigset_t held;
    sigset_t before;
    sigemptyset(&held);
    for (int i = 0; i < COUNT_OF(requests); i++)
        sigaddset(&held, requests[i]);
    pthread_sigmask(SIG_BLOCK, &held, &before);
    const char *sentence = keep(keeper, game);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return sentence;
}
