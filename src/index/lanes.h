/* Bitmaps of what stops a piece (see sight.h), in four layouts: in each, a move in one straight
 * direction leads to the next bit. A row or column is then scanned a word at a time, and the walls
 * around the grid end every scan. */
#ifndef MAZED_INDEX_LANES_H
#define MAZED_INDEX_LANES_H

#include <endian.h>
#include <string.h>

#include "grid/moves.h"
#include "index/allowance.h"

/* The walls, with the subgoals that pieces of one slant graze or alone. The first two are a
 * diagonal Direction's lowest bit. */
typedef enum { STOPS_FALLING, STOPS_RISING, STOPS_WALLS, STOPS_COUNT } Stops;

typedef struct {
    int64_t origin;
    int64_t per_row;
    int64_t per_col;
    uint8_t *stops[STOPS_COUNT];
} Lane;

typedef struct {
    Lane toward[STRAIGHT_DIRECTIONS];
    uint8_t *bytes; /* owns all the bitmaps */
} Lanes;

bool lanes_build(Lanes *lanes, const MazedGrid *grid, Allowance *allowance);

/* The subgoals among the 64 nodes from `first`. */
uint64_t subgoal_bits(const MazedGrid *grid, Node first);

static inline Stops slant_of(Direction diagonal) {
    return (Stops)(diagonal & 1);
}

static inline Direction vertical_part(Direction diagonal) {
    return DIRECTION_ROW[diagonal] > 0 ? DOWN : UP;
}

static inline Direction horizontal_part(Direction diagonal) {
    return DIRECTION_COL[diagonal] > 0 ? RIGHT : LEFT;
}

static inline MazedCell cell_ahead(MazedCell cell, Direction direction, int32_t steps) {
    return (MazedCell){cell.row + steps * DIRECTION_ROW[direction],
                       cell.col + steps * DIRECTION_COL[direction]};
}

/* `cell` may be one step outside the grid. */
static inline int64_t lane_place(const Lane *lane, MazedCell cell) {
    return lane->origin + cell.row * lane->per_row + cell.col * lane->per_col;
}

static inline bool lane_bit(const Lane *lane, Stops stops, int64_t place) {
    return lane->stops[stops][place >> 3] >> (place & 7) & 1;
}

/* How many moves can be made from `place` before a stop. The count may end at `enough` or more. */
static inline int32_t lane_clearance(const Lane *lane, Stops stops, int64_t place, int32_t enough) {
    enum { WINDOW = 56 };
    const uint8_t *bytes = lane->stops[stops] + ((place + 1) >> 3);
    int shift = (int)((place + 1) & 7);
    for (int32_t count = 0;; count += WINDOW, bytes += WINDOW / 8) {
        uint64_t word;
        memcpy(&word, bytes, sizeof word);
        int32_t clear = __builtin_ctzll(le64toh(word) >> shift | UINT64_C(1) << WINDOW);
        if (clear < WINDOW || count + WINDOW >= enough) {
            return count + clear;
        }
    }
}

/* The same for diagonal moves, which may cut no corner. The count ends at `enough`. */
static inline int32_t lanes_diagonal_clearance(const Lanes *lanes, Stops stops, MazedCell from,
                                               Direction way, int32_t enough) {
    const Lane *lane = &lanes->toward[horizontal_part(way)];
    int64_t to_next_row = DIRECTION_ROW[way] * lane->per_row;
    int32_t steps = 0;
    for (int64_t place = lane_place(lane, from); steps < enough; steps++) {
        bool beside = lane_bit(lane, STOPS_WALLS, place + 1);
        bool other_beside = lane_bit(lane, STOPS_WALLS, place + to_next_row);
        place += to_next_row + 1;
        if (lane_bit(lane, stops, place) || beside || other_beside) {
            break;
        }
    }
    return steps;
}

#endif
