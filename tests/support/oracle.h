/* The best score of a whole trip on a small grid, by relaxing every pair of a cell and a heading
 * until nothing changes. */
#ifndef MAZED_TESTS_ORACLE_H
#define MAZED_TESTS_ORACLE_H

#include "support/reference.h"

enum { ORACLE_SIDE = 9, ORACLE_HEADINGS = 9 };

/* The cost comes first, with the reference's turn_cost in it. */
typedef struct {
    double cost;
    int turns;
} Score;

typedef struct {
    Score of[ORACLE_SIDE][ORACLE_SIDE][ORACLE_HEADINGS];
} Scores;

/* Returns whether `other` was the better. */
bool score_improve(Score *score, Score other);

/* Every cell's scores from `source`, facing the reference's heading. */
void scores_from(const Reference *reference, MazedCell source, Scores *scores);

/* The same for routes that go on from `stop`, or from any of `stops`. */
void scores_through(const Reference *reference, MazedCell stop, Scores *scores);
void scores_through_any(const Reference *reference, MazedCells stops, Scores *scores);

Score score_at(const Scores *scores, MazedCell cell);

/* The best for the query's stops, in the best order if it asks for that. `end` receives the first
 * of the best destinations. */
Score oracle_score(const Reference *reference, const MazedQuery *query, MazedCell *end);

int turns_of(const Reference *reference, const MazedRoute *route);

#endif
