#include "base/heap.h"

#include "base/memory.h"

#include <stdlib.h>

static bool is_before(struct heap_item a, struct heap_item b)
{
    return a.priority < b.priority || (a.priority == b.priority && a.number < b.number);
}

static void put(struct heap *heap, int place, struct heap_item item)
{
    heap->items[place] = item;
    heap->places[item.number] = place + 1;
}

/* Puts `item` where it belongs, starting from a vacant place. */
static void sift(struct heap *heap, int place, struct heap_item item)
{
    for (; place > 0 && is_before(item, heap->items[(place - 1) / 2]); place = (place - 1) / 2)
        put(heap, place, heap->items[(place - 1) / 2]);
    for (int child; (child = 2 * place + 1) < heap->count; place = child) {
        child += child + 1 < heap->count && is_before(heap->items[child + 1], heap->items[child]);
        if (!is_before(heap->items[child], item))
            break;
        put(heap, place, heap->items[child]);
    }
    put(heap, place, item);
}

void heap_set(struct heap *heap, int number, double priority)
{
    for (; heap->capacity <= number; heap->capacity++) {
        heap->items = memory_extend(heap->items, heap->capacity, sizeof *heap->items);
        heap->places = memory_extend(heap->places, heap->capacity, sizeof *heap->places);
    }
    int place = heap->places[number] ? heap->places[number] - 1 : heap->count++;
    sift(heap, place, (struct heap_item){priority, number});
}

void heap_remove(struct heap *heap, int number)
{
    if (number >= heap->capacity || !heap->places[number])
        return;
    int place = heap->places[number] - 1;
    heap->places[number] = 0;
    if (place < --heap->count)
        sift(heap, place, heap->items[heap->count]);
}

int heap_first(const struct heap *heap)
{
    return heap->count ? heap->items[0].number : -1;
}

void heap_free(struct heap *heap)
{
    free(heap->items);
    free(heap->places);
    *heap = (struct heap){0};
}
