#include "grid/class_set.h"

#include "grid/raster.h"

/* Up to this many classes are looked for one by one, in many cells at once. */
enum { MOST_COMPARED = 12 };

void class_set_of_cost(const Palette *palette, double cost, ClassSet *set) {
    int members = 0;
    *set = (ClassSet){0};
    for (int cell_class = 0; cell_class < palette->count; cell_class++) {
        members += set->has[cell_class] = palette->costs[cell_class] == cost;
    }
    set->compares_members = 2 * members <= palette->count;
    for (int cell_class = 0; cell_class < palette->count; cell_class++) {
        if (set->has[cell_class] == set->compares_members) {
            set->compared[set->compared_count++] = (uint8_t)cell_class;
        }
    }
}

/* The fixed count lets the compiler compare many classes at once. */
uint64_t class_set_bits(const ClassSet *set, const MazedGrid *grid, Node first) {
    const uint8_t *classes = grid->classes + first;
    uint8_t flags[64] = {0};
    if (set->compared_count > MOST_COMPARED || first + 64 > grid->node_count) {
        for (int i = 0; i < 64 && first + i < grid->node_count; i++) {
            flags[i] = set->has[classes[i]];
        }
        return bits_of_flags(flags);
    }
    for (int k = 0; k < set->compared_count; k++) {
        uint8_t compared = set->compared[k];
        for (int i = 0; i < 64; i++) {
            flags[i] |= classes[i] == compared;
        }
    }
    return set->compares_members ? bits_of_flags(flags) : ~bits_of_flags(flags);
}
