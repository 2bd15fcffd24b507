/* The moves of a plain board, four at a time: what a node offers each of its neighbours in a search
 * that keeps a label for every node. A wall's label is -INFINITY, which no offer improves on. */
#ifndef MAZED_SOLVER_EXPANSION_NEIGHBOURS_H
#define MAZED_SOLVER_EXPANSION_NEIGHBOURS_H

#include "base/cpu.h"
#include "solver/board.h"
#include "solver/four_words.h"

#if CPU_CAN_BUILD_AVX2
#include <immintrin.h>
#endif

typedef double FourCosts __attribute__((vector_size(32)));

/* Which cell's cost a move pays, and where that is kept. */
typedef enum { PAY_OWN_COST, PAY_NEIGHBOUR_CLASS, PAY_NEIGHBOUR_NUMBER } Payment;

/* A move costs the cell that it enters, which in a backward search is the node's own. */
static inline Payment payment_for(const MazedGrid *grid, bool backward) {
    if (backward || grid_is_uniform(grid)) {
        return PAY_OWN_COST;
    }
    return grid->classes ? PAY_NEIGHBOUR_CLASS : PAY_NEIGHBOUR_NUMBER;
}

/* A bit for each of four words that has its top bit set. */
typedef unsigned TopBits(const FourWords *words);

static inline unsigned top_bits(const FourWords *words) {
    FourWords bits = *words >> 63;
    return (unsigned)(bits[0] | bits[1] << 1 | bits[2] << 2 | bits[3] << 3);
}

CPU_AVX2 static inline unsigned top_bits_with_avx2(const FourWords *words) {
#if CPU_CAN_BUILD_AVX2
    return (unsigned)_mm256_movemask_pd((__m256d)*words);
#else
    return top_bits(words);
#endif
}

/* A loop is compiled once for each mix of these, so that none is tested inside it. */
typedef struct {
    bool diagonal;
    Payment payment;
    TopBits *top_bits;
} NeighbourKind;

/* A move adds to a label its cell's cost times its length, and its slope. Both are by Direction. */
typedef struct {
    FourCosts lengths[2];
    FourCosts slopes[2];
    FourWords one_wall_bars; /* all ones if a wall on one side of a diagonal move bars it */
    FourWords two_walls_bar;
    const MazedGrid *grid;
    Node offsets[ALL_DIRECTIONS];
} Neighbours;

/* A straight move has the length `scale`, and there are no slopes. */
static inline void neighbours_init(Neighbours *neighbours, const Board *board, double scale) {
    *neighbours = (Neighbours){.grid = board->grid};
    neighbours->lengths[0] += scale;
    neighbours->lengths[1] += scale * board->rules.diagonal_cost;
    for (Direction way = DOWN; way <= DOWN_LEFT; way++) {
        neighbours->offsets[way] = direction_offset(board->grid, way);
    }
    neighbours->one_wall_bars |= ~diagonal_passes(board->rules.diagonal, UINT64_MAX, 0);
    neighbours->two_walls_bar |= ~diagonal_passes(board->rules.diagonal, 0, 0);
}

/* All ones where the rule bars a diagonal move, given all ones for each wall on its two sides. */
#define NEIGHBOURS_BAR(neighbours, wall, other)                                                    \
    ((((wall) | (other)) & (neighbours)->one_wall_bars) |                                          \
     ((wall) & (other) & (neighbours)->two_walls_bar))

/* The straight or the diagonal neighbours of a node, from an array whose items `read` reads. */
#define FOUR_AROUND(read, at, pitch, is_diagonal)                                                  \
    ((is_diagonal)                                                                                 \
         ? (FourCosts){read((at) + (pitch) + 1), read((at) - (pitch) + 1), read((at) - (pitch)-1), \
                       read((at) + (pitch)-1)}                                                     \
         : (FourCosts){read((at) + (pitch)), read((at) + 1), read((at) - (pitch)), read((at)-1)})

/* Fills `offers` by Direction, and returns a bit for each that, times `rounding`, is less than the
 * label where it leads. Which they are cannot be predicted, so there is no branch on it. */
SPECIALISED unsigned neighbours_offer(const Neighbours *neighbours, const double *labels, Node node,
                                      double rounding, NeighbourKind kind, double *offers) {
    const MazedGrid *grid = neighbours->grid;
    ptrdiff_t pitch = grid->pitch;
    unsigned gains = 0;
    FourWords barred = {0};
    UNROLL(2)
    for (size_t half = 0; half <= kind.diagonal; half++) {
        FourCosts known = FOUR_AROUND(*, labels + node, pitch, half);
        FourCosts offer = neighbours->lengths[half];
        if (kind.payment == PAY_OWN_COST) {
            offer *= grid_node_cost(grid, node);
        } else if (kind.payment == PAY_NEIGHBOUR_NUMBER) {
            offer *= FOUR_AROUND(*, grid->numbers + node, pitch, half);
        } else {
#define COST_OF_CLASS(class) grid->palette->costs[*(class)]
            offer *= FOUR_AROUND(COST_OF_CLASS, grid->classes + node, pitch, half);
#undef COST_OF_CLASS
        }
        offer += labels[node] + neighbours->slopes[half];
        offer = (FourCosts)((FourWords)offer | barred); /* NaN is less than nothing */
        FourWords wall = (FourWords)(known < 0);
        FourWords next = __builtin_shufflevector(wall, wall, 1, 2, 3, 0);
        barred = NEIGHBOURS_BAR(neighbours, wall, next);
        FourWords gain = (FourWords)(offer * rounding < known);
        memcpy(offers + STRAIGHT_DIRECTIONS * half, &offer, sizeof offer);
        gains |= kind.top_bits(&gain) << STRAIGHT_DIRECTIONS * half;
    }
    return gains;
}

#endif
