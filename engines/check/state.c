/* What the steps say of one state. Each check passes if the game lacks its step. */
#include "base/text.h"
#include "engines/check/probe.h"
#include "engines/play/listed_name.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool check_print(struct probe *probe, const void *state)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        return error_fail(probe->error, "there is no memory to print a state");
    probe->steps->print(probe->rules, state, out);
    fclose(out);
    bool whole = size > 0 && text[size - 1] == '\n' && text_valid_prefix(text, size) == size;
    free(text);
    return whole || error_set(probe->error, "`print` does not write whole lines of UTF-8");
}

static bool check_score(struct probe *probe, const void *state)
{
    if (!probe->steps->score)
        return true;
    double points[MAX_SEATS];
    for (int seat = 0; seat < MAX_SEATS; seat++)
        points[seat] = seat < probe->variant->players ? NAN : 0;
    probe->steps->score(probe->rules, state, points);
    for (int seat = 0; seat < MAX_SEATS; seat++)
        if (!isfinite(points[seat]))
            return error_set(probe->error, "`score` does not give each player a finite number");
    return true;
}

static bool check_pieces(struct probe *probe, const void *state)
{
    if (!probe->steps->pieces)
        return true;
    const struct board *board = &probe->variant->board;
    size_t size = board->site_count * sizeof *probe->pieces;
    memset(probe->pieces, 0, size);
    probe->steps->pieces(probe->rules, state, probe->pieces);
    if (!guard_is_whole(probe->pieces, size))
        return error_set(probe->error, "`pieces` writes past the board's last site");
    for (int i = 0; i < board->site_count; i++) {
        const struct piece *piece = &probe->pieces[i];
        if (piece->count < 0 || piece->owner < OWNER_NONE ||
            piece->owner >= probe->variant->players ||
            !memchr(piece->glyph, 0, sizeof piece->glyph))
            return error_set(probe->error, "`pieces` gives site %d a bad count, owner or glyph", i);
    }
    return true;
}

static bool check_heuristic(struct probe *probe)
{
    if (!probe->steps->heuristic)
        return true;
    double value = probe->steps->heuristic(probe->rules, probe->state);
    return fabs(value) < 1 ||
           error_set(probe->error, "`heuristic` gives %g, not strictly between -1 and 1", value);
}

static bool check_weights(struct probe *probe)
{
    if (!probe->steps->weight)
        return true;
    uint64_t total = 0;
    for (int i = 0; i < probe->move_count; i++)
        total += probe->steps->weight(probe->rules, probe->state, probe->moves[i]);
    return (total > 0 && total <= UINT32_MAX) ||
           error_set(probe->error, "chance's weights add up to %.0f, not from 1 to %u",
                     (double)total, UINT32_MAX);
}

static bool check_promising(struct probe *probe)
{
    if (!probe->steps->promising)
        return true;
    move_t *moves = probe->other_moves;
    int count = probe->steps->promising(probe->rules, probe->state, &probe->rng, moves);
    if (count < 1 || count > probe->move_count)
        return error_set(probe->error, "`promising` gives %d moves of %d legal ones", count,
                         probe->move_count);
    for (int i = 0; i < count; i++)
        if (moves_find(probe->moves, probe->move_count, moves[i]) < 0 ||
            moves_find(moves, i, moves[i]) >= 0)
            return error_set(probe->error, "`promising` gives the illegal or repeated move %u",
                             moves[i]);
    return true;
}

static bool check_view(struct probe *probe)
{
    const struct game_steps *steps = probe->steps;
    if (!steps->view)
        return true;
    void *view = probe->next;
    memcpy(view, probe->state, probe->variant->state_size);
    steps->view(probe->rules, view, probe->player);
    if (steps->player(probe->rules, view) != probe->player ||
        steps->legal(probe->rules, view, probe->other_moves) != probe->move_count ||
        memcmp(probe->other_moves, probe->moves, probe->move_count * sizeof(move_t)) != 0)
        return error_set(probe->error, "`view` changes the player or the legal moves");
    int next = steps->apply(probe->rules, view, probe->moves[0]);
    return (next >= PLAYER_NONE && next < probe->variant->players) ||
           error_set(probe->error, "`view` gives a state that cannot be played on");
}

static bool check_end(struct probe *probe)
{
    int outcome = probe->steps->outcome(probe->rules, probe->state);
    const struct more_steps *more = probe->variant->more;
    int number = more->named_ending ? more->named_ending(probe->rules, probe->state) : 0;
    if (more->named_ending && !*listed_name(more->ending_names(probe->rules), number))
        return error_set(probe->error,
                         "`named_ending` gives %d, which has no name in `ending_names`", number);
    if (!probe->steps->ending)
        return true;
    struct ending ending = probe->steps->ending(probe->rules, probe->state);
    if ((unsigned)ending.family > END_FAMILY_PATTERN)
        return error_set(probe->error, "`ending` gives the unknown family %u", ending.family);
    return ending.family == END_FAMILY_NONE || probe->variant->more->payoffs ||
           abs(ending.result) == abs(outcome) ||
           error_set(probe->error, "`ending` gives the result %d, but the outcome is %d",
                     ending.result, outcome);
}

/* A capped trial is measured too, so any state may be the last. */
static bool check_measures(struct probe *probe)
{
    if (!probe->steps->measure)
        return true;
    const struct about *about = &probe->variant->game->about;
    double values[MAX_OWN_MEASURES][2] = {{0}};
    probe->steps->measure(probe->rules, probe->state, values);
    for (int i = 0; i < about->measure_count; i++)
        if (isinf(values[i][0]) || isinf(values[i][1]))
            return error_set(probe->error, "the measure %s is infinite", about->measures[i].name);
    return true;
}

bool probe_check_display(struct probe *probe, const void *state)
{
    return check_print(probe, state) && check_score(probe, state) && check_pieces(probe, state);
}

bool probe_check_state(struct probe *probe)
{
    if (!probe_check_display(probe, probe->state) || !check_measures(probe))
        return false;
    if (probe->player == PLAYER_NONE)
        return check_end(probe);
    if (probe->player == PLAYER_CHANCE)
        return check_heuristic(probe) && check_weights(probe);
    return check_heuristic(probe) && check_promising(probe) && check_view(probe);
}
