#include "tourney/model/settings.h"

#include "base/rng.h"

#include <jansson.h>
#include <stdio.h>

struct settings settings_default(void)
{
    return (struct settings){.seed = 1,
                             .max_plies = 2500,
                             .trials = 100,
                             .measured = 1000,
                             .referee = {.playouts = 256, .margin = 0.15},
                             .keep = KEEP_TRIALS,
                             .anchor = -1};
}

bool settings_adjudicate(const struct settings *settings)
{
    return adjudication_is_set(&settings->adjudication) || settings->tablebases.identity;
}

uint64_t settings_adjudication_key(const struct settings *settings)
{
    const struct adjudication *rules = &settings->adjudication;
    int numbers[] = {rules->resign.moves, rules->resign.score, rules->resign.two_sided,
                     rules->draw.moves,   rules->draw.score,   rules->draw.after};
    return hash_bytes(settings->tablebases.identity, numbers, sizeof numbers);
}

/* Each only where it is set, so that other files hold the text that they always did. */
static void judging_to_json(const struct settings *settings, json_t *json)
{
    const struct adjudication *rules = &settings->adjudication;
    if (settings_adjudicate(settings))
        json_object_set_new(json, "adjudicate",
                            json_pack("{s{si si sb} s{si si si}}", "resign", "moves",
                                      rules->resign.moves, "score", rules->resign.score, "twosided",
                                      rules->resign.two_sided, "draw", "after", rules->draw.after,
                                      "moves", rules->draw.moves, "score", rules->draw.score));
    if (*settings->referee.agent)
        json_object_set_new(json, "referee_agent",
                            json_pack("{ss sI}", "pinned", settings->referee.agent, "key",
                                      (json_int_t)settings->referee.agent_key));
    if (settings->pins_cores)
        json_object_set_new(json, "pin", json_true());
}

static bool judging_from_json(struct settings *settings, json_t *json)
{
    struct adjudication *rules = &settings->adjudication;
    int two_sided = false;
    int pins_cores = false;
    const char *agent = "";
    json_int_t agent_key = 0;
    if (json_unpack(json, "{s?{s{si si sb} s{si si si}} s?{ss sI} s?b}", "adjudicate", "resign",
                    "moves", &rules->resign.moves, "score", &rules->resign.score, "twosided",
                    &two_sided, "draw", "after", &rules->draw.after, "moves", &rules->draw.moves,
                    "score", &rules->draw.score, "referee_agent", "pinned", &agent, "key",
                    &agent_key, "pin", &pins_cores) != 0)
        return false;
    rules->resign.two_sided = two_sided;
    settings->pins_cores = pins_cores;
    settings->referee.agent_key = agent_key;
    snprintf(settings->referee.agent, sizeof settings->referee.agent, "%s", agent);
    return true;
}

static void books_to_json(const struct settings *settings, json_t *json)
{
    if (settings_change_book(settings))
        json_object_set_new(json, "book",
                            json_pack("{sb si}", "random", settings->book.is_random, "plies",
                                      settings->book.plies));
    if (settings->tablebases.identity)
        json_object_set_new(
            json, "tablebases",
            json_pack("{sI si ss}", "identity", (json_int_t)settings->tablebases.identity, "pieces",
                      settings->tablebases.pieces, "folders", settings->tablebases.folders));
}

static bool books_from_json(struct settings *settings, json_t *json)
{
    int is_random = false;
    json_int_t identity = 0;
    const char *folders = "";
    if (json_unpack(json, "{s?{sb si} s?{sI si ss}}", "book", "random", &is_random, "plies",
                    &settings->book.plies, "tablebases", "identity", &identity, "pieces",
                    &settings->tablebases.pieces, "folders", &folders) != 0)
        return false;
    settings->book.is_random = is_random;
    settings->tablebases.identity = (uint64_t)identity;
    snprintf(settings->tablebases.folders, sizeof settings->tablebases.folders, "%s", folders);
    return true;
}

static json_t *stop_to_json(const struct stop_rule *stop)
{
    json_t *bands = json_array();
    for (const struct band *band = stop->bands; band < stop->bands + stop->band_count; band++)
        json_array_append_new(bands, json_pack("[sff]", band->measure, band->low, band->high));
    return json_pack("{si sf sf sf sf sf sb so}", "kind", stop->kind, "precision", stop->precision,
                     "elo0", stop->elo0, "elo1", stop->elo1, "alpha", stop->alpha, "beta",
                     stop->beta, "normalized", stop->normalized, "bands", bands);
}

char *settings_to_text(const struct settings *settings)
{
    const struct referee *referee = &settings->referee;
    json_t *json =
        json_pack("{sI si si ss sI sI s{si sf sb} si so}", "seed", (json_int_t)settings->seed,
                  "opening_plies", settings->opening_plies, "max_plies", settings->max_plies,
                  "openings", settings->openings, "trials", (json_int_t)settings->trials,
                  "measured", (json_int_t)settings->measured, "referee", "playouts",
                  referee->playouts, "margin", referee->margin, "clarity", referee->clarity, "keep",
                  settings->keep, "stop", stop_to_json(&settings->stop));
    if (settings->anchor >= 0)
        json_object_set_new(json, "anchor", json_integer(settings->anchor));
    judging_to_json(settings, json);
    books_to_json(settings, json);
    char *text = json_dumps(json, JSON_REAL_PRECISION(17));
    json_decref(json);
    return text;
}

static bool stop_from_json(struct stop_rule *stop, json_t *json)
{
    int kind = STOP_NEVER;
    int normalized = false;
    json_t *bands = NULL;
    if (json && json_unpack(json, "{s?i s?F s?F s?F s?F s?F s?b s?o}", "kind", &kind, "precision",
                            &stop->precision, "elo0", &stop->elo0, "elo1", &stop->elo1, "alpha",
                            &stop->alpha, "beta", &stop->beta, "normalized", &normalized, "bands",
                            &bands) != 0)
        return false;
    stop->kind = (enum stop_kind)kind;
    stop->normalized = normalized;
    for (size_t i = 0; i < json_array_size(bands) && i < MAX_BANDS; i++) {
        struct band *band = &stop->bands[stop->band_count++];
        const char *name = NULL;
        if (json_unpack(json_array_get(bands, i), "[sFF]", &name, &band->low, &band->high) != 0)
            return false;
        snprintf(band->measure, sizeof band->measure, "%s", name);
    }
    return kind >= STOP_NEVER && kind <= STOP_DESIGN;
}

bool settings_from_text(struct settings *settings, const char *text, struct error *error)
{
    *settings = settings_default();
    json_int_t seed = settings->seed;
    json_int_t trials = settings->trials;
    json_int_t measured = settings->measured;
    int keep = settings->keep;
    int clarity = settings->referee.clarity;
    const char *openings = "";
    json_t *stop = NULL;
    json_t *json = json_loads(text, 0, NULL);
    bool read =
        json_unpack(json, "{s?I s?i s?i s?s s?I s?I s?{s?i s?F s?b} s?i s?o}", "seed", &seed,
                    "opening_plies", &settings->opening_plies, "max_plies", &settings->max_plies,
                    "openings", &openings, "trials", &trials, "measured", &measured, "referee",
                    "playouts", &settings->referee.playouts, "margin", &settings->referee.margin,
                    "clarity", &clarity, "keep", &keep, "stop", &stop) == 0 &&
        json_unpack(json, "{s?i}", "anchor", &settings->anchor) == 0 &&
        judging_from_json(settings, json) && books_from_json(settings, json) &&
        stop_from_json(&settings->stop, stop);
    settings->seed = seed;
    settings->trials = trials;
    settings->measured = measured;
    settings->keep = (enum keep)keep;
    settings->referee.clarity = clarity;
    snprintf(settings->openings, sizeof settings->openings, "%s", openings);
    json_decref(json);
    return read || error_set(error, "its settings cannot be read");
}
