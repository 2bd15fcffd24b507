/* How a unit may cross a grid. A move costs the cell that it enters, or for a large unit the
 * highest cost among the cells that it then covers. */
#ifndef MAZED_RULES_H
#define MAZED_RULES_H

#include <stdint.h>

#include "mazed/linkage.h"

MAZED_BEGIN_DECLS

typedef enum {
    MAZED_DIAGONAL_NEVER,
    MAZED_DIAGONAL_NO_CORNER_CUTTING, /* both cells beside the move are open */
    MAZED_DIAGONAL_CORNER_CUTTING,    /* at least one is */
    MAZED_DIAGONAL_ALWAYS,
} MazedDiagonal;

typedef struct {
    MazedDiagonal diagonal;
    double diagonal_cost; /* from 1 to 2: multiplies the cost of a diagonal move */
    int32_t agent_size;   /* the unit fills a square this wide, named by its top left cell */
} MazedRules;

/* Four-way moves, a diagonal cost of the square root of 2, and a unit of one cell. */
MazedRules mazed_default_rules(void);

MAZED_END_DECLS

#endif
