#include "solver/jps/view.h"

#include <string.h>

#include "base/cpu.h"
#include "solver/four_words.h"
#include "solver/workspace.h"

static const ScratchKey VIEW = {"jump view"};
static const ScratchKey TABLE = {"jump block table"};
static const ScratchKey BLOCKS = {"jump blocks"};

enum { WORK_PER_BLOCK = 64, CACHE_LINE = 64 };

enum { ALWAYS_AFFORDABLE = 32 << 20, AFFORDABLE_PER_NODE = 10 }; /* in bytes */

/* The open bits of a block's lines, with a line of walls on either side. The loops over them have
 * no branches and a fixed length, so that they compile to vector code. */
typedef struct {
    uint64_t before[4];
    union {
        uint64_t open[JUMP_LINES];
        FourWords fours[JUMP_LINES / 4];
    };
    uint64_t after[4];
} Lines;

static void read_rows(Lines *rows, const MazedGrid *grid, MazedCell first) {
    int32_t cols = grid->cols - first.col + 1;
    uint64_t inside = cols < JUMP_LINES ? (UINT64_C(1) << cols) - 1 : UINT64_MAX;
    int32_t count = grid->rows - first.row < JUMP_LAST ? grid->rows - first.row + 1 : JUMP_LINES;
    Node node = grid_node(grid, first) - grid->pitch - 1;
    for (int32_t row = 0; row < count; row++, node += grid->pitch) {
        rows->open[row] = grid_bits(grid, node) & inside;
    }
    for (int32_t row = count; row < JUMP_LINES; row++) {
        rows->open[row] = 0;
    }
}

/* Swaps bit c of line r with bit r of line c, by exchanging ever smaller squares. */
static void transpose(Lines *lines) {
    FourWords *fours = lines->fours;
    uint64_t mask = UINT32_MAX;
#pragma GCC unroll 4
    for (int size = 32; size >= 4; size /= 2) {
#pragma GCC unroll 16
        for (int i = 0; i < JUMP_LINES / 4; i++) {
            if (!(i & size / 4)) {
                FourWords swapped = (fours[i] >> size ^ fours[i + size / 4]) & mask;
                fours[i] ^= swapped << size;
                fours[i + size / 4] ^= swapped;
            }
        }
        mask ^= mask << size / 2;
    }
    for (int i = 0; i < JUMP_LINES / 4; i++) {
        FourWords four = fours[i];
        FourWords swapped = (four >> 2 ^ __builtin_shufflevector(four, four, 2, 3, 0, 1)) &
                            (FourWords){mask, mask, 0, 0};
        four ^= swapped << 2 | __builtin_shufflevector(swapped, swapped, 2, 3, 0, 1);
        swapped = (four >> 1 ^ __builtin_shufflevector(four, four, 1, 0, 3, 2)) &
                  (FourWords){UINT64_MAX / 3, 0, UINT64_MAX / 3, 0};
        fours[i] = four ^ (swapped << 1 | __builtin_shufflevector(swapped, swapped, 1, 0, 3, 2));
    }
}

static void mirror(Lines *restrict to, const Lines *restrict from) {
    for (int line = 0; line < JUMP_LINES; line++) {
        uint64_t bits = from->open[line];
        bits = (bits & 0x5555555555555555) << 1 | (bits >> 1 & 0x5555555555555555);
        bits = (bits & 0x3333333333333333) << 2 | (bits >> 2 & 0x3333333333333333);
        bits = (bits & 0x0f0f0f0f0f0f0f0f) << 4 | (bits >> 4 & 0x0f0f0f0f0f0f0f0f);
        to->open[line] = __builtin_bswap64(bits);
    }
}

/* Marks the ends for a mover toward higher bits, and the pauses for one toward lower bits. */
SPECIALISED void mark_lines(JumpBlock *restrict block, const Lines *restrict lines, Direction way) {
    const uint64_t *padded = (const uint64_t *)lines + 4;
    for (int line = 0; line < JUMP_LINES; line++) {
        uint64_t open = padded[line];
        uint64_t one = padded[line - 1];
        uint64_t other = padded[line + 1];
        uint64_t forth = open & ((one & ~(one << 1)) | (other & ~(other << 1)));
        uint64_t back = open & ((one & ~(one >> 1)) | (other & ~(other >> 1)));
        block->ends[way][line] = ~open | forth;
        /* What lies in the next block is not known, so the way out counts as a turn. Adding a turn
         * to its run of open cells carries to the end of the run. */
        uint64_t turns = back | (open & 1);
        uint64_t found = turns | (open & ~(open + turns));
        block->pauses[direction_opposite(way)][line] = ~(open & open << 1) | found << 1 | turns;
        if (way == RIGHT) {
            block->corners[line] =
                ((forth & open << 1) | (back & open >> 1)) & (UINT64_MAX / 2 - 1);
        }
    }
}

static void build(JumpView *view, JumpBlock *block, MazedCell first) {
    Lines lines;
    Lines mirrored;
    lines.before[3] = lines.after[0] = mirrored.before[3] = mirrored.after[0] = 0;
    read_rows(&lines, view->grid, first);
    mirror(&mirrored, &lines);
    mark_lines(block, &lines, RIGHT);
    mark_lines(block, &mirrored, LEFT);
    transpose(&lines);
    mirror(&mirrored, &lines);
    mark_lines(block, &lines, DOWN);
    mark_lines(block, &mirrored, UP);
    memset(block->followed, 0, sizeof block->followed);
    uint32_t count = view->corner_count;
    for (int row = 1; row < JUMP_LAST; row++) {
        block->first_corner[row] = count + 1;
        count += (uint32_t)__builtin_popcountll(block->corners[row]);
    }
    view->corner_count = count;
}

CPU_AVX2 __attribute__((flatten)) static void build_with_avx2(JumpView *view, JumpBlock *block,
                                                              MazedCell first) {
    build(view, block, first);
}

__attribute__((noinline)) JumpBlock *jump_build_block(JumpView *view, MazedCell cell) {
    MazedCell first = {cell.row - cell.row % JUMP_BLOCK_SIDE,
                       cell.col - cell.col % JUMP_BLOCK_SIDE};
    JumpBlock *block = *jump_block_slot(view, cell) = view->unused++;
    (cpu_uses_avx2() ? build_with_avx2 : build)(view, block, first);
    view->work += WORK_PER_BLOCK;
    return block;
}

/* Where a jump into `next` is known to find nothing, no cell past the line's last end need pause.
 */
static void drop_idle_pauses(JumpBlock *block, const JumpBlock *next, Direction way) {
    for (int line = 1; line < JUMP_LAST; line++) {
        uint64_t may_find = next->pauses[way][line] >> (JUMP_LAST - 1) & 1;
        int past = __builtin_clzll(block->ends[way][line] | 1);
        block->pauses[way][line] &= UINT64_MAX << past | 1 | -may_find;
    }
}

/* Every block on the way remembers the answer, so no line is followed across one twice. */
static int32_t follow(JumpView *view, JumpCursor start, MazedCell cell) {
    Direction way = start.way;
    Node step = DIRECTION_ROW[way] * view->blocks_across + DIRECTION_COL[way];
    MazedCell entry = cell_moved(cell, way, JUMP_LAST - (int32_t)start.position);
    JumpBlock **first = jump_block_slot(view, cell);
    JumpBlock **slot = first;
    int32_t length = 0;
    bool is_news = false;
    for (; !length; entry = cell_moved(entry, way, JUMP_BLOCK_SIDE)) {
        slot += step;
        const JumpBlock *block = *slot ? *slot : jump_build_block(view, entry);
        uint64_t ends = block->ends[way][start.line] >> 2;
        if (ends) {
            length = __builtin_ctzll(ends) + 1;
        } else if (block->followed[way] >> start.line & 1) {
            length = JUMP_BLOCK_SIDE + block->beyond[way][start.line];
        }
    }
    for (; slot != first; slot -= step, length += JUMP_BLOCK_SIDE) {
        JumpBlock *block = slot[-step];
        is_news |= !block->followed[way];
        if (is_news) {
            drop_idle_pauses(block, *slot, way);
        }
        block->followed[way] |= UINT64_C(1) << start.line;
        block->beyond[way][start.line] = length;
    }
    return length - JUMP_BLOCK_SIDE;
}

CPU_AVX2 __attribute__((flatten)) static int32_t follow_with_avx2(JumpView *view, JumpCursor start,
                                                                  MazedCell cell) {
    return follow(view, start, cell);
}

int32_t jump_follow(JumpView *view, MazedCell cell, Direction way) {
    JumpCursor start = jump_cursor_at(view, cell, way);
    return cpu_uses_avx2() ? follow_with_avx2(view, start, cell) : follow(view, start, cell);
}

static size_t blocks_along(int32_t cells) {
    return ((size_t)cells + JUMP_BLOCK_SIDE - 1) / JUMP_BLOCK_SIDE;
}

static size_t view_bytes(const MazedGrid *grid) {
    return blocks_along(grid->rows) * blocks_along(grid->cols) * sizeof(JumpBlock) + CACHE_LINE;
}

bool jump_view_suits(const MazedGrid *grid) {
    return view_bytes(grid) < ALWAYS_AFFORDABLE + (size_t)grid->node_count * AFFORDABLE_PER_NODE;
}

JumpView *jump_view(const Board *board, MazedWorkspace *workspace) {
    const MazedGrid *grid = board->grid;
    JumpView *view = scratch_zeroed(workspace, &VIEW, 1, sizeof *view);
    if (!view || view->board_serial == board->serial) {
        return view;
    }
    *view = (JumpView){.grid = grid, .blocks_across = (int32_t)blocks_along(grid->cols)};
    size_t count = blocks_along(grid->rows) * blocks_along(grid->cols);
    view->blocks = scratch_get(workspace, &TABLE, count, sizeof(JumpBlock *));
    char *room = scratch_get(workspace, &BLOCKS, view_bytes(grid), 1);
    if (!view->blocks || !room) {
        return NULL;
    }
    memset(view->blocks, 0, count * sizeof(JumpBlock *));
    view->unused = (JumpBlock *)(room + -(uintptr_t)room % CACHE_LINE);
    view->board_serial = board->serial;
    return view;
}
