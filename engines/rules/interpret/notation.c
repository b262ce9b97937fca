/* Writes moves: as a rule's `text` says, or else "a1-b2" and, from a stack, "b2". */
#include "engines/rules/interpret/run.h"
#include "engines/rules/model/display.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

/* From the shortest to one that no other move can share. */
enum form { FORM_RULE, FORM_SHORT, FORM_WITH_TYPE, FORM_FULL };

/* The number that a rule's patterns give a variable in this move. False if they give it none. */
static bool find_number(const struct model *model, const struct rule *rule, const int symbols[3],
                        const char *name, size_t length, int32_t *out)
{
    for (int role = VARIABLE_TO; role >= VARIABLE_ELEMENT; role--) {
        const struct rule_node *text = model->patterns[rule->patterns[role]].text;
        for (int i = text->count - 1; i >= 0; i--) {
            const char *word = text->children[i]->word;
            if (strlen(word) == length && strncmp(word, name, length) == 0) {
                *out = model_look_up(model, TABLE_RUNS + i, symbols[role]);
                return true;
            }
        }
    }
    return false;
}

/* $X stands for the number of a pattern's variable, and @X for its letter. The longest name that
 * fits is meant, so letters may follow, as in $Ax$B. */
static void fill_text(const struct model *model, const struct rule *rule, const int symbols[3],
                      char out[MOVE_TEXT_SIZE])
{
    char *end = out;
    for (const char *at = rule->text; *at && end < out + MOVE_TEXT_SIZE - 12; at++) {
        size_t length = 0;
        while (isalnum((unsigned char)at[1 + length]) || at[1 + length] == '_')
            length++;
        int32_t number = 0;
        length = strchr("$@", *at) ? length : 0;
        while (length && !find_number(model, rule, symbols, at + 1, length, &number))
            length--;
        if (!length) {
            *end = *at;
            end += (unsigned char)*at > ' ';
            continue;
        }
        if (*at == '@' && number >= 1 && number <= 26)
            *end++ = (char)('a' + number - 1);
        else
            end += sprintf(end, "%d", number);
        at += length;
    }
    *end = '\0';
}

static bool patterns_fit(const struct model *model, const struct rule *rule, int player,
                         const int symbols[3])
{
    bool fits = rule_admits(rule, player);
    for (int role = VARIABLE_ELEMENT; role <= VARIABLE_TO; role++)
        fits = fits && model_matches(model, rule, role, symbols[role]);
    return fits;
}

/* False if no rule that allows the move has a text. The move is legal, so conditions need to be
 * tried only where the patterns of several rules fit it. */
static bool write_by_rule(const struct model *model, const int32_t *cells, move_t move,
                          char out[MOVE_TEXT_SIZE])
{
    int from = model_move_from(move);
    const int symbols[] = {cells[CELL_CONTENTS + from], model->locations[from].name,
                           model->locations[model_move_to(move)].name};
    const struct rule *end = model->rules + model->rule_count;
    int fitting = 0;
    for (const struct rule *rule = model->rules; rule < end; rule++)
        fitting += patterns_fit(model, rule, cells[CELL_PLAYER], symbols);
    for (const struct rule *rule = model->rules; rule < end; rule++) {
        if (rule->text && patterns_fit(model, rule, cells[CELL_PLAYER], symbols) &&
            (fitting == 1 || interpret_allows(model, cells, rule, move))) {
            fill_text(model, rule, symbols, out);
            return *out != '\0';
        }
    }
    return false;
}

static void write_form(const struct display *display, const int32_t *cells, move_t move,
                       enum form form, char out[MOVE_TEXT_SIZE])
{
    const struct model *model = display->model;
    int from = model_move_from(move);
    const char *to = display->labels[model_move_to(move)];
    int element = cells[CELL_CONTENTS + from];
    if (form == FORM_RULE && write_by_rule(model, cells, move, out))
        return;
    const struct location *target = &model->locations[model_move_to(move)];
    /* Which place of a stack a piece goes to is of no interest. */
    if (form != FORM_FULL && model->locations[from].relevant && !target->relevant)
        snprintf(out, MOVE_TEXT_SIZE, "%s-off", display->labels[from]);
    else if (form == FORM_FULL || model->locations[from].relevant)
        snprintf(out, MOVE_TEXT_SIZE, "%s-%s", display->labels[from], to);
    else if (form != FORM_WITH_TYPE)
        snprintf(out, MOVE_TEXT_SIZE, "%s", to);
    else if (model->elements[element].states > 1)
        snprintf(out, MOVE_TEXT_SIZE, "%s%d@%s", display->glyphs[element],
                 model->elements[element].attributes[ATTRIBUTE_STATE], to);
    else
        snprintf(out, MOVE_TEXT_SIZE, "%s@%s", display->glyphs[element], to);
}

static bool is_shared(const struct display *display, struct site_position position, move_t move,
                      enum form form, const char *text)
{
    for (int i = 0; i < position.count; i++) {
        move_t other = position.moves[i];
        char other_text[MOVE_TEXT_SIZE];
        bool related = model_move_to(other) == model_move_to(move) ||
                       model_move_from(other) == model_move_from(move);
        if (other == move || (form != FORM_RULE && !related))
            continue;
        write_form(display, position.cells, other, form, other_text);
        if (strcasecmp(text, other_text) == 0)
            return true;
    }
    return false;
}

void display_move(const struct display *display, struct site_position position, move_t move,
                  char out[MOVE_TEXT_SIZE])
{
    bool has_text = write_by_rule(display->model, position.cells, move, out);
    for (enum form form = has_text ? FORM_RULE : FORM_SHORT; form <= FORM_FULL; form++) {
        write_form(display, position.cells, move, form, out);
        if (!is_shared(display, position, move, form, out))
            return;
    }
}
