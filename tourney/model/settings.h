/* What a config says about all its matches. */
#ifndef MARATHON_TOURNEY_MODEL_SETTINGS_H
#define MARATHON_TOURNEY_MODEL_SETTINGS_H

#include "base/input.h"
#include "engines/play/adjudication.h"
#include "tourney/statistics/stopping.h"

#include <stdint.h>

#define MEASURED_ALL INT64_MAX
#define MAX_TRIALS ((int64_t)1 << 40)

enum keep { KEEP_SUMMARY, KEEP_TRIALS, KEEP_MOVES, KEEP_SEARCH };

struct referee {
    int playouts;
    double margin;
    bool clarity;      /* also value every legal move, for the two clarity concepts */
    char agent[4096];  /* the pinned spec of one that values positions, or "" */
    int64_t agent_key; /* a hash of what that plays */
};

/* Flat, so that it may be copied. */
struct settings {
    /* Results made under different values of these four cannot be mixed. */
    int64_t seed;
    int opening_plies;
    int max_plies;
    char openings[SHA256_TEXT_SIZE]; /* the hash of an input, or "" */
    struct {
        bool is_random;
        int plies; /* 0 for all */
    } book;
    struct adjudication adjudication;
    struct {
        uint64_t identity; /* of the endings that they hold; 0 without tablebases */
        int pieces;
        char folders[2048]; /* absolute; these may change */
    } tablebases;

    bool pins_cores;
    int64_t trials;
    int64_t measured;
    struct referee referee;
    enum keep keep;
    struct stop_rule stop;
    int anchor; /* the row of the agent whose rating is 0, or -1 */
};

struct settings settings_default(void);

/* Whether trials may be adjudicated, and a hash of how. */
bool settings_adjudicate(const struct settings *settings);
uint64_t settings_adjudication_key(const struct settings *settings);

static inline bool settings_change_book(const struct settings *settings)
{
    return settings->book.is_random || settings->book.plies;
}

static inline bool settings_have_openings(const struct settings *settings)
{
    return *settings->openings || settings->opening_plies > 0;
}

/* JSON, as results files hold it and workers receive it. Release the text with free(). */
char *settings_to_text(const struct settings *settings);

/* A setting that the text lacks keeps its default. */
bool settings_from_text(struct settings *settings, const char *text, struct error *error);

#endif
