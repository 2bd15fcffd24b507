/* Reading the field `edits`. */
#ifndef MAZED_REQUEST_EDITS_H
#define MAZED_REQUEST_EDITS_H

#include "request/call.h"

/* Start it as {0}, and free `items` with memory_free(), on failure too. */
typedef struct {
    MazedEdit *items;
    size_t count;
} EditList;

/* In the map's coordinates. The list stays empty if the field is absent. */
bool read_edits(Call *call, EditList *edits);

/* The same for a list that is not the request's own. */
bool read_edit_list(Call *call, const Value *field, EditList *edits);

#endif
