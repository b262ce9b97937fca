/* Reads a config file into a tree. */
#ifndef MARATHON_TOURNEY_CONFIG_DOCUMENT_H
#define MARATHON_TOURNEY_CONFIG_DOCUMENT_H

#include "tourney/config/node.h"

struct document {
    const char *text; /* valid UTF-8, without a byte-order mark */
    struct node root;
};

/* The document lives in `pool`. */
bool document_read(struct document *document, struct pool *pool, const char *path,
                   struct error *error);

#endif
