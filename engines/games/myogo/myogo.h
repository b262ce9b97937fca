/* What the files of MyoGo share: its rules, its state, and its steps.
 *
 * A site is numbered along rows from a1, at the top left. Its cell lies in rows of six, with a
 * margin, so that two steps from it in any direction stay in the array, and a step off the board
 * meets a cell without kana:
 *
 *     14 15 16 17 18  .
 *     20 21 22 23 24  .
 *     26 27 ...
 *
 * A segment scores once, whenever it is filled, and is shared by who wrote its kana. So the score
 * follows from the board alone, and a move need only write its cell. */
#ifndef MARATHON_ENGINES_GAMES_MYOGO_MYOGO_H
#define MARATHON_ENGINES_GAMES_MYOGO_MYOGO_H

#include "engines/games/kit.h"
#include "engines/games/myogo/lexicon.h"

enum {
    MYOGO_MAX_SIZE = WORD_LONGEST,
    MYOGO_MAX_SITES = MYOGO_MAX_SIZE * MYOGO_MAX_SIZE,
    MYOGO_MAX_DIRECTIONS = 8,
    MYOGO_ROW = MYOGO_MAX_SIZE + 1,
    MYOGO_MARGIN = 2 * (MYOGO_ROW + 1),
    MYOGO_CELLS = 64,
    MYOGO_NO_SITE = MYOGO_MAX_SITES,
    MYOGO_POINT = 2400, /* units of a total, which is then whole under every set of values */
};

/* The first three cells of a line; the third may be off the board. */
struct myogo_ray {
    uint8_t first, second, third;
    int8_t step;
};

struct myogo {
    const struct lexicon *lexicon;
    int size, blocks;
    int placements; /* in a whole game */
    int hand;       /* 0 where every kana may be played */
    int deal_size;  /* the kana of all hands */
    int direction_count;
    int steps[MYOGO_MAX_DIRECTIONS];
    uint8_t cells[MYOGO_MAX_SITES]; /* by site */
    uint8_t turns[MYOGO_MAX_SITES]; /* by placement; the player is the turn's lowest bit */
    uint8_t alphabet[KANA_COUNT];

    /* By length and level: what each kana of a word earns, in units of 2 / MYOGO_POINT. */
    int32_t shares[WORD_LONGEST + 1][LEVEL_EASIEST + 1];
    int bonus_halves;  /* the multiplier for not repeating, doubled */
    double clear_lead; /* in points */

    /* Where words of two can start, and where longer ones can. */
    int pair_count, triple_count;
    struct myogo_ray pairs[MYOGO_MAX_SITES * MYOGO_MAX_DIRECTIONS];
    struct myogo_ray triples[MYOGO_MAX_SITES * MYOGO_MAX_DIRECTIONS];
};

struct myogo_board {
    uint8_t kana[MYOGO_CELLS];
    uint8_t owners[MYOGO_CELLS];
    uint8_t users[KANA_RANGE]; /* by kana: a bit for each player who has written it */
    uint32_t repeaters;        /* a bit for each player who has written one twice */
};

struct myogo_state {
    struct myogo_board board;
    uint32_t empty; /* a bit for each site; one that is neither empty nor written is blocked */
    uint16_t dealt;
    uint8_t blocked, placed;
    int32_t player;
    uint8_t hands[]; /* [deal_size], by turn; each is sorted */
};

/* A placement has a site and a kana. Chance blocks a site with KANA_NONE, and deals a kana with
 * MYOGO_NO_SITE. */
static inline move_t myogo_move(unsigned site, unsigned kana)
{
    return site << KANA_BITS | kana;
}

static inline int myogo_move_site(move_t move)
{
    return (int)(move >> KANA_BITS);
}

static inline int myogo_move_kana(move_t move)
{
    return (int)(move & KANA_MASK);
}

static inline int myogo_choice_count(const struct myogo *myogo)
{
    return myogo->hand ? myogo->hand : KANA_COUNT;
}

/* The kana that may be written in a turn whose hand is dealt. */
static inline const uint8_t *myogo_choices(const struct myogo *myogo,
                                           const struct myogo_state *state, int turn)
{
    return myogo->hand ? state->hands + turn * myogo->hand : myogo->alphabet;
}

static inline void myogo_write(const struct myogo *myogo, struct myogo_board *board,
                               struct played_move placement)
{
    int cell = myogo->cells[myogo_move_site(placement.move)];
    int kana = myogo_move_kana(placement.move);
    unsigned bit = (unsigned)placement.player + 1;
    board->kana[cell] = (uint8_t)kana;
    board->owners[cell] = (uint8_t)placement.player;
    board->repeaters |= board->users[kana] & bit;
    board->users[kana] |= bit;
}

/* Lists the empty sites, and returns their number. */
static inline int myogo_empty_sites(const struct myogo_state *state, uint8_t sites[MYOGO_MAX_SITES])
{
    int count = 0;
    for (uint32_t rest = state->empty; rest; rest &= rest - 1)
        sites[count++] = (uint8_t)__builtin_ctz(rest);
    return count;
}

struct myogo_totals {
    int32_t units[2]; /* with the multiplier, while it holds */
    int words;
};

/* score.c */
struct myogo_totals myogo_totals(const struct myogo *myogo, const struct myogo_board *board);

struct myogo_word {
    int length;
    uint8_t sites[WORD_LONGEST]; /* in the order of reading */
};

enum { MYOGO_MAX_WORDS = MYOGO_MAX_SITES * MYOGO_MAX_DIRECTIONS * (WORD_LONGEST - 1) };

/* Lists the words that the totals count, and returns their number. */
int myogo_words(const struct myogo *myogo, const struct myogo_board *board,
                struct myogo_word words[MYOGO_MAX_WORDS]);

static inline int myogo_leader(struct myogo_totals totals)
{
    return (totals.units[0] > totals.units[1]) - (totals.units[0] < totals.units[1]);
}

/* The rest are steps of struct game_steps. */

/* steps.c */
void myogo_start(const void *rules, void *state);
int myogo_player(const void *rules, const void *state);
int myogo_legal(const void *rules, const void *state, move_t *moves);
int myogo_apply(const void *rules, void *state, move_t move);
uint64_t myogo_hash(const void *rules, const void *state);

/* score.c */
int myogo_outcome(const void *rules, const void *state);
void myogo_score(const void *rules, const void *state, double points[2]);
double myogo_heuristic(const void *rules, const void *state);
void myogo_measure(const void *rules, const void *state, double (*values)[2]);
struct ending myogo_ending(const void *rules, const void *state);

/* playouts.c */
int myogo_playout(const void *rules, const void *state, struct rng *rng);
void myogo_traced_playouts(const void *rules, const void *state, const struct playouts *batch);

/* promising.c */
int myogo_promising(const void *rules, const void *state, struct rng *rng, move_t *moves);

/* display.c */
void myogo_print(const void *rules, const void *state, FILE *out);
void myogo_move_text(const void *rules, const void *state, move_t move, char out[MOVE_TEXT_SIZE]);
bool myogo_move_parse(const void *rules, const void *state, const char *text, move_t *out);
void myogo_pieces(const void *rules, const void *state, struct piece *pieces);
struct move_facts myogo_move_facts(const void *rules, const void *state, move_t move);

#endif
