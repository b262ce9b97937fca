#include "apps/tspin/trainer/trainer.h"

#include "apps/tspin/trainer/duel.h"
#include "apps/tspin/trainer/progress.h"
#include "apps/tspin/trainer/sitting.h"
#include "apps/web/server.h"
#include "base/embed.h"
#include "engines/games/tetris/reach.h"

EMBED_TEXT(tspin_index_html, "apps/tspin/trainer/page/index.html");
EMBED_TEXT(tspin_style_css, "apps/tspin/trainer/page/style.css");
EMBED_TEXT(tspin_main_js, "apps/tspin/trainer/page/main.js");
EMBED_TEXT(tspin_common_js, "apps/tspin/trainer/page/common.js");
EMBED_TEXT(tspin_well_js, "apps/tspin/trainer/page/well.js");
EMBED_TEXT(tspin_keys_js, "apps/tspin/trainer/page/keys.js");
EMBED_TEXT(tspin_hand_js, "apps/tspin/trainer/page/hand.js");
EMBED_TEXT(tspin_problems_js, "apps/tspin/trainer/page/problems.js");
EMBED_TEXT(tspin_match_js, "apps/tspin/trainer/page/match.js");
EMBED_TEXT(tspin_progress_js, "apps/tspin/trainer/page/progress.js");

/* Each tab has a set or a match of its own. The oldest gives way to a new one. */
enum { MOST_TABS = 32 };

struct tab {
    struct visit visit;
    struct sitting *sitting;
    struct duel *duel;
};

struct trainer {
    struct desk desk;
    struct tab tabs[MOST_TABS];
    int opened;
};

static json_t *cell_to_json(struct cell cell)
{
    return json_pack("[ii]", cell.x, cell.y);
}

/* By facing: the cells, and the kicks of a turn each way. The page knows no rules of its own. */
static json_t *piece_to_json(int mino)
{
    json_t *facings = json_array();
    for (int facing = 0; facing < FACING_COUNT; facing++) {
        json_t *cells = json_array();
        json_t *right = json_array();
        json_t *left = json_array();
        for (int i = 0; i < MINO_CELLS; i++)
            json_array_append_new(cells, cell_to_json(mino_shapes[mino][facing][i]));
        for (int i = 0; i < KICK_COUNT && mino != MINO_O; i++) {
            json_array_append_new(right, cell_to_json(reach_kick(mino, facing, 1, i)));
            json_array_append_new(left, cell_to_json(reach_kick(mino, facing, 3, i)));
        }
        json_array_append_new(
            facings, json_pack("{s:o, s:o, s:o}", "cells", cells, "right", right, "left", left));
    }
    return facings;
}

static json_t *handle_hello(void *context, const json_t *request, struct error *error)
{
    (void)request;
    (void)error;
    const struct desk *desk = &((struct trainer *)context)->desk;
    json_t *pieces = json_object();
    for (int mino = 0; mino < MINO_COUNT; mino++)
        json_object_setn_new(pieces, &MINO_LETTERS[mino], 1, piece_to_json(mino));
    json_t *modes = json_array();
    for (int mode = 0; mode < MODE_COUNT; mode++)
        json_array_append_new(modes, mode_to_json(desk->settings, mode));
    json_t *players = json_object();
    const char *last = "Player";
    for (size_t i = 0; i < json_array_size(desk->log.records); i++) {
        const char *player = member_text(json_array_get(desk->log.records, i), "player");
        last = player ? player : last;
        json_object_set_new(players, last, json_true());
    }
    const char *offered = desk->settings->player ? desk->settings->player : last;
    return json_pack("{s:o, s:o, s:o, s:o?, s:s?, s:o?, s:b}", "pieces", pieces, "modes", modes,
                     "players", players, "player", json_string(offered), "named",
                     desk->settings->player, "log", json_string(desk->log.path), "from_file",
                     desk->problem_count > 0);
}

static json_t *handle_progress(void *context, const json_t *request, struct error *error)
{
    const char *player = request_player(request, error);
    return player ? progress_to_json(((struct trainer *)context)->desk.log.records, player) : NULL;
}

static void tab_close(struct tab *tab)
{
    sitting_close(tab->sitting);
    duel_close(tab->duel);
}

/* Opens a match if the request names a level, and otherwise a set. */
static json_t *handle_open(void *context, const json_t *request, struct error *error)
{
    struct trainer *trainer = context;
    struct tab tab = {0};
    if (!desk_admit(&trainer->desk, request, trainer->opened, &tab.visit, error))
        return NULL;
    if (json_object_get(request, "level"))
        tab.duel = duel_open(&trainer->desk, &tab.visit, request, error);
    else
        tab.sitting = sitting_open(&trainer->desk, &tab.visit, request, error);
    if (!tab.duel && !tab.sitting)
        return NULL;
    struct tab *place = &trainer->tabs[trainer->opened++ % MOST_TABS];
    tab_close(place);
    *place = tab;
    return json_pack("{s:s}", "ticket", tab.visit.ticket);
}

static const struct action {
    const char *name;
    json_t *(*in_set)(struct sitting *sitting, const json_t *request, struct error *error);
    json_t *(*in_match)(struct duel *duel, const json_t *request, struct error *error);
} actions[] = {
    {"next", sitting_next, duel_next},
    {"resume", sitting_resume, duel_resume},
    {"retry", sitting_retry, NULL},
    {"place", sitting_place, duel_place},
    {"give_up", sitting_give_up, duel_resign},
    {"answer", sitting_answer, NULL},
    {"rate", sitting_rate, NULL},
};

static json_t *handle_act(void *context, const json_t *request, struct error *error)
{
    struct trainer *trainer = context;
    struct tab *tab = trainer->tabs;
    while (tab < trainer->tabs + MOST_TABS && !member_is(request, "ticket", tab->visit.ticket))
        tab++;
    if (tab == trainer->tabs + MOST_TABS) {
        error_set(error, "this set or match is no longer open; what you finished of it is saved");
        return NULL;
    }
    for (const struct action *action = actions; action < actions + COUNT_OF(actions); action++) {
        if (!member_is(request, "action", action->name))
            continue;
        if (tab->sitting)
            return action->in_set(tab->sitting, request, error);
        if (tab->duel && action->in_match)
            return action->in_match(tab->duel, request, error);
    }
    error_set(error, "there is no such action here");
    return NULL;
}

bool trainer_run(const struct trainer_settings *settings, struct registry *registry,
                 struct error *error)
{
    static const struct web_asset assets[] = {
        {"/", tspin_index_html},       {"/style.css", tspin_style_css},
        {"/main.js", tspin_main_js},   {"/common.js", tspin_common_js},
        {"/well.js", tspin_well_js},   {"/keys.js", tspin_keys_js},
        {"/hand.js", tspin_hand_js},   {"/problems.js", tspin_problems_js},
        {"/match.js", tspin_match_js}, {"/progress.js", tspin_progress_js},
    };
    static const struct web_route routes[] = {
        {"/api/hello", handle_hello},
        {"/api/progress", handle_progress},
        {"/api/open", handle_open},
        {"/api/act", handle_act},
    };
    struct trainer trainer = {0};
    if (!desk_open(&trainer.desk, settings, registry, error))
        return false;
    struct web_site site = {assets,           COUNT_OF(assets), routes,
                            COUNT_OF(routes), &trainer,         settings->port};
    bool served = web_serve(&site, error);
    for (int i = 0; i < MOST_TABS; i++)
        tab_close(&trainer.tabs[i]);
    desk_close(&trainer.desk);
    return served;
}
