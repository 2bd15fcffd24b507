/* A query's questions about the maze: `count`, `chokepoints`, `routes` and `visited`. */
#ifndef MAZED_ENGINE_QUESTIONS_H
#define MAZED_ENGINE_QUESTIONS_H

#include "engine/trip.h"
#include "solver/questions/questions.h"

static inline bool query_has_questions(const MazedQuery *query) {
    return query->want_count || query->want_chokepoints || query->want_visited || query->routes;
}

/* The API's name for a question that cannot be answered here, or NULL. */
const char *unsupported_question(const MazedQuery *query, const Board *board);

/* Answers them, once the trip has its route or has failed to find one. */
MazedStatus trip_answer_questions(Trip *trip);

/* costly_chokepoints.c: adds to the result's chokepoints those that only max_cost makes so. */
MazedStatus add_costly_chokepoints(const Trip *trip, const Question *question);

#endif
