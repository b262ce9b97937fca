/* --html of the commands that play: the report page, kept fresh while they run. A child process
 * reads the results as `marathon report` would, so the master never waits for it, and it outlives
 * any launch. */
#ifndef MARATHON_CLI_FRESH_PAGE_H
#define MARATHON_CLI_FRESH_PAGE_H

#include "base/child.h"
#include "cli/command.h"

/* clang-format off */
#define FRESH_PAGE_FLAG {"--html", "PAGE", "keep a page of progress and charts fresh while it runs"}
/* clang-format on */

/* A zeroed one keeps nothing. */
struct fresh_page {
    struct call *call;
    const char *page, *output;
    struct child keeper;
};

/* Fails unless --html, if it is given, names a page that may be written. */
bool fresh_page_check(struct call *call, const char *output);

/* Checks that, and starts to keep the page. Call it once the plan has loaded its plugins, and
 * before the run takes its lock. */
bool fresh_page_open(struct fresh_page *fresh, struct call *call, const char *output);

/* Writes the page a last time if the run took its output. Returns `code`, or a failure if that was
 * EXIT_DONE and the page cannot be written. */
int fresh_page_close(struct fresh_page *fresh, bool has_output, int code);

#endif
