#include "solver/jps/view.h"

#include "base/cpu.h"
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

/* Open cells, among 64, where a side has just opened up for a mover along the row. */
typedef struct {
    uint64_t forth;
    uint64_t back;
} Turns;

static inline Turns turns_in(const MazedGrid *grid, size_t word) {
    uint64_t open = grid->open[word];
    if (!open) { /* which also keeps the reads off the rows beyond the border */
        return (Turns){0, 0};
    }
    Turns turns = {0, 0};
    for (Node side = -grid->pitch, i = 0; i < 2; side = -side, i++) {
        Node first = (Node)(word * 64) + side;
        uint64_t before = grid_bits(grid, first - 1);
        uint64_t after = grid_bits(grid, first + 1);
        uint64_t beside = before >> 1 | after << 1;
        turns.forth |= open & beside & ~before;
        turns.back |= open & beside & ~after;
    }
    return turns;
}

/* The pauses of a mover toward lower bits, taken word by word from the lowest. */
typedef struct {
    uint64_t last_open;
    uint64_t last_found;
} PauseMarker;

static inline uint64_t next_pauses(PauseMarker *marker, uint64_t open, uint64_t turns) {
    /* Adding a turn to its run of open cells carries to the end of the run. */
    uint64_t found = turns | (open & ~(open + turns + (marker->last_found >> 63)));
    uint64_t facing_open = open << 1 | marker->last_open >> 63;
    uint64_t finding = found << 1 | marker->last_found >> 63;
    *marker = (PauseMarker){open, found};
    return ~(open & facing_open) | finding | turns;
}

/* Fills two frames of grid_word_count() words: along the rows, then mirrored. */
static inline void mark_frames(uint64_t *ends, uint64_t *pauses, CornerWord *corners,
                               const MazedGrid *shared) {
    const MazedGrid grid = *shared; /* which no store below can alias */
    size_t words = grid_word_count(&grid);
    uint32_t corner_count = 0;
    PauseMarker marker = {0, 0};
    for (size_t w = 0; w < words; w++) {
        const uint64_t *open = &grid.open[w];
        Turns turns = turns_in(&grid, w);
        ends[w] = htole64(~*open | turns.forth);
        ends[2 * words - 1 - w] = htole64(mirrored(~*open | turns.back));
        pauses[w] = next_pauses(&marker, *open, turns.back);
        if (corners) {
            uint64_t bits = (turns.forth & (*open << 1 | open[-1] >> 63)) |
                            (turns.back & (*open >> 1 | open[1] << 63));
            corners[w] = (CornerWord){bits, corner_count};
            corner_count += (uint32_t)__builtin_popcountll(bits);
        }
    }
    marker = (PauseMarker){0, 0};
    for (size_t w = words; w-- > 0;) {
        uint64_t open = grid.open[w];
        uint64_t turns = open & le64toh(ends[w]);
        pauses[2 * words - 1 - w] =
            next_pauses(&marker, mirrored(open), turns ? mirrored(turns) : 0);
    }
}

static JumpFrame frame_mirrored(JumpFrame frame, size_t first_word, size_t words) {
    int64_t last = (int64_t)(2 * (first_word + words) * 64) - 1;
    return (JumpFrame){last - frame.origin, -frame.per_row, -frame.per_col};
}

static JumpView *view_of(const MazedGrid *grid, const MazedGrid *turned) {
    size_t across = grid_word_count(grid);
    size_t down = grid_word_count(turned);
    size_t words = 2 * (across + down);
    JumpView *view = memory_alloc(1, sizeof *view + across * sizeof *view->corners +
                                         2 * words * sizeof(uint64_t));
    if (!view) {
        return NULL;
    }
    view->ends = (uint64_t *)&view->corners[across];
    view->pauses = view->ends + words; /* a scan may read the first of them, past its end */
    mark_frames(view->ends, view->pauses, view->corners, grid);
    mark_frames(view->ends + 2 * across, view->pauses + 2 * across, NULL, turned);
    const CornerWord *last = &view->corners[across - 1];
    view->corner_count = last->before + (uint32_t)__builtin_popcountll(last->bits);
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

CPU_AVX2 __attribute__((flatten)) static void *build_with_avx2(const Board *board) {
    return build(board);
}

static void *build_for_this_cpu(const Board *board) {
    return cpu_uses_avx2() ? build_with_avx2(board) : build(board);
}

const JumpView *jump_view(const Board *board) {
    static const BoardView VIEW = {build_for_this_cpu};
    return board_view(board, &VIEW);
}
