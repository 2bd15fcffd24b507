/* The classes of a grid that have one cost, and a quick way to find their cells. */
#ifndef MAZED_GRID_CLASS_SET_H
#define MAZED_GRID_CLASS_SET_H

#include "grid/grid.h"

typedef struct {
    uint8_t has[PALETTE_SIZE];
    uint8_t compared[PALETTE_SIZE]; /* the members, or the others if those are fewer */
    int compared_count;
    bool compares_members;
} ClassSet;

void class_set_of_cost(const Palette *palette, double cost, ClassSet *set);

/* A bit for each of 64 nodes whose class is in the set, walls included. They may run past the last.
 */
uint64_t class_set_bits(const ClassSet *set, const MazedGrid *grid, Node first);

#endif
