/* Nothing is kept from move to move: each verdict is read from the trial's latest notes. */
#include "engines/play/adjudication.h"

#include "base/text.h"
#include "engines/play/trial.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* Walks back over the moves of seats, and passes over those of chance. */
struct look_back {
    const struct move_note *first, *at;
};

static struct look_back look_back(const struct trial *trial)
{
    return (struct look_back){trial->notes, trial->notes + trial->moves.count};
}

/* NULL at the start of the trial. */
static const struct move_note *earlier(struct look_back *look)
{
    while (look->at > look->first)
        if ((--look->at)->is_chosen)
            return look->at;
    return NULL;
}

static int size_of(struct engine_score score)
{
    return score.unit == ENGINE_SCORE_MATE ? INT_MAX : abs(score.amount);
}

static bool is_hopeless(const struct trial *trial, const struct move_note *last)
{
    const struct adjudication *rules = &trial->terms.adjudication;
    struct look_back look = look_back(trial);
    for (int left = rules->resign.moves * (rules->resign.two_sided ? 2 : 1); left > 0;) {
        const struct move_note *note = earlier(&look);
        if (!note)
            return false;
        if (!rules->resign.two_sided && note->seat != last->seat)
            continue;
        if (note->score.unit == ENGINE_SCORE_NONE || size_of(note->score) < rules->resign.score ||
            (!rules->resign.two_sided && note->score.amount > 0))
            return false;
        left--;
    }
    return true;
}

static bool cut_last_number(char *text, int64_t *out)
{
    char *space = strrchr(text, ' ');
    if (space)
        *space = '\0';
    return space && text_to_integer(space + 1, out);
}

/* A game with FENs counts moves from its own start, and a capture or a pawn's move begins the level
 * stretch afresh. */
static bool is_late_and_quiet(const struct trial *trial, int level_plies)
{
    const struct variant *variant = trial->variant;
    int after = trial->terms.adjudication.draw.after;
    char fen[POSITION_TEXT_SIZE] = "";
    if (variant->more->position_text)
        variant->more->position_text(variant->rules, trial->state, fen);
    int64_t number = 0;
    int64_t quiet_plies = 0;
    if (cut_last_number(fen, &number) && cut_last_number(fen, &quiet_plies))
        return number > after && quiet_plies + 1 >= level_plies;
    return trial->plies / 2 >= after;
}

static bool is_level(const struct trial *trial)
{
    const struct adjudication *rules = &trial->terms.adjudication;
    struct look_back look = look_back(trial);
    for (int left = 2 * rules->draw.moves; left > 0; left--) {
        const struct move_note *note = earlier(&look);
        if (!note || note->score.unit == ENGINE_SCORE_NONE ||
            size_of(note->score) > rules->draw.score)
            return false;
    }
    return is_late_and_quiet(trial, 2 * rules->draw.moves);
}

const char *adjudicate(const struct trial *trial, int *outcome)
{
    if (trial->seating.seats != 2)
        return NULL;
    const struct adjudication *rules = &trial->terms.adjudication;
    struct arbiter arbiter = trial->terms.arbiter;
    const char *reason =
        arbiter.judge ? arbiter.judge(arbiter.context, trial->state, outcome) : NULL;
    if (reason || !trial->terms.keeps_notes)
        return reason;
    struct look_back look = look_back(trial);
    const struct move_note *last = earlier(&look);
    if (last && rules->resign.moves && last->score.amount < 0 && is_hopeless(trial, last)) {
        *outcome = seating_result(-1, last->seat);
        return "the loser's score was hopeless";
    }
    *outcome = 0;
    return rules->draw.moves && is_level(trial) ? "the scores were level" : NULL;
}
