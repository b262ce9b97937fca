#include "tourney/play/opening_watch.h"

#include <stdlib.h>

/* The games of the first few openings are compared, the first few times that each comes. */
enum { KNOWN_PAIRS = 1 << 15, COMPARED_PAIRS = 32, COMPARED_USES = 6 };

static uint64_t hash_moves(const struct move_list *moves)
{
    return hash_bytes(0, moves->items, (size_t)moves->count * sizeof(move_t));
}

static void forget(struct known_openings *known)
{
    free(known->uses);
    map_free(&known->latest);
    *known = (struct known_openings){0};
}

static struct known_openings *find_known(struct opening_watch *watch, uint64_t chance_stream)
{
    for (int i = 0; i < KNOWN_STREAMS; i++)
        if (watch->known[i].count > 0 && watch->known[i].chance_stream == chance_stream)
            return &watch->known[i];
    struct known_openings *known = &watch->known[watch->oldest];
    watch->oldest = (watch->oldest + 1) % KNOWN_STREAMS;
    forget(known);
    known->chance_stream = chance_stream;
    return known;
}

static struct opening_use recall(struct opening_watch *watch, const struct openings *openings,
                                 struct trial *trial, int pair)
{
    uint64_t stream = trial->terms.chance_stream;
    struct known_openings *known = find_known(watch, stream);
    for (; known->count <= pair; known->count++) {
        struct seating seating = seating_of_trial(2, 2 * (int64_t)known->count);
        struct opening_choice choice = {known->count,
                                        seating_rotation_seed(seating, stream, ROTATION_OPENING)};
        struct error unused; /* the trial that has this opening reports it */
        openings_draw(openings, trial->variant, choice, trial->scratch, &watch->moves, &unused);
        int *latest =
            map_at(&known->latest, hash_text(hash_moves(&watch->moves), watch->moves.position));
        struct opening_use use = {known->count, 0};
        if (*latest) {
            use = known->uses[*latest - 1];
            use.earlier++;
        }
        known->uses = memory_extend(known->uses, (size_t)known->count, sizeof use);
        known->uses[known->count] = use;
        *latest = known->count + 1;
    }
    return known->uses[pair];
}

/* Past the known pairs, a book still comes round in turn. Random openings are then taken for old
 * ones, which matters only if the match is found to repeat. */
static struct opening_use find_use(struct opening_watch *watch, const struct openings *openings,
                                   struct trial *trial)
{
    int64_t pair = trial->seating.rotation;
    if (pair < KNOWN_PAIRS)
        return recall(watch, openings, trial, (int)pair);
    if (openings->random_plies || pair / openings->count >= COMPARED_USES)
        return (struct opening_use){KNOWN_PAIRS, COMPARED_USES};
    struct opening_use use = {(int)(pair % openings->count), (int)(pair / openings->count)};
    if (use.first_pair < COMPARED_PAIRS)
        use.first_pair = recall(watch, openings, trial, use.first_pair).first_pair;
    return use;
}

void opening_watch_add(struct opening_watch *watch, const struct openings *openings,
                       struct trial *trial, int result)
{
    if (!openings->count && !openings->random_plies)
        return;
    bool follows_another = watch->counts[REPEAT_WATCHED]++ > 0;
    if (trial->seating.seats != 2 || trial->variant->has_stakes ||
        trial_is_all_random(&trial->terms, 2))
        return;
    struct opening_use use = find_use(watch, openings, trial);
    int odd = (int)(trial->seating.trial % 2);
    if (use.earlier == 0) {
        watch->counts[REPEAT_NEW_TRIALS + odd]++;
        if (odd && follows_another)
            watch->counts[REPEAT_NEW_PAIRS + 3 * watch->even_result + result + 1]++;
        watch->even_result = result + 1;
    }
    if (use.first_pair < COMPARED_PAIRS && use.earlier < COMPARED_USES) {
        int bin = (1 + 2 * use.first_pair + odd) << REPEAT_GAME_BITS |
                  (int)(hash_moves(&trial->moves) % (1 << REPEAT_GAME_BITS));
        struct tally_entry entry = {repeats_key(bin), {.count = 1}};
        bytes_put(&watch->games, &entry, sizeof entry);
    }
}

void opening_watch_settle(struct opening_watch *watch, struct tally *played)
{
    if (watch->counts[REPEAT_WATCHED] == 0)
        return;
    for (int bin = 0; bin < REPEAT_BINS; bin++) {
        struct tally_entry entry = {repeats_key(bin), {.count = watch->counts[bin]}};
        bytes_put(&watch->games, &entry, sizeof entry);
        watch->counts[bin] = 0;
    }
    tally_add(played, (struct tally_entry *)watch->games.data,
              watch->games.size / sizeof(struct tally_entry));
    watch->games.size = 0;
}

void opening_watch_free(struct opening_watch *watch)
{
    for (int i = 0; i < KNOWN_STREAMS; i++)
        forget(&watch->known[i]);
    move_list_free(&watch->moves);
    bytes_free(&watch->games);
    *watch = (struct opening_watch){0};
}
