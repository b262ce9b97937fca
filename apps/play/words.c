#include "apps/play/words.h"

#include "engines/games/kit.h"
#include "tourney/model/settings.h"

#include <ctype.h>
#include <math.h>
#include <strings.h>

const char *words_for_you(const struct session *session)
{
    return session->rival ? session->player : "You";
}

/* What a verb takes after that. */
static const char *verb_ending(const struct session *session)
{
    return session->rival ? "s" : "";
}

const char *words_for_opponent(const struct session *session)
{
    if (session->rival)
        return session->rival;
    return session->opponents[0] ? session->opponents[0]->algorithm->about.name : "";
}

int words_read_seat(const char *word)
{
    int seat = MAX_SEATS - 1;
    while (seat >= 0 && strcasecmp(word, kit_seat_name(seat)) != 0)
        seat--;
    return seat;
}

const char *words_for_seat(int seat, char out[WORDS_SIZE])
{
    snprintf(out, WORDS_SIZE, "%s", kit_seat_name(seat));
    *out = (char)tolower(*out);
    return out;
}

const char *words_for_player(const struct session *session, int seat, char out[WORDS_SIZE])
{
    if (seat == session->seat)
        snprintf(out, WORDS_SIZE, "%s", words_for_you(session));
    else if (session->variant->players > 2)
        snprintf(out, WORDS_SIZE, "%s (%s)", kit_seat_name(seat), words_for_opponent(session));
    else
        snprintf(out, WORDS_SIZE, "%s", words_for_opponent(session));
    return out;
}

/* What would be shown as -0.00 becomes 0. */
static double in_hundredths(double value)
{
    return round(100 * value) / 100 + 0.0;
}

double words_lead_value(const struct session *session)
{
    for (int i = session->move_count - 1; i >= 0; i--)
        if (!isnan(session->moves[i].value))
            return session->moves[i].value;
    return session->start_value;
}

static void describe_outcome(const struct session *session, char out[WORDS_SIZE])
{
    double outcome = session->trial.payoffs[session->seat];
    int plies = session->trial.plies;
    if (session->variant->has_stakes && session->rival)
        snprintf(out, WORDS_SIZE, "%s gets %.4g, and %s %.4g.", session->player, outcome,
                 session->rival, session->trial.payoffs[seating_rival(session->seat)]);
    else if (session->variant->has_stakes)
        snprintf(out, WORDS_SIZE, "Your payoff is %.4g.", outcome);
    else if (session->variant->players > 2)
        snprintf(out, WORDS_SIZE, "You %s.",
                 outcome > 0   ? "win"
                 : outcome < 0 ? "lose"
                               : "neither win nor lose");
    else if (session->variant->players == 1)
        snprintf(out, WORDS_SIZE, "%s %d move%s.", outcome > 0 ? "Solved in" : "Unsolved after",
                 plies, plies == 1 ? "" : "s");
    else if (outcome < 0)
        snprintf(out, WORDS_SIZE, "%s wins.", words_for_opponent(session));
    else if (outcome > 0)
        snprintf(out, WORDS_SIZE, "%s win%s.", words_for_you(session), verb_ending(session));
    else
        snprintf(out, WORDS_SIZE, "It is a draw.");
}

const char *words_for_result(const struct session *session, char out[WORDS_SIZE])
{
    char name[WORDS_SIZE];
    const char *reason = session->trial.reason ? session->trial.reason : "it gave no reason";
    if (session->trial.end == END_RULES)
        describe_outcome(session, out);
    else if (session->trial.end == END_CAPPED)
        snprintf(out, WORDS_SIZE, "The game ends undecided after %d moves.", session->trial.plies);
    else if (session->rival || session->trial.player == session->seat)
        snprintf(out, WORDS_SIZE, "%.100s resign%s.",
                 words_for_player(session, session->trial.player, name), verb_ending(session));
    else if (session->variant->more->payoffs)
        snprintf(out, WORDS_SIZE, "%.100s is out: %s. Your payoff is %.4g.",
                 words_for_player(session, session->trial.player, name),
                 session->trial.end == END_RESIGNED ? "it resigns" : reason,
                 session->trial.payoffs[session->seat]);
    else if (session->trial.end == END_RESIGNED)
        snprintf(out, WORDS_SIZE, "You win: %s resigns.", words_for_opponent(session));
    else
        snprintf(out, WORDS_SIZE, "You win by forfeit: %s", reason);
    return out;
}

const char *words_for_lead(const struct session *session, char out[WORDS_SIZE])
{
    const struct variant *variant = session->variant;
    double value = words_lead_value(session);
    double points[MAX_SEATS] = {0};
    char figures[2 * MOVE_TEXT_SIZE];
    if (variant->steps.score)
        variant->steps.score(variant->rules, session->seen, points);
    *out = '\0';
    if (variant->players == 1 && variant->steps.score)
        snprintf(out, WORDS_SIZE, "Score: %g", points[0]);
    if (variant->more->payoffs && !isnan(value) && session_turn(session) != SESSION_OVER)
        snprintf(out, WORDS_SIZE, "Random play pays %s %.2f",
                 session->rival ? session->player : "you",
                 in_hundredths(variant->payoff_range.even + value * session_payoff_scale(session)));
    if (variant->more->payoffs || isnan(value) ||
        (!variant->steps.score && session_turn(session) == SESSION_OVER))
        return out;
    double margin = settings_default().referee.margin;
    if (variant->steps.score) {
        margin = 0;
        value = points[session->seat] - points[1 - session->seat];
        snprintf(figures, sizeof figures, "%g to %g", fmax(points[0], points[1]),
                 fmin(points[0], points[1]));
    } else {
        snprintf(figures, sizeof figures, "%+.2f", in_hundredths(value));
    }
    if (value < -margin)
        snprintf(out, WORDS_SIZE, "%s leads (%s)", words_for_opponent(session), figures);
    else if (value > margin)
        snprintf(out, WORDS_SIZE, "%s lead%s (%s)", words_for_you(session), verb_ending(session),
                 figures);
    else
        snprintf(out, WORDS_SIZE, "Level (%s)", figures);
    return out;
}

const char *words_for_hint(const struct session *session, struct choice hint, char out[WORDS_SIZE])
{
    const struct variant *variant = session->variant;
    char text[MOVE_TEXT_SIZE];
    variant->steps.move_text(variant->rules, session->seen, hint.move, text);
    struct payoff_range range = variant->payoff_range;
    const char *proof = hint.value > 0   ? "which wins"
                        : hint.value < 0 ? "though every move loses"
                                         : "which draws";
    if (variant->players == 1)
        proof = hint.value > 0 ? "which leads to a solution" : "though no solution is left";
    if (hint.proven)
        snprintf(out, WORDS_SIZE, "%s, %s", text, proof);
    else if (isnan(hint.value))
        snprintf(out, WORDS_SIZE, "%s", text);
    else if (variant->more->payoffs)
        snprintf(out, WORDS_SIZE, "%s (a payoff of about %.2f)", text,
                 in_hundredths(range.least + (hint.value + 1) / 2 * (range.most - range.least)));
    else
        snprintf(out, WORDS_SIZE, "%s (%+.2f for you)", text, in_hundredths(hint.value));
    return out;
}
