#include "tourney/queue.h"

#include "base/memory.h"

#include <stdlib.h>

static bool is_before(struct queue_item a, struct queue_item b)
{
    return a.priority < b.priority || (a.priority == b.priority && a.number < b.number);
}

static void put(struct queue *queue, int place, struct queue_item item)
{
    queue->items[place] = item;
    queue->places[item.number] = place + 1;
}

/* Puts `item` where it belongs, starting from a vacant place. */
static void sift(struct queue *queue, int place, struct queue_item item)
{
    for (; place > 0 && is_before(item, queue->items[(place - 1) / 2]); place = (place - 1) / 2)
        put(queue, place, queue->items[(place - 1) / 2]);
    for (int child; (child = 2 * place + 1) < queue->count; place = child) {
        child +=
            child + 1 < queue->count && is_before(queue->items[child + 1], queue->items[child]);
        if (!is_before(queue->items[child], item))
            break;
        put(queue, place, queue->items[child]);
    }
    put(queue, place, item);
}

void queue_set(struct queue *queue, int number, double priority)
{
    for (; queue->capacity <= number; queue->capacity++) {
        queue->items = memory_extend(queue->items, queue->capacity, sizeof *queue->items);
        queue->places = memory_extend(queue->places, queue->capacity, sizeof *queue->places);
    }
    int place = queue->places[number] ? queue->places[number] - 1 : queue->count++;
    sift(queue, place, (struct queue_item){priority, number});
}

void queue_remove(struct queue *queue, int number)
{
    if (number >= queue->capacity || !queue->places[number])
        return;
    int place = queue->places[number] - 1;
    queue->places[number] = 0;
    if (place < --queue->count)
        sift(queue, place, queue->items[queue->count]);
}

int queue_first(const struct queue *queue)
{
    return queue->count ? queue->items[0].number : -1;
}

void queue_free(struct queue *queue)
{
    free(queue->items);
    free(queue->places);
    *queue = (struct queue){0};
}
