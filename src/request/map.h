/* Reading `maze` or `map`, the request's changes to it, and the movement rules. */
#ifndef MAZED_REQUEST_MAP_H
#define MAZED_REQUEST_MAP_H

#include "format/profiles.h"
#include "grid/conflicts.h"
#include "grid/goal.h"
#include "request/call.h"

/* May wait in the front end's resolver if the request names a `map`. Unless `ends_matter`, a maze
 * may have any number of source marks. It selects the question's profile, but for a batch. */
bool request_map_read(Call *call, bool ends_matter);

/* Refuses what cannot be combined among the map's features, the request's and `more`. */
bool check_conflicts(Call *call, Features more);

/* Makes a map that was just acquired the request's map. The call will release it. */
bool request_map_adopt(Call *call, KeptMap kept);

/* The maze that an upload keeps: the request's own, or a copy of a kept one with its changes. The
 * caller owns it, unless this fails. */
bool request_map_take_maze(Call *call, Maze *maze);

/* For a batch: makes `map` the call's map, as select_profile() leaves it if there are profiles. It
 * borrows from the call. Give it to request_map_release_asked() in any case. */
bool request_map_for_profile(Call *call, const Profile *profile, const Value *absent,
                             RequestMap *map);
void request_map_release_asked(RequestMap *map);

/* The engine's map, which `map` keeps. NULL on failure. */
const MazedMap *request_map_make(Call *call, RequestMap *map);

/* The same for the call's own. */
const MazedMap *request_map_to_ask(Call *call);

/* Moves the cells as `snap` allows. `extents` may be NULL. */
bool snap_areas(Call *call, const MazedMap *map, MazedCellList *list, MazedExtent *extents);

static inline bool snap_list(Call *call, const MazedMap *map, MazedCellList *list) {
    return snap_areas(call, map, list, NULL);
}

/* With `snap`, writes a member of the reply that says where the cells now are, after a comma. */
MazedStatus write_snapped(Buffer *out, const Call *call, const char *name, Goals goals);

void request_map_release(Call *call);

#endif
