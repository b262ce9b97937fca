/* Gathers one corpus from results files and CSV tables. */
#ifndef MARATHON_APPS_DISTANCE_SOURCES_H
#define MARATHON_APPS_DISTANCE_SOURCES_H

#include "results/map/corpus.h"

struct source_request {
    struct text_list paths;      /* a list of ids among them is recognised */
    const char *ids;             /* the path of such a list, or NULL */
    struct text_list conditions; /* on the matches of results files, as for selection_filter */
    struct text_list left_out;   /* categories or concepts, with commas between several */
    const char *encoding;        /* of the tables that are not Unicode, or NULL */
};

/* Says on `notices` which variants it leaves out. Close the corpus even after a failure. */
bool corpus_gather(struct corpus *corpus, struct source_request request, FILE *notices,
                   struct error *error);

#endif
