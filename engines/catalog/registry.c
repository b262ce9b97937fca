#include "engines/catalog/registry.h"

#include "base/cpu.h"
#include "base/text.h"

#include <stdlib.h>
#include <strings.h>

/* Each line names a `const struct game NAME_game` or a `const struct algorithm NAME_algorithm`. */
#define BUILT_IN_GAMES(X) \
    X(connect4)           \
    X(mnk)                \
    X(reversi)            \
    X(hex)                \
    X(breakthrough)       \
    X(mill)               \
    X(amazons)            \
    X(kalah)              \
    X(dots)               \
    X(yavalath)           \
    X(nim)                \
    X(pig)                \
    X(kuhn)               \
    X(leduc)              \
    X(liars_dice)         \
    X(goofspiel)          \
    X(hearts)             \
    X(slide)              \
    X(chess)              \
    X(go)                 \
    X(myogo)              \
    X(tetris)             \
    X(rules)              \
    X(python)

#define BUILT_IN_ALGORITHMS(X) \
    X(random)                  \
    X(greedy)                  \
    X(minimax)                 \
    X(minimax_stochastic)      \
    X(mc)                      \
    X(mcr)                     \
    X(mcr2)                    \
    X(alphabeta)               \
    X(uct)                     \
    X(ismcts)                  \
    X(puct)                    \
    X(cfr)                     \
    X(bfs)                     \
    X(dfs)                     \
    X(astar)                   \
    X(idastar)                 \
    X(beam)                    \
    X(python)                  \
    X(external)

#define DECLARE_GAME(name) extern const struct game name##_game;
#define DECLARE_ALGORITHM(name) extern const struct algorithm name##_algorithm;
BUILT_IN_GAMES(DECLARE_GAME)
BUILT_IN_ALGORITHMS(DECLARE_ALGORITHM)

#define LIST_GAME(name) &name##_game.about,
#define LIST_ALGORITHM(name) &name##_algorithm.about,
static const struct about *const games[] = {BUILT_IN_GAMES(LIST_GAME)};
static const struct about *const algorithms[] = {BUILT_IN_ALGORITHMS(LIST_ALGORITHM)};

static void append(struct registry *registry, enum engine_kind kind, struct registry_entry entry)
{
    registry->entries[kind] =
        memory_extend(registry->entries[kind], registry->counts[kind], sizeof entry);
    registry->entries[kind][registry->counts[kind]++] = entry;
}

void registry_open(struct registry *registry)
{
    *registry = (struct registry){.cpu = cpu_detect()};
    for (int i = 0; i < COUNT_OF(games); i++)
        append(registry, ENGINE_GAME, (struct registry_entry){.about = games[i]});
    for (int i = 0; i < COUNT_OF(algorithms); i++)
        append(registry, ENGINE_ALGORITHM, (struct registry_entry){.about = algorithms[i]});
}

void registry_close(struct registry *registry)
{
    free(registry->entries[ENGINE_GAME]);
    free(registry->entries[ENGINE_ALGORITHM]);
    free(registry->plugins);
    inputs_free(&registry->inputs);
    pool_free(&registry->pool);
    *registry = (struct registry){0};
}

static const char *const kind_names[] = {"game", "algorithm"};

bool registry_add(struct registry *registry, enum engine_kind kind, struct registry_entry entry,
                  struct error *error)
{
    const struct registry_entry *known = registry_find(registry, kind, entry.about->name, error);
    if (known && known->origin)
        return error_set(error, "the %s name \"%s\" is taken", kind_names[kind], entry.about->name);
    append(registry, kind, entry);
    return true;
}

/* What the field also calls them. */
static const char *other_name(enum engine_kind kind, const char *name)
{
    static const struct {
        enum engine_kind kind;
        const char *theirs, *ours;
    } names[] = {
        {ENGINE_GAME, "othello", "reversi"},       {ENGINE_GAME, "tictactoe", "mnk"},
        {ENGINE_GAME, "tic_tac_toe", "mnk"},       {ENGINE_GAME, "gomoku", "mnk"},
        {ENGINE_GAME, "connect_four", "connect4"}, {ENGINE_GAME, "mancala", "kalah"},
        {ENGINE_GAME, "morris", "mill"},           {ENGINE_GAME, "dots_and_boxes", "dots"},
        {ENGINE_ALGORITHM, "mcts", "uct"},         {ENGINE_ALGORITHM, "negamax", "alphabeta"},
    };
    for (int i = 0; i < COUNT_OF(names); i++)
        if (names[i].kind == kind && strcasecmp(names[i].theirs, name) == 0)
            return names[i].ours;
    return NULL;
}

const struct registry_entry *registry_find(const struct registry *registry, enum engine_kind kind,
                                           const char *name, struct error *error)
{
    const struct registry_entry *entries = registry->entries[kind];
    for (int i = registry->counts[kind] - 1; i >= 0; i--)
        if (strcasecmp(entries[i].about->name, name) == 0)
            return &entries[i];
    struct suggestion suggestion = {.typed = name, .best = other_name(kind, name)};
    for (int i = 0; i < registry->counts[kind]; i++)
        suggestion_offer(&suggestion, entries[i].about->name);
    error_set(error, "there is no %s \"%s\"", kind_names[kind], name);
    suggestion_append(
        &suggestion,
        kind == ENGINE_GAME ? "see marathon list games" : "see marathon list algorithms", error);
    return NULL;
}
