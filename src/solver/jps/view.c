#include "solver/jps/view.h"

#include <string.h>

#include "base/cpu.h"
#include "grid/world.h"
#include "solver/bit_square.h"
#include "solver/workspace.h"

static const ScratchKey VIEW = {"jump view"};
static const ScratchKey TABLE = {"jump block table"};
static const ScratchKey BLOCKS = {"jump blocks"};

enum { WORK_PER_BLOCK = 64, CACHE_LINE = 64 };

enum { CACHED_BLOCKS = 256 };

enum { ALWAYS_AFFORDABLE = 32 << 20, AFFORDABLE_PER_NODE = 10 }; /* in bytes */

/* A plane's bits in a block, with an empty line on either side. The loops over them have no
 * branches and a fixed length, so that they compile to vector code. */
typedef union {
    uint64_t words[JUMP_LINES + 8];
    FourWords fours[JUMP_LINES / 4 + 2];
} Lines;

enum { FIRST_LINE = 4 };

/* A block's planes. The first four are those of barred moves, by Direction. */
enum { PORTALS = STRAIGHT_DIRECTIONS, OPEN, PLANES };

/* Most blocks have no barrier and no portal, and then only OPEN is set. */
typedef struct {
    MazedDiagonal rule;
    bool has_world;
} BlockKind;

/* Returns whether any bit is set. `plane` may be NULL. */
static bool read_rows(Lines *rows, const MazedGrid *grid, const uint64_t *plane, MazedCell first) {
    int32_t cols = grid->cols - first.col + 1;
    uint64_t inside = cols < JUMP_LINES ? (UINT64_C(1) << cols) - 1 : UINT64_MAX;
    int32_t count = grid->rows - first.row < JUMP_LAST ? grid->rows - first.row + 1 : JUMP_LINES;
    count = plane ? count : 0;
    Node node = grid_node(grid, first) - grid->pitch - 1;
    uint64_t any = rows->words[FIRST_LINE - 1] = 0;
    for (int32_t row = 0; row < count; row++, node += grid->pitch) {
        any |= rows->words[FIRST_LINE + row] = plane_bits(plane, node) & inside;
    }
    for (int32_t row = count; row <= JUMP_LINES; row++) {
        rows->words[FIRST_LINE + row] = 0;
    }
    return any;
}

static void transpose(Lines *lines) {
    square_transpose(lines->fours + FIRST_LINE / 4);
}

static void mirror(Lines *restrict to, const Lines *restrict from) {
    to->words[FIRST_LINE - 1] = to->words[FIRST_LINE + JUMP_LINES] = 0;
    for (int line = FIRST_LINE; line < FIRST_LINE + JUMP_LINES; line++) {
        to->words[line] = bits_reversed(from->words[line]);
    }
}

SPECIALISED uint64_t bits_of(const Lines *planes, BlockKind kind, int plane, int line) {
    return plane == OPEN || kind.has_world ? planes[plane].words[FIRST_LINE + line] : 0;
}

/* Each cell gets the bit of the one that follows it, for a unit that moves up or down the bits. */
SPECIALISED uint64_t from_ahead(uint64_t bits, bool upward) {
    return upward ? bits >> 1 : bits << 1;
}

/* The cells of a line at which a jump in direction `way` has to stop: portals, and those where a
 * shortest route may turn. Where corners may be cut, that is beside the last cell of a wall, and
 * otherwise where the move aside could not have been made by a diagonal. */
SPECIALISED uint64_t stops_in(const Lines *planes, BlockKind kind, int line, Direction way,
                              bool upward) {
    uint64_t open = bits_of(planes, kind, OPEN, line);
    uint64_t turns = 0;
    UNROLL(2)
    for (int aside = -1; aside <= 1; aside += 2) {
        uint64_t beside = bits_of(planes, kind, OPEN, line + aside);
        Direction side = (way & 1 ? DOWN : RIGHT) + 1 - aside;
        uint64_t exits = beside & ~bits_of(planes, kind, side, line);
        uint64_t shortcuts = exits & ~bits_of(planes, kind, way, line + aside);
        turns |= kind.rule == MAZED_DIAGONAL_NO_CORNER_CUTTING
                     ? exits & ~from_ahead(shortcuts, !upward)
                     : ~beside & from_ahead(beside, upward);
    }
    turns &= kind.rule == MAZED_DIAGONAL_CORNER_CUTTING ? from_ahead(open, upward) : UINT64_MAX;
    return open & (turns | bits_of(planes, kind, PORTALS, line));
}

/* Marks the ends for a unit that moves toward higher bits, and the pauses for one toward lower
 * bits. `corners`, unless NULL, gets the cells where either of them stops. */
SPECIALISED void mark_lines(JumpBlock *restrict block, const Lines *restrict planes, BlockKind kind,
                            Direction way, uint64_t *restrict corners) {
    Direction back = direction_opposite(way);
    for (int line = 0; line < JUMP_LINES; line++) {
        uint64_t open = bits_of(planes, kind, OPEN, line);
        uint64_t barred_back = bits_of(planes, kind, back, line);
        uint64_t stops = stops_in(planes, kind, line, way, true);
        uint64_t stops_back = stops_in(planes, kind, line, back, false);
        block->ends[way][line] = ~open | bits_of(planes, kind, way, line) << 1 | stops;
        /* What lies in the next block is not known, so the way out counts as a stop. Adding a stop
         * to the run of moves that lead to it carries to the end of the run. */
        uint64_t moves = open & open << 1 & ~barred_back;
        uint64_t targets = stops_back | 1;
        uint64_t found = ((targets & moves >> 1) + (moves >> 1)) ^ moves >> 1;
        block->pauses[back][line] = ~moves | found | targets | barred_back >> 1;
        if (corners) {
            corners[line] = stops | stops_back;
        }
    }
}

/* Marks both directions along the lines. */
SPECIALISED void mark_axis(JumpBlock *block, const Lines *planes, BlockKind kind, Direction way,
                           uint64_t *corners) {
    Lines mirrored[PLANES];
    for (int plane = kind.has_world ? 0 : OPEN; plane < PLANES; plane++) {
        mirror(&mirrored[plane], &planes[plane]);
    }
    mark_lines(block, planes, kind, way, corners);
    mark_lines(block, mirrored, kind, direction_opposite(way), NULL);
}

SPECIALISED void mark_block(JumpBlock *block, Lines *planes, BlockKind kind) {
    /* Then every stop of a vertical jump is one of a horizontal jump too. */
    bool is_symmetric = kind.rule == MAZED_DIAGONAL_NO_CORNER_CUTTING && !kind.has_world;
    Lines more = {0};
    mark_axis(block, planes, kind, RIGHT, block->corners);
    for (int plane = kind.has_world ? 0 : OPEN; plane < PLANES; plane++) {
        transpose(&planes[plane]);
    }
    mark_axis(block, planes, kind, DOWN, is_symmetric ? NULL : more.words + FIRST_LINE);
    if (!is_symmetric) {
        transpose(&more);
    }
    for (int row = 0; row < JUMP_LINES; row++) {
        block->corners[row] |= is_symmetric ? 0 : more.words[FIRST_LINE + row];
        block->corners[row] &= UINT64_MAX / 2 - 1;
    }
}

static void build(JumpView *view, JumpBlock *block, MazedCell first) {
    const MazedGrid *grid = view->grid;
    Lines planes[PLANES];
    BlockKind kind = {.rule = view->rule};
    read_rows(&planes[OPEN], grid, grid->open, first);
    if (grid->barred || view->portals) {
        kind.has_world = read_rows(&planes[PORTALS], grid, view->portals, first);
        for (Direction way = DOWN; way <= LEFT; way++) {
            const uint64_t *barred = grid->barred ? barred_plane(grid, way) : NULL;
            kind.has_world |= read_rows(&planes[way], grid, barred, first);
        }
    }
    if (kind.has_world) {
        mark_block(block, planes, (BlockKind){kind.rule, true});
    } else if (kind.rule == MAZED_DIAGONAL_NO_CORNER_CUTTING) {
        mark_block(block, planes, (BlockKind){MAZED_DIAGONAL_NO_CORNER_CUTTING, false});
    } else {
        mark_block(block, planes, (BlockKind){kind.rule, false});
    }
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
    int32_t length = -1;
    bool is_news = false;
    for (; length < 0; entry = cell_moved(entry, way, JUMP_BLOCK_SIDE)) {
        slot += step;
        const JumpBlock *block = *slot ? *slot : jump_build_block(view, entry);
        uint64_t ends = block->ends[way][start.line] >> 1;
        if (ends) {
            length = __builtin_ctzll(ends);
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

void jump_expect_block(const JumpView *view, MazedCell cell, MazedCell goal) {
    enum { LINES_AT_ONCE = CACHE_LINE / sizeof(uint64_t) };
    const MazedGrid *grid = view->grid;
    JumpBlock **slot = jump_block_slot(view, cell);
    JumpBlock **last = jump_block_slot(view, goal);
    const JumpBlock *block = slot[(last > slot) - (last < slot)];
    for (Direction way = DOWN; way <= LEFT && block; way++) {
        int32_t lines = way == RIGHT || way == LEFT ? grid->rows : grid->cols;
        for (int32_t line = 0; line <= lines && line < JUMP_LINES; line += LINES_AT_ONCE) {
            __builtin_prefetch(&block->ends[way][line], 0, 2);
            __builtin_prefetch(&block->pauses[way][line], 0, 2);
            if (way == RIGHT) {
                __builtin_prefetch(&block->corners[line], 0, 2);
                __builtin_prefetch(&block->first_corner[line], 0, 2);
                __builtin_prefetch(&block->beyond[RIGHT][line], 0, 2);
                __builtin_prefetch(&block->beyond[LEFT][line], 0, 2);
                __builtin_prefetch(block->followed, 0, 2);
            }
        }
    }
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

JumpView *jump_view(const Board *board, const uint64_t *portals, MazedWorkspace *workspace) {
    const MazedGrid *grid = board->grid;
    JumpView *view = scratch_zeroed(workspace, &VIEW, 1, sizeof *view);
    if (!view || view->board_serial == board->serial) {
        return view;
    }
    *view = (JumpView){.grid = grid,
                       .rule = jump_rules(board).diagonal,
                       .portals = portals,
                       .blocks_across = (int32_t)blocks_along(grid->cols)};
    size_t count = blocks_along(grid->rows) * blocks_along(grid->cols);
    view->is_long_strip =
        count > CACHED_BLOCKS && (grid->rows <= JUMP_BLOCK_SIDE || grid->cols <= JUMP_BLOCK_SIDE);
    view->blocks = scratch_get(workspace, &TABLE, count, sizeof(JumpBlock *));
    char *memory = scratch_get(workspace, &BLOCKS, view_bytes(grid), 1);
    if (!view->blocks || !memory) {
        return NULL;
    }
    memset(view->blocks, 0, count * sizeof(JumpBlock *));
    view->unused = (JumpBlock *)(memory + -(uintptr_t)memory % CACHE_LINE);
    view->board_serial = board->serial;
    return view;
}
