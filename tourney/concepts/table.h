/* How a concept is declared. To add one, write its formula, add its entry to table.c, and raise
 * MEASURES_REVISION in batch.c. */
#ifndef MARATHON_TOURNEY_CONCEPTS_TABLE_H
#define MARATHON_TOURNEY_CONCEPTS_TABLE_H

#include "tourney/concepts/formulas.h"
#include "tourney/concepts/series.h"

/* How a match's value comes from the samples of its trials. */
enum concept_summary {
    SUMMARY_MEAN,
    SUMMARY_SPARSE_MEAN, /* applies to every trial, so its zeros need not be tallied */
    SUMMARY_MEAN_OR_SOURCE,
    SUMMARY_DEVIATION, /* this and those below have only their source's samples */
    SUMMARY_BALANCE,
    SUMMARY_UNIFORMITY,
};

enum { ANY_RESULT = 2 };

struct concept_entry {
    struct measure measure;
    enum concept_summary summary;
    const char *source; /* the name of another concept, if the summary needs one */

    /* A trial's sample comes from the one of these that is set. */
    concept_formula *formula;
    concept_series *series; /* with `aggregate` */
    enum aggregate aggregate;
    uint32_t tag;
    struct ending ending; /* its result may be ANY_RESULT */
};

/* The first entry has a sample in every trial. */
extern const struct concept_entry concept_table[];
extern const int concept_table_size;

#endif
