/* Serves one page and its JSON calls to a browser on this machine.
 *
 * It listens on 127.0.0.1 alone, and refuses a request whose Host or Origin is another's, so other
 * sites cannot use it through the browser. Pages may load only what is served here, so scripts and
 * styles go in assets of their own. */
#ifndef MARATHON_APPS_WEB_SERVER_H
#define MARATHON_APPS_WEB_SERVER_H

#include "base/error.h"

#include <jansson.h>

/* Answers a GET. Its type follows from the path's extension; "/" is HTML. */
struct web_asset {
    const char *path;
    const char *text; /* from EMBED_TEXT */
};

/* Answers a POST whose body is a JSON object, sent as application/json. */
struct web_route {
    const char *path;

    /* Returns a new reference, or NULL with an error, which the page gets as {"error": MESSAGE}
     * with status 400 for bad input and 500 otherwise. */
    json_t *(*handle)(void *context, const json_t *request, struct error *error);

    /* Answered even while another handler runs: on another thread, whose stack is small. */
    bool is_concurrent;
};

struct web_site {
    const struct web_asset *assets;
    int asset_count;
    const struct web_route *routes;
    int route_count;
    void *context;
    int port; /* 0 for any that is free */
};

/* Prints the URL as a line of standard output, and serves until SIGINT, SIGTERM or SIGHUP. Handlers
 * that are not concurrent run on the calling thread, one at a time. One that has begun is finished.
 */
bool web_serve(const struct web_site *site, struct error *error);

#endif
