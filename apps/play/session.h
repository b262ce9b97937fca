/* A person's game against agents or a rival, or alone with a puzzle: the moves, undo, hints and the
 * lead. The terminal and the page both play through it, and show nothing but what it holds for
 * them.
 *
 * Chance moves at once. Random streams depend on the seed and the place in the game alone, so the
 * same moves bring the same game, also after an undo. */
#ifndef MARATHON_APPS_PLAY_SESSION_H
#define MARATHON_APPS_PLAY_SESSION_H

#include "apps/play/keeper.h"

struct session_move {
    move_t move;
    int player;
    char text[MOVE_TEXT_SIZE];
    struct move_facts facts;
    bool is_seen; /* by the person, as it was made */
    double value; /* of the position after it, for the person; NaN where the referee did not look */
};

struct session {
    /* Given to session_open. The agents outlive the session. */
    const struct variant *variant;
    struct agent *opponents[MAX_SEATS]; /* alike, one for each other seat; then NULL */
    struct agent *adviser;
    int seat;           /* the person's */
    const char *player; /* their name */
    const char *rival; /* NULL, or that of another person, who has the other seat and this screen */
    struct keeper *keeper; /* NULL, or what takes each game as it ends */
    int64_t seed;
    struct budget budget;

    struct trial trial;
    struct session_move *moves;
    int move_count;
    double start_value;
    bool is_assisted; /* by a hint or an undo */
    const char *kept; /* what the keeper said of the game that is over, or "" */
    /* All that the person may be shown: their observation, or their last view. */
    void *seen;

    struct trial hint_trial;
    struct pool pool;
};

/* The rival's turn is a person's too. */
enum session_turn { SESSION_PERSON, SESSION_OPPONENT, SESSION_OVER };

/* Tries the agents, and begins the first game. Close the session even if this fails. */
bool session_open(struct session *session, struct error *error);
void session_close(struct session *session);

/* Begins a game under the next seed, with the person in `seat`. */
bool session_renew(struct session *session, int seat, struct error *error);

enum session_turn session_turn(const struct session *session);

/* For these six, an error of bad input has changed nothing. Any other is the game's failure. */

/* Makes the person's move. */
bool session_play(struct session *session, const char *text, struct error *error);

/* Ends the game as a loss for the person to move. */
bool session_resign(struct session *session, struct error *error);

/* Makes one move of the opponent whose turn it is. */
bool session_reply(struct session *session, struct error *error);

/* Takes back the person's last move, and all that followed it. */
bool session_undo(struct session *session, struct error *error);

/* The same for all the moves that the person made in a row. In a puzzle, a turn is one move. */
bool session_undo_turn(struct session *session, struct error *error);

/* The adviser's choice for the person. */
bool session_hint(struct session *session, struct choice *hint, struct error *error);

/* In a game with payoffs, a value of 1 stands for a payoff so far above even. */
double session_payoff_scale(const struct session *session);

bool session_can_undo(const struct session *session);

/* Whether the person may know move `index`. */
bool session_reveals(const struct session *session, int index);

/* Whether `seen` may be shown: before their first turn, a person has no view. */
bool session_has_view(const struct session *session);

#endif
