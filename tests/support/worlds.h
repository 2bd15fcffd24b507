/* Random worlds, kept both on a grid and as the reference lists them. */
#ifndef MAZED_TESTS_WORLDS_H
#define MAZED_TESTS_WORLDS_H

#include "support/random.h"
#include "support/reference.h"

/* Gives a plain grid any mix of fences, one-way areas, links, wrap and hex, and takes from `rules`
 * what does not go with it. */
void world_random(Random *random, MazedGrid *grid, MazedRules *rules, ReferenceWorld *world);

/* Adds a few more fences, one-way areas and links, where they go with the rest. */
void world_extend(Random *random, MazedGrid *grid, const MazedRules *rules, ReferenceWorld *world);

/* Mostly small, and inside the grid. */
MazedArea random_area(Random *random, const MazedGrid *grid);

#endif
