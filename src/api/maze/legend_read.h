#ifndef MAZED_API_MAZE_LEGEND_READ_H
#define MAZED_API_MAZE_LEGEND_READ_H

#include "api/fields.h"
#include "format/legend.h"

/* The legend borrows text from the nodes. The caller frees it, after a failure too. An end that is
 * given by its value moves from `fields` into the legend. */
bool read_legend(Value fields[FIELD_COUNT], ListLimit limit, Legend *legend, Problem *problem);

#endif
