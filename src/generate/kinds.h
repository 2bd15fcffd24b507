/* The kinds of maze and map that can be generated. */
#ifndef MAZED_GENERATE_KINDS_H
#define MAZED_GENERATE_KINDS_H

#include "mazed/generate.h"

enum { KIND_COUNT = MAZED_KIND_EMPTY + 1, COST_OF_MUD = 3, COST_OF_WATER = 9 };

/* As the API spells them. */
extern const char *const KIND_NAMES[KIND_COUNT];

/* Whether it is sized in rooms, and takes a style and loops. */
static inline bool kind_is_perfect(MazedKind kind) {
    return kind <= MAZED_KIND_WILSON;
}

/* How many cells lie along a side that the definition gives as `size`. */
static inline int64_t puzzle_side(const MazedPuzzleDef *def, int32_t size) {
    return kind_is_perfect(def->kind) && def->style == MAZED_STYLE_CELLS ? 2 * (int64_t)size + 1
                                                                         : size;
}

/* Draws the maze on the puzzle's grid, which is all walls, and sets its ends. */
MazedStatus kind_draw(const MazedPuzzleDef *def, const MazedContext *context, MazedPuzzle *puzzle);

#endif
