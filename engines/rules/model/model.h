/* A rule file, read and with every name turned into a number.
 *
 * Strings are symbols. Symbol 0 is "", and symbols 1 to element_count are the elements, so an
 * element is its own name. Locations count from 1; location 0 stands for all unknown ones, and is
 * always empty. A state is an array of 32-bit cells. */
#ifndef MARATHON_ENGINES_RULES_MODEL_MODEL_H
#define MARATHON_ENGINES_RULES_MODEL_MODEL_H

#include "engines/rules/model/dictionary.h"
#include "engines/rules/model/node.h"

enum {
    MODEL_MAX_LOCATIONS = 4096,
    MODEL_MAX_GROUPS = 60000,
    MODEL_MAX_RULES = 200,
    MODEL_MAX_VARIABLES = 256,
    MODEL_MAX_INDICES = 6,
    MODEL_MAX_PARAMETERS = 16,
};

/* The first cells of a state. */
enum {
    CELL_PLAYER,      /* 1 or 2 */
    CELL_WINNER,      /* a player, 0 for a draw, or a WINNER_ value */
    CELL_FAILED_MOVE, /* the move that fails in this state, or 0 if listing moves does */
    CELL_SCORES,
    CELL_CONTENTS = CELL_SCORES + 2, /* the element on each location */
};

enum { WINNER_NONE = -1, WINNER_FAILED = -2 };

enum attribute { ATTRIBUTE_STATE, ATTRIBUTE_OWNER, ATTRIBUTE_ZINDEX, ATTRIBUTE_COUNT };

/* Variables that no file can name. The first three describe the move being tried. */
enum {
    VARIABLE_ELEMENT,
    VARIABLE_FROM,
    VARIABLE_TO,
    VARIABLE_CHOSEN,
    VARIABLE_AWARDED,
    VARIABLE_AWARD,
    VARIABLE_BEST,
    VARIABLE_PLAYER, /* the compiler's copy of CELL_PLAYER */
    HIDDEN_VARIABLES,
};

/* Facts by symbol, with one more entry for all strings that are no symbol. */
enum model_table {
    TABLE_ELEMENT,
    TABLE_LOCATION,
    TABLE_LOCATION_NAME, /* by location */
    TABLE_ELEMENT_TYPE,
    TABLE_LOCATION_TYPE,
    TABLE_STATES,
    TABLE_BASE, /* the name without its indices */
    TABLE_ATTRIBUTES,
    TABLE_INDICES = TABLE_ATTRIBUTES + ATTRIBUTE_COUNT, /* NO_INDEX where there is none */
    TABLE_RUNS = TABLE_INDICES + MODEL_MAX_INDICES,     /* the runs of digits, for patterns */
    TABLE_COUNT = TABLE_RUNS + MODEL_MAX_INDICES,
};

#define NO_INDEX INT32_MIN

struct variable_set {
    uint64_t words[MODEL_MAX_VARIABLES / 64];
};

struct element {
    int type; /* a symbol */
    int states;
    int32_t attributes[ATTRIBUTE_COUNT]; /* at the start */
    int location;
    int kind;      /* numbers the pairs of type and first state */
    bool is_sized; /* its first index is shown as its size */
};

struct location {
    int name, type; /* symbols */
    bool relevant;
    int key;         /* itself, or the first location of its type if that is irrelevant */
    int first_group; /* if irrelevant: this plus a kind numbers the sources that are alike */
    bool has_point;
    int x, y;
};

/* The text of a string, with TEMPLATE_MARK for each placeholder. */
#define TEMPLATE_MARK '\n'
struct template
{
    const char *shape;
    int root;       /* where model_step starts */
    bool irregular; /* a digit follows a placeholder, so model_step cannot be trusted */
};

struct pattern {
    const struct rule_node *text; /* a NODE_NAME, or a NODE_TEXT of variables */
    bool *matches;                /* by symbol */
};

struct function {
    int parameter_count;
    int *parameters;
    struct rule_node *body; /* NULL if it is never defined */
};

struct rule {
    const char *name;
    struct place place;
    int patterns[3]; /* by VARIABLE_ELEMENT, VARIABLE_FROM and VARIABLE_TO */
    struct rule_node *state, *player, *condition, *followup; /* each may be NULL */
    struct rule_node *awards;                                /* NODE_STEPS of NODE_AWARD */
    const char *text; /* how its moves are written, or NULL */

    struct rule_node *source, *target; /* the tests before and from the `to` pattern */
    struct rule_node *attempt;         /* both */
    struct variable_set condition_reads;
};

struct name_step {
    int32_t from, number, to;
};

struct model {
    const char *file;
    int players;
    const char *player_names[2];
    int32_t first_score;
    bool has_scores, has_sets;

    struct dictionary symbols, variables, function_names, shapes;
    struct element *elements; /* from 1 */
    struct location *locations;
    struct template *templates; /* by shape */
    struct pattern *patterns;
    struct function *functions;
    struct rule *rules;
    int element_count, location_count, kind_count, group_count, pattern_count, rule_count;
    struct rule_node *scorings, *endings;

    struct rule_node *play;    /* chooses the rule, moves the piece and runs the follow-up */
    struct rule_node *verdict; /* then the scorings and end conditions */

    int loose; /* the symbol that stands for every other string */
    int32_t *tables;
    int32_t table_low[TABLE_COUNT], table_high[TABLE_COUNT];
    struct name_step *name_steps;
    uint32_t name_step_mask;

    struct variable_set reads; /* by anything */
    bool verdict_stands_alone; /* it reads no variable that `play` left */
    bool orderless;            /* no condition can see the variables of another */

    bool changes[ATTRIBUTE_COUNT];
    int where_cell;                          /* of the location of element 0 */
    int attribute_cells[ATTRIBUTE_COUNT];    /* likewise; 0 if the attribute never changes */
    int variable_cells[MODEL_MAX_VARIABLES]; /* 0 unless it is kept from move to move */
    int kept_cell, items_cell;               /* where those and the items of their sets begin */
    int cell_count;
};

static inline int model_table_offset(const struct model *model, int table)
{
    return table * (model->loose + 1);
}

static inline int32_t model_look_up(const struct model *model, int table, int symbol)
{
    return model->tables[model_table_offset(model, table) + symbol];
}

/* -1 for element 0. */
static inline int32_t model_attribute(const struct model *model, const int32_t *cells,
                                      int attribute, int element)
{
    int first = model->attribute_cells[attribute];
    return first ? cells[first + element]
                 : model_look_up(model, TABLE_ATTRIBUTES + attribute, element);
}

static inline bool model_matches(const struct model *model, const struct rule *rule, int role,
                                 int symbol)
{
    return model->patterns[rule->patterns[role]].matches[symbol];
}

static inline struct name_step *model_step_entry(const struct model *model, int from,
                                                 int32_t number)
{
    for (uint32_t at = ((uint32_t)from * 0x9e3779b1U + (uint32_t)number * 0x85ebca6bU) >> 7;;
         at++) {
        struct name_step *step = &model->name_steps[at & model->name_step_mask];
        if (!step->from || (step->from == from && step->number == number))
            return step;
    }
}

/* Fills a template's next placeholder. The last step gives a symbol, which may be `loose`. */
static inline int model_step(const struct model *model, int from, int32_t number)
{
    const struct name_step *step = model_step_entry(model, from, number);
    return step->from ? step->to : model->loose;
}

/* A move is its two locations; the element is whatever stands on the first. */
static inline uint32_t model_move(int from, int to)
{
    return (uint32_t)from << 16 | (uint32_t)to;
}

static inline int model_move_from(uint32_t move)
{
    return (int)(move >> 16);
}

static inline int model_move_to(uint32_t move)
{
    return (int)(move & 0xffff);
}

/* Stands for all the locations and elements that make the same distinct moves. */
static inline int model_source(const struct model *model, const int32_t *cells, int from)
{
    const struct location *location = &model->locations[from];
    if (location->relevant)
        return from;
    return model->location_count + 1 + location->first_group +
           model->elements[cells[CELL_CONTENTS + from]].kind;
}

/* What tells a move from the other distinct ones. Agents see these, since they stay the same
 * whichever piece of a stack comes next. */
static inline uint32_t model_move_key(const struct model *model, const int32_t *cells,
                                      uint32_t move)
{
    return model_move(model_source(model, cells, model_move_from(move)),
                      model->locations[model_move_to(move)].key);
}

/* Whether one of the `count` moves is not distinct from `move`. */
bool model_repeats(const struct model *model, const int32_t *cells, const uint32_t *moves,
                   int count, uint32_t move);

/* Sets every cell to the start of a game. */
void model_start(const struct model *model, int32_t *cells);

/* Equal where player, winner, scores, kept variables and the relevant locations agree. */
uint64_t model_hash(const struct model *model, const int32_t *cells);

/* No state has more distinct moves. */
int64_t model_most_moves(const struct model *model);

/* Whether the rule's `player` pattern accepts this one. */
bool rule_admits(const struct rule *rule, int player);

#endif
