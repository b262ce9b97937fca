/* A game in progress between agents: keeps the state, tells the agents each move, and shows each
 * only what its seat may see. Trials, human play and benchmarks all play through it. */
#ifndef MARATHON_ENGINES_PLAY_TABLE_H
#define MARATHON_ENGINES_PLAY_TABLE_H

#include "engines/api/agent.h"
#include "engines/play/failure_trap.h"

struct game_table {
    const struct variant *variant;
    void *state;
    int player; /* to move, or one of the PLAYER_ values */
    int plies;  /* chance's moves are not counted */
    move_t *moves;
    struct agent *seats[2]; /* NULL where moves come from elsewhere */
    void *view;
    struct failure_trap trap; /* over the agents' searches */
};

/* Its memory is in `pool`. The game is at its start, with empty seats. */
void game_table_open(struct game_table *table, const struct variant *variant, struct pool *pool);

/* Begins a game, and resets the agents. */
void game_table_start(struct game_table *table, struct agent *first, struct agent *second);

/* Lists the legal moves in `moves`, and returns their number. */
int game_table_legal(struct game_table *table);

/* A random legal move: uniform for a player, and by weight for chance. */
move_t game_table_draw(struct game_table *table, struct rng *rng);

/* Chance's move from `stream`, which must be this game's own: numbered draws do not advance it. */
move_t game_table_chance(struct game_table *table, struct rng *stream);

/* Asks the agent of the player to move. A move that is not legal becomes a forfeit. If the game
 * fails in the agent's search, `trap` says so, and whatever move is made next fails alike. */
struct choice game_table_ask(struct game_table *table, struct rng *rng, struct budget *budget);

/* Makes a legal move. */
void game_table_apply(struct game_table *table, move_t move);

#endif
