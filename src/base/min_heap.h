/* A binary heap of numbers by key, in memory that the caller provides and keeps large enough. */
#ifndef MAZED_BASE_MIN_HEAP_H
#define MAZED_BASE_MIN_HEAP_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    double key;
    uint32_t id;
} HeapItem;

typedef struct {
    HeapItem *items;
    size_t count;
} Heap;

static inline void heap_push(Heap *heap, double key, uint32_t id) {
    HeapItem *items = heap->items;
    size_t at = heap->count++;
    for (; at > 0 && items[(at - 1) / 2].key > key; at = (at - 1) / 2) {
        items[at] = items[(at - 1) / 2];
    }
    items[at] = (HeapItem){key, id};
}

static inline HeapItem heap_pop(Heap *heap) {
    HeapItem *items = heap->items;
    HeapItem least = items[0];
    size_t count = --heap->count;
    HeapItem moved = items[count];
    size_t at = 0;
    for (size_t child = 1; child < count; child = 2 * at + 1) {
        child += items[child + 1].key < items[child].key; /* at worst this reads `moved` */
        if (items[child].key >= moved.key) {
            break;
        }
        items[at] = items[child];
        at = child;
    }
    items[at] = moved;
    return least;
}

#endif
