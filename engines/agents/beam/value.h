/* What a Tetris field, and the placement that led to it, are worth to the beam search. */
#ifndef MARATHON_ENGINES_AGENTS_BEAM_VALUE_H
#define MARATHON_ENGINES_AGENTS_BEAM_VALUE_H

#include "engines/games/tetris/versus.h"

/* Each is described where its parameter is declared. */
struct beam_weights {
    double tspins;
    double height, high, very_high, bumpiness, bumpiness_squared, transitions;
    double cavity, overhang, covering, well, chain;
    double slot0, slot1, slot2;
    double clear1, clear2, clear3, clear4, spin1, spin2, spin3;
    double back_to_back, combo, perfect_clear, wasted_t;
};

/* Earned once, by the placement. */
double beam_reward(const struct beam_weights *weights, struct placement placement,
                   struct clear clear);

/* Of the field as it stands, with `pending` rows of garbage still to enter. */
double beam_field_value(const struct beam_weights *weights, const struct field *field,
                        struct streak streak, int pending);

#endif
