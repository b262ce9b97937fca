#include "tourney/statistics/graph.h"

static int *node_array(const struct graph *graph)
{
    return pool_alloc(graph->pool, (size_t)graph->node_count + 1, sizeof(int));
}

struct graph graph_open(struct pool *pool, int node_count, size_t most_edges)
{
    struct graph graph = {.pool = pool, .node_count = node_count};
    graph.first_edge = node_array(&graph);
    graph.edges = pool_alloc(pool, most_edges + 1, sizeof *graph.edges);
    return graph;
}

void graph_link(struct graph *graph, int source, int target)
{
    graph->edges[++graph->edge_count] = (struct edge){target, graph->first_edge[source]};
    graph->first_edge[source] = graph->edge_count;
}

/* Tarjan's search, with its own stack, since a path may be a million nodes long. */
struct search {
    const struct graph *graph;
    int *order;  /* in which nodes were entered, from 1 */
    int *lowest; /* order that a node reaches */
    int *closed; /* the order of its component's root, once that is complete */
    int *next_edge, *path, *waiting;
    int entered, depth, waiting_count;
};

static void enter(struct search *search, int node)
{
    search->order[node] = search->lowest[node] = ++search->entered;
    search->next_edge[node] = search->graph->first_edge[node];
    search->path[search->depth++] = node;
    search->waiting[search->waiting_count++] = node;
}

static void advance(struct search *search)
{
    int node = search->path[search->depth - 1];
    if (search->next_edge[node] == 0) {
        search->depth--;
        while (search->lowest[node] == search->order[node] && !search->closed[node])
            search->closed[search->waiting[--search->waiting_count]] = search->order[node];
        return;
    }
    struct edge edge = search->graph->edges[search->next_edge[node]];
    if (!search->order[edge.target]) {
        enter(search, edge.target); /* the edge is looked at again on the way back */
        return;
    }
    if (!search->closed[edge.target] && search->lowest[edge.target] < search->lowest[node])
        search->lowest[node] = search->lowest[edge.target];
    search->next_edge[node] = edge.next;
}

struct components graph_components(const struct graph *graph)
{
    struct search search = {.graph = graph,
                            .order = node_array(graph),
                            .lowest = node_array(graph),
                            .closed = node_array(graph),
                            .next_edge = node_array(graph),
                            .path = node_array(graph),
                            .waiting = node_array(graph)};
    struct components components = {.of_node = node_array(graph), .sizes = node_array(graph)};
    int *numbers = node_array(graph);
    for (int node = 0; node < graph->node_count; node++) {
        if (!search.order[node])
            enter(&search, node);
        while (search.depth > 0)
            advance(&search);
        int *number = &numbers[search.closed[node]];
        *number = *number ? *number : ++components.count;
        components.of_node[node] = *number - 1;
        components.sizes[*number - 1]++;
    }
    return components;
}

int graph_cycle(const struct graph *graph, int start, int *nodes)
{
    int *queue = node_array(graph);
    int *parents = node_array(graph);
    int *lengths = node_array(graph);
    int queued = 0;
    queue[queued++] = start;
    lengths[start] = 1;
    for (int at = 0; at < queued; at++) {
        int node = queue[at];
        for (int edge = graph->first_edge[node]; edge; edge = graph->edges[edge].next) {
            int target = graph->edges[edge].target;
            if (target == start) {
                for (int i = lengths[node], back = node; i-- > 0; back = parents[back])
                    nodes[i] = back;
                return lengths[node];
            }
            if (!lengths[target]) {
                lengths[target] = lengths[node] + 1;
                parents[target] = node;
                queue[queued++] = target;
            }
        }
    }
    return 0;
}
