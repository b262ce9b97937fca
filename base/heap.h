/* Numbers from 0, ordered by a priority that can change. Ties go to the lower number. */
#ifndef MARATHON_BASE_HEAP_H
#define MARATHON_BASE_HEAP_H

/* A binary heap. A zeroed one is empty. */
struct heap {
    struct heap_item {
        double priority;
        int number;
    } * items;
    int *places; /* by number: its place among the items plus one, or 0 */
    int count, capacity;
};

/* Adds the number, or changes its priority. */
void heap_set(struct heap *heap, int number, double priority);

/* Harmless if it is absent. */
void heap_remove(struct heap *heap, int number);

/* The number with the lowest priority, or -1. */
int heap_first(const struct heap *heap);

void heap_free(struct heap *heap);

#endif
