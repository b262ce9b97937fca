/* Stored trials in the formats of other programs. */
#ifndef MARATHON_RESULTS_RECORDS_EXPORT_H
#define MARATHON_RESULTS_RECORDS_EXPORT_H

#include "base/output.h"
#include "results/records/record.h"
#include "results/replay/replay.h"

struct record_format {
    const char *name; /* also the ending of its files */
    const char *game; /* the one that it is for */
    bool (*suits)(const struct variant *variant);
    void (*write)(const struct game_record *record, struct bytes *out);
    struct output_kind kind;
};

/* Each is NULL if there is none. A name may be in any letter case. */
const struct record_format *record_format_named(const char *name);
const struct record_format *record_format_of_game(const char *game);

/* Writes the trials of the request's match, from its trial up to `limit`. Those whose moves were
 * not kept are played again. Stops early, without failing, once `out` has an error. */
bool records_export(struct replay_request request, int64_t limit,
                    const struct record_format *format, FILE *out, struct error *error);

#endif
