#include "tourney/config/pairing.h"

#include "base/map.h"
#include "tourney/config/large_tables.h"
#include "tourney/config/random_pairs.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool check_listed(const struct node *list, struct error *error)
{
    for (int i = 0; i < list->count; i++) {
        const struct node *pair = &list->items[i];
        bool is_names = pair->kind == NODE_LIST && pair->count >= 2 && pair->count <= MAX_SEATS;
        for (int name = 0; is_names && name < pair->count; name++)
            is_names = pair->items[name].kind == NODE_TEXT;
        if (!is_names)
            return node_refuse(
                pair, error,
                "a pair is two names: write pairing = ( [\"A\", \"B\"], ... ), or up "
                "to %d names for a larger table",
                MAX_SEATS);
    }
    return list->count > 0 || node_refuse(list, error, "pairing lists no pairs");
}

bool pairing_read(struct pairing *pairing, const struct node *node, struct error *error)
{
    static const char *const kinds[] = {"round_robin", "gauntlet", "self_play", "field", NULL};
    static const char *const names[] = {"random", "previous", NULL};
    pairing->node = node;
    if (node->kind == NODE_LIST) {
        pairing->kind = PAIRING_LISTED;
        return check_listed(node, error);
    }
    if (node->kind == NODE_GROUP) {
        const struct node *previous = node_member(node, "previous");
        pairing->kind = previous ? PAIRING_PREVIOUS : PAIRING_RANDOM;
        return node_check_group(node, names, error) &&
               (node->count == 1 ||
                node_refuse(node, error,
                            "write pairing = { random = 20; } or { previous = 3; }")) &&
               node_int(previous, 1, MAX_MATCHES, &pairing->opponents, error) &&
               node_int(node_member(node, "random"), 2, MAX_MATCHES, &pairing->opponents, error);
    }
    int kind = 0;
    if (!node_choice(node, kinds, &kind, error))
        return false;
    pairing->kind = (enum pairing_kind)kind;
    return true;
}

bool pairing_read_same(struct pairing *pairing, const struct node *node, struct error *error)
{
    pairing->same = node;
    if (pairing->kind == PAIRING_RANDOM)
        return node_refuse(node, error, "same would break up a random pairing; keep one of them");
    const char *key = NULL;
    for (int i = 0; i < node_length(node); i++)
        if (!node_text(node_item(node, i), &key, error))
            return false;
    return true;
}

static double estimate_listed(const struct node *list, const struct entry_list *agents, int seats)
{
    struct map sizes = {0};
    for (int i = 0; i < agents->count; i++) {
        int *size = map_at(&sizes, hash_text(0, agents->entries[i].name));
        *size = (int)fmin(*size + agents->entries[i].sweep.size, 1e9);
    }
    double total = 0;
    for (const struct node *pair = list->items; pair < list->items + list->count; pair++) {
        /* What is no name is a label, and stands for one agent. */
        double a = fmax(1, *map_at(&sizes, hash_text(0, pair->items[0].text)));
        double b = fmax(1, *map_at(&sizes, hash_text(0, pair->items[1].text)));
        bool mirrors = seats == 2 && strcmp(pair->items[0].text, pair->items[1].text) == 0;
        double size = mirrors ? a * (a + 1) / 2 : a * b;
        for (int i = 2; i < pair->count; i++)
            size *= fmax(1, *map_at(&sizes, hash_text(0, pair->items[i].text)));
        total += pair->count == 2 || pair->count == seats ? size : 0;
    }
    map_free(&sizes);
    return total;
}

double pairing_estimate(const struct pairing *pairing, const struct entry_list *agents, int seats)
{
    double all = agents->size;
    double first = agents->entries[0].sweep.size;
    switch (pairing->kind) {
    case PAIRING_GAUNTLET:
        return first * (all - first);
    case PAIRING_SELF_PLAY:
        return all;
    case PAIRING_LISTED:
        return estimate_listed(pairing->node, agents, seats);
    case PAIRING_RANDOM:
        return fmin(ceil(all * pairing->opponents / seats), round_robin_size(all, seats));
    case PAIRING_PREVIOUS: {
        double back = fmin(pairing->opponents, all - 1);
        return all * back - back * (back + 1) / 2;
    }
    case PAIRING_FIELD:
        return all * (all - 1) / (seats == 2 ? 2 : 1);
    default:
        return round_robin_size(all, seats);
    }
}

struct entrants entrants_sorted(struct entrants entrants, int seats)
{
    for (int i = 1; i < seats; i++) {
        for (int *at = &entrants.agents[i]; at > entrants.agents && at[-1] > at[0]; at--) {
            int moved = at[0];
            at[0] = at[-1];
            at[-1] = moved;
        }
    }
    return entrants;
}

struct expansion {
    const struct experiment *experiment;
    int seats;
    struct entrants_list *out;
    int key_count;
    uint64_t *values; /* [agent][key of `same`]: a hash of its value, or 0 if it has none */

    /* For listed pairs. Rows are stored plus one. */
    struct map by_name, by_label, seen;
    int *next_of_name;
};

static bool refuse_key(const struct experiment *experiment, const struct node *key,
                       struct error *error)
{
    struct suggestion suggestion = {.typed = key->text};
    for (int row = 0; row < experiment->agent_count; row++)
        for (int i = 0; i < experiment->agents[row].recipe->value_count; i++)
            suggestion_offer(&suggestion, experiment->agents[row].recipe->values[i].key);
    node_refuse(key, error, "same names \"%s\", which is a parameter of no agent", key->text);
    return suggestion_append(&suggestion, "see marathon list algorithms", error);
}

static bool hash_values(struct expansion *expansion, const struct node *same, struct error *error)
{
    const struct experiment *experiment = expansion->experiment;
    int keys = expansion->key_count = same ? node_length(same) : 0;
    expansion->values = memory_alloc((size_t)experiment->agent_count * keys, sizeof(uint64_t));
    for (int key = 0; key < keys; key++) {
        bool is_known = false;
        for (int row = 0; row < experiment->agent_count; row++) {
            const struct param_value *value =
                recipe_value(experiment->agents[row].recipe, node_item(same, key)->text);
            expansion->values[(size_t)row * keys + key] = value ? hash_text(0, value->text) : 0;
            is_known |= value != NULL;
        }
        if (!is_known)
            return refuse_key(experiment, node_item(same, key), error);
    }
    return true;
}

static bool differ(const struct expansion *expansion, int a, int b)
{
    const uint64_t *ours = &expansion->values[(size_t)a * expansion->key_count];
    const uint64_t *theirs = &expansion->values[(size_t)b * expansion->key_count];
    for (int key = 0; key < expansion->key_count; key++)
        if (ours[key] && theirs[key] && ours[key] != theirs[key])
            return true;
    return false;
}

static void add_table(struct expansion *expansion, struct entrants table)
{
    struct entrants_list *out = expansion->out;
    for (int i = 1; i < expansion->seats; i++)
        for (int j = 0; j < i; j++)
            if (differ(expansion, table.agents[i], table.agents[j]))
                return;
    if (out->count > MAX_MATCHES)
        return;
    out->items = memory_extend(out->items, out->count, sizeof *out->items);
    out->items[out->count++] = table;
}

/* At a larger table, a pair is the one against a field of the other. */
static void add_pair(struct expansion *expansion, int a, int b)
{
    add_table(expansion, (struct entrants){{a, b, b, b, b, b, b, b}});
}

static void index_agents(struct expansion *expansion)
{
    const struct experiment *experiment = expansion->experiment;
    expansion->next_of_name = memory_alloc((size_t)experiment->agent_count, sizeof(int));
    for (int row = experiment->agent_count - 1; row >= 0; row--) {
        int *first = map_at(&expansion->by_name, hash_text(0, experiment->agents[row].name));
        expansion->next_of_name[row] = *first;
        *first = row + 1;
        *map_at(&expansion->by_label, hash_text(0, experiment->agents[row].label)) = row + 1;
    }
}

/* The agents of a name, or the one with a label. */
struct selection {
    int first;
    bool is_name;
};

static bool select_agents(struct expansion *expansion, const struct node *node,
                          struct selection *out, struct error *error)
{
    uint64_t key = hash_text(0, node->text);
    int named = *map_at(&expansion->by_name, key);
    *out = (struct selection){(named ? named : *map_at(&expansion->by_label, key)) - 1, named};
    if (out->first >= 0)
        return true;
    struct suggestion suggestion = {.typed = node->text};
    for (int row = 0; row < expansion->experiment->agent_count; row++) {
        suggestion_offer(&suggestion, expansion->experiment->agents[row].name);
        suggestion_offer(&suggestion, expansion->experiment->agents[row].label);
    }
    node_refuse(node, error, "no agent is named \"%s\"", node->text);
    return suggestion_append(&suggestion, "use the name of an entry of agents, or a label", error);
}

static int next_selected(const struct expansion *expansion, struct selection selection, int row)
{
    return selection.is_name ? expansion->next_of_name[row] - 1 : -1;
}

/* Steps through each choice of an agent for every name, the last name first. */
static bool next_choice(const struct expansion *expansion, const struct selection *selections,
                        int count, struct entrants *choice)
{
    for (int i = count - 1; i >= 0; i--) {
        choice->agents[i] = next_selected(expansion, selections[i], choice->agents[i]);
        if (choice->agents[i] >= 0)
            return true;
        choice->agents[i] = selections[i].first;
    }
    return false;
}

static bool add_listed(struct expansion *expansion, const struct node *names, struct error *error)
{
    struct selection selections[MAX_SEATS] = {0};
    struct entrants choice = {0};
    for (int i = 0; i < names->count; i++) {
        if (!select_agents(expansion, &names->items[i], &selections[i], error))
            return false;
        choice.agents[i] = selections[i].first;
    }
    if (names->count != 2 && names->count != expansion->seats)
        return true;
    do {
        for (int i = names->count; i < expansion->seats; i++)
            choice.agents[i] = choice.agents[1];
        if ((*map_at(&expansion->seen, entrants_key(choice, expansion->seats)))++ == 0)
            add_table(expansion, choice);
    } while (next_choice(expansion, selections, names->count, &choice));
    return true;
}

static void add_round_robin(struct expansion *expansion)
{
    struct round_robin walk = {expansion->experiment->agent_count, expansion->seats};
    struct entrants table = {0};
    while (walk.agents > 1 && round_robin_next(&walk, &table))
        add_table(expansion, table);
}

/* Whether a random choice would be fewer matches than the round robin. */
static bool is_sparse(const struct pairing *pairing, int agents, int seats)
{
    return agents > seats &&
           (double)pairing->opponents * agents < round_robin_size(agents, seats) * seats;
}

static bool expand(struct expansion *expansion, const struct pairing *pairing, int challengers,
                   struct error *error)
{
    int count = expansion->experiment->agent_count;
    int seats = expansion->seats;
    if (pairing->kind == PAIRING_LISTED) {
        index_agents(expansion);
        for (int i = 0; i < pairing->node->count; i++)
            if (!add_listed(expansion, &pairing->node->items[i], error))
                return false;
    } else if (pairing->kind == PAIRING_SELF_PLAY) {
        for (int a = 0; a < count; a++)
            add_pair(expansion, a, a);
    } else if (pairing->kind == PAIRING_GAUNTLET) {
        for (int a = 0; a < challengers; a++)
            for (int b = challengers; b < count; b++)
                add_pair(expansion, a, b);
    } else if (pairing->kind == PAIRING_PREVIOUS) {
        for (int a = 1; a < count; a++)
            for (int b = a - 1; b >= 0 && a - b <= pairing->opponents; b--)
                add_pair(expansion, a, b);
    } else if (pairing->kind == PAIRING_RANDOM && is_sparse(pairing, count, seats)) {
        *expansion->out = seats == 2
                              ? random_pairs(expansion->experiment, pairing->opponents)
                              : random_tables(expansion->experiment, seats, pairing->opponents);
    } else if (pairing->kind == PAIRING_FIELD && seats > 2) {
        for (int a = 0; a < count; a++)
            for (int b = 0; b < count; b++)
                if (a != b)
                    add_pair(expansion, a, b);
    } else {
        add_round_robin(expansion);
    }
    return true;
}

bool pairing_expand(const struct pairing *pairing, struct pairing_request request,
                    struct entrants_list *out, struct error *error)
{
    *out = (struct entrants_list){0};
    struct expansion expansion = {request.experiment, request.seats, out};
    bool done = hash_values(&expansion, pairing->same, error) &&
                expand(&expansion, pairing, request.challengers, error);
    free(expansion.values);
    free(expansion.next_of_name);
    map_free(&expansion.by_name);
    map_free(&expansion.by_label);
    map_free(&expansion.seen);
    return done;
}
