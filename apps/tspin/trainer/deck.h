/* Chooses the problems of one set. */
#ifndef MARATHON_APPS_TSPIN_TRAINER_DECK_H
#define MARATHON_APPS_TSPIN_TRAINER_DECK_H

#include "apps/tspin/generator.h"
#include "apps/tspin/trainer/desk.h"

/* With this many problems rated for interest, training follows the player's own taste. */
enum { RATINGS_FOR_TASTE = 20 };

enum mode {
    MODE_RATING,   /* the same problems for all players, less those that this one has rated */
    MODE_TEST,     /* always the same: a third each of easy, middling and hard */
    MODE_TRAINING, /* new to this player */
    MODE_COUNT,
};

struct card {
    struct problem problem;
    struct features features;
    const char *picked_by; /* "player" or "group" if a model chose it; otherwise NULL */
    double predicted_interest;
};

/* The caller sets the first five members, and leaves the rest zeroed. */
struct deck {
    const struct desk *desk;
    enum mode mode;
    enum problem_goal goal;
    int steps;
    int count; /* shrinks if a file of problems has too few that are new */

    int dealt;
    struct card *cards; /* unless it is for training, where each is chosen when it is due */
    struct generator generator;
    struct key_set used;
    struct problem_ratings ratings;
    struct tspin_model taste;
    bool taste_is_stale;
};

const char *mode_name(enum mode mode);

/* The deck must stay in place from here on, and be closed even if this fails. */
bool deck_open(struct deck *deck, const struct visit *visit, struct error *error);

/* For a deck with `dealt` below `count`. */
bool deck_deal(struct deck *deck, struct card *out, struct error *error);

/* Learns from a new rating record. */
bool deck_note_rating(struct deck *deck, const json_t *record, struct error *error);

void deck_close(struct deck *deck);

#endif
