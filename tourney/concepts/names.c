#include "tourney/concepts/names.h"

#include "base/map.h"
#include "engines/api/playout.h"
#include "engines/play/listed_name.h"
#include "tourney/concepts/static.h"
#include "tourney/concepts/trace.h"
#include "tourney/model/row.h"

#include <stdlib.h>

enum { MOST_FIRST_MOVES = 4096, MOST_DEALS = 512, DEALS_WITHOUT_NEWS = 32, LONGEST_DEAL = 10000 };

#define RESULTS(family)                            \
    {                                              \
        family "Loss", family "Draw", family "Win" \
    }

/* By family, and result plus one. */
static const char *const family_names[END_FAMILY_PATTERN + 1][3] = {
    [END_FAMILY_NONE] = RESULTS(""),
    [END_FAMILY_LINE] = RESULTS("Line"),
    [END_FAMILY_CONNECTION] = RESULTS("Connection"),
    [END_FAMILY_ELIMINATE_PIECES] = RESULTS("EliminatePieces"),
    [END_FAMILY_NO_OWN_PIECES] = RESULTS("NoOwnPieces"),
    [END_FAMILY_FILL] = RESULTS("Fill"),
    [END_FAMILY_REACH] = RESULTS("Reach"),
    [END_FAMILY_SCORING] = RESULTS("Scoring"),
    [END_FAMILY_NO_MOVES] = RESULTS("NoMoves"),
    [END_FAMILY_PATTERN] = RESULTS("Pattern"),
};

const char *name_of_ending(const struct variant *variant, const void *state, const double *payoffs)
{
    const struct more_steps *more = variant->more;
    if (more->named_ending)
        return listed_name(more->ending_names(variant->rules),
                           more->named_ending(variant->rules, state));
    struct ending ending = {END_FAMILY_NONE};
    if (variant->steps.ending)
        ending = variant->steps.ending(variant->rules, state);
    if ((unsigned)ending.family > END_FAMILY_PATTERN)
        return "";
    double result = ending.result;
    if (ending.family == END_FAMILY_NONE)
        result = variant->players == 1 ? payoffs[0] - variant->payoff_range.even
                                       : spread_of_seats(payoffs, variant->players);
    return family_names[ending.family][1 + (result > 0) - (result < 0)];
}

const char *name_of_move_kind(const struct variant *variant, int bit)
{
    if (variant->more->move_kinds)
        return listed_name(variant->more->move_kind_names(variant->rules), bit);
    for (int i = 0; static_concept_at(i); i++)
        if (static_concept_at(i)->tag == 1U << bit)
            return static_concept_at(i)->name;
    return "";
}

struct gathering {
    const struct variant *variant;
    struct pool texts;
    struct legend_entry *entries;
    int count;
    struct map seen;
};

static void add(struct gathering *gathering, struct legend_entry entry)
{
    entry.bin = playtest_bin(entry.name);
    uint64_t key = playtest_key(entry.topic, entry.bin);
    if (!*entry.name || (*map_at(&gathering->seen, hash_mix(key)))++)
        return;
    entry.name = pool_text(&gathering->texts, entry.name);
    gathering->entries = memory_extend(gathering->entries, gathering->count, sizeof entry);
    gathering->entries[gathering->count++] = entry;
}

static void add_name(struct gathering *gathering, enum playtest_topic topic, const char *name,
                     bool is_declared)
{
    add(gathering, (struct legend_entry){topic, name, is_declared, SITE_NONE, SITE_NONE});
}

static void add_endings(struct gathering *gathering, const float *concepts)
{
    const struct variant *variant = gathering->variant;
    if (variant->more->ending_names) {
        for (const char *const *name = variant->more->ending_names(variant->rules); *name; name++)
            add_name(gathering, TOPIC_ENDING, *name, true);
    } else {
        for (int family = variant->steps.ending ? END_FAMILY_PATTERN : 0; family >= 0; family--) {
            for (int result = 2; result >= 0; result--) {
                const char *name = family_names[family][result];
                int concept = family == END_FAMILY_NONE ? -1 : static_concept_find(name);
                add_name(gathering, TOPIC_ENDING, name, concept >= 0 && concepts[concept] == 1);
            }
        }
    }
    for (enum trial_end end = END_CAPPED; end <= END_LOST_ON_TIME; end++)
        add_name(gathering, TOPIC_ENDING, trial_end_name(end), false);
}

static void add_move_kinds(struct gathering *gathering)
{
    const struct variant *variant = gathering->variant;
    bool are_own = variant->more->move_kinds != NULL;
    for (int bit = 0; bit < MAX_GAME_NAMES; bit++)
        if (are_own || (variant->steps.move_facts && variant->move_tags >> bit & 1))
            add_name(gathering, TOPIC_MOVE_KIND, name_of_move_kind(variant, bit),
                     are_own || !variant->tags_are_guessed);
}

static void add_legal_moves(struct gathering *gathering, const void *state, move_t *moves)
{
    const struct variant *variant = gathering->variant;
    int count = variant->steps.legal(variant->rules, state, moves);
    for (int i = 0; i < count && gathering->count < MOST_FIRST_MOVES; i++) {
        char text[MOVE_TEXT_SIZE] = "";
        variant->steps.move_text(variant->rules, state, moves[i], text);
        struct move_facts facts = {.from = SITE_NONE, .to = SITE_NONE};
        if (variant->steps.move_facts)
            facts = variant->steps.move_facts(variant->rules, state, moves[i]);
        add(gathering, (struct legend_entry){TOPIC_FIRST_MOVE, text, true,
                                             site_or_none(&variant->board, facts.from),
                                             site_or_none(&variant->board, facts.to)});
    }
}

/* Returns whether chance moves first. */
static bool add_first_moves(struct gathering *gathering)
{
    const struct variant *variant = gathering->variant;
    const struct game_steps *steps = &variant->steps;
    struct pool scratch = {0};
    void *state = variant_new_state(variant, &scratch);
    move_t *moves = variant_new_moves(variant, &scratch);
    struct rng rng = rng_seeded(1);
    bool is_dealt = steps->player(variant->rules, state) == PLAYER_CHANCE;
    for (int deal = 0, limit = 1; deal < limit && deal < MOST_DEALS; deal++) {
        steps->start(variant->rules, state);
        int player = steps->player(variant->rules, state);
        for (int made = 0; player == PLAYER_CHANCE && made < LONGEST_DEAL; made++) {
            int count = steps->legal(variant->rules, state, moves);
            move_t move = playout_draw(steps->weight, variant->rules, state, moves, count, &rng);
            player = steps->apply(variant->rules, state, move);
        }
        int known = gathering->count;
        if (player >= 0)
            add_legal_moves(gathering, state, moves);
        if (is_dealt && (deal == 0 || gathering->count > known))
            limit = deal + 1 + DEALS_WITHOUT_NEWS;
    }
    pool_free(&scratch);
    return is_dealt;
}

/* A plugin's board may never have been checked. */
static bool can_be_drawn(const struct variant *variant)
{
    const struct board *board = &variant->board;
    for (int i = 0; i < board->site_count; i++)
        if (!site_can_be_drawn(board->sites[i].x, board->sites[i].y, board->sites[i].shape))
            return false;
    for (int i = 0; i < board->link_count; i++)
        if (site_or_none(board, board->links[i].from) == SITE_NONE ||
            site_or_none(board, board->links[i].to) == SITE_NONE)
            return false;
    return true;
}

const struct legend *legend_of(const struct variant *variant, const float *concepts,
                               struct pool *pool)
{
    struct gathering gathering = {variant};
    struct legend legend = {.is_dealt = add_first_moves(&gathering)};
    add_endings(&gathering, concepts);
    add_move_kinds(&gathering);
    if (variant->steps.move_facts && can_be_drawn(variant))
        legend.board = variant->board;
    legend.entries = gathering.entries;
    legend.entry_count = gathering.count;
    legend.hash = legend_hash(&legend);
    const struct legend *copy = legend_copy(&legend, pool);
    free(gathering.entries);
    map_free(&gathering.seen);
    pool_free(&gathering.texts);
    return copy;
}
