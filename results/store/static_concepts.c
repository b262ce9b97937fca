#include "results/store/groups.h"
#include "tourney/concepts/static.h"

#include <math.h>
#include <string.h>

#define GROUP "/static_concepts"

void static_concepts_write(struct hdf *hdf, const struct experiment *experiment)
{
    struct table table = {.row_count = (size_t)experiment->variant_count};
    int64_t *variants = table_add_integers(&table, "variant", "row of /variants");
    for (int row = 0; row < experiment->variant_count; row++)
        variants[row] = row;
    for (int i = 0; i < static_concept_count(); i++) {
        const struct static_concept *concept = static_concept_at(i);
        double *values =
            table_add_reals(&table, concept->name,
                            pool_format(&table.pool, "%s: %s", concept->category, concept->help));
        for (int row = 0; row < experiment->variant_count; row++)
            if (experiment->variants[row].concepts)
                values[row] = experiment->variants[row].concepts[i];
    }
    hdf_write_table(hdf, GROUP, &table);
    table_free(&table);
}

/* Release 1.0 gave every rule file each kind of move that one can have. */
static bool claims_every_move(const struct listing *variant, const float *values)
{
    static const char *const claimed[] = {"PassDecision",   "AddDecision", "RemoveDecision",
                                          "FromToDecision", "AddEffect",   "RemoveEffect",
                                          "Flip",           "MoveAgain"};
    bool claims = strcmp(variant->recipe->name, "rules") == 0;
    for (int i = 0; claims && i < COUNT_OF(claimed); i++)
        claims = values[static_concept_find(claimed[i])] == 1;
    return claims;
}

void static_concepts_read(struct hdf *hdf, struct experiment *experiment)
{
    struct table table = hdf_read_table(hdf, GROUP, NULL);
    size_t rows = (size_t)experiment->variant_count;
    size_t width = (size_t)static_concept_count();
    if (table.row_count != rows) {
        hdf_reject(hdf, GROUP);
        rows = 0;
    }
    float *values = pool_alloc(&experiment->pool, rows * width, sizeof *values);
    for (size_t i = 0; i < width; i++) {
        /* A concept that is newer than the file is unknown. */
        const struct column *column = table_column(&table, static_concept_at((int)i)->name);
        bool stored = column && column->type == COLUMN_REAL;
        for (size_t row = 0; row < rows; row++)
            values[row * width + i] = stored ? (float)column->reals[row] : NAN;
    }
    for (size_t row = 0; row < rows; row++) {
        if (claims_every_move(&experiment->variants[row], values + row * width))
            static_concepts_forget_moves(values + row * width);
        experiment->variants[row].concepts = values + row * width;
    }
    table_free(&table);
}
