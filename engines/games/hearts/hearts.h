/* The state of a hand of Hearts, which its rules and its secrets share. */
#ifndef MARATHON_ENGINES_GAMES_HEARTS_HEARTS_H
#define MARATHON_ENGINES_GAMES_HEARTS_HEARTS_H

#include "engines/games/cards.h"

/* A card is RANKS * suit + rank: clubs, diamonds, hearts and spades, from the two to the ace. */
enum { SEATS = 4, RANKS = 13, DECK = SEATS * RANKS, PASS_SIZE = 3 };

enum hearts_phase { PHASE_DIRECTION, PHASE_DEAL, PHASE_PASS, PHASE_PLAY };

#define ALL_CARDS (((uint64_t)1 << DECK) - 1)
#define TWO_OF_CLUBS ((uint64_t)1)

struct hearts_state {
    uint64_t hands[SEATS];
    uint64_t passed[SEATS]; /* by each seat */
    uint64_t played[SEATS];
    uint64_t barred[SEATS]; /* the cards that a seat's play has shown it not to hold */
    uint8_t plays[DECK];    /* in order */
    uint8_t points[SEATS];
    uint8_t phase;
    uint8_t count;     /* the moves made in this phase */
    uint8_t direction; /* cards are passed so many seats on */
    bool broken;       /* hearts may be led */
    int32_t player;
};

static inline int seat_after(int seat, int steps)
{
    return (seat + steps) & (SEATS - 1);
}

/* secrets.c */
void hearts_observe(const void *rules, void *state, int seat);
void hearts_resample(const void *rules, void *state, int seat, struct rng *rng);
bool hearts_sees(const void *rules, const void *state, move_t move, int seat);

#endif
