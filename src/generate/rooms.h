/* A lattice of rooms and the passages between them, from which every kind of maze is drawn. Rooms
 * are numbered as a grid's nodes are, with a border, so that no step needs a bounds check. */
#ifndef MAZED_GENERATE_ROOMS_H
#define MAZED_GENERATE_ROOMS_H

#include "base/random.h"
#include "base/stop.h"
#include "grid/moves.h"

typedef struct {
    int32_t rows;
    int32_t cols;
    Node offsets[STRAIGHT_DIRECTIONS];
    uint8_t *each; /* by number. The low bits are its passages, one for each straight Direction */
    Rng *rng;      /* borrowed, like the meter */
    StopMeter *meter;
} Rooms;

/* Rooms with no passages. Free them, after a failure too. */
MazedStatus rooms_init(Rooms *rooms, int32_t rows, int32_t cols, Rng *rng, StopMeter *meter);
void rooms_free(Rooms *rooms);

static inline Node room_at(const Rooms *rooms, int32_t row, int32_t col) {
    return (row + 1) * rooms->offsets[DOWN] + col + 1;
}

static inline bool room_has_passage(const Rooms *rooms, Node room, Direction side) {
    return rooms->each[room] >> side & 1;
}

/* Each joins new rooms into a perfect maze. */
typedef MazedStatus RoomJoiner(Rooms *rooms);

RoomJoiner rooms_join_by_backtracking;
RoomJoiner rooms_join_by_prim;
RoomJoiner rooms_join_by_wilson;

/* Gives that share of the dead ends a second passage. The first and last rooms are none. */
MazedStatus rooms_open_dead_ends(Rooms *rooms, double share);

/* Takes out each wall between two rooms with this chance. */
MazedStatus rooms_open_walls(Rooms *rooms, double chance);

/* Draws them on a grid of walls, with a cell for each wall, starting at the column `left`. */
MazedStatus rooms_draw_cells(const Rooms *rooms, MazedGrid *grid, int32_t left);

/* Draws them on a grid of their size, with a fence for each wall. */
MazedStatus rooms_draw_fences(const Rooms *rooms, MazedGrid *grid);

#endif
