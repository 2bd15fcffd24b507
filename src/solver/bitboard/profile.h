/* What it costs to reach each cell of a row, by the best path through a given sequence of runs. A
 * run is a row of open cells from wall to wall, and a shortest path never comes back to one.
 *
 * With four-way moves it is never wrong to move sideways only when a wall forces it. So one walker
 * stands for all the paths: a cell costs the walker's moves, plus the columns between the two.
 *
 * Diagonal moves add two walkers, which drift by a column at each row, one to either side:
 *
 *     . . . . S . . . .      A cell costs a weighted sum of what it costs by each of the three.
 *     . . . L M R . . .      By M that is the four-way distance, and by L and R together it is
 *     . . L . M . R . .      twice the number of moves. Walls push all three alike, so they are
 *     # # # L M . . R .      the lanes of one vector, and a row takes a few instructions.     */
#ifndef MAZED_SOLVER_BITBOARD_PROFILE_H
#define MAZED_SOLVER_BITBOARD_PROFILE_H

#include "base/cpu.h"
#include "base/stop.h"
#include "grid/route.h"
#include "solver/board.h"

typedef struct {
    int32_t first;
    int32_t end; /* the column after its last */
} Run;

/* M, L, R and one that is not used. */
typedef int32_t Lanes __attribute__((vector_size(16), aligned(4)));

typedef struct {
    Lanes cols;
    Lanes moves; /* only M counts those from row to row */
} Profile;

/* A board's rules, as they apply to profiles. */
typedef struct {
    Lanes drift;
    int32_t cut;   /* 1 if a diagonal move may pass a corner, else 0 */
    int32_t touch; /* 1 if it may pass between two, so that runs join at their corners */
    double middle_weight;
    double side_weight;
} Metric;

/* With more nodes than this, the moves of a lane could overflow. */
enum { PROFILE_MOST_NODES = 1 << 27 };

/* Code that is given this as a constant is compiled without the work for L and R. */
static const Metric FOUR_WAY_METRIC = {.middle_weight = 1};

static inline bool metric_has_diagonals(const Metric *metric) {
    return metric->drift[1] != 0;
}

static inline Metric metric_of(const Board *board) {
    const MazedRules *rules = &board->rules;
    if (!board_has_diagonal_move(board)) {
        return FOUR_WAY_METRIC;
    }
    return (Metric){{0, -1, 1, 0},
                    rules->diagonal != MAZED_DIAGONAL_NO_CORNER_CUTTING,
                    rules->diagonal == MAZED_DIAGONAL_ALWAYS,
                    rules->diagonal_cost - 1,
                    1 - rules->diagonal_cost / 2};
}

static inline int32_t int_min(int32_t a, int32_t b) {
    return a < b ? a : b;
}

static inline int32_t int_max(int32_t a, int32_t b) {
    return a > b ? a : b;
}

static inline int32_t sign_of(int32_t value) {
    return (value > 0) - (value < 0);
}

static inline int32_t run_nearest(Run run, int32_t col) {
    return int_min(int_max(col, run.first), run.end - 1);
}

static inline Run run_widened(Run run, int32_t by) {
    return (Run){run.first - by, run.end + by};
}

static inline Run runs_overlap(Run a, Run b) {
    return (Run){int_max(a.first, b.first), int_min(a.end, b.end)};
}

static inline Lanes lanes_of(int32_t value) {
    return (Lanes){value, value, value, value};
}

/* Each of these loops compiles to one instruction. */

static inline Lanes lanes_clamp(Lanes values, Lanes least, Lanes most) {
    Lanes clamped;
    for (int lane = 0; lane < 4; lane++) {
        clamped[lane] = int_min(int_max(values[lane], least[lane]), most[lane]);
    }
    return clamped;
}

static inline Lanes lanes_apart(Lanes a, Lanes b) {
    Lanes apart = a - b;
    Lanes distances;
    for (int lane = 0; lane < 4; lane++) {
        distances[lane] = abs(apart[lane]);
    }
    return distances;
}

/* Seen from the other end of a path, L is R. */
static inline Lanes lanes_reversed(Lanes lanes) {
    return __builtin_shufflevector(lanes, lanes, 0, 2, 1, 3);
}

/* In straight moves. */
static inline double lanes_cost(const Metric *metric, Lanes moves) {
    return metric->middle_weight * moves[0] + metric->side_weight * (moves[1] + moves[2]);
}

static inline Profile profile_at(int32_t col) {
    return (Profile){lanes_of(col), {0}};
}

static inline Profile profile_between(Profile profile, Lanes first, Lanes last) {
    Lanes cols = lanes_clamp(profile.cols, first, last);
    return (Profile){cols, profile.moves + lanes_apart(cols, profile.cols)};
}

static inline Profile profile_within(Profile profile, Run run) {
    return profile_between(profile, lanes_of(run.first), lanes_of(run.end - 1));
}

/* So many rows up or down, on open ground. */
static inline Profile profile_carried(const Metric *metric, Profile profile, int32_t rows) {
    return (Profile){profile.cols + metric->drift * rows, profile.moves + (Lanes){rows}};
}

/* From one run into another that lies on it. The walkers may have drifted out of the first. */
static inline Profile profile_crossed(const Metric *metric, Profile profile, Run from, Run to) {
    Run door = runs_overlap(to, run_widened(from, metric->cut));
    profile = profile_within(profile, metric->cut ? runs_overlap(from, run_widened(to, 1)) : door);
    return profile_within(profile_carried(metric, profile, 1), door);
}

/* The cost of the best path that joins two profiles, which have `rows` of open ground between. */
static inline double profiles_joined(const Metric *metric, Profile one, Profile other,
                                     int32_t rows) {
    if (!metric_has_diagonals(metric)) {
        return one.moves[0] + other.moves[0] + rows + abs(one.cols[0] - other.cols[0]);
    }
    one = profile_carried(metric, one, rows);
    return lanes_cost(metric, one.moves + lanes_reversed(other.moves) +
                                  lanes_apart(one.cols, lanes_reversed(other.cols)));
}

/* Whether no cell costs more by `one` than by `other`. Both are convex, and `other` is straight
 * between its walkers, so it is enough to compare them there. */
static inline bool profile_matches(const Metric *metric, Profile one, Profile other) {
    if (!metric_has_diagonals(metric)) {
        return one.moves[0] + abs(one.cols[0] - other.cols[0]) <= other.moves[0];
    }
    Lanes more = one.moves - other.moves;
    Lanes by_lane[3];
    UNROLL(3)
    for (int lane = 0; lane < 3; lane++) {
        by_lane[lane] = more[lane] + lanes_apart(other.cols, lanes_of(one.cols[lane])) -
                        lanes_apart(other.cols, lanes_of(other.cols[lane]));
    }
    Lanes sides = by_lane[1] + by_lane[2];
    bool matches = true;
    UNROLL(3)
    for (int at = 0; at < 3; at++) {
        matches &= metric->middle_weight * by_lane[0][at] + metric->side_weight * sides[at] <= 0;
    }
    return matches;
}

/* The head of a path. */
typedef struct {
    Profile profile;
    int32_t row;
    int32_t place; /* the number of its run or rectangle */
} Walker;

/* A run on a path. The rows between one and the next are the same as the first of them. */
typedef struct {
    Run run;
    int32_t row;
    int32_t middle; /* the column of M */
} Waypoint;

/* Extends a route that ends on the last waypoint's run, back to that of the first. */
MazedStatus profile_trace(const Metric *metric, const Waypoint *first, const Waypoint *last,
                          StopMeter *meter, MazedRoute *route);

#endif
