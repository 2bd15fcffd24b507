/* The kind of a map, by a small sample of its runs (profile.h). It decides which search is tried
 * first, and so only the speed and the choice among equal paths. */
#ifndef MAZED_SOLVER_BITBOARD_TEXTURE_H
#define MAZED_SOLVER_BITBOARD_TEXTURE_H

#include "solver/board.h"

typedef enum {
    TEXTURE_TINY,
    TEXTURE_OPEN,        /* long runs and few loops: caves, streets, large rooms, wide mazes */
    TEXTURE_CLUTTERED,   /* more loops: shelves, small rooms */
    TEXTURE_NOISE,       /* short runs and many loops */
    TEXTURE_DENSE_NOISE, /* so many walls that few loops are left */
    TEXTURE_NARROW_MAZE,
} Texture;

Texture board_texture(const Board *board);

#endif
