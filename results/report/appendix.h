/* What a reader of a paper needs to repeat the experiment. */
#ifndef MARATHON_RESULTS_REPORT_APPENDIX_H
#define MARATHON_RESULTS_REPORT_APPENDIX_H

#include "results/report/report.h"
#include "results/store/store.h"

/* For the report's selection of the store's matches, in a format for people. */
void report_appendix(struct report *report, const struct store *store, const struct page *page);

#endif
