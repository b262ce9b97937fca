/* An experiment: its variants, agents and matches, with all that has been tallied for them. A plan
 * is one that nothing has been played for; a results file holds one. */
#ifndef MARATHON_TOURNEY_MODEL_EXPERIMENT_H
#define MARATHON_TOURNEY_MODEL_EXPERIMENT_H

#include "engines/catalog/recipe.h"
#include "engines/play/seating.h"
#include "tourney/model/rotations.h"
#include "tourney/model/settings.h"

/* A row of /variants or /agents. */
struct listing {
    const char *name;
    const char *label; /* unique */
    const struct recipe *recipe;
    const float *concepts;       /* a variant's static concepts; NULL until it has a match */
    const struct legend *legend; /* a variant's, if its trials are measured; see playtest.h */
};

enum verdict {
    VERDICT_NONE, /* no rule stops this match */
    VERDICT_UNDECIDED,
    VERDICT_H0, /* this and those below stop it */
    VERDICT_H1,
    VERDICT_PRECISE,
    VERDICT_INSIDE,
    VERDICT_OUTSIDE,
};

struct judgement {
    enum verdict verdict;
    double llr; /* NaN unless the rule is the SPRT */
};

/* What has been tallied for a match, by side. Each count covers a prefix of its trials. */
struct progress {
    struct outcomes outcomes;
    struct tally played;
    bool repeats;       /* see repeats.h */
    struct bytes loose; /* the payoffs of an unfinished rotation; see rotations.h */
    int64_t measured_trials;
    struct tally measured;
    uint64_t referee_key; /* of the referee that measured them */
    int64_t kept_trials;  /* those with a row in /trials */
    enum keep keep;       /* what those rows hold */
    double cpu[MAX_SEATS];
    struct judgement judgement;
    const char *failure; /* why trial `failed_trial` cannot be played, or NULL */
    int64_t failed_trial;
    struct batch_result *waiting; /* batches that finished ahead of the prefix, in order */
};

enum { AGENT_NONE = -1, MATCH_ID_TEXT_SIZE = 17 };

struct match {
    int variant;
    int seats;
    int agents[MAX_SEATS]; /* by entrant: A, B, ...; AGENT_NONE past the last, once it is added */
    const struct recipe *played[MAX_SEATS]; /* those agents as played on this variant */
    const char *stream; /* "", or a word that gives it an id and random streams of its own */
    int64_t target;     /* trials */
    struct payoff_range payoff_range; /* the variant's, like the next */
    bool has_stakes;
    bool active;
    bool recalled; /* active only for one report */
    bool reproducible;
    bool keeps_searches; /* wherever it keeps moves: it is chess, or has a clock or a UCI engine */
    bool outside;        /* an agent is another program */
    int cores;           /* that a trial keeps busy */
    int max_instances[MAX_SEATS]; /* of each entrant on a host; 0 for any number */

    /* Set by experiment_add_match. */
    uint64_t id;
    struct side_order order;
    bool has_people; /* see people.h */

    struct progress progress;
};

/* A name that tallies may hold. */
struct known_measure {
    struct measure measure;
    bool own; /* declared by a game or an algorithm, so it has columns in /matches */
};

struct experiment {
    const char *name;
    const char *config; /* its text */
    struct settings settings;
    int book_size; /* the openings in its file, once it is loaded with unknown repeats; else 0 */
    struct listing *variants, *agents;
    int variant_count, agent_count;
    struct match *matches; /* the active ones first */
    int match_count;
    struct known_measure *measures;
    int measure_count;
    struct engine_name {
        const char *identity, *name; /* what the program of such an agent calls itself */
    } * engine_names;
    int engine_name_count;
    struct pool pool; /* holds the strings and recipes */

    int *rows_by_id; /* a hash table of match rows */
    size_t id_slots;
};

/* Empty, with the default settings. */
void experiment_open(struct experiment *experiment);
void experiment_close(struct experiment *experiment);

/* These return the new row. What is added lives in the experiment's pool, or as long. */
int experiment_add_variant(struct experiment *experiment, struct listing variant);
int experiment_add_agent(struct experiment *experiment, struct listing agent);

/* Gives the match its id and order. -1, with nothing added, if a match has that id already. */
int experiment_add_match(struct experiment *experiment, struct match match);

/* Copies the measure, unless its name is known already. */
void experiment_add_measure(struct experiment *experiment, struct measure measure, bool own);

/* Copies the texts, unless the name is "" or that identity has one. */
void experiment_name_engine(struct experiment *experiment, struct engine_name engine);

/* NULL if it has given none. */
const char *experiment_engine_name(const struct experiment *experiment, const char *identity);

/* Moves the inactive matches to the end, and sets `new_rows` by old row. */
void experiment_put_active_first(struct experiment *experiment, int *new_rows);

/* The row of a match, or -1. */
int experiment_find_match(const struct experiment *experiment, uint64_t id);

/* Such a match is judged by its payoffs, and any other by its wins, draws and losses. */
static inline bool match_goes_by_payoffs(const struct match *match)
{
    return match->seats > 2 || match->has_stakes;
}

/* Its seats if it goes by payoffs, and otherwise 0. */
static inline int match_payoff_seats(const struct match *match)
{
    return match_goes_by_payoffs(match) ? match->seats : 0;
}

static inline uint32_t match_fixed_sides(const struct match *match)
{
    return match->has_people ? seating_fix(&match->order, match->seats) : 0;
}

static inline int match_rotation_length(const struct match *match)
{
    return match->has_people ? 1 : match->seats;
}

static inline struct seating match_seating(const struct match *match, int64_t trial)
{
    return seating_of(match->seats, trial, match_fixed_sides(match));
}

static inline struct payoff_terms match_payoff_terms(const struct match *match)
{
    return (struct payoff_terms){match->seats, match->has_stakes, match->payoff_range, match->id,
                                 match_fixed_sides(match)};
}

/* Whether any match goes by payoffs. */
bool experiment_has_payoffs(const struct experiment *experiment);

/* The entrants that get columns in its tables: those of the largest match, and at least A and B. */
int experiment_entrant_columns(const struct experiment *experiment);

/* "agent_c", from "agent" and 2. */
const char *entrant_column(const char *stem, int entrant, struct pool *pool);

/* The oldest format of results file and journal that holds the experiment: 1 or 2. */
int experiment_format(const struct experiment *experiment);

/* The agent of a side. */
static inline const struct recipe *match_side(const struct match *match, int side)
{
    return match->played[match->order.entrant_of[side]];
}

static inline const char *match_label(const struct experiment *experiment,
                                      const struct match *match, int entrant)
{
    return experiment->agents[match->agents[entrant]].label;
}

const char *match_id_text(const struct match *match, char out[MATCH_ID_TEXT_SIZE]);

/* "A against B on VARIANT" or "A against B, C and D on VARIANT", by labels. Release it with free().
 */
char *match_describe(const struct experiment *experiment, const struct match *match);

enum match_status { MATCH_UNFINISHED, MATCH_DONE, MATCH_FAILED };

enum match_status match_status(const struct experiment *experiment, const struct match *match);
const char *match_status_name(enum match_status status);

struct trial_range {
    int64_t first, limit;
};

/* The next trials that must be played a second time: first those to measure, then those that lack a
 * row. Empty for a match that is not active, or has people. */
struct trial_range match_redo_range(const struct experiment *experiment, const struct match *match);

/* How many of a match's first trials are measured. */
static inline int64_t match_measured(const struct experiment *experiment, const struct match *match)
{
    return match->has_people ? MEASURED_ALL : experiment->settings.measured;
}

/* What rows a match keeps. One that cannot be played again always keeps its moves. */
enum keep match_keep(const struct experiment *experiment, const struct match *match);

/* "" for VERDICT_NONE. */
const char *verdict_name(enum verdict verdict);

/* Ignores letter case. False for an unknown name. */
bool verdict_from_name(const char *name, enum verdict *out);

/* Releases what a progress holds, and empties it. */
void progress_clear(struct progress *progress);

#endif
