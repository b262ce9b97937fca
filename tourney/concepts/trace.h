/* What a finished trial looked like, position by position. Swings, concepts and replays are all
 * read from it. It is taken after play, from the moves alone, so that measuring cannot change a
 * trial. */
#ifndef MARATHON_TOURNEY_CONCEPTS_TRACE_H
#define MARATHON_TOURNEY_CONCEPTS_TRACE_H

#include "engines/api/agent.h"
#include "engines/play/move_list.h"
#include "engines/play/move_note.h"
#include "tourney/concepts/referee.h"

enum { MOVE_TAG_BITS = 32 };

/* A state in which a player moved, or the last one. */
struct position {
    int player;     /* who moved from here; PLAYER_NONE in the last */
    int moves_made; /* before it, those of chance included */
    int branching;
    int distance;   /* that the move from here covered */
    int site;       /* that it went to, or SITE_NONE */
    uint32_t kinds; /* its own, or else its tags; see names.h */
    int occupied, pieces;
    uint64_t board_hash, state_hash;
    double score_difference;
    double values[MAX_SEATS]; /* by seat; NaN in a one-player game */
    int leader;               /* or PLAYER_NONE */
    bool swing;
    double move_variance, narrowness; /* with the referee's `clarity` */
};

/* A trial, as far as measuring needs it. */
struct traced_trial {
    const struct move_list *moves;
    enum trial_end end;
    const double *payoffs;         /* by seat */
    uint64_t seed;                 /* the referee's */
    const struct move_note *notes; /* if not NULL, their scores are the positions' values */
};

struct trace {
    const struct variant *variant;
    struct referee referee;
    int sites;         /* 0 if the game does not show its pieces */
    int elements;      /* cells, vertices and edges together; 0 if the board has no such geometry */
    int largest_count; /* 1, or all the seeds of a game of pits */

    /* Of the latest trial. */
    struct position *positions; /* [length + 1] */
    int length;
    enum trial_end end;
    double payoffs[MAX_SEATS];
    unsigned winners; /* a bit for each seat with the best payoff: all of them in a draw */
    struct ending ending;
    const char *ending_name;         /* "" unless the rules ended it */
    char first_move[MOVE_TEXT_SIZE]; /* a seat's; "" if it began from a position */
    int swings;                      /* -1 in a one-player game */
    int covered;
    double tag_shares[MOVE_TAG_BITS]; /* among the legal moves, summed over the positions */

    /* Scratch. */
    double *samples;  /* [length + 1] */
    uint64_t *hashes; /* [length + 1] */
    int capacity;
    void *state, *next_state;
    move_t *legal;
    double *move_values;
    struct piece *pieces;
    bool *was_occupied;
    struct pool pool;
};

void trace_open(struct trace *trace, const struct variant *variant, struct referee referee);

/* Harmless on a zeroed trace. */
void trace_close(struct trace *trace);

/* A bit for each seat with the highest of these values. */
unsigned leading_seats(const double *values, int seats);

/* The highest less the lowest. */
double spread_of_seats(const double *values, int seats);

/* False if the budget stopped it. */
bool trace_take(struct trace *trace, struct traced_trial trial, struct budget *budget);

#endif
