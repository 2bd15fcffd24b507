/* A team of real threads, for engine tests that need no pool. */
#ifndef MAZED_TESTS_TEAMS_H
#define MAZED_TESTS_TEAMS_H

#include "mazed/context.h"

/* Its parts get no workspace. */
extern const MazedTeam THREE_THREADS;

#endif
