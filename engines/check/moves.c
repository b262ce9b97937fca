/* What the steps say of each legal move of a state. */
#include "base/text.h"
#include "engines/check/probe.h"
#include "engines/play/listed_name.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static bool check_text(struct probe *probe, move_t move, char text[MOVE_TEXT_SIZE])
{
    memset(text, GUARD_BYTE, MOVE_TEXT_SIZE);
    probe->steps->move_text(probe->rules, probe->state, move, text);
    size_t length = strnlen(text, MOVE_TEXT_SIZE);
    if (length == 0 || length == MOVE_TEXT_SIZE || text_valid_prefix(text, length) != length)
        return error_set(probe->error, "`move_text` gives no UTF-8 text for the move %u", move);
    if (strpbrk(text, " \t\r\n"))
        return error_set(probe->error, "`move_text` gives \"%s\", which has a space", text);
    move_t parsed = move;
    if (probe->steps->move_parse &&
        probe->steps->move_parse(probe->rules, probe->state, text, &parsed) && parsed != move)
        return error_set(probe->error, "`move_parse` reads %s as another move", text);
    return true;
}

static int compare_texts(const void *first, const void *second)
{
    return strcasecmp(first, second);
}

static bool check_texts(struct probe *probe)
{
    for (int i = 0; i < probe->move_count; i++)
        if (!check_text(probe, probe->moves[i], probe->texts[i]))
            return false;
    qsort(probe->texts, probe->move_count, MOVE_TEXT_SIZE, compare_texts);
    for (int i = 1; i < probe->move_count; i++)
        if (compare_texts(probe->texts[i - 1], probe->texts[i]) == 0)
            return error_set(probe->error, "`move_text` calls two moves %s", probe->texts[i]);
    return true;
}

/* Valid until the next call. */
static const char *name_of(struct probe *probe, move_t move)
{
    probe->steps->move_text(probe->rules, probe->state, move, probe->texts[0]);
    return probe->texts[0];
}

static bool is_site_or_none(const struct variant *variant, int site)
{
    return site >= SITE_NONE && site < variant->board.site_count;
}

static bool check_kinds(struct probe *probe)
{
    const struct more_steps *more = probe->variant->more;
    for (int i = 0; i < probe->move_count && more->move_kinds && probe->player >= 0; i++) {
        uint32_t kinds = more->move_kinds(probe->rules, probe->state, probe->moves[i]);
        for (; kinds; kinds &= kinds - 1)
            if (!*listed_name(more->move_kind_names(probe->rules), __builtin_ctz(kinds)))
                return error_set(
                    probe->error,
                    "`move_kinds` gives %s the bit %d, which has no name in `move_kind_names`",
                    name_of(probe, probe->moves[i]), __builtin_ctz(kinds));
    }
    return true;
}

static bool check_facts(struct probe *probe)
{
    const struct variant *variant = probe->variant;
    uint32_t last_tags = 0;
    for (int i = 0; i < probe->move_count && probe->steps->move_facts; i++) {
        move_t move = probe->moves[i];
        struct move_facts facts = probe->steps->move_facts(probe->rules, probe->state, move);
        if (facts.tags & ~variant->move_tags)
            return error_set(probe->error, "`move_facts` gives %s a tag that `move_tags` lacks",
                             name_of(probe, move));
        if (variant->same_tags && i > 0 && facts.tags != last_tags)
            return error_set(probe->error, "`same_tags` is true, but %s has tags of its own",
                             name_of(probe, move));
        if (!is_site_or_none(variant, facts.from) || !is_site_or_none(variant, facts.to) ||
            facts.distance < 0)
            return error_set(probe->error, "`move_facts` gives %s a bad site or distance",
                             name_of(probe, move));
        last_tags = facts.tags;
    }
    return true;
}

/* Tries each move, and lists those that win at once in `other_moves`. */
static bool find_wins(struct probe *probe, int *count)
{
    for (int i = 0; i < probe->move_count; i++) {
        int next = 0;
        if (!probe_try(probe, probe->moves[i], &next))
            return false;
        if (next == PLAYER_NONE &&
            probe->steps->outcome(probe->rules, probe->next) == (probe->player == 0 ? 1 : -1))
            probe->other_moves[(*count)++] = probe->moves[i];
    }
    return true;
}

static bool check_winning_move(struct probe *probe, const move_t *wins, int count)
{
    move_t move = 0;
    if (!probe->steps->winning_move)
        return true;
    if (!probe->steps->winning_move(probe->rules, probe->state, &move))
        return count == 0 ||
               error_set(probe->error, "`winning_move` misses %s", name_of(probe, wins[0]));
    return moves_find(wins, count, move) >= 0 ||
           error_set(probe->error, "`winning_move` gives the move %u, which does not win", move);
}

/* Whatever player 0 chooses, player 1 must be shown the same. */
static bool check_round(struct probe *probe)
{
    uint64_t shown = 0;
    for (int i = 0; i < probe->move_count; i++) {
        int next = 0;
        if (!probe_try(probe, probe->moves[i], &next))
            return false;
        if (next != 1)
            return error_set(probe->error,
                             "the game is simultaneous, but player 1 does not follow %s",
                             name_of(probe, probe->moves[i]));
        probe->steps->view(probe->rules, probe->next, 1);
        uint64_t hash = hash_bytes(0, probe->next, probe->variant->state_size);
        if (i > 0 && hash != shown)
            return error_set(probe->error, "`view` lets player 1 see that player 0 chose %s",
                             name_of(probe, probe->moves[i]));
        shown = hash;
    }
    return true;
}

bool probe_check_moves(struct probe *probe)
{
    int win_count = 0;
    if (!check_texts(probe) || !find_wins(probe, &win_count))
        return false;
    if (probe->player < 0)
        return true;
    return check_winning_move(probe, probe->other_moves, win_count) && check_facts(probe) &&
           check_kinds(probe) &&
           (!probe->variant->simultaneous || !probe->steps->view || probe->player == 1 ||
            check_round(probe));
}
