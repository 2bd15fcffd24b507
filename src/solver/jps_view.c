#include "solver/jps_view.h"

#include "base/memory.h"

/* Swaps bit c of row r with bit r of row c, by exchanging ever smaller blocks. */
static void transpose_block(uint64_t rows[64]) {
    uint64_t mask = UINT32_MAX;
#pragma GCC unroll 6
    for (int size = 32; size > 0; size /= 2) {
        for (int first = 0; first < 64; first += 2 * size) {
            for (int r = first; r < first + size; r++) {
                uint64_t swapped = (rows[r] >> size ^ rows[r + size]) & mask;
                rows[r] ^= swapped << size;
                rows[r + size] ^= swapped;
            }
        }
        mask ^= mask << size / 2;
    }
}

static void copy_block_transposed(MazedGrid *to, const MazedGrid *from, MazedCell first) {
    uint64_t block[64] = {0};
    for (int32_t r = 0; r < 64 && first.row + r < from->rows; r++) {
        block[r] = grid_bits(from, grid_node(from, (MazedCell){first.row + r, first.col}));
    }
    transpose_block(block);
    for (int32_t c = 0; c < 64 && first.col + c < from->cols; c++) {
        Node node = grid_node(to, (MazedCell){first.col + c, first.row});
        to->open[node >> 6] |= block[c] << (node & 63);
        to->open[(node >> 6) + 1] |= block[c] >> 1 >> (63 - (node & 63));
    }
}

/* Only its open bits are set. */
static MazedGrid *transposed(const MazedGrid *grid) {
    MazedGrid *turned = mazed_grid_new(grid->cols, grid->rows);
    for (int32_t row = 0; turned && row < grid->rows; row += 64) {
        for (int32_t col = 0; col < grid->cols; col += 64) {
            copy_block_transposed(turned, grid, (MazedCell){row, col});
        }
    }
    return turned;
}

static uint64_t mirrored(uint64_t bits) {
    bits = (bits & 0x5555555555555555) << 1 | (bits >> 1 & 0x5555555555555555);
    bits = (bits & 0x3333333333333333) << 2 | (bits >> 2 & 0x3333333333333333);
    bits = (bits & 0x0f0f0f0f0f0f0f0f) << 4 | (bits >> 4 & 0x0f0f0f0f0f0f0f0f);
    return __builtin_bswap64(bits);
}

/* Which of 64 nodes, when entered from `behind` (-1 or 1), have a side that has just opened up. */
static inline uint64_t openings(const MazedGrid *grid, Node first, int behind) {
    Node above = first - grid->pitch;
    Node below = first + grid->pitch;
    return (grid_bits(grid, above) & ~grid_bits(grid, above + behind)) |
           (grid_bits(grid, below) & ~grid_bits(grid, below + behind));
}

/* Fills two bitmaps of grid_word_count() words: along the rows, then mirrored for the way back. */
static void mark_ends(uint64_t *ends, const MazedGrid *grid) {
    size_t words = grid_word_count(grid);
    for (size_t w = 0; w < words; w++) {
        uint64_t forth = ~grid->open[w];
        uint64_t back = forth;
        if (grid->open[w]) { /* which also keeps the reads off the rows beyond the border */
            forth |= openings(grid, (Node)(w * 64), -1);
            back |= openings(grid, (Node)(w * 64), 1);
        }
        ends[w] = htole64(forth);
        ends[2 * words - 1 - w] = htole64(mirrored(back));
    }
}

static void mark_corners(JumpView *view, const MazedGrid *grid) {
    view->corner_count = 0;
    for (size_t w = 0; w < grid_word_count(grid); w++) {
        Node first = (Node)(w * 64);
        uint64_t bits = grid->open[w];
        if (bits) {
            bits &= (grid_bits(grid, first - 1) & openings(grid, first, -1)) |
                    (grid_bits(grid, first + 1) & openings(grid, first, 1));
        }
        view->corners[w] = (CornerWord){bits, view->corner_count};
        view->corner_count += (uint32_t)__builtin_popcountll(bits);
    }
}

static JumpFrame frame_mirrored(JumpFrame frame, size_t first_word, size_t words) {
    int64_t last = (int64_t)(2 * (first_word + words) * 64) - 1;
    return (JumpFrame){last - frame.origin, -frame.per_row, -frame.per_col};
}

static JumpView *view_of(const MazedGrid *grid, const MazedGrid *turned) {
    size_t across = grid_word_count(grid);
    size_t down = grid_word_count(turned);
    size_t end_words = 2 * (across + down) + 1; /* a scan reads up to a word past its end */
    JumpView *view = memory_alloc(1, sizeof *view + across * sizeof *view->corners +
                                         end_words * sizeof *view->ends);
    if (!view) {
        return NULL;
    }
    view->ends = (uint64_t *)&view->corners[across];
    mark_ends(view->ends, grid);
    mark_ends(view->ends + 2 * across, turned);
    view->ends[end_words - 1] = 0;
    mark_corners(view, grid);
    view->frames[RIGHT] = (JumpFrame){grid->pitch + 1, grid->pitch, 1};
    view->frames[LEFT] = frame_mirrored(view->frames[RIGHT], 0, across);
    view->frames[DOWN] = (JumpFrame){(int64_t)across * 128 + turned->pitch + 1, 1, turned->pitch};
    view->frames[UP] = frame_mirrored(view->frames[DOWN], 2 * across, down);
    return view;
}

static void *build(const Board *board) {
    MazedGrid *turned = transposed(board->grid);
    JumpView *view = turned ? view_of(board->grid, turned) : NULL;
    mazed_grid_free(turned);
    return view;
}

const JumpView *jump_view(const Board *board) {
    static const BoardView VIEW = {build};
    return board_view(board, &VIEW);
}
