/* Directions, and the moves of a plain grid as the tuned solvers see them. All else goes through
 * solver/expansion, which is built on these. */
#ifndef MAZED_GRID_MOVES_H
#define MAZED_GRID_MOVES_H

#include <stdlib.h>

#include "grid/grid.h"
#include "mazed/rules.h"

/* The straight moves come first, in the order that `rat` and `backtracking` promise. */
typedef enum {
    DOWN,
    RIGHT,
    UP,
    LEFT,
    DOWN_RIGHT,
    UP_RIGHT,
    UP_LEFT,
    DOWN_LEFT,
} Direction;

enum { STRAIGHT_DIRECTIONS = 4, ALL_DIRECTIONS = 8 };

/* How a move is made: a Direction, or WAY_LINK plus the number of a link. */
typedef uint32_t Way;

enum { WAY_LINK = ALL_DIRECTIONS };

static const int8_t DIRECTION_ROW[ALL_DIRECTIONS] = {1, 0, -1, 0, 1, -1, -1, 1};
static const int8_t DIRECTION_COL[ALL_DIRECTIONS] = {0, 1, 0, -1, 1, 1, -1, -1};

static inline char way_letter(Way way) {
    return "DRULCEQZJ"[way < WAY_LINK ? way : WAY_LINK];
}

static inline char direction_letter(Direction direction) {
    return way_letter(direction);
}

/* WAY_LINK unless the letter names a Direction. */
static inline Way way_of_letter(char letter) {
    Way way = 0;
    while (way < WAY_LINK && way_letter(way) != letter) {
        way++;
    }
    return way;
}

static inline bool direction_is_diagonal(Direction direction) {
    return direction >= DOWN_RIGHT;
}

static inline Direction direction_opposite(Direction direction) {
    return (Direction)(direction ^ 2);
}

/* `turn_cost` is for 90 degrees. A link, and the move after one, are no turn. */
static inline double turning_cost(double turn_cost, Way from, Way to) {
    static const int EIGHTHS[ALL_DIRECTIONS] = {0, 2, 4, 6, 1, 3, 5, 7};
    if (from >= WAY_LINK || to >= WAY_LINK) {
        return 0;
    }
    int eighths = abs(EIGHTHS[from] - EIGHTHS[to]);
    return turn_cost * (eighths > 4 ? 8 - eighths : eighths) / 2;
}

/* The way from one cell to another in its row, column or diagonal. */
static inline Direction direction_between(MazedCell from, MazedCell to) {
    static const uint8_t BY_SIGNS[3][3] = {
        {UP_LEFT, UP, UP_RIGHT}, {LEFT, DOWN, RIGHT}, {DOWN_LEFT, DOWN, DOWN_RIGHT}};
    return (Direction)BY_SIGNS[1 + (to.row > from.row) - (to.row < from.row)]
                              [1 + (to.col > from.col) - (to.col < from.col)];
}

/* How many moves that takes. */
static inline int32_t moves_between(MazedCell from, MazedCell to) {
    int32_t rows = abs(to.row - from.row);
    int32_t cols = abs(to.col - from.col);
    return rows > cols ? rows : cols;
}

static inline MazedCell cell_step(MazedCell cell, Direction direction) {
    return (MazedCell){cell.row + DIRECTION_ROW[direction], cell.col + DIRECTION_COL[direction]};
}

static inline Node direction_offset(const MazedGrid *grid, Direction direction) {
    return DIRECTION_ROW[direction] * grid->pitch + DIRECTION_COL[direction];
}

/* Where the rule lets a diagonal move pass, given the open bits of the two cells beside it.
 * It works on one move or on 64 at once. */
static inline uint64_t diagonal_passes(MazedDiagonal rule, uint64_t beside, uint64_t other_beside) {
    switch (rule) {
    case MAZED_DIAGONAL_NO_CORNER_CUTTING:
        return beside & other_beside;
    case MAZED_DIAGONAL_CORNER_CUTTING:
        return beside | other_beside;
    case MAZED_DIAGONAL_ALWAYS:
        return UINT64_MAX;
    default:
        return 0;
    }
}

/* The same for the four diagonals of a cell, given a bit for each straight Direction that is open.
 * Diagonal 4 + n lies between straight moves n and n + 1, and is bit n. Higher bits mean nothing.
 */
static inline unsigned diagonals_passing(MazedDiagonal rule, unsigned straight) {
    return (unsigned)diagonal_passes(rule, straight, straight >> 1 | straight << 3);
}

/* A bit for each Direction that the rule allows from an open node. Every move can be reversed. */
static inline unsigned moves_from(const MazedGrid *grid, MazedDiagonal rule, Node node) {
    uint64_t above = grid_bits(grid, node - grid->pitch - 1);
    uint64_t level = grid_bits(grid, node - 1);
    uint64_t below = grid_bits(grid, node + grid->pitch - 1);
    uint64_t straight = (below >> 1 & 1) << DOWN | (level >> 2 & 1) << RIGHT |
                        (above >> 1 & 1) << UP | (level & 1) << LEFT;
    uint64_t ends = (below >> 2 & 1) | (above >> 2 & 1) << 1 | (above & 1) << 2 | (below & 1) << 3;
    uint64_t diagonals = ends & diagonals_passing(rule, (unsigned)straight);
    return (unsigned)(straight | diagonals << DOWN_RIGHT);
}

static inline double move_cost(const MazedGrid *grid, const MazedRules *rules, Direction direction,
                               Node entered) {
    double cost = grid_node_cost(grid, entered);
    return direction_is_diagonal(direction) ? cost * rules->diagonal_cost : cost;
}

/* The cost across open ground of the grid's cheapest terrain. No route costs less. */
static inline double cost_at_least(const MazedGrid *grid, const MazedRules *rules, MazedCell from,
                                   MazedCell to) {
    int32_t longer = moves_between(from, to);
    int32_t shorter = abs(to.row - from.row) + abs(to.col - from.col) - longer;
    double diagonal = rules->diagonal == MAZED_DIAGONAL_NEVER ? 2 : rules->diagonal_cost;
    return grid->min_cost * ((longer - shorter) + shorter * diagonal);
}

/* Whether the two allow the same moves at the same costs. */
bool rules_equal(const MazedRules *a, const MazedRules *b);

#endif
