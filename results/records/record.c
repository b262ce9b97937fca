#include "results/records/record.h"

#include <inttypes.h>

void record_describe_note(const struct move_note *note, struct bytes *out)
{
    if (!note->is_chosen) {
        bytes_printf(out, "book");
        return;
    }
    int64_t amount = note->score.amount;
    /* A mate is counted in plies. */
    if (note->score.unit == ENGINE_SCORE_MATE)
        bytes_printf(out, "%cM%" PRId64, amount > 0 ? '+' : '-',
                     amount > 0 ? 2 * amount - 1 : -2 * amount);
    else if (note->score.unit == ENGINE_SCORE_CENTIPAWNS)
        bytes_printf(out, "%+.2f", (double)amount / 100);
    else if (note->score.unit == ENGINE_SCORE_THOUSANDTHS)
        bytes_printf(out, "%+.3f", (double)amount / 1000);
    if (note->score.unit != ENGINE_SCORE_NONE)
        bytes_printf(out, "/%d ", note->depth);
    if (note->microseconds)
        bytes_printf(out, "%.3fs, ", (double)note->microseconds / 1e6);
    bytes_printf(out, "n=%" PRId64, note->nodes);
}

void record_describe_end(const struct game_record *record, const char *const colours[2],
                         struct bytes *out)
{
    static const char *const deeds[] = {
        [END_RESIGNED] = "resigns",
        [END_ILLEGAL_MOVE] = "makes an illegal move",
        [END_TIMEOUT] = "stalls",
        [END_CRASH] = "disconnects",
        [END_PROTOCOL] = "breaks the protocol",
        [END_UNAVAILABLE] = "cannot play",
        [END_LOST_ON_TIME] = "loses on time",
    };
    if (record->end == END_CAPPED)
        bytes_printf(out, "Draw by the limit on moves");
    else if (record->outcome == 0)
        bytes_printf(out, "Draw by %s",
                     record->end == END_ADJUDICATED ? "adjudication" : "timeout");
    else if (record->end == END_ADJUDICATED || (int)record->end >= COUNT_OF(deeds))
        bytes_printf(out, "%s wins by adjudication", colours[record->outcome < 0]);
    else
        bytes_printf(out, "%s %s", colours[record->outcome > 0], deeds[record->end]);
    if (record->reason)
        bytes_printf(out, ": %s", record->reason);
}
