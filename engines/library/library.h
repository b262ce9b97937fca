/* What libmarathon.so offers the Python package: the forward model, through opaque handles. Every
 * call checks its arguments. A failure gives NULL or -1, and marathon_error says why. Calls must
 * not overlap, and the interpreter's lock sees to that. */
#ifndef MARATHON_ENGINES_LIBRARY_LIBRARY_H
#define MARATHON_ENGINES_LIBRARY_LIBRARY_H

#include <stdbool.h>
#include <stdint.h>

struct marathon_game;
struct marathon_batch;
struct variant;

/* The head of a block of MARATHON_STATE_BYTES that the caller owns, and reads without a call. */
struct marathon_state {
    int32_t player;   /* a seat, or one of the PLAYER_ values */
    int32_t count;    /* of the legal moves */
    int32_t observer; /* the seat whose observation this is, or -1 for a whole state */
    struct marathon_game *game;
    uint32_t moves[];
};

const char *marathon_version(void);
const char *marathon_error(void);
bool marathon_error_is_misuse(void);

/* Long calls ask this now and then, and give up once it is not 0. */
void marathon_set_interrupt(int (*is_interrupted)(void));

/* `plugins` are paths, followed by NULL. */
struct marathon_game *marathon_game_open(const char *spec, const char *const *plugins);

/* Around a variant that stays open until marathon_game_close. */
struct marathon_game *marathon_game_borrow(const struct variant *variant);

/* After the first, every call on the game or its states fails. After the second, none may be made.
 */
void marathon_game_close(struct marathon_game *game);
void marathon_game_free(struct marathon_game *game);

enum marathon_fact {
    MARATHON_STATE_BYTES,
    MARATHON_SEATS,
    MARATHON_HAS_CHANCE,
    MARATHON_HIDES,
    MARATHON_MOVE_NUMBERS,
    MARATHON_PLANES, /* then rows and columns */
};
int marathon_game_fact(struct marathon_game *game, enum marathon_fact fact);
const char *marathon_game_spec(struct marathon_game *game);

/* The least, most and even payoff. */
int marathon_game_payoff_range(struct marathon_game *game, double out[3]);

/* Of the stream on which playouts, chance, resamples and agents draw. */
void marathon_game_seed(struct marathon_game *game, uint64_t seed);

/* Opens an agent, which lasts as long as the game, and returns its number. */
int marathon_game_agent(struct marathon_game *game, const char *spec);

/* These five fill `out`. `position` may be NULL for the start, and `bytes` are a state of the core.
 */
int marathon_state_start(struct marathon_game *game, const char *position,
                         struct marathon_state *out);
int marathon_state_load(struct marathon_game *game, const void *bytes, struct marathon_state *out);
int marathon_state_copy(struct marathon_state *state, struct marathon_state *out);
int marathon_state_observe(struct marathon_state *state, int seat, struct marathon_state *out);
int marathon_state_resample(struct marathon_state *state, int seat, struct marathon_state *out);

int marathon_state_apply(struct marathon_state *state, uint32_t move);

/* Texts are valid until the next call. */
const char *marathon_state_print(struct marathon_state *state);
const char *marathon_state_text(struct marathon_state *state, uint32_t move);

/* A line for each site, with tabs between its fields. The first has its name, x and y. The second
 * has nothing, or its piece's kind and, unless that is a rule file's type, its count and glyph. */
const char *marathon_game_sites(struct marathon_game *game);
const char *marathon_state_pieces(struct marathon_state *state);

/* The lines of a table file, each after its FILE:LINE and a tab. With NULL, those that the game's
 * rule file implies. */
const char *marathon_game_table(struct marathon_game *game, const char *path);

/* These give a move. The second draws one as chance or `random` would. */
int64_t marathon_state_parse(struct marathon_state *state, const char *text);
int64_t marathon_state_draw(struct marathon_state *state);
int64_t marathon_state_ask(struct marathon_state *state, int agent, double *value);

int marathon_state_key(struct marathon_state *state, int seat, uint64_t *out);
int marathon_state_tensor(struct marathon_state *state, int seat, float *out);

/* A value for each seat: its payoff, and its mean payoff in so many playouts. */
int marathon_state_payoffs(struct marathon_state *state, double *out);
int marathon_state_playouts(struct marathon_state *state, int count, double *out);

/* A value for each legal move: its number, and its weight in a draw. */
int marathon_state_numbers(struct marathon_state *state, int32_t *out);
int marathon_state_weights(struct marathon_state *state, uint32_t *out);

/* Many states, in each of which a seat is always to move: chance moves by itself, and a game that
 * ends, or reaches `max_plies`, starts again. Arrays have a row for each state. */
struct marathon_batch *marathon_batch_open(struct marathon_game *game, int count, int max_plies);
void marathon_batch_free(struct marathon_batch *batch);
int marathon_batch_players(struct marathon_batch *batch, int8_t *out);
int marathon_batch_legal(struct marathon_batch *batch, bool *out);
int marathon_batch_tensors(struct marathon_batch *batch, float *out);
int marathon_batch_draw(struct marathon_batch *batch, int64_t *numbers);
int marathon_batch_state(struct marathon_batch *batch, int row, struct marathon_state *out);

/* Makes no move unless all are legal. `payoffs` and `ended` come zeroed. */
int marathon_batch_step(struct marathon_batch *batch, const int64_t *numbers, float *payoffs,
                        bool *ended);

#endif
