#ifndef MAZED_API_MAZE_LEGEND_READ_H
#define MAZED_API_MAZE_LEGEND_READ_H

#include "api/json/read.h"
#include "format/legend.h"

/* Reads `open` and `costs`. The legend borrows their text; the caller frees it in any case. */
bool read_legend(const Value *open, const Value *costs, ListLimit limit, Legend *legend,
                 Problem *problem);

#endif
