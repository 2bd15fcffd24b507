/* Lowers the cost of the window by simulated annealing over ejection chains. A delayed agent takes
 * a better path, those that it displaces find new ones and may displace others, and the whole chain
 * is kept or undone. Threads work side by side on strips of the map, which change at each round.
 *
 * This is not the loop of lns.c with another rule of acceptance. That one chooses its agents first,
 * takes them all out, and plans round the rest on a copy of the solution. Here each new path
 * decides who is taken out next, and the work is done in place. */
#ifndef MAZED_FLEET_SHIFT_ANNEALING_H
#define MAZED_FLEET_SHIFT_ANNEALING_H

#include "fleet/shift/window.h"

typedef struct Annealing Annealing;

/* NULL when out of memory. */
Annealing *annealing_new(Window *window, uint64_t seed);
void annealing_free(Annealing *annealing);

/* Does a fixed amount of work, which has the same result every time, and then goes on until
 * `until_ns`, unless no agent is delayed. The window is whole, whatever it returns. */
MazedStatus annealing_run(Annealing *annealing, uint64_t until_ns, const MazedContext *context);

/* For when a rollout fails: finds paths that keep out of the way of all committed moves, and makes
 * them the agents' earlier plans. The table of occupants is empty before and after. Gives the agent
 * for which it finds none, or NO_AGENT. */
MazedStatus annealing_clear_the_way(Annealing *annealing, const MazedStop *stop, Agent *trapped);

#endif
