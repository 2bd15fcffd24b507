/* The fields `profiles` and `profile`: reading a maze's profiles, and turning a question's map into
 * the one that its profile sees. */
#ifndef MAZED_REQUEST_PROFILES_H
#define MAZED_REQUEST_PROFILES_H

#include "format/profiles.h"
#include "request/call.h"

/* Before the maze is read: the names, and what the values mean. `common` is the request's own
 * legend. The caller releases `*profiles` in any case. */
bool read_profile_legends(Call *call, const Legend *common, Profiles **profiles);

/* Once the request's own maze has its frame and its world: the rules, and the clearances. */
bool read_profile_rules(Call *call);

/* The profile that a `profile` member names. It leaves `*profile` alone if that is absent. */
bool read_profile_name(Call *call, const Value *name, const Profile **profile);

/* Makes `map`, which is the call's or a shallow copy of it that owns nothing, the map that a
 * profile sees. With NULL that is the question's own `open`, `walls` or `costs`, and if it has
 * none, the problem points at `absent`. */
bool select_profile(Call *call, const Profile *profile, const Value *absent, RequestMap *map);

#endif
