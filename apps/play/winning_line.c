#include "apps/play/winning_line.h"

#include <math.h>

enum { SHORTEST_LINE = 3, SAMPLED_GAMES = 40, MOST_SAMPLED_MOVES = 4000 };

/* The pieces of one owner in a position. */
struct survey {
    const struct variant *variant;
    struct piece *pieces;
    int last;   /* the site of the piece that moved last */
    int *sites; /* room for a stroke */
};

/* False unless a player's piece stands on that site. */
static bool survey_take(struct survey *survey, const void *state, int last)
{
    const struct variant *variant = survey->variant;
    if (last < 0 || last >= variant->board.site_count)
        return false;
    memset(survey->pieces, 0, (size_t)variant->board.site_count * sizeof *survey->pieces);
    variant->steps.pieces(variant->rules, state, survey->pieces);
    survey->last = last;
    return survey->pieces[last].count && survey->pieces[last].owner != OWNER_NONE;
}

static bool is_own(const struct survey *survey, int site)
{
    return survey->pieces[site].count &&
           survey->pieces[site].owner == survey->pieces[survey->last].owner;
}

static double distance(const struct survey *survey, int site, double x, double y)
{
    const struct site *at = &survey->variant->board.sites[site];
    return hypot(at->x - x, at->y - y);
}

static bool is_within(const struct survey *survey, int site, int other, double reach)
{
    const struct site *at = &survey->variant->board.sites[other];
    return site != other && distance(survey, site, at->x, at->y) < reach;
}

/* The owner's piece so many steps from the last one towards its neighbour, or SITE_NONE. */
static int step_along(const struct survey *survey, int neighbour, int steps)
{
    const struct site *sites = survey->variant->board.sites;
    struct site from = sites[survey->last];
    double x = from.x + (double)steps * (sites[neighbour].x - from.x);
    double y = from.y + (double)steps * (sites[neighbour].y - from.y);
    for (int site = 0; site < survey->variant->board.site_count; site++)
        if (is_own(survey, site) && distance(survey, site, x, y) < 0.1)
            return site;
    return SITE_NONE;
}

/* Lists the line through the last piece and a neighbour, which may lie across the corner of a
 * square. 0 if it is none, or the line belongs to a lower neighbour on the other side. */
static int trace_line(struct survey *survey, int neighbour)
{
    const struct board *board = &survey->variant->board;
    if (!is_own(survey, neighbour) || !is_within(survey, neighbour, survey->last, 1.5) ||
        is_within(survey, neighbour, survey->last, 0.5))
        return 0;
    int opposite = step_along(survey, neighbour, -1);
    if (opposite != SITE_NONE && opposite < neighbour)
        return 0;
    int step = 0;
    while (step_along(survey, neighbour, step - 1) != SITE_NONE)
        step--;
    int count = 0;
    for (int site;
         count < board->site_count && (site = step_along(survey, neighbour, step++)) != SITE_NONE;)
        survey->sites[count++] = site;
    return count;
}

static int longest_line(struct survey *survey)
{
    int longest = 0;
    for (int site = 0; site < survey->variant->board.site_count; site++) {
        int length = trace_line(survey, site);
        longest = length > longest ? length : longest;
    }
    return longest;
}

/* Whether, in random games, play never goes on after a line of this length, and most games that are
 * won end on a line longer than any that it goes on after. */
static bool is_ended_by_lines(struct survey survey, int length, struct pool *pool)
{
    const struct variant *variant = survey.variant;
    survey.pieces = pool_alloc(pool, (size_t)variant->board.site_count, sizeof *survey.pieces);
    struct trial trial;
    trial_open(&trial, variant);
    struct rng rng = rng_seeded(0);
    int last_lines[SAMPLED_GAMES];
    int won = 0;
    int harmless = SHORTEST_LINE - 1;
    for (int moves = 0; moves < MOST_SAMPLED_MOVES && won < SAMPLED_GAMES && harmless < length;
         moves++) {
        if (trial.player == PLAYER_NONE)
            trial_start_with(&trial, NULL, 0);
        if (trial.player == PLAYER_NONE || trial.player == PLAYER_FAILED)
            break;
        move_t move = trial_draw(&trial, &rng);
        int to = trial.player < 0 ? SITE_NONE
                                  : variant->steps.move_facts(variant->rules, trial.state, move).to;
        trial_apply(&trial, move);
        int line = trial.player != PLAYER_FAILED && survey_take(&survey, trial.state, to)
                       ? longest_line(&survey)
                       : 0;
        if (trial.player != PLAYER_NONE) {
            harmless = line > harmless ? line : harmless;
            continue;
        }
        variant_payoffs(variant, trial.state, trial.payoffs);
        if (trial.payoffs[0] != variant->payoff_range.even)
            last_lines[won++] = line;
    }
    trial_close(&trial);
    int by_line = 0;
    for (int i = 0; i < won; i++)
        by_line += last_lines[i] > harmless;
    return length > harmless && 2 * by_line > won;
}

static void draw_lines(struct survey *survey, int length, struct pen pen)
{
    for (int site = 0; site < survey->variant->board.site_count; site++)
        if (trace_line(survey, site) == length)
            pen.draw(pen.context, survey->sites, length);
}

static void draw_group(struct survey *survey, struct pen pen, struct pool *pool)
{
    int site_count = survey->variant->board.site_count;
    bool *is_reached = pool_alloc(pool, (size_t)site_count, sizeof *is_reached);
    bool *is_drawn = pool_alloc(pool, (size_t)site_count, sizeof *is_drawn);
    int *queue = survey->sites;
    int count = 0;
    is_reached[queue[count++] = survey->last] = true;
    for (int next = 0; next < count; next++) {
        is_drawn[queue[next]] = true;
        for (int site = 0; site < site_count; site++) {
            if (is_drawn[site] || !is_own(survey, site) ||
                !is_within(survey, site, queue[next], 1.1))
                continue;
            pen.draw(pen.context, (const int[]){queue[next], site}, 2);
            if (!is_reached[site])
                is_reached[queue[count++] = site] = true;
        }
    }
}

void winning_line_draw(const struct session *session, struct pen pen)
{
    const struct variant *variant = session->variant;
    if (!variant->steps.pieces || !variant->steps.move_facts || session->move_count == 0)
        return;
    struct pool pool = {0};
    size_t site_count = (size_t)variant->board.site_count;
    struct survey survey = {variant, pool_alloc(&pool, site_count, sizeof(struct piece)),
                            .sites = pool_alloc(&pool, site_count, sizeof(int))};
    const void *state = session->trial.state;
    if (survey_take(&survey, state, session->moves[session->move_count - 1].facts.to)) {
        int length = longest_line(&survey);
        enum end_family family = END_FAMILY_NONE;
        if (variant->steps.ending)
            family = variant->steps.ending(variant->rules, state).family;
        if (family == END_FAMILY_NONE && length >= SHORTEST_LINE &&
            is_ended_by_lines(survey, length, &pool))
            family = END_FAMILY_LINE;
        if (family == END_FAMILY_LINE && length > 1)
            draw_lines(&survey, length, pen);
        else if (family == END_FAMILY_CONNECTION)
            draw_group(&survey, pen, &pool);
    }
    pool_free(&pool);
}
