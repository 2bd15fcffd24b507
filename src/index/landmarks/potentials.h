/* What steers a search between two cells: for each node, its bound to the destination less its
 * bound from the source, in ticks. They come from the few columns that bound the whole route best,
 * and are worked out a tile at a time, as the search comes near. */
#ifndef MAZED_INDEX_LANDMARKS_POTENTIALS_H
#define MAZED_INDEX_LANDMARKS_POTENTIALS_H

#include "index/cost_key.h"
#include "index/landmarks/landmarks.h"

enum { ACTIVE_COLUMNS = 8 };

enum { FLAG_FORWARD = 1, FLAG_BACKWARD = 2, FLAG_KNOWN = 4, FLAG_BITS = 3 };

typedef struct {
    uint32_t column;
    Ticks at_source;
    Ticks at_destination;
} ActiveColumn;

/* It lives in the workspace. */
typedef struct {
    const Landmarks *landmarks;
    ActiveColumn active[ACTIVE_COLUMNS];
    /* Both are by node, and all zeros between searches. */
    int32_t *marks;   /* the potential, above the FLAG_BITS */
    CostKey *keys[2]; /* from the source, and to the destination. Set only where it is known */
    MazedCell *tiles; /* the first cell of each that is known */
    size_t tile_count;
} Potentials;

/* False when out of memory. Otherwise potentials_clear() must follow. */
bool potentials_init(Potentials *potentials, const Landmarks *landmarks, const Leg *leg,
                     MazedWorkspace *workspace);
void potentials_clear(Potentials *potentials);

/* Call it for a node whose mark is 0, on behalf of one end. */
void potentials_add_tile(Potentials *potentials, Node node, bool backward);

#endif
