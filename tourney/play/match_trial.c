#include "tourney/play/match_trial.h"

bool trial_play_opening(struct trial *trial, const struct openings *openings, struct error *error)
{
    if (!openings->count && !openings->random_plies)
        return true;
    struct opening_choice choice = {
        trial->seating.rotation,
        seating_rotation_seed(trial->seating, trial->terms.chance_stream, ROTATION_OPENING)};
    bool drawn =
        openings_draw(openings, trial->variant, choice, trial->scratch, &trial->moves, error);
    int count = trial->moves.count;
    /* The agents must be told these moves, so each is made again, and lands where it lay. */
    trial->moves.count = 0;
    for (int i = 0; drawn && i < count && trial->plies < trial->terms.max_plies; i++)
        trial_apply(trial, trial->moves.items[i]);
    return drawn;
}

bool trial_follow(struct trial *trial, int64_t number, const struct trial_row *row,
                  struct error *error)
{
    trial_start(trial, &(struct trial_terms){0}, number);
    if (!row->moves)
        return error_fail(error, "its moves were not stored");
    if (!move_list_parse(&trial->moves, trial->variant, row->moves, trial->state, error))
        return error_prefix(error, "its stored moves cannot be followed: ");
    trial->plies = row->length;
    for (int seat = 0; seat < trial->seating.seats; seat++)
        trial->payoffs[seat] = seating_result(row->result, seating_side(trial->seating, seat));
    trial->end = row->end;
    trial->reason = row->reason;
    return true;
}
