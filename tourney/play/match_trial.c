#include "tourney/play/match_trial.h"

bool trial_play_opening(struct trial *trial, const struct openings *openings, struct error *error)
{
    if (!openings->count && !openings->random_plies && !trial->variant->more->random_start)
        return true;
    struct opening_choice choice = {
        trial->seating.rotation,
        seating_rotation_seed(trial->seating, trial->terms.chance_stream, ROTATION_OPENING)};
    bool drawn =
        openings_draw(openings, trial->variant, choice, trial->scratch, &trial->moves, error);
    int count = trial->moves.count;
    /* The agents must be told these moves, so each is made again, and lands where it lay. */
    trial->moves.count = 0;
    if (drawn && *trial->moves.position) {
        move_list_rewind(&trial->moves, trial->variant, trial->state);
        trial->player = trial->variant->steps.player(trial->variant->rules, trial->state);
    }
    for (int i = 0; drawn && i < count && trial->plies < trial->terms.max_plies; i++)
        trial_apply(trial, trial->moves.items[i]);
    return drawn;
}

void trial_to_row(const struct trial *trial, struct trial_row *row)
{
    const struct variant *variant = trial->variant;
    struct seating seating = trial->seating;
    trial_row_clear(row);
    row->end = trial->end;
    row->length = trial->plies;
    row->reason = trial->reason;
    if (trial->end != END_RULES && trial->end != END_CAPPED && trial->end != END_ADJUDICATED &&
        trial->player >= 0)
        row->quitter = seating_side(seating, trial->player);
    if (variant->steps.score) {
        double points[MAX_SEATS] = {0};
        variant->steps.score(variant->rules, trial->state, points);
        for (int seat = 0; seat < seating.seats; seat++)
            row->points[seating_side(seating, seat)] = points[seat];
    }
    if (!variant->more->payoffs) {
        row->result = (int)trial->payoffs[seating_seat(seating, 0)];
        return;
    }
    row->seats = seating.seats;
    for (int seat = 0; seat < seating.seats; seat++)
        row->payoffs[seating_side(seating, seat)] = trial->payoffs[seat] + 0.0; /* never -0 */
    row->result = trial_row_result(row, 0);
}

bool trial_follow(struct trial *trial, int64_t number, uint32_t fixed_sides,
                  const struct trial_row *row, struct error *error)
{
    trial_start(trial,
                &(struct trial_terms){.keeps_notes = row->notes.searches != NULL,
                                      .fixed_sides = fixed_sides},
                number);
    if (!row->moves)
        return error_fail(error, "its moves were not stored");
    if (!move_list_parse(&trial->moves, trial->variant, row->moves, trial->state, error))
        return error_prefix(error, "its stored moves cannot be followed: ");
    if (trial->terms.keeps_notes) {
        trial_reserve_notes(trial, trial->moves.count);
        move_notes_parse(trial->notes, trial->moves.count, row->notes);
        bytes_printf(&trial->visits, "%s", row->notes.searches);
    }
    trial->plies = row->length;
    for (int seat = 0; seat < trial->seating.seats; seat++) {
        int side = seating_side(trial->seating, seat);
        trial->payoffs[seat] = row->seats ? row->payoffs[side] : seating_result(row->result, side);
    }
    if (row->seats && row->quitter >= 0)
        trial->player = seating_seat(trial->seating, row->quitter);
    trial->end = row->end;
    trial->reason = row->reason;
    return true;
}
