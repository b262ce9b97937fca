/* What an experiment found, in plain sentences. The terminal and the page both print these, and
 * neither makes a claim of its own. Each rests on an interval, a corrected test or a verdict. To
 * add a kind, write a finder and list it in findings.c. */
#ifndef MARATHON_RESULTS_REPORT_FINDINGS_FINDINGS_H
#define MARATHON_RESULTS_REPORT_FINDINGS_FINDINGS_H

struct report;

struct finding_list {
    const char **texts; /* the first is the headline */
    int count;
    const char *caution; /* why all of them may change, or "" */
};

/* Of the selected matches. They live in the report's pool. */
struct finding_list report_findings(struct report *report);

#endif
