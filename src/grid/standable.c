#include "grid/standable.h"

#include <math.h>
#include <string.h>

#include "base/buffer.h"
#include "base/memory.h"
#include "base/stop.h"
#include "grid/box.h"
#include "grid/tolerance.h"

/* A unit's size */

/* These three fold into each node the one `distance` after it. They work in place, as they read
 * ahead. */

static void require_open_ahead(MazedGrid *grid, int64_t distance) {
    for (size_t word = 0; word < grid_word_count(grid); word++) {
        int64_t ahead = (int64_t)word * 64 + distance;
        grid->open[word] &= ahead < grid->node_count ? grid_bits(grid, (Node)ahead) : 0;
    }
}

/* The fixed count lets the compiler compare many classes at once. */
static void take_higher_classes(uint8_t *classes, int64_t count, int64_t distance) {
    enum { AT_ONCE = 64 };
    int64_t node = 0;
    for (; node + AT_ONCE + distance <= count; node += AT_ONCE) {
        uint8_t ahead[AT_ONCE];
        uint8_t *here = classes + node;
        memcpy(ahead, here + distance, sizeof ahead);
        for (int i = 0; i < AT_ONCE; i++) {
            here[i] = ahead[i] > here[i] ? ahead[i] : here[i];
        }
    }
    for (; node + distance < count; node++) {
        uint8_t ahead = classes[node + distance];
        classes[node] = ahead > classes[node] ? ahead : classes[node];
    }
}

static void take_higher_numbers(double *numbers, int64_t count, int64_t distance) {
    for (int64_t node = 0; node + distance < count; node++) {
        double ahead = numbers[node + distance];
        numbers[node] = ahead > numbers[node] ? ahead : numbers[node];
    }
}

/* Renumbers the classes so that a higher one costs more. */
static void sort_classes(MazedGrid *grid) {
    Palette *palette = grid->palette;
    uint8_t ranks[PALETTE_SIZE] = {0};
    double sorted[PALETTE_SIZE] = {0};
    int count = palette->count;
    for (int cell_class = 0; cell_class < count; cell_class++) {
        double cost = palette->costs[cell_class];
        for (int other = 0; other < count; other++) {
            ranks[cell_class] += palette->costs[other] < cost ||
                                 (palette->costs[other] == cost && other < cell_class);
        }
        sorted[ranks[cell_class]] = cost;
    }
    *palette = (Palette){0};
    for (int rank = 0; rank < count; rank++) {
        palette_append(palette, sorted[rank]);
    }
    uint8_t *classes = grid->classes;
    for (Node node = 0, end = grid->node_count; node < end; node++) {
        classes[node] = ranks[classes[node]];
    }
}

/* Makes each node stand for a run of `length`, `step` apart. Each pass doubles the run. The
 * border's walls end a run at the edge. */
static MazedStatus cover_run(MazedGrid *grid, int64_t step, int64_t length, const MazedStop *stop) {
    StopMeter meter = {.stop = stop};
    MazedStatus status = MAZED_OK;
    for (int64_t covered = 1; covered < length && status == MAZED_OK;) {
        int64_t more = covered < length - covered ? covered : length - covered;
        require_open_ahead(grid, more * step);
        if (grid->classes) {
            take_higher_classes(grid->classes, grid->node_count, more * step);
        } else if (grid->numbers) {
            take_higher_numbers(grid->numbers, grid->node_count, more * step);
        }
        covered += more;
        status = stop_meter_add(&meter, grid_word_count(grid));
    }
    return status;
}

static MazedStatus cover_square(MazedGrid *grid, int32_t size, const MazedStop *stop) {
    if (grid_own(grid, GRID_COSTS) != MAZED_OK) {
        return MAZED_NO_MEMORY;
    }
    if (grid->classes) {
        sort_classes(grid);
    }
    MazedStatus status = cover_run(grid, 1, size, stop);
    if (status != MAZED_OK) {
        return status;
    }
    return cover_run(grid, grid->pitch, size, stop);
}

MazedStatus standable_make(const MazedGrid *ground, int32_t size, const MazedStop *stop,
                           MazedGrid **standable) {
    MazedGrid *grid = *standable = mazed_grid_overlay(ground);
    if (!grid) {
        return MAZED_NO_MEMORY;
    }
    MazedClearance clearance = ground->clearance;
    if (size == 1) {
        return clearance_apply(ground, clearance, grid, stop);
    }
    MazedClearance costs_only = {.distance = clearance.distance, .cost = clearance.cost};
    MazedStatus status = clearance_apply(ground, costs_only, grid, stop);
    if (status == MAZED_OK) {
        status = cover_square(grid, size, stop);
    }
    if (status == MAZED_OK) {
        status = clearance_apply(ground, (MazedClearance){.radius = clearance.radius}, grid, stop);
    }
    return status;
}

/* An update cuts a window out of the ground around each cluster of changes, makes that standable,
 * and copies its middle back. */

/* A change joins one of so many of the latest clusters, if it is near. */
enum { RECENT_CLUSTERS = 64 };

/* In cells' worth of work: what a window takes besides its cells, and how many cells a whole grid
 * does in that time if it has no distances to measure. */
enum { WINDOW_WORK = 128, CELLS_PER_WORK = 32 };

typedef struct {
    const MazedGrid *ground;
    int32_t size;
    int32_t reach; /* of the clearance, in cells */
    const MazedStop *stop;
} Update;

/* It overhangs the grid only at an edge that wraps. */
static Box widened(const MazedGrid *grid, Box box, int32_t before, int32_t after) {
    Box wide = {{box.low.row - before, box.low.col - before},
                {box.high.row + after, box.high.col + after}};
    if (!(grid->wrap & MAZED_WRAP_VERTICAL)) {
        wide.low.row = clamp_between(wide.low.row, 0, grid->rows - 1);
        wide.high.row = clamp_between(wide.high.row, 0, grid->rows - 1);
    }
    if (!(grid->wrap & MAZED_WRAP_HORIZONTAL)) {
        wide.low.col = clamp_between(wide.low.col, 0, grid->cols - 1);
        wide.high.col = clamp_between(wide.high.col, 0, grid->cols - 1);
    }
    return wide;
}

/* The places that a cluster of changes affects. */
static Box affected_by(const Update *update, Box cluster) {
    return widened(update->ground, cluster, update->reach + update->size - 1, update->reach);
}

/* The ground on which those depend. */
static Box window_for(const Update *update, Box cluster) {
    return widened(update->ground, affected_by(update, cluster), update->reach,
                   update->reach + update->size - 1);
}

static bool is_near(Box box, MazedCell cell, int32_t gap) {
    return gap_between(box.low.row, box.high.row, cell.row, cell.row) <= gap &&
           gap_between(box.low.col, box.high.col, cell.col, cell.col) <= gap;
}

static void find_clusters(const Update *update, const Node *changed, size_t count,
                          Buffer *clusters) {
    for (size_t i = 0; i < count; i++) {
        MazedCell cell = grid_cell(update->ground, changed[i]);
        Box *boxes = (Box *)clusters->data;
        size_t known = clusters->size / sizeof *boxes;
        size_t oldest = known > RECENT_CLUSTERS ? known - RECENT_CLUSTERS : 0;
        while (known > oldest && !is_near(boxes[known - 1], cell, update->reach + update->size)) {
            known--;
        }
        if (known > oldest) {
            box_add(&boxes[known - 1], cell);
        } else {
            buffer_append(clusters, &(Box){cell, cell}, sizeof(Box));
        }
    }
}

static bool windows_pay(const Update *update, const Box *clusters, size_t count) {
    const MazedGrid *ground = update->ground;
    int64_t work_left = ground->node_count / (ground->clearance.distance > 1 ? 1 : CELLS_PER_WORK);
    for (size_t i = 0; i < count && work_left >= 0; i++) {
        Box window = window_for(update, clusters[i]);
        int64_t rows = window.high.row - window.low.row + 1;
        int64_t cols = window.high.col - window.low.col + 1;
        if (rows > ground->rows || cols > ground->cols) {
            return false;
        }
        work_left -= WINDOW_WORK + rows * cols;
    }
    return work_left >= 0;
}

static MazedStatus copy_cells(const MazedGrid *from, Node source, MazedGrid *to, Node target,
                              int32_t count) {
    uint64_t cells = bits_up_to(1, count);
    uint64_t open = grid_bits(from, source) & cells;
    grid_clear_bits(to, target, cells);
    if (grid_is_uniform(from)) {
        return grid_open_bits(to, target, open, from->min_cost, NULL);
    }
    double costs[64];
    for (int32_t i = 0; i < count; i++) {
        costs[i] = open >> i & 1 ? grid_node_cost(from, source + i) : 0;
    }
    return grid_open_costs(to, target, costs, (size_t)count, NULL);
}

/* Copies the cells of `box` between a grid and its window, whose first cell is at `corner`. One of
 * `grid` and `window` is `to`. */
static MazedStatus copy_box(const MazedGrid *grid, const MazedGrid *window, MazedCell corner,
                            Box box, MazedGrid *to) {
    MazedStatus status = MAZED_OK;
    for (MazedCell at = box.low; at.row <= box.high.row; at.row++) {
        for (at.col = box.low.col; at.col <= box.high.col && status == MAZED_OK;) {
            MazedCell cell = {wrapped(at.row, grid->rows), wrapped(at.col, grid->cols)};
            int32_t count = clamp_between(box.high.col - at.col + 1, 1, grid->cols - cell.col);
            count = count < 64 ? count : 64;
            Node outside = grid_node(grid, cell);
            Node inside = grid_node(window, (MazedCell){at.row - corner.row, at.col - corner.col});
            status = to == window ? copy_cells(grid, outside, to, inside, count)
                                  : copy_cells(window, inside, to, outside, count);
            at.col += count;
        }
    }
    return status;
}

static MazedStatus update_cluster(const Update *update, Box cluster, MazedGrid *standable) {
    Box box = window_for(update, cluster);
    MazedGrid *window =
        mazed_grid_new(box.high.row - box.low.row + 1, box.high.col - box.low.col + 1);
    if (!window) {
        return MAZED_NO_MEMORY;
    }
    window->clearance = update->ground->clearance;
    MazedGrid *fitted = NULL;
    MazedStatus status = copy_box(update->ground, window, box.low, box, window);
    if (status == MAZED_OK) {
        status = standable_make(window, update->size, update->stop, &fitted);
    }
    if (status == MAZED_OK) {
        status = copy_box(standable, fitted, box.low, affected_by(update, cluster), standable);
    }
    mazed_grid_free(fitted);
    mazed_grid_free(window);
    return status;
}

static MazedStatus update_clusters(const Update *update, const Box *clusters, size_t count,
                                   MazedGrid *standable) {
    grid_borrow_world(standable, update->ground);
    MazedStatus status = MAZED_OK;
    for (size_t i = 0; i < count && status == MAZED_OK; i++) {
        status = i > 0 ? stop_check(update->stop) : MAZED_OK;
        if (status == MAZED_OK) {
            status = update_cluster(update, clusters[i], standable);
        }
    }
    return status;
}

MazedStatus standable_update(const MazedGrid *ground, int32_t size, DraftPool *pool,
                             const Node *changed, size_t count, const MazedStop *stop,
                             MazedGrid **standable) {
    double reach = fmax(ground->clearance.radius, ground->clearance.distance) * SQUARE_ROUNDING;
    if (reach + size > ground->rows + ground->cols) {
        return standable_make(ground, size, stop, standable);
    }
    Update update = {ground, size, (int32_t)reach, stop};
    Buffer list = {0};
    find_clusters(&update, changed, count, &list);
    const Box *clusters = (const Box *)list.data;
    size_t cluster_count = list.size / sizeof *clusters;
    MazedStatus status = MAZED_NO_MEMORY;
    *standable = NULL;
    if (!list.failed && !windows_pay(&update, clusters, cluster_count)) {
        status = standable_make(ground, size, stop, standable);
    } else if (!list.failed && (*standable = draft_take(pool))) {
        status = update_clusters(&update, clusters, cluster_count, *standable);
    }
    buffer_free(&list);
    return status;
}
