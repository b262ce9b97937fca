#include "results/map/corpus.h"

#include "base/file.h"
#include "base/map.h"
#include "base/text.h"
#include "tourney/concepts/catalogue.h"
#include "tourney/concepts/static.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <utf8proc.h>

void corpus_open(struct corpus *corpus, int game_count, int concept_count)
{
    size_t size = (size_t)game_count * (size_t)concept_count;
    corpus->game_count = game_count;
    corpus->concept_count = concept_count;
    corpus->games = pool_alloc(&corpus->pool, game_count, sizeof *corpus->games);
    corpus->concepts = pool_alloc(&corpus->pool, concept_count, sizeof *corpus->concepts);
    corpus->values = pool_alloc(&corpus->pool, size, sizeof *corpus->values);
    for (int game = 0; game < game_count; game++)
        corpus->games[game] = (struct corpus_game){"", "", -1};
    for (size_t i = 0; i < size; i++)
        corpus->values[i] = NAN;
}

void corpus_close(struct corpus *corpus)
{
    pool_free(&corpus->pool);
    *corpus = (struct corpus){0};
}

uint64_t corpus_name_key(const char *name)
{
    int64_t id = 0;
    if (text_to_integer(name, &id))
        return hash_join(1, (uint64_t)id);
    char *folded = (char *)utf8proc_NFKC_Casefold((const uint8_t *)name);
    uint64_t key = 0;
    for (const char *at = folded ? folded : name; *at; at++)
        if (*at != ' ' && strcmp(at, ".") != 0)
            key = hash_join(key, (unsigned char)*at);
    free(folded);
    return key;
}

/* What the chosen matches say of one variant. */
struct variant_use {
    bool chosen, measured;
    int game;
};

static const struct match *chosen_match(const struct experiment *experiment, const int *matches,
                                        int index)
{
    const struct match *match = &experiment->matches[matches ? matches[index] : index];
    return matches || match->active ? match : NULL;
}

/* A running mean, so that equal values give exactly that value. */
static void blend(double *means, double *weights, const double *values, double weight)
{
    for (int i = 0; i < concept_count(); i++) {
        if (isnan(values[i]))
            continue;
        means[i] = weights[i] > 0 ? means[i] : values[i];
        weights[i] += weight;
        means[i] += (values[i] - means[i]) * weight / weights[i];
    }
}

static void fill_playout_concepts(struct corpus *corpus, const struct experiment *experiment,
                                  const int *matches, int match_count,
                                  const struct variant_use *uses)
{
    size_t width = (size_t)concept_count();
    double *weights = memory_alloc((size_t)corpus->game_count * width, sizeof *weights);
    struct concept_keys keys;
    concept_keys_init(&keys);
    for (int i = 0; i < concept_count(); i++)
        corpus->concepts[i] = (struct corpus_concept){concept_at(i)->name, concept_category(i)};
    for (int i = 0; i < match_count; i++) {
        const struct match *match = chosen_match(experiment, matches, i);
        if (!match || match->progress.measured_trials == 0)
            continue;
        int game = uses[match->variant].game;
        double values[MAX_CONCEPTS];
        concept_values(&keys, &match->progress.measured, values);
        blend(corpus_row(corpus, game), weights + (size_t)game * width, values,
              (double)match->progress.measured_trials);
    }
    free(weights);
}

static void fill_static_concepts(struct corpus *corpus, const struct experiment *experiment)
{
    for (int i = 0; i < static_concept_count(); i++) {
        int column = concept_count() + i;
        const struct static_concept *concept = static_concept_at(i);
        corpus->concepts[column] = (struct corpus_concept){concept->name, concept->category};
        for (int game = 0; game < corpus->game_count; game++) {
            const float *values = experiment->variants[corpus->games[game].variant].concepts;
            corpus_row(corpus, game)[column] = values ? values[i] : NAN;
        }
    }
}

int corpus_of_experiment(struct corpus *corpus, const struct experiment *experiment,
                         const int *matches, int match_count)
{
    match_count = matches ? match_count : experiment->match_count;
    struct variant_use *uses = memory_alloc(experiment->variant_count, sizeof *uses);
    int chosen = 0;
    int measured = 0;
    for (int i = 0; i < match_count; i++) {
        const struct match *match = chosen_match(experiment, matches, i);
        if (!match)
            continue;
        struct variant_use *use = &uses[match->variant];
        chosen += !use->chosen;
        measured += !use->measured && match->progress.measured_trials > 0;
        use->chosen = true;
        use->measured |= match->progress.measured_trials > 0;
    }
    *corpus = (struct corpus){0};
    corpus_open(corpus, measured ? measured : chosen, concept_count() + static_concept_count());
    for (int row = 0, game = 0; row < experiment->variant_count; row++) {
        if (!(measured ? uses[row].measured : uses[row].chosen))
            continue;
        const char *label = pool_text(&corpus->pool, experiment->variants[row].label);
        corpus->games[game] = (struct corpus_game){label, "", row};
        uses[row].game = game++;
    }
    fill_playout_concepts(corpus, experiment, matches, match_count, uses);
    fill_static_concepts(corpus, experiment);
    free(uses);
    return chosen - corpus->game_count;
}

static bool has_values(const struct corpus *corpus, int concept)
{
    for (int game = 0; game < corpus->game_count; game++)
        if (!isnan(corpus_row(corpus, game)[concept]))
            return true;
    return false;
}

/* For each concept of `first`, its column in `part`, or -1 if that has no value for it. */
static int *match_columns(const struct corpus *first, const struct corpus *part, struct pool *pool)
{
    struct map by_name = {0};
    for (int i = 0; i < part->concept_count; i++)
        if (has_values(part, i))
            *map_at(&by_name, corpus_name_key(part->concepts[i].name)) = i + 1;
    int *columns = pool_alloc(pool, first->concept_count, sizeof *columns);
    for (int i = 0; i < first->concept_count; i++)
        columns[i] = *map_at(&by_name, corpus_name_key(first->concepts[i].name)) - 1;
    map_free(&by_name);
    return columns;
}

static void make_names_unique(struct corpus *corpus)
{
    struct map taken = {0};
    for (struct corpus_game *game = corpus->games; game < corpus->games + corpus->game_count;
         game++) {
        const char *name = game->name;
        for (int copy = 1; (*map_at(&taken, hash_text(0, game->name)))++; copy++) {
            char *stem = path_stem(game->source);
            game->name = copy == 1 ? pool_format(&corpus->pool, "%s (%s)", name, stem)
                                   : pool_format(&corpus->pool, "%s (%s, %d)", name, stem, copy);
            free(stem);
        }
    }
    map_free(&taken);
}

/* `columns` is from match_columns, and `shared` lists the concepts of the first part to keep. */
static void copy_part(struct corpus *corpus, int first_game, const struct corpus *part,
                      const int *columns, const int *shared)
{
    for (int i = 0; i < corpus->concept_count; i++)
        if (!corpus->concepts[i].category)
            corpus->concepts[i] = part->concepts[columns[shared[i]]];
    for (int game = 0; game < part->game_count; game++) {
        corpus->games[first_game + game] = part->games[game];
        for (int i = 0; i < corpus->concept_count; i++)
            corpus_row(corpus, first_game + game)[i] = corpus_row(part, game)[columns[shared[i]]];
    }
}

void corpus_join(struct corpus *corpus, const struct corpus *parts, int part_count)
{
    struct pool scratch = {0};
    int **columns = pool_alloc(&scratch, part_count, sizeof *columns);
    int *shared = pool_alloc(&scratch, parts[0].concept_count, sizeof *shared);
    int game_count = 0;
    int shared_count = 0;
    for (int part = 0; part < part_count; part++) {
        columns[part] = match_columns(&parts[0], &parts[part], &scratch);
        game_count += parts[part].game_count;
    }
    for (int i = 0; i < parts[0].concept_count; i++) {
        bool everywhere = true;
        for (int part = 0; part < part_count; part++)
            everywhere &= columns[part][i] >= 0;
        if (everywhere)
            shared[shared_count++] = i;
    }
    *corpus = (struct corpus){0};
    corpus_open(corpus, game_count, shared_count);
    for (int part = 0, first = 0; part < part_count; first += parts[part++].game_count)
        copy_part(corpus, first, &parts[part], columns[part], shared);
    make_names_unique(corpus);
    pool_free(&scratch);
}

/* The top of Ludii's taxonomy, where it is wider than a category. */
static const char *wider_category(const char *category)
{
    static const char *const pairs[][2] = {
        {"Container", "Equipment"}, {"Component", "Equipment"}, {"Meta", "Rules"},
        {"Start", "Rules"},         {"Play", "Rules"},          {"End", "Rules"},
        {"Behaviour", "Metrics"},
    };
    for (int i = 0; i < COUNT_OF(pairs); i++)
        if (strcasecmp(pairs[i][0], category) == 0)
            return pairs[i][1];
    return category;
}

bool corpus_leave_out(struct corpus *corpus, const char *name)
{
    bool found = false;
    for (int i = 0; i < corpus->concept_count; i++) {
        const char *category = corpus->concepts[i].category;
        bool in_category = category && (strcasecmp(category, name) == 0 ||
                                        strcasecmp(wider_category(category), name) == 0);
        if (!in_category && strcasecmp(corpus->concepts[i].name, name) != 0)
            continue;
        found = true;
        for (int game = 0; game < corpus->game_count; game++)
            corpus_row(corpus, game)[i] = NAN;
    }
    return found;
}
