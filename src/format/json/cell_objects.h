/* Cells that are JSON objects, whose members say where the walls or the ways out are. */
#ifndef MAZED_FORMAT_JSON_CELL_OBJECTS_H
#define MAZED_FORMAT_JSON_CELL_OBJECTS_H

#include "format/masks.h"
#include "json/read.h"

/* Reads `wall_keys` or `passage_keys`. The names are borrowed from the field. */
bool read_side_keys(const Value *field, MaskSides *sides, Problem *problem);

/* The mask of a cell, with a bit for each side that is true. `place` names the cell in errors. */
bool cell_object_mask(const cJSON *cell, const MaskSides *sides, const char *place, int *mask,
                      Problem *problem);

/* Refuses a cell that is an object although no keys were given, and proposes some. */
bool refuse_cell_object(const cJSON *cell, const char *place, Problem *problem);

#endif
