/* Directed graphs: who reaches whom. */
#ifndef MARATHON_TOURNEY_STATISTICS_GRAPH_H
#define MARATHON_TOURNEY_STATISTICS_GRAPH_H

#include "base/memory.h"

struct graph {
    struct pool *pool; /* holds it, and all that is returned for it */
    int node_count, edge_count;
    int *first_edge; /* of each node; edges count from 1, and 0 ends a list */
    struct edge {
        int target, next;
    } * edges;
};

struct graph graph_open(struct pool *pool, int node_count, size_t most_edges);
void graph_link(struct graph *graph, int source, int target);

/* The strongly connected components, numbered in the order of their first nodes. */
struct components {
    int count;
    int *of_node;
    int *sizes;
};

struct components graph_components(const struct graph *graph);

/* Writes a shortest cycle that starts at `start`, and returns its length, or 0 if there is none. */
int graph_cycle(const struct graph *graph, int start, int *nodes);

#endif
