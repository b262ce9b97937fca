#include "engines/check/declarations.h"

#include <math.h>
#include <string.h>

static bool check_board(const struct board *board, struct error *error)
{
    if (board->site_count < 0 || board->link_count < 0 || (board->site_count && !board->sites) ||
        (board->link_count && !board->links))
        return error_set(error, "the board's counts do not fit its sites and links");
    for (int i = 0; i < board->site_count; i++) {
        const struct site *site = &board->sites[i];
        if (!isfinite(site->x) || !isfinite(site->y) || (unsigned)site->shape > SITE_EDGE_DOWN ||
            !memchr(site->name, 0, sizeof site->name))
            return error_set(error, "site %d of the board has a bad place, shape or name", i);
    }
    for (int i = 0; i < board->link_count; i++)
        if ((unsigned)board->links[i].from >= (unsigned)board->site_count ||
            (unsigned)board->links[i].to >= (unsigned)board->site_count)
            return error_set(error, "link %d of the board leads to no site", i);
    return true;
}

bool conformance_check_declarations(const struct variant *variant, struct error *error)
{
    const struct game_steps *steps = &variant->steps;
    int measures = variant->game->about.measure_count;
    unsigned extras = steps->playout_extras;
    const struct {
        bool holds;
        const char *otherwise;
    } promises[] = {
        {steps->start, "the step `start` is missing"},
        {steps->player, "the step `player` is missing"},
        {steps->legal, "the step `legal` is missing"},
        {steps->apply, "the step `apply` is missing"},
        {steps->outcome, "the step `outcome` is missing"},
        {steps->hash, "the step `hash` is missing"},
        {steps->print, "the step `print` is missing"},
        {steps->move_text, "the step `move_text` is missing"},
        {variant->state_size > 0, "`state_size` is not set"},
        {variant->max_moves > 0, "`max_moves` is not set"},
        {variant->players >= 1 && variant->players <= MAX_SEATS, "`players` must be from 1 to 8"},
        {variant->score_scale > 0, "`score_scale` must be above 0"},
        {!variant->simultaneous || (variant->players == 2 && steps->view) || variant->more->observe,
         "a simultaneous game needs two players and the step `view`, or else `observe`"},
        {measures <= MAX_OWN_MEASURES, "it declares more than MAX_OWN_MEASURES measures"},
        {measures == 0 || steps->measure, "it declares measures, but lacks the step `measure`"},
        {!(extras & PLAYOUT_MOVES) || extras & PLAYOUT_LENGTH,
         "`playout_extras` has PLAYOUT_MOVES without PLAYOUT_LENGTH"},
    };
    for (int i = 0; i < COUNT_OF(promises); i++)
        if (!promises[i].holds)
            return error_set(error, "%s", promises[i].otherwise);
    return check_board(&variant->board, error);
}
