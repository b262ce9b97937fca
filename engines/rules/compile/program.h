/* Compiled rules, and the machine that runs them.
 *
 * Each condition and each move is specialised for its player and locations. Calls are inlined,
 * loops unrolled and names looked up, so what is left is a fragment of tests and stores whose jumps
 * all go forward. A fragment that meets an error, or anything that was not compiled, gives up, and
 * the interpreter does the step over.
 *
 * Fragments work on a frame of slots: the cells of the state, then the element, from and to of the
 * move, then registers. */
#ifndef MARATHON_ENGINES_RULES_COMPILE_PROGRAM_H
#define MARATHON_ENGINES_RULES_COMPILE_PROGRAM_H

#include "engines/rules/model/model.h"

/* Below, `a` and `b` stand for the contents of those slots. */
enum op {
    /* These write slot `to`. */
    OP_SET,     /* k */
    OP_COPY,    /* a */
    OP_ADD_K,   /* a + k */
    OP_LOAD,    /* frame[base + a] */
    OP_LOOK_UP, /* tables[base + a] */
    OP_ADD,
    OP_CALCULATE, /* node_calculate(k, a, b) */
    OP_STEP,      /* model_step(a, b) */

    OP_STORE,   /* frame[base + a] = b */
    OP_STORE_K, /* frame[base + a] = k */

    /* These skip `to` instructions if the test holds. Each pair is a test and its opposite. */
    OP_EQUAL_K,
    OP_UNEQUAL_K,
    OP_LESS_K,
    OP_AT_LEAST_K,
    OP_EQUAL,
    OP_UNEQUAL,
    OP_LESS,
    OP_AT_LEAST,
    OP_LOAD_EQUAL_K,
    OP_LOAD_UNEQUAL_K,
    OP_LOOK_UP_EQUAL_K,
    OP_LOOK_UP_UNEQUAL_K,

    OP_JUMP,
    OP_END, /* k is the result */
};

enum result { RESULT_NO, RESULT_YES, RESULT_GIVE_UP, RESULT_UNREACHABLE, RESULT_COUNT };

struct instruction {
    enum op op;
    int32_t to, a, b, base, k;
};

/* Slot 0 holds the player, which fragments never read, so as an operand it means none. */
enum { SLOT_NONE = CELL_PLAYER, MOVE_SLOTS = 3 };

enum { MASK_LOCATIONS = 63 };

/* A location that an element may move to. */
struct target {
    int to;
    const struct instruction *condition; /* NULL if it always holds */
};

/* What one rule allows one player from one location. */
struct row {
    const struct target *targets;
    uint64_t mask; /* a bit for each target, in a game with at most MASK_LOCATIONS; or all bits */
    int count;
    bool repeats; /* a move may be listed already */
    bool plain;   /* no repeats, and no conditions */
    int group;    /* -1; or this plus the element's kind numbers sources with the same moves */
};

struct lister {
    const int *elements;
    int element_count;
    const struct row *rows; /* by location */
    bool by_masks;          /* the masks of its rows say all */
};

struct program {
    const struct model *model;
    int slot_count;

    bool lists;                /* false: the interpreter lists all moves */
    bool listing_is_safe;      /* no condition gives up */
    struct lister *listers[2]; /* by player and rule */

    /* The fragment of a move stands at the sum of its offsets. NULL leaves it to the interpreter.
     */
    const struct instruction **plays;
    int *offsets[MOVE_SLOTS]; /* by element, from and to */
    int player_offset;
    const struct instruction *verdicts[2]; /* by player; NULL if they are part of the plays */
};

/* Always succeeds, with a bounded effort: what is left over is interpreted. */
const struct program *program_compile(const struct model *model, struct pool *pool);

/* Lists the distinct moves, or stops once there are `enough`. -1 if it gives up. */
int program_list(const struct program *program, int32_t *frame, uint32_t *moves, int enough);

/* The listed move that has this key, or 0. Only for a listing that is safe. */
uint32_t program_find(const struct program *program, int32_t *frame, uint32_t key);

/* Makes a listed move. False if it gives up, with the frame half changed. */
bool program_play(const struct program *program, int32_t *frame, uint32_t move);

#endif
