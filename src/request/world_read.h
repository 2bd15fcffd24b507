/* Reading the fields that give a grid its world: fences, one_way, links, wrap, hex, radius and
 * clearance; and those that give the rules of movement. */
#ifndef MAZED_REQUEST_WORLD_READ_H
#define MAZED_REQUEST_WORLD_READ_H

#include "mazed/overlay.h"
#include "request/call.h"

/* Adds them to `grid`, whose cells are those of the map's coordinates. */
bool read_world(Call *call, MazedGrid *grid);

/* These two change only what is given. The first reads a `radius` and a `clearance`. */
bool read_clearance(Call *call, const Value *radius, const Value *field, MazedClearance *result);
void read_request_rules(const Call *call, MazedRules *rules);

/* Fills in those three lists of `changes`, which starts as {0}. Free them on failure too. */
bool read_world_lists(Call *call, const Value *fences, const Value *one_way, const Value *links,
                      MazedOverlay *changes);
void world_lists_free(MazedOverlay *changes);

#endif
