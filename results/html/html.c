#include "results/html/html.h"

#include "base/embed.h"
#include "results/html/figures.h"

#include <string.h>

EMBED_TEXT(page_style, "results/html/page/style.css");
EMBED_TEXT(page_data_js, "results/html/page/data.js");
EMBED_TEXT(page_filter_js, "results/html/page/filter.js");
EMBED_TEXT(page_dom_js, "results/html/page/dom.js");
EMBED_TEXT(page_labels_js, "results/html/page/labels.js");
EMBED_TEXT(page_canvas_js, "results/html/page/canvas.js");
EMBED_TEXT(page_plot_js, "results/html/page/plot.js");
EMBED_TEXT(page_grids_js, "results/html/page/grids.js");
EMBED_TEXT(page_findings_js, "results/html/page/findings.js");
EMBED_TEXT(page_progress_js, "results/html/page/progress.js");
EMBED_TEXT(page_strength_js, "results/html/page/strength.js");
EMBED_TEXT(page_parameters_js, "results/html/page/parameters.js");
EMBED_TEXT(page_games_js, "results/html/page/games.js");
EMBED_TEXT(page_design_js, "results/html/page/design.js");
EMBED_TEXT(page_trials_js, "results/html/page/trials.js");
EMBED_TEXT(page_tables_js, "results/html/page/tables.js");
EMBED_TEXT(page_payoffs_js, "results/html/page/payoffs.js");
EMBED_TEXT(page_sitemap_js, "results/html/page/sitemap.js");
EMBED_TEXT(page_playtest_js, "results/html/page/playtest.js");
EMBED_TEXT(page_main_js, "results/html/page/main.js");

static const char head[] =
    "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src data:; "
    "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
    "<link rel=\"icon\" href=\"data:,\">\n<title>Marathon report</title>\n";

/* The modules become one, so their imports are left out. */
static void put_module(struct bytes *out, const char *text)
{
    while (*text) {
        bool is_import = strncmp(text, "import ", strlen("import ")) == 0;
        size_t length = strcspn(text, is_import ? ";" : "\n");
        length += text[length] != '\0';
        if (!is_import)
            bytes_put(out, text, length);
        text += length;
    }
}

/* Without a "<", no name can end the script element or open a comment in it. */
static int put_json_chunk(const char *chunk, size_t size, void *out)
{
    const char *end = chunk + size;
    for (const char *sign; (sign = memchr(chunk, '<', (size_t)(end - chunk))); chunk = sign + 1) {
        bytes_put(out, chunk, (size_t)(sign - chunk));
        bytes_printf(out, "\\u003c");
    }
    bytes_put(out, chunk, (size_t)(end - chunk));
    return 0;
}

void html_write(struct html_source source, struct bytes *out)
{
    /* Each comes after those that it imports. */
    const char *const modules[] = {
        page_data_js,       page_filter_js,  page_dom_js,      page_labels_js,   page_canvas_js,
        page_plot_js,       page_grids_js,   page_findings_js, page_progress_js, page_strength_js,
        page_parameters_js, page_design_js,  page_games_js,    page_trials_js,   page_tables_js,
        page_payoffs_js,    page_sitemap_js, page_playtest_js, page_main_js};
    bytes_printf(out, "%s<style>\n%s%s</style>\n<body>\n", head, page_style, board_style());
    bytes_printf(out, "<noscript>This report is drawn by JavaScript, which is off.</noscript>\n"
                      "<script id=\"figures\" type=\"application/json\">");
    json_t *figures = figures_to_json(source);
    json_dump_callback(figures, put_json_chunk, out, JSON_COMPACT | JSON_REAL_PRECISION(6));
    json_decref(figures);
    bytes_printf(out, "</script>\n<script>\n%s</script>\n<script type=\"module\">\n",
                 board_script());
    for (int i = 0; i < COUNT_OF(modules); i++)
        put_module(out, modules[i]);
    bytes_printf(out, "</script>\n</body>\n</html>\n");
}
