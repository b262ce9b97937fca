#include "tourney/model/people.h"

#define PERSON "person"

bool stream_is_of_sitting(const char *stream)
{
    return strncmp(stream, SITTING_STREAM, strlen(SITTING_STREAM)) == 0;
}

struct listing person_listing(const char *name, struct pool *pool)
{
    struct spec spec = {.pool = pool, .name = PERSON};
    struct error unused;
    spec_set(&spec, "name", name, &unused);
    const char *text = spec_text(&spec);
    struct recipe *recipe = pool_alloc(pool, 1, sizeof *recipe);
    *recipe =
        (struct recipe){PERSON, .revision = 1, .spec = text, .pinned = text, .identity = text};
    name = pool_text(pool, name);
    return (struct listing){name, name, recipe};
}

bool match_is_person(const struct match *match, int entrant)
{
    return match->has_people && strcmp(match->played[entrant]->name, PERSON) == 0;
}

struct people_count experiment_people(const struct experiment *experiment)
{
    struct people_count count = {0};
    for (int row = 0; row < experiment->match_count; row++) {
        const struct match *match = &experiment->matches[row];
        count.matches += match->has_people;
        count.games += match->has_people ? match->progress.outcomes.trials : 0;
    }
    return count;
}

bool experiment_has_people(const struct experiment *experiment)
{
    return experiment_people(experiment).matches > 0;
}

bool experiment_is_of_people(const struct experiment *experiment)
{
    int row = 0;
    while (row < experiment->match_count && experiment->matches[row].has_people)
        row++;
    return row > 0 && row == experiment->match_count;
}
