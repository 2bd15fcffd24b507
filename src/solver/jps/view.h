/* A board laid out for jumping. For each straight direction there is a bitmap of the cells that
 * end a jump: those that it cannot enter, portals, and those where a side opens up past a wall.
 *
 *      # # # . .
 *      > . . 1 .      a jump to the right ends at 1, since a shortest path may turn there
 *
 * Each bitmap is transposed or mirrored so that its direction runs toward higher bits. One scan
 * then serves all four, and a direction is data instead of a branch.
 *
 * On open ground most jumps hit a wall and give nothing. A second bitmap for each direction marks
 * the cells where a diagonal run has to pause: those that end a jump, face a wall, or have a jump
 * that may find a corner. The run passes all others without a scan.
 *
 * The bitmaps are made a block at a time, when a search first enters it, and a jump that leaves
 * its block is followed once and remembered. So a search pays for the part of the board that it
 * sees. None of this changes what it finds. */
#ifndef MAZED_SOLVER_JPS_VIEW_H
#define MAZED_SOLVER_JPS_VIEW_H

#include "base/cpu.h"
#include "mazed/context.h"
#include "solver/board.h"

/* A block's own cells have the positions 1 to 62 along each line. 0 and 63 are its neighbours'. */
enum { JUMP_BLOCK_SIDE = 62, JUMP_LINES = 64, JUMP_LAST = JUMP_LINES - 1 };

/* Its arrays are by Direction, and then by line: a row for a horizontal one, or else a column. */
typedef struct {
    uint64_t ends[STRAIGHT_DIRECTIONS][JUMP_LINES];
    uint64_t pauses[STRAIGHT_DIRECTIONS][JUMP_LINES]; /* position p is bit 63 - p */
    /* Every jump that is not blocked ends on a corner, so a search keeps records for those alone.
     */
    uint64_t corners[JUMP_LINES]; /* by row */
    uint32_t first_corner[JUMP_LINES];
    uint64_t followed[STRAIGHT_DIRECTIONS];          /* a bit for each line that has a `beyond` */
    int32_t beyond[STRAIGHT_DIRECTIONS][JUMP_LINES]; /* the moves of a jump from position 63 */
} JumpBlock;

/* It lives in a workspace, until a search of another board there. */
typedef struct {
    const MazedGrid *grid;
    MazedDiagonal rule;
    const uint64_t *portals;
    uint64_t board_serial;
    int32_t blocks_across;
    JumpBlock **blocks; /* row by row; NULL until built */
    JumpBlock *unused;
    bool is_long_strip;    /* one block wide, and too long for the cache */
    uint32_t corner_count; /* in the blocks built so far */
    uint64_t work;         /* done in building, for the caller to collect */
} JumpView;

/* Four-way moves cost the same as diagonals that cost two and cut no corner. */
static inline MazedRules jump_rules(const Board *board) {
    return board->rules.diagonal == MAZED_DIAGONAL_NEVER
               ? (MazedRules){MAZED_DIAGONAL_NO_CORNER_CUTTING, 2, 1}
               : board->rules;
}

/* False for a strip so long and thin that its blocks would waste much memory. */
bool jump_view_suits(const MazedGrid *grid);

/* `portals` are the board's. NULL when out of memory. */
JumpView *jump_view(const Board *board, const uint64_t *portals, MazedWorkspace *workspace);

/* On a long strip the first jump builds every block, and the search then meets them cold, one after
 * another. This starts fetching the one after that of `cell`, on the way to `goal`. */
void jump_expect_block(const JumpView *view, MazedCell cell, MazedCell goal);

/* The slow paths of the functions below. */
JumpBlock *jump_build_block(JumpView *view, MazedCell cell);
int32_t jump_follow(JumpView *view, MazedCell cell, Direction way);

static inline JumpBlock **jump_block_slot(const JumpView *view, MazedCell cell) {
    return &view->blocks[(uint32_t)cell.row / JUMP_BLOCK_SIDE * (uint32_t)view->blocks_across +
                         (uint32_t)cell.col / JUMP_BLOCK_SIDE];
}

static inline JumpBlock *jump_block(JumpView *view, MazedCell cell) {
    JumpBlock *block = *jump_block_slot(view, cell);
    return __builtin_expect(block != NULL, true) ? block : jump_build_block(view, cell);
}

/* Of a row or a column in its block, counted from the top or the left. */
static inline unsigned jump_position(int32_t coordinate) {
    return (uint32_t)coordinate % JUMP_BLOCK_SIDE + 1;
}

/* A cell in the bitmaps of one direction. */
typedef struct {
    JumpBlock *block;
    Direction way;
    bool is_horizontal; /* which the compiler may know where it does not know `way` */
    unsigned line;
    unsigned position;
} JumpCursor;

/* UP and LEFT count from the other side. */
static inline unsigned jump_mirror(Direction way, unsigned position) {
    return position ^ (way >> 1) * JUMP_LAST;
}

static inline JumpCursor jump_cursor(JumpBlock *block, Direction way, bool is_horizontal,
                                     MazedCell cell) {
    return (JumpCursor){block, way, is_horizontal,
                        jump_position(is_horizontal ? cell.row : cell.col),
                        jump_mirror(way, jump_position(is_horizontal ? cell.col : cell.row))};
}

static inline JumpCursor jump_cursor_at(JumpView *view, MazedCell cell, Direction way) {
    return jump_cursor(jump_block(view, cell), way, way == RIGHT || way == LEFT, cell);
}

/* Bit n says whether the cell n moves ahead ends a jump. */
static inline uint64_t jump_ends_ahead(JumpCursor at) {
    return at.block->ends[at.way][at.line] >> at.position;
}

static inline MazedCell cell_moved(MazedCell cell, Direction way, int32_t moves) {
    return (MazedCell){cell.row + moves * DIRECTION_ROW[way],
                       cell.col + moves * DIRECTION_COL[way]};
}

/* Numbers the corners from 1, in an order that depends on earlier searches. 0 for other cells. */
static inline uint32_t jump_corner_in(const JumpBlock *block, unsigned row, unsigned col) {
    uint64_t up_to = block->corners[row] << (JUMP_LAST - col);
    return up_to >> JUMP_LAST ? block->first_corner[row] + (uint32_t)__builtin_popcountll(up_to) - 1
                              : 0;
}

static inline uint32_t jump_corner_at(JumpView *view, MazedCell cell) {
    return jump_corner_in(jump_block(view, cell), jump_position(cell.row), jump_position(cell.col));
}

static inline int32_t jump_length_from(JumpView *view, JumpCursor at, MazedCell cell) {
    uint64_t ends = jump_ends_ahead(at) & ~UINT64_C(1);
    if (ends) {
        return __builtin_ctzll(ends);
    }
    bool is_known = at.block->followed[at.way] >> at.line & 1;
    return JUMP_LAST - (int32_t)at.position +
           (is_known ? at.block->beyond[at.way][at.line] : jump_follow(view, cell, at.way));
}

/* The moves from `cell` to the next one that ends a jump. */
static inline int32_t jump_length(JumpView *view, MazedCell cell, Direction way) {
    return jump_length_from(view, jump_cursor_at(view, cell, way), cell);
}

typedef struct {
    int32_t moves;   /* to a wall, any number from 2 may stand for another */
    uint32_t corner; /* 0 at a wall */
} JumpEnd;

/* `at` is the cursor of `cell`. */
SPECIALISED JumpEnd jump_from(JumpView *view, JumpCursor at, MazedCell cell) {
    uint64_t ends = at.block->ends[at.way][at.line] << 1 >> 2 >> at.position;
    if (ends) {
        unsigned moves = (unsigned)__builtin_ctzll(ends) + 1;
        unsigned end = jump_mirror(at.way, at.position + moves);
        return (JumpEnd){(int32_t)moves, at.is_horizontal ? jump_corner_in(at.block, at.line, end)
                                                          : jump_corner_in(at.block, end, at.line)};
    }
    if (!(at.block->pauses[at.way][at.line] << at.position >> JUMP_LAST)) {
        return (JumpEnd){2, 0};
    }
    int32_t moves = jump_length_from(view, at, cell);
    MazedCell end = cell_moved(cell, at.way, moves);
    return (JumpEnd){moves, grid_cell_is_open(view->grid, end) ? jump_corner_at(view, end) : 0};
}

/* Moves a horizontal and a vertical cursor along their diagonal to its next pause, which is at
 * position 63 at the latest. Returns the number of moves. */
static inline int32_t jump_to_pause(JumpCursor *across, JumpCursor *along, MazedCell diagonal) {
    const uint64_t *row = &across->block->pauses[across->way][across->line];
    const uint64_t *col = &along->block->pauses[along->way][along->line];
    unsigned first = across->position;
    do {
        row += diagonal.row;
        col += diagonal.col;
    } while (!((*row << ++across->position | *col << ++along->position) >> JUMP_LAST));
    across->line = jump_mirror(along->way, along->position);
    along->line = jump_mirror(across->way, across->position);
    return (int32_t)(across->position - first);
}

#endif
