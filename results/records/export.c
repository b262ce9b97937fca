#include "results/records/export.h"

#include "engines/games/chess/chess.h"
#include "engines/games/go/go.h"
#include "tourney/model/people.h"
#include "tourney/model/summary.h"

#include <string.h>
#include <strings.h>

static const struct record_format formats[] = {
    {"pgn", "chess", chess_is, record_write_pgn, {"PGN export", "[Event ", "\n[Trial \""}},
    {"sgf", "go", go_is, record_write_sgf, {"SGF export", "(;", "AP[Marathon:"}},
};

const struct record_format *record_format_named(const char *name)
{
    for (int i = 0; i < COUNT_OF(formats); i++)
        if (strcasecmp(formats[i].name, name) == 0)
            return &formats[i];
    return NULL;
}

const struct record_format *record_format_of_game(const char *game)
{
    for (int i = 0; i < COUNT_OF(formats); i++)
        if (strcmp(formats[i].game, game) == 0)
            return &formats[i];
    return NULL;
}

struct exporting {
    const struct store *store;
    const struct match *match;
    const struct record_format *format;
    const char *names[2]; /* by entrant */
    struct bytes text;
    FILE *out;
};

static const char *clock_of(const struct recipe *agent)
{
    const struct param_value *clock = recipe_value(agent, "clock");
    return clock && *clock->text && strcmp(clock->text, "none") != 0 ? clock->text : NULL;
}

static const char *date_of(const struct store *store, const struct match *match)
{
    const char *date = match->has_people     ? match_sitting(match)
                       : store->launch_count ? store->launches[0].started
                                             : "";
    return strlen(date) >= strlen("2026-12-25") ? date : NULL;
}

static bool write_trial(void *context, struct trial *trial, struct error *error)
{
    struct exporting *work = context;
    const struct store *store = work->store;
    if (!work->format->suits(trial->variant))
        return error_set(error, "its game is a plugin's, not Marathon's %s", work->format->game);
    char id[MATCH_ID_TEXT_SIZE];
    struct game_record record = {
        .variant = trial->variant,
        .event = store->experiment.name,
        .date = date_of(store, work->match),
        .match = match_id_text(work->match, id),
        .trial = trial->seating.trial,
        .rotation = trial->seating.rotation,
        .moves = &trial->moves,
        .notes = trial->terms.keeps_notes ? trial->notes : NULL,
        .outcome = (int)trial->payoffs[0],
        .end = trial->end,
        .reason = trial->reason,
        .state = trial->scratch,
    };
    for (int seat = 0; seat < 2; seat++) {
        int entrant = seating_entrant(trial->seating, &work->match->order, seat);
        record.seats[seat].name = work->names[entrant];
        record.seats[seat].clock = clock_of(work->match->played[entrant]);
    }
    work->text.size = 0;
    work->format->write(&record, &work->text);
    fwrite(work->text.data, 1, work->text.size, work->out);
    return !ferror(work->out);
}

bool records_export(struct replay_request request, int64_t limit,
                    const struct record_format *format, FILE *out, struct error *error)
{
    const struct experiment *experiment = &request.store->experiment;
    struct exporting work = {request.store, &experiment->matches[request.match], format,
                             .out = out};
    struct pool pool = {0};
    for (int entrant = 0; entrant < 2; entrant++) {
        const char *label = match_label(experiment, work.match, entrant);
        work.names[entrant] = match_is_self_play(work.match)
                                  ? pool_format(&pool, "%s (%c)", label, 'A' + entrant)
                                  : label;
    }
    bool done = replay_each(request, limit, (struct trial_visitor){write_trial, &work}, error);
    bytes_free(&work.text);
    pool_free(&pool);
    return done || ferror(out);
}
