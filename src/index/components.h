/* Which open cells are connected, under every diagonal rule, if moves could be made either way. */
#ifndef MAZED_INDEX_COMPONENTS_H
#define MAZED_INDEX_COMPONENTS_H

#include "base/stop.h"
#include "grid/ranks.h"
#include "mazed/rules.h"

/* A run is a stretch of connected cells in one row. Its label is the first run of its component.
 * Only `always` joins more than straight moves do: any other diagonal has an open cell beside it.
 */
typedef struct {
    RankWord *run_starts;
    uint32_t *by_sides;
    uint32_t *by_corners;
    bool is_forest; /* the grid is plain, and its straight moves form no loop: a perfect maze */
} Components;

/* The caller frees `components` even after a failure. */
MazedStatus components_build(Components *components, const MazedGrid *grid, const MazedStop *stop);
void components_free(Components *components);
size_t components_bytes(const Components *components);

/* What components_bytes() would give, without building them. */
size_t components_bytes_for(const MazedGrid *grid);

/* Equal for two open nodes exactly when they are connected. */
static inline uint32_t component_of(const Components *components, MazedDiagonal rule, Node node) {
    const uint32_t *labels =
        rule == MAZED_DIAGONAL_ALWAYS ? components->by_corners : components->by_sides;
    return labels[ranks_of(components->run_starts, node)];
}

/* A node of the component that a sample of the grid finds most often; 0 if all is wall. */
Node components_main_node(const Components *components, const MazedGrid *grid, MazedDiagonal rule);

#endif
