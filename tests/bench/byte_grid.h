/* The textbook searches that mazed is measured against: a byte per cell inside a border of walls,
 * with arrays that are allocated once. They share no code with the engine. */
#ifndef MAZED_BENCH_BYTE_GRID_H
#define MAZED_BENCH_BYTE_GRID_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    double cost;
    int cell;
} HeapEntry;

static inline void heap_push(HeapEntry *heap, size_t *count, HeapEntry entry) {
    size_t at = (*count)++;
    for (; at > 0 && entry.cost < heap[(at - 1) / 2].cost; at = (at - 1) / 2) {
        heap[at] = heap[(at - 1) / 2];
    }
    heap[at] = entry;
}

static inline HeapEntry heap_pop(HeapEntry *heap, size_t *count) {
    HeapEntry top = heap[0];
    HeapEntry last = heap[--*count];
    size_t at = 0;
    for (size_t child = 1; child < *count; at = child, child = 2 * child + 1) {
        child += heap[child + 1].cost < heap[child].cost;
        if (last.cost <= heap[child].cost) {
            break;
        }
        heap[at] = heap[child];
    }
    heap[at] = last;
    return top;
}

typedef struct {
    int rows;
    int cols;
    int pitch;
    size_t size;
    uint8_t *costs; /* 0 is a wall */
    uint8_t *unseen;
    int *queue;
    double *best;
    HeapEntry *heap;
} ByteGrid;

/* Ends the program when `block` is NULL. */
void *must_have(void *block);

/* All walls. */
ByteGrid byte_grid_new(int rows, int cols);
void byte_grid_free(ByteGrid *grid);

static inline int byte_grid_index(const ByteGrid *grid, int row, int col) {
    return (row + 1) * grid->pitch + col + 1;
}

/* The four-way length, or -1. */
int queue_bfs(ByteGrid *grid, int source, int destination);

/* Sets the four-way length to each of grid->size cells, or -1. */
void queue_flood(ByteGrid *grid, int source, int *lengths);

/* Dijkstra with a binary heap, and with `diagonal` no corner cutting. The cost, or -1. */
double heap_dijkstra(ByteGrid *grid, int source, int destination, bool diagonal);

#endif
