/* Up to 256 costs, each with a number: its class. A grid with few distinct costs keeps a class for
 * each cell, which is an eighth of the cost's size. */
#ifndef MAZED_GRID_PALETTE_H
#define MAZED_GRID_PALETTE_H

#include <stdint.h>

#include "base/double_bits.h"

enum { PALETTE_SIZE = 256, PALETTE_SLOT_BITS = 10, PALETTE_SLOTS = 1 << PALETTE_SLOT_BITS };
enum { NO_CLASS = -1 };

/* Start it as {0}. Any byte may index `costs`: the classes from `count` on cost 0. */
typedef struct {
    double costs[PALETTE_SIZE];
    int count;
    uint16_t slots[PALETTE_SLOTS]; /* a hash table from a cost to its class plus one */
} Palette;

/* The slot that holds the cost's class, or else the free one that would. */
static inline size_t palette_slot(const Palette *palette, double cost) {
    size_t slot = double_hash(cost, PALETTE_SLOT_BITS);
    while (palette->slots[slot] && palette->costs[palette->slots[slot] - 1] != cost) {
        slot = (slot + 1) % PALETTE_SLOTS;
    }
    return slot;
}

/* A class with this cost, or NO_CLASS. */
static inline int palette_find(const Palette *palette, double cost) {
    return palette->slots[palette_slot(palette, cost)] - 1;
}

/* Adds a class, even if another has the same cost. The palette must not be full. */
static inline int palette_append(Palette *palette, double cost) {
    size_t slot = palette_slot(palette, cost);
    palette->costs[palette->count++] = cost;
    if (!palette->slots[slot]) {
        palette->slots[slot] = (uint16_t)palette->count;
    }
    return palette->count - 1;
}

/* A class with this cost, which is added if it is new. NO_CLASS if there is no space for it. */
static inline int palette_add(Palette *palette, double cost) {
    int found = palette_find(palette, cost);
    return found != NO_CLASS || palette->count == PALETTE_SIZE ? found
                                                               : palette_append(palette, cost);
}

#endif
