/* Boards and moves, for people and for pages. */
#include "engines/games/myogo/myogo.h"

#include <ctype.h>

#define MARKS "XO"

static bool is_empty(const struct myogo_state *now, int site)
{
    return now->empty >> site & 1;
}

/* Three columns of a terminal, of which a kana takes two. */
static void print_site(const struct myogo *myogo, const struct myogo_state *now, int site,
                       FILE *out)
{
    int cell = myogo->cells[site];
    if (now->board.kana[cell])
        fprintf(out, "%c%s", MARKS[now->board.owners[cell]], kana_text(now->board.kana[cell]));
    else
        fputs(is_empty(now, site) ? " .." : " ##", out);
}

/* This turn's hand and the next, which is the opponent's. */
static void print_hands(const struct myogo *myogo, const struct myogo_state *now, FILE *out)
{
    int first = myogo->turns[now->placed];
    for (int turn = first; turn < first + 2 && turn * myogo->hand < myogo->deal_size; turn++) {
        fputs(turn == first ? "Hand:" : "Next:", out);
        for (int i = 0; i < myogo->hand; i++)
            fprintf(out, " %s", kana_text(myogo_choices(myogo, now, turn)[i]));
        fputc('\n', out);
    }
}

void myogo_print(const void *rules, const void *state, FILE *out)
{
    const struct myogo *myogo = rules;
    const struct myogo_state *now = state;
    fputc(' ', out);
    for (int column = 0; column < myogo->size; column++)
        fprintf(out, "   %c", 'a' + column);
    for (int site = 0; site < myogo->size * myogo->size; site++) {
        if (site % myogo->size == 0)
            fprintf(out, "\n%2d", site / myogo->size + 1);
        fputc(' ', out);
        print_site(myogo, now, site, out);
    }
    struct myogo_totals totals = myogo_totals(myogo, &now->board);
    fprintf(out, "\nScore: %.2f to %.2f, from %d word%s\n", (double)totals.units[0] / MYOGO_POINT,
            (double)totals.units[1] / MYOGO_POINT, totals.words, totals.words == 1 ? "" : "s");
    if (now->player == PLAYER_CHANCE) {
        fputs(now->blocked < myogo->blocks ? "Chance blocks a cell\n" : "Chance deals\n", out);
        return;
    }
    if (now->player != PLAYER_NONE)
        print_hands(myogo, now, out);
    kit_print_status(now->player, myogo_leader(totals), MARKS, out);
}

void myogo_move_text(const void *rules, const void *state, move_t move, char out[MOVE_TEXT_SIZE])
{
    (void)state;
    const struct myogo *myogo = rules;
    int site = myogo_move_site(move);
    int kana = myogo_move_kana(move);
    if (site == MYOGO_NO_SITE)
        snprintf(out, MOVE_TEXT_SIZE, "%s", kana_text(kana));
    else
        snprintf(out, MOVE_TEXT_SIZE, "%c%d%s", 'a' + site % myogo->size, site / myogo->size + 1,
                 kana_text(kana));
}

bool myogo_move_parse(const void *rules, const void *state, const char *text, move_t *out)
{
    (void)state;
    const struct myogo *myogo = rules;
    int column = tolower((unsigned char)text[0]) - 'a';
    bool has_site =
        column >= 0 && column < myogo->size && text[1] >= '1' && text[1] < '1' + myogo->size;
    const char *rest = has_site ? text + 2 : text;
    int kana = *rest ? kana_from_text(rest) : KANA_NONE;
    *out = myogo_move(has_site ? (text[1] - '1') * myogo->size + column : MYOGO_NO_SITE, kana);
    return kana != KANA_NONE || (has_site && !*rest);
}

void myogo_pieces(const void *rules, const void *state, struct piece *pieces)
{
    const struct myogo *myogo = rules;
    const struct myogo_state *now = state;
    for (int site = 0; site < myogo->size * myogo->size; site++) {
        if (is_empty(now, site))
            continue;
        int cell = myogo->cells[site];
        int kana = now->board.kana[cell];
        pieces[site] = (struct piece){1, (int8_t)(kana ? now->board.owners[cell] : OWNER_NONE)};
        snprintf(pieces[site].glyph, sizeof pieces[site].glyph, "%s", kana ? kana_text(kana) : "#");
    }
}

struct move_facts myogo_move_facts(const void *rules, const void *state, move_t move)
{
    const struct myogo *myogo = rules;
    const struct myogo_state *now = state;
    int site = myogo_move_site(move);
    if (now->player == PLAYER_CHANCE)
        return (struct move_facts){0, SITE_NONE, site == MYOGO_NO_SITE ? SITE_NONE : site, 0};
    bool again = now->placed + 1 < myogo->placements &&
                 myogo->turns[now->placed + 1] == myogo->turns[now->placed];
    return (struct move_facts){TAG_ADD_DECISION | (again ? TAG_MOVE_AGAIN : 0), SITE_NONE, site, 0};
}
