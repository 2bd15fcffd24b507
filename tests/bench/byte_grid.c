#include "byte_grid.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *must_have(void *block) {
    if (!block) {
        perror("baseline");
        exit(EXIT_FAILURE);
    }
    return block;
}

ByteGrid byte_grid_new(int rows, int cols) {
    size_t size = (size_t)(rows + 2) * (size_t)(cols + 2);
    return (ByteGrid){.rows = rows,
                      .cols = cols,
                      .pitch = cols + 2,
                      .size = size,
                      .costs = must_have(calloc(size, 1)),
                      .unseen = must_have(malloc(size)),
                      .queue = must_have(malloc(size * sizeof(int)))};
}

void byte_grid_free(ByteGrid *grid) {
    free(grid->costs);
    free(grid->unseen);
    free(grid->queue);
    free(grid->best);
    free(grid->heap);
}

/* Inlined, so that a search for one length does not pay for storing them all. */
static inline __attribute__((always_inline)) int search_by_levels(ByteGrid *grid, int source,
                                                                  int destination, int *lengths) {
    uint8_t *unseen = memcpy(grid->unseen, grid->costs, grid->size);
    int *queue = grid->queue;
    const int steps[] = {grid->pitch, 1, -grid->pitch, -1};
    int head = 0;
    int tail = 0;
    if (unseen[source]) {
        unseen[source] = 0;
        queue[tail++] = source;
    }
    for (int length = 0; head < tail; length++) {
        for (int level_end = tail; head < level_end; head++) {
            int cell = queue[head];
            if (lengths) {
                lengths[cell] = length;
            } else if (cell == destination) {
                return length;
            }
#pragma GCC unroll 4
            for (int i = 0; i < 4; i++) {
                int next = cell + steps[i];
                if (unseen[next]) {
                    unseen[next] = 0;
                    queue[tail++] = next;
                }
            }
        }
    }
    return -1;
}

int queue_bfs(ByteGrid *grid, int source, int destination) {
    return search_by_levels(grid, source, destination, NULL);
}

void queue_flood(ByteGrid *grid, int source, int *lengths) {
    search_by_levels(grid, source, -1, memset(lengths, -1, grid->size * sizeof *lengths));
}

static inline void relax(ByteGrid *grid, size_t *count, double cost, int cell, double factor) {
    cost += factor * grid->costs[cell];
    if (grid->costs[cell] && cost < grid->best[cell]) {
        grid->best[cell] = cost;
        heap_push(grid->heap, count, (HeapEntry){cost, cell});
    }
}

double heap_dijkstra(ByteGrid *grid, int source, int destination, bool diagonal) {
    if (!grid->best) {
        grid->best = must_have(malloc(grid->size * sizeof *grid->best));
        grid->heap = must_have(malloc(8 * grid->size * sizeof *grid->heap));
    }
    for (size_t i = 0; i < grid->size; i++) {
        grid->best[i] = INFINITY;
    }
    const int steps[] = {grid->pitch, 1, -grid->pitch, -1, grid->pitch};
    size_t count = 0;
    relax(grid, &count, 0, source, 0);
    while (count > 0) {
        HeapEntry at = heap_pop(grid->heap, &count);
        if (at.cell == destination) {
            return at.cost;
        }
        for (int i = 0; i < 4 && at.cost <= grid->best[at.cell]; i++) {
            int next = at.cell + steps[i];
            relax(grid, &count, at.cost, next, 1);
            if (diagonal && grid->costs[next] && grid->costs[at.cell + steps[i + 1]]) {
                relax(grid, &count, at.cost, next + steps[i + 1], M_SQRT2);
            }
        }
    }
    return -1;
}
