/* The path of a depth-first search: a Direction, in one byte, for each move. */
#ifndef MAZED_SOLVER_TRAIL_H
#define MAZED_SOLVER_TRAIL_H

#include "base/stop.h"
#include "grid/route.h"

/* Adds the corners of a trail to an empty route. */
static inline MazedStatus trail_corners(MazedCell source, const uint8_t *trail, size_t length,
                                        StopMeter *meter, MazedRoute *route) {
    MazedCell cell = source;
    MazedStatus status = cell_list_push(&route->corners, cell);
    for (size_t i = 0; i < length && status == MAZED_OK; i++) {
        cell = cell_step(cell, trail[i]);
        bool turns = i + 1 == length || trail[i + 1] != trail[i];
        status = turns ? cell_list_push(&route->corners, cell) : MAZED_OK;
        if (status == MAZED_OK) {
            status = stop_meter_add(meter, 1);
        }
    }
    return status;
}

#endif
