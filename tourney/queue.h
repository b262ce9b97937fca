/* Numbers from 0, ordered by a priority that can change. Ties go to the lower number. */
#ifndef MARATHON_TOURNEY_QUEUE_H
#define MARATHON_TOURNEY_QUEUE_H

/* A binary heap. A zeroed one is empty. */
struct queue {
    struct queue_item {
        double priority;
        int number;
    } * items;
    int *places; /* by number: its place among the items plus one, or 0 */
    int count, capacity;
};

/* Adds the number, or changes its priority. */
void queue_set(struct queue *queue, int number, double priority);

/* Harmless if it is absent. */
void queue_remove(struct queue *queue, int number);

/* The number with the lowest priority, or -1. */
int queue_first(const struct queue *queue);

void queue_free(struct queue *queue);

#endif
