/* Runs a shift through mazed_fleet_next() as a client would, and checks every answer. The checker
 * takes its moves from reference.h, and shares no code with src/fleet. */
#ifndef MAZED_TESTS_SHIFTS_H
#define MAZED_TESTS_SHIFTS_H

#include "mazed/fleet.h"
#include "support/random.h"
#include "support/reference.h"

enum {
    SHIFT_MOST_AGENTS = 160,
    SHIFT_MOST_GOALS = 4,
    SHIFT_LONGEST_HORIZON = 40,
    SHIFT_MOST_CLOSED = 24
};

typedef struct {
    MazedGoal goals[SHIFT_MOST_GOALS];
    char committed[SHIFT_LONGEST_HORIZON + 1];
    uint32_t links[SHIFT_LONGEST_HORIZON];
    size_t finished; /* goals, in all */
} ShiftRobot;

typedef struct {
    uint64_t seed;
    Random random;
    MazedGrid *grid;
    ReferenceWorld world;
    Reference reference;
    MazedCell closed[SHIFT_MOST_CLOSED];
    MazedMap *map;
    MazedNextAgent agents[SHIFT_MOST_AGENTS];
    ShiftRobot robots[SHIFT_MOST_AGENTS];
    MazedNextQuery query;
    MazedNextResult result;
    MazedContext context;
} Shift;

/* Takes over the grid, and gives it a random world if asked. There are no agents yet. */
void shift_open(Shift *shift, uint64_t seed, MazedGrid *grid, bool has_world);
void shift_close(Shift *shift);

/* Returns false if the cell is taken. */
bool shift_add_agent(Shift *shift, MazedCell source);
void shift_add_goal(Shift *shift, size_t agent, MazedCell cell, uint32_t dwell);

/* Closes these cells, and opens those that were closed before. */
void shift_set_closed(Shift *shift, const MazedCell *cells, size_t count);

/* Asks with the query as it stands, and checks the answer. */
void shift_plan(Shift *shift);
void shift_check(const Shift *shift);

/* Moves an agent along its plan, and commits it to so many moves after those. */
void shift_advance(Shift *shift, size_t agent, int32_t steps, int32_t committed);

/* Lets agents begin and finish moves in a random order, obeying only `after`. Fails the test if two
 * meet or all wait. Gives the steps that each had made at a random moment on the way. */
void shift_run_late(Shift *shift, int32_t *steps);

#endif
