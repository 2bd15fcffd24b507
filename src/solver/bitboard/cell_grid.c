#include "solver/bitboard/cell_grid.h"

#include "base/cpu.h"
#include "base/stop.h"
#include "grid/world.h"
#include "solver/four_words.h"

/* The cells among 64 from which a move is possible. */
static inline uint64_t passages(const MazedGrid *grid, Node first, Direction way) {
    return grid_bits(grid, first) & grid_bits(grid, first + direction_offset(grid, way)) &
           ~plane_bits(barred_plane(grid, way), first);
}

/* Interleaves the two halves of each word, the low one at the even places. */
static inline void interleave(FourWords *words) {
    static const uint64_t SWAPPED[] = {0x00000000ffff0000, 0x0000ff000000ff00, 0x00f000f000f000f0,
                                       0x0c0c0c0c0c0c0c0c, 0x2222222222222222};
    UNROLL(5)
    for (int i = 0; i < 5; i++) {
        FourWords change = (*words ^ *words >> (16 >> i)) & SWAPPED[i];
        *words ^= change | change << (16 >> i);
    }
}

/* It takes 63 cells, since a corner needs the side to its right. */
static void double_cells(MazedGrid *doubled, const MazedGrid *grid, MazedCell cell) {
    Node node = grid_node(grid, cell);
    uint64_t inside = bits_up_to(cell.col, grid->cols - 1) & UINT64_MAX >> 1;
    uint64_t open = grid_bits(grid, node) & inside;
    uint64_t right = passages(grid, node, RIGHT) & inside;
    uint64_t down = passages(grid, node, DOWN);
    uint64_t corners = right & down & down >> 1;
    corners &= corners ? passages(grid, node + grid->pitch, RIGHT) : 0;
    down &= inside;
    FourWords words = {(uint32_t)open | right << 32, open >> 32 | right >> 32 << 32,
                       (uint32_t)down | corners << 32, down >> 32 | corners >> 32 << 32};
    interleave(&words);
    Node first = grid_node(doubled, (MazedCell){2 * cell.row, 2 * cell.col});
    UNROLL(4)
    for (int i = 0; i < 4; i++) {
        grid_set_bits(doubled, first + i / 2 * doubled->pitch + i % 2 * 64, words[i]);
    }
}

static MazedStatus build(const Board *board, const MazedContext *context, void **view) {
    const MazedGrid *grid = board->grid;
    MazedGrid *doubled = *view = mazed_grid_new(2 * grid->rows - 1, 2 * grid->cols - 1);
    MazedStatus status = doubled ? MAZED_OK : MAZED_NO_MEMORY;
    StopMeter meter = {.stop = context->stop};
    for (int32_t row = 0; row < grid->rows && status == MAZED_OK; row++) {
        for (int32_t col = 0; col < grid->cols && status == MAZED_OK; col += 63) {
            double_cells(doubled, grid, (MazedCell){row, col});
            status = stop_meter_add(&meter, 1);
        }
    }
    return status;
}

MazedStatus cell_grid(const Board *board, const MazedContext *context, const MazedGrid **grid) {
    static const BoardView VIEW = {build};
    const void *view = board->grid;
    MazedStatus status = board->grid->barred ? board_view(board, &VIEW, context, &view) : MAZED_OK;
    *grid = view;
    return status;
}

void cell_grid_scale_down(const Board *board, MazedRoute *route) {
    if (!board->grid->barred || !route_exists(route)) {
        return;
    }
    route_set_moves(route, board->grid, &board->rules, route->length / 2, 0);
    MazedCell *corners = route->corners.cells;
    size_t count = route->corners.count;
    int32_t odd = 0;
    for (size_t i = 0; i < count; i++) {
        odd |= (corners[i].row | corners[i].col) & 1;
        corners[i] = (MazedCell){corners[i].row >> 1, corners[i].col >> 1};
    }
    if (odd) { /* some may have fallen together, so the list can only shrink */
        route->corners.count = 0;
        for (size_t i = 0; i < count; i++) {
            (void)route_extend(route, corners[i]);
        }
    }
}
