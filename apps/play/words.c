#include "apps/play/words.h"

#include "tourney/model/settings.h"

#include <math.h>

const char *words_for_opponent(const struct session *session)
{
    return session->opponent ? session->opponent->algorithm->about.name : "";
}

/* Adding 0 turns -0 into 0. */
static double for_person(const struct session *session, double value)
{
    return (session->seat ? -value : value) + 0.0;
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
            return for_person(session, session->moves[i].value);
    return for_person(session, session->start_value);
}

static void describe_outcome(const struct session *session, char out[WORDS_SIZE])
{
    const struct variant *variant = session->variant;
    double outcome = for_person(session, variant->steps.outcome(variant->rules, session->seen));
    int plies = session->trial.plies;
    if (!session->opponent)
        snprintf(out, WORDS_SIZE, "%s %d move%s.", outcome > 0 ? "Solved in" : "Unsolved after",
                 plies, plies == 1 ? "" : "s");
    else if (outcome < 0)
        snprintf(out, WORDS_SIZE, "%s wins.", words_for_opponent(session));
    else
        snprintf(out, WORDS_SIZE, "%s", outcome > 0 ? "You win." : "It is a draw.");
}

const char *words_for_result(const struct session *session, char out[WORDS_SIZE])
{
    if (session->trial.end == END_RULES)
        describe_outcome(session, out);
    else if (session->trial.end == END_CAPPED)
        snprintf(out, WORDS_SIZE, "The game ends undecided after %d moves.", session->trial.plies);
    else if (session->trial.end == END_RESIGNED)
        snprintf(out, WORDS_SIZE, "You win: %s resigns.", words_for_opponent(session));
    else
        snprintf(out, WORDS_SIZE, "You win by forfeit: %s",
                 session->trial.reason ? session->trial.reason : "it gave no reason");
    return out;
}

const char *words_for_lead(const struct session *session, char out[WORDS_SIZE])
{
    const struct variant *variant = session->variant;
    double value = words_lead_value(session);
    double points[2] = {0, 0};
    char figures[2 * MOVE_TEXT_SIZE];
    if (variant->steps.score)
        variant->steps.score(variant->rules, session->seen, points);
    *out = '\0';
    if (!session->opponent && variant->steps.score)
        snprintf(out, WORDS_SIZE, "Score: %g", points[0]);
    if (isnan(value) || (!variant->steps.score && session_turn(session) == SESSION_OVER))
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
    else
        snprintf(out, WORDS_SIZE, "%s (%s)", value > margin ? "You lead" : "Level", figures);
    return out;
}

const char *words_for_hint(const struct session *session, struct choice hint, char out[WORDS_SIZE])
{
    const struct variant *variant = session->variant;
    char text[MOVE_TEXT_SIZE];
    variant->steps.move_text(variant->rules, session->seen, hint.move, text);
    const char *proof = hint.value > 0   ? "which wins"
                        : hint.value < 0 ? "though every move loses"
                                         : "which draws";
    if (!session->opponent)
        proof = hint.value > 0 ? "which leads to a solution" : "though no solution is left";
    if (hint.proven)
        snprintf(out, WORDS_SIZE, "%s, %s", text, proof);
    else if (isnan(hint.value))
        snprintf(out, WORDS_SIZE, "%s", text);
    else
        snprintf(out, WORDS_SIZE, "%s (%+.2f for you)", text, in_hundredths(hint.value));
    return out;
}
