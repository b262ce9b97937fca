/* The static concepts: what a variant's rules say of its players, board, pieces, moves and ends,
 * under Ludii's names and categories. Most follow from the variant, and the game declares the rest.
 */
#ifndef MARATHON_TOURNEY_CONCEPTS_STATIC_H
#define MARATHON_TOURNEY_CONCEPTS_STATIC_H

#include "engines/api/game.h"

enum { MAX_STATIC_CONCEPTS = 160 };

enum static_kind {
    STATIC_DERIVED,  /* yes or no, and follows from the variant */
    STATIC_DECLARED, /* yes or no, and unknown for a game that declares nothing */
    STATIC_NUMBER,
};

struct static_concept {
    const char *category;
    int depth; /* it implies the nearest concept before it that has a lower depth */
    const char *name;
    enum static_kind kind;
    const char *help;
    uint32_t tag; /* the kind of move that it follows from, if any */
};

int static_concept_count(void);

/* NULL past the last. */
const struct static_concept *static_concept_at(int index);

/* Ignores letter case. -1 if there is none. */
int static_concept_find(const char *name);

/* Fills `values` with all of them: 1 or 0, a number, or NaN where it is unknown. Fails if the game
 * declares what is no static concept. */
bool static_concepts_of(const struct variant *variant, float *values, struct error *error);

/* Makes the kinds of move unknown. */
void static_concepts_forget_moves(float *values);

#endif
