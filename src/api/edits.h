/* Reading the field `edits`. */
#ifndef MAZED_API_EDITS_H
#define MAZED_API_EDITS_H

#include "api/call.h"

/* Start it as {0}, and free `items` with memory_free(), on failure too. */
typedef struct {
    MazedEdit *items;
    size_t count;
} EditList;

/* In the map's coordinates. The list stays empty if the field is absent. */
bool read_edits(ApiCall *call, EditList *edits);

#endif
