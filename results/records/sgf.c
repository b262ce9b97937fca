/* Go games in the Smart Game Format, version 4. */
#include "base/text.h"
#include "base/version.h"
#include "engines/games/go/go.h"
#include "results/records/record.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { MOVES_PER_LINE = 12 };

static void put_property(const char *name, const char *value, struct bytes *out)
{
    bytes_printf(out, "%s[", name);
    for (; *value; value++) {
        if (*value == ']' || *value == '\\')
            bytes_put(out, "\\", 1);
        bytes_put(out, (unsigned char)*value < ' ' ? " " : value, 1);
    }
    bytes_put(out, "]", 1);
}

/* A pass is empty. */
static void put_site(int site, int size, struct bytes *out)
{
    if (site == SITE_NONE)
        bytes_printf(out, "[]");
    else
        bytes_printf(out, "[%c%c]", 'a' + site % size, 'a' + size - 1 - site / size);
}

static void put_result(const struct game_record *record, struct bytes *out)
{
    const struct variant *variant = record->variant;
    char margin[NUMBER_TEXT_SIZE] = "F";
    if (record->end == END_RULES) {
        move_list_rewind(record->moves, variant, record->state);
        for (int i = 0; i < record->moves->count; i++)
            variant->steps.apply(variant->rules, record->state, record->moves->items[i]);
        double points[MAX_SEATS] = {0};
        variant->steps.score(variant->rules, record->state, points);
        snprintf(margin, sizeof margin, "%.10g", fabs(points[0] - points[1]));
    }
    const char *how = record->end == END_RESIGNED       ? "R"
                      : record->end == END_LOST_ON_TIME ? "T"
                      : record->end == END_ADJUDICATED  ? ""
                                                        : margin;
    if (record->outcome == 0)
        bytes_printf(out, "RE[0]");
    else
        bytes_printf(out, "RE[%c+%s]", record->outcome > 0 ? 'B' : 'W', how);
}

static void put_comment(const struct game_record *record, struct bytes *out)
{
    struct bytes text = {0};
    bytes_printf(&text, "Match %s, trial %" PRId64 ".", record->match, record->trial);
    for (int seat = 0; seat < 2; seat++)
        if (record->seats[seat].clock)
            bytes_printf(&text, " %s's clock: %s.", seat ? "White" : "Black",
                         record->seats[seat].clock);
    if (record->end != END_RULES) {
        bytes_printf(&text, " ");
        record_describe_end(record, (const char *const[]){"Black", "White"}, &text);
    }
    put_property("GC", bytes_text(&text), out);
    bytes_free(&text);
}

static void put_start(const struct game_record *record, struct bytes *out)
{
    const struct variant *variant = record->variant;
    struct piece pieces[GO_MAX_SIZE * GO_MAX_SIZE] = {{0}};
    move_list_rewind(record->moves, variant, record->state);
    variant->steps.pieces(variant->rules, record->state, pieces);
    for (int seat = 0; seat < 2; seat++) {
        const char *name = seat ? "\nAW" : "\nAB";
        for (int site = 0; site < variant->board.site_count; site++) {
            if (pieces[site].count && pieces[site].owner == seat) {
                bytes_printf(out, "%s", name);
                put_site(site, go_size(variant), out);
                name = "";
            }
        }
    }
    if (*record->moves->position)
        bytes_printf(out, "PL[%c]",
                     "BW"[variant->steps.player(variant->rules, record->state) == 1]);
}

void record_write_sgf(const struct game_record *record, struct bytes *out)
{
    const struct variant *variant = record->variant;
    char komi[NUMBER_TEXT_SIZE];
    bytes_printf(out, "(;FF[4]GM[1]CA[UTF-8]AP[Marathon:%s]SZ[%d]KM[%s]RU[Chinese]\n",
                 MARATHON_VERSION, go_size(variant), text_from_real(go_komi(variant), komi));
    put_property("EV", record->event, out);
    bytes_printf(out, "RO[%" PRId64 "]", record->rotation + 1);
    if (record->date)
        bytes_printf(out, "DT[%.10s]", record->date);
    put_property("PB", record->seats[0].name, out);
    put_property("PW", record->seats[1].name, out);
    put_result(record, out);
    bytes_printf(out, "\n");
    put_comment(record, out);
    put_start(record, out);
    for (int i = 0; i < record->moves->count; i++) {
        move_t move = record->moves->items[i];
        bytes_printf(out, "%s;%c", record->notes || i % MOVES_PER_LINE == 0 ? "\n" : "",
                     "BW"[variant->steps.player(variant->rules, record->state) == 1]);
        put_site(variant->steps.move_facts(variant->rules, record->state, move).to,
                 go_size(variant), out);
        if (record->notes) {
            bytes_printf(out, "C[");
            record_describe_note(&record->notes[i], out);
            bytes_printf(out, "]");
        }
        variant->steps.apply(variant->rules, record->state, move);
    }
    bytes_printf(out, ")\n");
}
