#include "apps/tspin/problem.h"

#include "base/memory.h"
#include "base/rng.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

const char *goal_name(enum problem_goal goal)
{
    return goal == GOAL_DOUBLE ? "double" : goal == GOAL_TRIPLE ? "triple" : "tetris";
}

bool goal_parse(const char *name, enum problem_goal *out, struct error *error)
{
    for (enum problem_goal goal = GOAL_DOUBLE; goal <= GOAL_TETRIS; goal++) {
        if (strcasecmp(name, goal_name(goal)) == 0) {
            *out = goal;
            return true;
        }
    }
    return error_set(error, "the goal must be double, triple or tetris, not \"%s\"", name);
}

bool problem_set_queue(struct problem *problem, const char *letters, struct error *error)
{
    size_t length = strlen(letters);
    if (length > PROBLEM_MAX_STEPS || strspn(letters, MINO_LETTERS "iotljsz") != length)
        return error_set(error, "a queue is at most %d of the letters %s, not \"%s\"",
                         PROBLEM_MAX_STEPS, MINO_LETTERS, letters);
    problem->steps = (int)length;
    problem->is_solved = false;
    for (int i = 0; i < problem->steps; i++)
        problem->queue[i] = (uint8_t)mino_from_letter(letters[i]);
    return true;
}

bool problem_check_field(const struct field *field, struct error *error)
{
    if (rows_height(field_used_rows(field)) > FIELD_VISIBLE)
        return error_set(error, "the field is higher than %d rows", FIELD_VISIBLE);
    if (field_full_rows(field))
        return error_set(error, "row %d from the bottom is full; leave it out",
                         rows_height(field_full_rows(field)));
    return true;
}

uint64_t problem_key(const struct problem *problem)
{
    static const uint8_t mirrored[] = {MINO_I, MINO_O, MINO_T, MINO_J, MINO_L, MINO_Z, MINO_S};
    uint64_t plain = problem->goal;
    uint64_t mirror = problem->goal;
    for (int x = 0; x < FIELD_WIDTH; x++) {
        plain = hash_join(plain, problem->field.columns[x]);
        mirror = hash_join(mirror, problem->field.columns[FIELD_WIDTH - 1 - x]);
    }
    for (int i = 0; i < problem->steps; i++) {
        plain = hash_join(plain, problem->queue[i]);
        mirror = hash_join(mirror, mirrored[problem->queue[i]]);
    }
    return plain < mirror ? plain : mirror;
}

const char *problem_id(const struct problem *problem, char out[PROBLEM_ID_SIZE])
{
    snprintf(out, PROBLEM_ID_SIZE, "%016" PRIx64, problem_key(problem));
    return out;
}

/* A slot of 0 is free. */
static bool insert(struct key_set *set, uint64_t key)
{
    size_t at = key % set->capacity;
    while (set->slots[at] && set->slots[at] != key)
        at = (at + 1) % set->capacity;
    bool is_new = !set->slots[at];
    set->slots[at] = key;
    set->count += is_new;
    return is_new;
}

bool key_set_add(struct key_set *set, uint64_t key)
{
    if (set->capacity == 0 || 2 * set->count >= set->capacity) {
        struct key_set grown = {.capacity = set->capacity ? 2 * set->capacity : 256};
        grown.slots = memory_alloc(grown.capacity, sizeof *grown.slots);
        for (size_t i = 0; i < set->capacity; i++)
            if (set->slots[i])
                insert(&grown, set->slots[i]);
        free(set->slots);
        *set = grown;
    }
    return insert(set, key ? key : 1);
}

void key_set_free(struct key_set *set)
{
    free(set->slots);
    *set = (struct key_set){0};
}
