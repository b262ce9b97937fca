/* /payoffs: what each entrant got from each kept trial of the matches that go by payoffs. */
#include "results/store/rows.h"

const struct hdf_field payoff_fields[PAYOFF_FIELDS] = {
    [PAYOFF_PAYOFF] = {"payoff", HDF_REAL, "what the entrant got"},
    [PAYOFF_POINTS] = {"points", HDF_REAL, "its final score, in a game that keeps one"},
    [PAYOFF_QUIT] = {"quit", HDF_INT8, "1 if it resigned or forfeited, otherwise 0"},
    [PAYOFF_MATCH] = {"match", HDF_INT32, "row of /matches"},
    [PAYOFF_TRIAL] = {"trial", HDF_INT64, "number in its match, from 0"},
    [PAYOFF_ENTRANT] = {"entrant", HDF_INT8, "0 for A, 1 for B, and so on"},
    [PAYOFF_SEAT] = {"seat", HDF_INT8, "where it sat, from 0"},
};

void trial_payoffs_put(struct hdf_writer *writer, const struct match *match, int match_row,
                       int64_t trial, const struct trial_row *row)
{
    struct seating seating = match_seating(match, trial);
    const union hdf_values *values = writer->values;
    for (int entrant = 0; entrant < match->seats; entrant++) {
        int side = match->order.side_of[entrant];
        size_t at = writer->used;
        values[PAYOFF_PAYOFF].real[at] = row->payoffs[side];
        values[PAYOFF_POINTS].real[at] = row->points[side];
        values[PAYOFF_QUIT].int8[at] = (int8_t)(row->quitter == side);
        values[PAYOFF_MATCH].int32[at] = match_row;
        values[PAYOFF_TRIAL].int64[at] = trial;
        values[PAYOFF_ENTRANT].int8[at] = (int8_t)entrant;
        values[PAYOFF_SEAT].int8[at] = (int8_t)seating_seat(seating, side);
        hdf_writer_next(writer);
    }
}

bool trial_payoffs_read(struct hdf *hdf, struct hdf_block *block, size_t first,
                        const struct side_order *order, struct trial_row *row)
{
    for (int entrant = 0; entrant < row->seats; entrant++) {
        size_t index = first + (size_t)entrant;
        if (!hdf_block_holds(block, index))
            hdf_read_block(hdf, "/payoffs", payoff_fields, PAYOFF_MATCH, index, block);
        if (!hdf_block_holds(block, index))
            return false;
        int side = order->side_of[entrant];
        row->payoffs[side] = block->values[PAYOFF_PAYOFF].real[index - block->first];
        row->points[side] = block->values[PAYOFF_POINTS].real[index - block->first];
        if (block->values[PAYOFF_QUIT].int8[index - block->first])
            row->quitter = side;
    }
    row->result = trial_row_result(row, 0);
    return true;
}
