/* A board laid out for jumping. For each straight direction there is a bitmap of the cells that
 * end a jump: walls, and cells where a side opens up past a wall.
 *
 *      # # # . .
 *      > . . 1 .      a jump to the right ends at 1, since a shortest path may turn there
 *
 * Each bitmap is transposed or mirrored so that its direction runs toward higher bits. One scan
 * then serves all four, and a direction is data instead of a branch.
 *
 * On open ground most jumps hit a wall and give nothing. A second bitmap for each direction marks
 * the cells where a diagonal run has to pause: those that end a jump, face a wall, or have a jump
 * that finds a corner. The run passes all others without a scan. */
#ifndef MAZED_SOLVER_JPS_VIEW_H
#define MAZED_SOLVER_JPS_VIEW_H

#include <endian.h>
#include <string.h>

#include "solver/board.h"

/* Where a direction keeps a cell in JumpView.ends, and the opposite one in JumpView.pauses. */
typedef struct {
    int64_t origin;
    int64_t per_row;
    int64_t per_col;
} JumpFrame;

/* A corner is an open cell that touches a wall diagonally, with both cells between them open.
 * Every jump that does not hit a wall ends on one, so a search keeps records for corners alone. */
typedef struct {
    uint64_t bits;   /* the corners among 64 nodes */
    uint32_t before; /* how many precede them */
} CornerWord;

typedef struct {
    JumpFrame frames[STRAIGHT_DIRECTIONS];
    uint64_t *ends; /* little-endian, so that a scan may start at any byte */
    uint64_t *pauses;
    uint32_t corner_count;
    CornerWord corners[];
} JumpView;

/* NULL when out of memory. */
const JumpView *jump_view(const Board *board);

static inline int64_t jump_position(const JumpFrame *frame, MazedCell cell) {
    return frame->origin + cell.row * frame->per_row + cell.col * frame->per_col;
}

/* The moves from `position` to the next cell that ends a jump. */
static inline int64_t jump_length(const JumpView *view, int64_t position) {
    enum { SURE_BITS = 56 };
    for (int64_t next = position + 1;; next += SURE_BITS) {
        uint64_t bits;
        memcpy(&bits, (const char *)view->ends + (next >> 3), sizeof bits);
        bits = le64toh(bits) >> (next & 7);
        if (bits) {
            return next - position + __builtin_ctzll(bits);
        }
    }
}

/* One of the two straight directions beside a diagonal run, at the cell that the run has reached.
 */
typedef struct {
    int64_t position;
    int64_t step;   /* for each move of the run */
    int64_t mirror; /* the sum of a cell's positions in this frame and the opposite one */
} JumpCursor;

static inline JumpCursor jump_cursor(const JumpView *view, Direction way, MazedCell cell,
                                     MazedCell diagonal) {
    const JumpFrame *frame = &view->frames[way];
    return (JumpCursor){jump_position(frame, cell),
                        diagonal.row * frame->per_row + diagonal.col * frame->per_col,
                        frame->origin + view->frames[direction_opposite(way)].origin};
}

/* Moves both cursors along their diagonal to its next pause, and returns the number of moves. */
static inline int32_t jump_to_pause(const JumpView *view, JumpCursor *one, JumpCursor *other) {
    int64_t a = one->mirror - one->position;
    int64_t b = other->mirror - other->position;
    int32_t moves = 0;
    do {
        a -= one->step;
        b -= other->step;
        moves++;
    } while (!((view->pauses[a >> 6] >> (a & 63) | view->pauses[b >> 6] >> (b & 63)) & 1));
    one->position = one->mirror - a;
    other->position = other->mirror - b;
    return moves;
}

static inline bool jump_is_corner(const JumpView *view, Node node) {
    return view->corners[node >> 6].bits >> (node & 63) & 1;
}

/* Numbers the corners from 0. */
static inline uint32_t jump_corner_number(const JumpView *view, Node node) {
    const CornerWord *word = &view->corners[node >> 6];
    return word->before + (uint32_t)__builtin_popcountll(word->bits << 1 << (63 - (node & 63)));
}

#endif
