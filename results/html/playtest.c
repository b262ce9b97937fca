/* The page's figures of playtesting. */
#include "results/analysis/playtest.h"

#include "results/analysis/depth.h"
#include "results/html/figures.h"

/* The page of a large search would otherwise carry a board for every match. */
enum { MOST_PANELS = 40, MOST_SITES = 2000, MOST_DEPTH_ROWS = 200 };

static json_t *panel_to_json(struct selection *matches, const struct playtest *playtest)
{
    struct panels one = {matches, 1};
    const struct board *board = &playtest->legend->board;
    bool is_drawn = board->site_count <= MOST_SITES;
    json_t *panel = json_pack(
        "{si si sI sb sb so so so}", "variant", playtest->match->variant, "agent", playtest->agent,
        "trials", (json_int_t)playtest->trials, "stakes", playtest->match->has_stakes, "dealt",
        playtest->legend->is_dealt, "firstMoves", take_table(playtest_first_moves(one), NULL),
        "sites", take_table(is_drawn ? playtest_sites(one) : (struct table){0}, NULL), "endings",
        take_table(playtest_endings(one), NULL));
    json_object_set_new(panel, "even", real_to_json(playtest->match->payoff_range.even));
    json_object_set_new(panel, "board", geometry_to_json(is_drawn ? *board : (struct board){0}));
    return panel;
}

json_t *playtest_to_json(struct report *report)
{
    struct panels panels = panels_of(&report->selection, &report->pool);
    json_t *list = json_array();
    for (int i = 0; i < panels.count && json_array_size(list) < MOST_PANELS; i++) {
        struct playtest playtest = playtest_open(&panels.items[i]);
        if (playtest.trials > 0)
            json_array_append_new(list, panel_to_json(&panels.items[i], &playtest));
        playtest_close(&playtest);
    }
    struct table depth = depth_table(&report->selection);
    depth.row_count = depth.row_count < MOST_DEPTH_ROWS ? depth.row_count : MOST_DEPTH_ROWS;
    return json_pack("{so sb so}", "panels", list, "cut", panels.count > MOST_PANELS, "depth",
                     take_table(depth, NULL));
}
