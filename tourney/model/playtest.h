/* What playtesting counts in a match's `measured` tally, and the legend that names it. A results
 * file holds both, so that a report need not open the game. */
#ifndef MARATHON_TOURNEY_MODEL_PLAYTEST_H
#define MARATHON_TOURNEY_MODEL_PLAYTEST_H

#include "tourney/model/tally.h"

/* Each is a histogram, with a bin only for what has occurred. A seat's worth is its score from 0 to
 * 1 or, in a game with stakes, its payoff in payoff_unit. Files hold these numbers. */
enum playtest_topic {
    TOPIC_TRIALS,     /* counts, by enum playtest_count */
    TOPIC_FIRST_MOVE, /* by playtest_bin: sums of the worth of the seat that made it */
    TOPIC_SITE,       /* by site: sums of the worth of the first seat to move there in a trial */
    TOPIC_SITE_MOVES, /* by site: counts of moves */
    TOPIC_ENDING,     /* by playtest_bin: sums of the worth of seat 0 */
    TOPIC_MOVE_KIND,  /* by playtest_bin: sums of the moves, over the trials that had any */
    PLAYTEST_TOPICS
};

enum playtest_count { PLAYTEST_ALL, PLAYTEST_BY_RULES, PLAYTEST_WITH_FIRST_MOVE };

/* These keys sort after those of measures, so that finding a measure never walks over them. */
static inline uint64_t playtest_topic_key(enum playtest_topic topic)
{
    return (uint64_t)(UINT32_MAX - PLAYTEST_TOPICS + topic) << 32;
}

/* Only a side's bins have sums, so side 0 stands in. */
static inline uint64_t playtest_key(enum playtest_topic topic, int bin)
{
    bool has_sums = topic != TOPIC_TRIALS && topic != TOPIC_SITE_MOVES;
    uint64_t side = has_sums ? tally_key("", 0) - tally_key("", SIDE_NONE) : 0;
    return tally_bin_key(playtest_topic_key(topic) + side, bin);
}

/* By a hash, so that stored tallies outlive changes to a game's lists. */
static inline int playtest_bin(const char *name)
{
    return (int)(hash_text(0, name) % TALLY_LAST_BIN);
}

struct legend_entry {
    enum playtest_topic topic; /* a first move, an ending or a kind of move */
    const char *name;
    bool is_declared; /* the rules provide for it, so it is worth a mention if it never occurs */
    int from, to;     /* of a first move: sites, or SITE_NONE */
    int bin;          /* playtest_bin of the name as the game gave it, which may be no UTF-8 */
};

/* Variants with equal legends may share one. */
struct legend {
    struct board board;
    const struct legend_entry *entries;
    int entry_count;
    bool is_dealt; /* chance moves before any seat does */
    uint64_t hash; /* of all the above */
};

/* A legend holds only such sites. */
static inline bool site_can_be_drawn(double x, double y, int64_t shape)
{
    return x * x + y * y < 1e30 && shape >= 0 && shape <= SITE_EDGE_DOWN;
}

static inline int site_or_none(const struct board *board, int64_t site)
{
    return site >= 0 && site < board->site_count ? (int)site : SITE_NONE;
}

uint64_t legend_hash(const struct legend *legend);

/* With all that it points to. */
const struct legend *legend_copy(const struct legend *legend, struct pool *pool);

#endif
