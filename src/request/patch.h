/* Reading the body of a PATCH: `edits` and `overlays`. */
#ifndef MAZED_REQUEST_PATCH_H
#define MAZED_REQUEST_PATCH_H

#include "grid/overlays.h"
#include "request/call.h"

/* Refuses a request that has neither. It needs no map. */
bool require_patch(Call *call);

/* In the coordinates of the call's map. `patch` starts as {0}; free it on failure too. */
bool read_patch(Call *call, Patch *patch);
void patch_free(Patch *patch);

#endif
