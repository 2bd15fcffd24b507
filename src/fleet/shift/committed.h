/* The moves that agents have been given already, as poses, checked against the map and each other.
 */
#ifndef MAZED_FLEET_SHIFT_COMMITTED_H
#define MAZED_FLEET_SHIFT_COMMITTED_H

#include "fleet/shift/window.h"
#include "mazed/fleet.h"

size_t committed_length(const MazedNextAgent *agent);

/* Fills `poses`, which has space for all the committed moves, and points the itineraries at them.
 * The window has its first poses, and no occupants before or after. Returns false with a fault. */
bool committed_read(const MazedNextAgent *agents, Window *window, Pose *poses,
                    MazedCommittedFault *fault);

/* The fault when an agent cannot get out of the way: the first committed move onto its cell, or
 * else the one that comes nearest. */
MazedCommittedFault committed_blame(const Window *window, Agent trapped);

#endif
