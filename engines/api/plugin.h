/* A plugin is a shared library that adds games and algorithms, through the tables that the built-in
 * ones use. It names them once:
 *
 *     static const struct game *const games[] = {&my_game};
 *     MARATHON_PLUGIN(PLUGIN_GAMES(games));
 *
 * A plugin that was built for one release loads in every later one with the same ABI number. Fields
 * are only ever appended, and the plugin records how long its tables are. So never make or copy a
 * struct variant, agent or turn yourself. Marathon plays from copies of the tables: know a game by
 * `variant->game->about.name`, not by its address.
 *
 * A game or algorithm of a plugin takes the place of a built-in one of the same name. */
#ifndef MARATHON_ENGINES_API_PLUGIN_H
#define MARATHON_ENGINES_API_PLUGIN_H

#include "base/version.h"
#include "engines/api/agent.h"

#define MARATHON_PLUGIN_ABI 1

/* The sizes of the structs that pass between a plugin and the program. */
struct plugin_sizes {
    uint32_t entry, about, param, measure, game, algorithm; /* the plugin fills these */
    uint32_t variant, agent, turn, choice;                  /* the program does */
};

struct marathon_plugin {
    uint32_t abi;
    const char *release; /* whose header it was built with */
    struct plugin_sizes sizes;
    const struct game *const *games;
    int game_count;
    const struct algorithm *const *algorithms;
    int algorithm_count;
};

#define PLUGIN_SIZES                                                                \
    {                                                                               \
        sizeof(struct marathon_plugin), sizeof(struct about), sizeof(struct param), \
            sizeof(struct measure), sizeof(struct game), sizeof(struct algorithm),  \
            sizeof(struct variant), sizeof(struct agent), sizeof(struct turn),      \
            sizeof(struct choice)                                                   \
    }

#define PLUGIN_GAMES(array) .games = (array), .game_count = COUNT_OF(array)
#define PLUGIN_ALGORITHMS(array) .algorithms = (array), .algorithm_count = COUNT_OF(array)

/* Defines the one symbol that the program looks for. Takes either or both of the above. */
#define MARATHON_PLUGIN(...)                                                     \
    __attribute__((visibility("default")))                                       \
    const struct marathon_plugin marathon_plugin = {.abi = MARATHON_PLUGIN_ABI,  \
                                                    .release = MARATHON_VERSION, \
                                                    .sizes = PLUGIN_SIZES,       \
                                                    __VA_ARGS__}

#endif
