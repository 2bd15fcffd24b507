/* Bitmaps of what stops a segment (see visibility.h), laid out for a scan in each straight
 * direction. The walls around the grid end every scan. */
#ifndef MAZED_INDEX_SUBGOALS_STOP_MAPS_H
#define MAZED_INDEX_SUBGOALS_STOP_MAPS_H

#include "grid/bit_scan.h"
#include "grid/moves.h"
#include "index/budget.h"

/* The walls, with the subgoals that segments of one slant graze or alone. The first two are a
 * diagonal Direction's lowest bit. */
typedef enum { STOPS_FALLING, STOPS_RISING, STOPS_WALLS, STOPS_COUNT } Stops;

typedef struct {
    ScanFrame frame;
    uint64_t *stops[STOPS_COUNT];
} StopMap;

typedef struct {
    StopMap toward[STRAIGHT_DIRECTIONS];
    void *bytes; /* where all the bitmaps are */
} StopMaps;

size_t stop_maps_bytes(const MazedGrid *grid);

/* Points the maps into that many bytes, aligned for words, and leaves those as they are. */
void stop_maps_place(StopMaps *maps, const MazedGrid *grid, void *bytes);
MazedStatus stop_maps_fill(const StopMaps *maps, const MazedGrid *grid, const MazedStop *stop);

/* The subgoals among the 64 nodes from `first`. */
uint64_t subgoal_bits(const MazedGrid *grid, Node first);

/* About what part of the open cells are subgoals, from a sample. */
double subgoal_share(const MazedGrid *grid);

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
static inline int64_t stop_map_place(const StopMap *map, MazedCell cell) {
    return scan_position(&map->frame, cell);
}

static inline bool stop_map_bit(const StopMap *map, Stops stops, int64_t place) {
    return ((const uint8_t *)map->stops[stops])[place >> 3] >> (place & 7) & 1;
}

/* How many moves can be made from `place` before a stop. The count may end at `enough` or more. */
static inline int32_t stop_map_clearance(const StopMap *map, Stops stops, int64_t place,
                                         int32_t enough) {
    return scan_clear_bits(map->stops[stops], place, enough);
}

/* The same for diagonal moves, which may cut no corner. The count ends at `enough`. */
static inline int32_t stop_maps_diagonal_clearance(const StopMaps *maps, Stops stops,
                                                   MazedCell from, Direction way, int32_t enough) {
    const StopMap *map = &maps->toward[horizontal_part(way)];
    int64_t to_next_row = DIRECTION_ROW[way] * map->frame.per_row;
    int32_t steps = 0;
    for (int64_t place = stop_map_place(map, from); steps < enough; steps++) {
        bool beside = stop_map_bit(map, STOPS_WALLS, place + 1);
        bool other_beside = stop_map_bit(map, STOPS_WALLS, place + to_next_row);
        place += to_next_row + 1;
        if (stop_map_bit(map, stops, place) || beside || other_beside) {
            break;
        }
    }
    return steps;
}

#endif
