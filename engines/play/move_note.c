#include "engines/play/move_note.h"

#include "base/maths.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

struct move_note move_note_of(const struct choice *choice)
{
    struct move_note note = {.is_chosen = true,
                             .score = choice->score,
                             .depth = choice->depth,
                             .nodes = choice->playouts ? choice->playouts : choice->nodes,
                             .microseconds = llround(1e6 * choice->seconds)};
    if (note.score.unit == ENGINE_SCORE_NONE && fabs(choice->value) <= 1)
        note.score =
            (struct engine_score){ENGINE_SCORE_THOUSANDTHS, (int)lround(1000 * choice->value)};
    return note;
}

double engine_score_value(struct engine_score score)
{
    switch (score.unit) {
    case ENGINE_SCORE_THOUSANDTHS:
        return score.amount / 1000.0;
    case ENGINE_SCORE_CENTIPAWNS:
        return maths_tanh(score.amount * (MATHS_LN10 / 800));
    case ENGINE_SCORE_MATE:
        return score.amount > 0 ? 1 : -1;
    default:
        return NAN;
    }
}

static void print_search(const struct move_note *note, struct bytes *out)
{
    int amount = note->score.amount;
    if (note->score.unit == ENGINE_SCORE_THOUSANDTHS)
        bytes_printf(out, "%s%d.%03d", amount < 0 ? "-" : "", abs(amount) / 1000,
                     abs(amount) % 1000);
    else if (note->score.unit != ENGINE_SCORE_NONE)
        bytes_printf(out, note->score.unit == ENGINE_SCORE_MATE ? "M%d" : "%dcp", amount);
    bytes_printf(out, "/%d/%" PRId64, note->depth, note->nodes);
}

int64_t move_visits_print(const struct choice *choice, const move_t *moves, int count,
                          struct bytes *text)
{
    int64_t begin = (int64_t)text->size + 1;
    for (int i = 0; i < count; i++) {
        int at = i < choice->visit_count && choice->visits[i].move == moves[i] ? i : 0;
        while (at < choice->visit_count && choice->visits[at].move != moves[i])
            at++;
        int32_t visits = at < choice->visit_count ? choice->visits[at].count : 0;
        bytes_printf(text, "%c%" PRId32, i ? ',' : ' ', visits > 0 ? visits : 0);
    }
    return begin;
}

bool move_visits_parse(const char *text, int count, int32_t *visits)
{
    for (int i = 0; i < count; i++) {
        if ((i > 0 && *text++ != ',') || *text < '0' || *text > '9')
            return false;
        char *end = NULL;
        long long number = strtoll(text, &end, 10);
        visits[i] = number < INT32_MAX ? (int32_t)number : INT32_MAX;
        text = end;
    }
    return *text != ',';
}

void move_notes_print(const struct move_note *notes, int count, const char *visits,
                      struct bytes *searches, struct bytes *times)
{
    for (const struct move_note *note = notes; note < notes + count; note++) {
        if (note > notes) {
            bytes_put(searches, " ", 1);
            bytes_put(times, " ", 1);
        }
        if (note->is_chosen) {
            print_search(note, searches);
            if (note->visits_at)
                bytes_printf(searches, "/%.*s", (int)strcspn(visits + note->visits_at, "/ "),
                             visits + note->visits_at);
            bytes_printf(times, "%" PRId64 ".%03d", note->microseconds / 1000,
                         (int)(note->microseconds % 1000));
        } else {
            bytes_put(searches, "-", 1);
            bytes_put(times, "-", 1);
        }
    }
}

/* The number that a field begins with, times `scale`, within `limit` of zero. */
static int64_t read_field(const char *field, double scale, double limit)
{
    double number = *field == ' ' ? 0 : scale * strtod(field, NULL);
    return fabs(number) <= limit ? llround(number) : 0;
}

static const char *next_field(const char *field)
{
    field += strcspn(field, "/ ");
    return *field == '/' ? field + 1 : field;
}

static struct move_note read_search(const char *word)
{
    const char *end = word + strcspn(word, "/ ");
    if (*end != '/')
        return (struct move_note){0};
    struct engine_score score = {ENGINE_SCORE_NONE, 0};
    if (*word == 'M')
        score = (struct engine_score){ENGINE_SCORE_MATE, (int)read_field(word + 1, 1, 1e9)};
    else if (end > word && end[-1] == 'p')
        score = (struct engine_score){ENGINE_SCORE_CENTIPAWNS, (int)read_field(word, 1, 1e9)};
    else if (end > word)
        score = (struct engine_score){ENGINE_SCORE_THOUSANDTHS, (int)read_field(word, 1000, 1000)};
    return (struct move_note){.is_chosen = true,
                              .score = score,
                              .depth = (int)read_field(end + 1, 1, 1e9),
                              .nodes = read_field(next_field(end + 1), 1, 1e18)};
}

static const char *next_word(const char *word)
{
    word += strcspn(word, " ");
    return *word ? word + 1 : word;
}

void move_notes_parse(struct move_note *notes, int count, struct note_texts texts)
{
    const char *search = texts.searches ? texts.searches : "";
    const char *time = texts.times ? texts.times : "";
    for (int i = 0; i < count; i++, search = next_word(search), time = next_word(time)) {
        notes[i] = read_search(search);
        const char *visits = next_field(next_field(next_field(search)));
        if (*visits && *visits != ' ')
            notes[i].visits_at = visits - texts.searches;
        notes[i].microseconds = read_field(time, 1000, 1e18);
    }
}
