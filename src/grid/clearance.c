#include "grid/clearance.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "grid/wall_distance.h"

/* Widening walls by words takes a pass for each cell of the radius. From here on, measuring every
 * cell is quicker. */
enum { WIDEST_DILATION = 48 };

typedef struct {
    const MazedGrid *grid;
    MazedClearance clearance;
    MazedGrid *standable;
    const MazedStop *stop;
} Applying;

static double raised_cost(MazedClearance clearance, double cost, int64_t square) {
    double nearness = 1 - sqrt((double)square) / clearance.distance;
    cost *= 1 + clearance.cost * (nearness > 0 ? nearness : 0);
    return cost < MAZED_MAX_COST ? cost : MAZED_MAX_COST;
}

static MazedStatus apply_to_row(void *data, int32_t row, const int64_t *squares) {
    const Applying *applying = data;
    const MazedGrid *grid = applying->grid;
    MazedClearance clearance = applying->clearance;
    int64_t closed_within = square_within(clearance.radius);
    int64_t raised_within = square_within(clearance.distance);
    MazedStatus status = MAZED_OK;
    for (int32_t col = 0; col < grid->cols && status == MAZED_OK; col += 64) {
        Node first = grid_node(grid, (MazedCell){row, col});
        uint64_t open = grid_bits(applying->standable, first) & bits_up_to(col, grid->cols - 1);
        uint64_t closed = 0;
        size_t count = 0;
        double costs[64];
        for (; open; open &= open - 1) {
            int i = __builtin_ctzll(open);
            int64_t square = squares[col + i];
            closed |= (uint64_t)(square <= closed_within) << i;
            if (square > closed_within && square <= raised_within) {
                double cost = raised_cost(clearance, grid_node_cost(grid, first + i), square);
                while (count < (size_t)i) {
                    costs[count++] = 0;
                }
                costs[count++] = cost;
            }
        }
        grid_clear_bits(applying->standable, first, closed);
        status = grid_open_costs(applying->standable, first, costs, count, applying->stop);
    }
    return status;
}

static void add_walls_of_row(const MazedGrid *grid, int32_t row, uint64_t *walls) {
    for (int32_t col = 0; row >= 0 && row < grid->rows && col < grid->cols; col += 64) {
        *walls++ |= ~grid_bits(grid, grid_node(grid, (MazedCell){row, col})) &
                    bits_up_to(col, grid->cols - 1);
    }
}

/* By a cell on either side. `walls` has a word to spare. */
static void widen(uint64_t *walls, size_t words) {
    uint64_t before = 0;
    for (size_t i = 0; i < words; i++) {
        uint64_t here = walls[i];
        walls[i] = here | here << 1 | here >> 1 | before >> 63 | walls[i + 1] << 63;
        before = here;
    }
}

/* A row's own walls are widened the most, so they go in first, and farther rows join as the disc
 * narrows to their width. */
static MazedStatus dilate_walls(const Applying *applying) {
    const MazedGrid *grid = applying->grid;
    int64_t within = square_within(applying->clearance.radius);
    int32_t reach = (int32_t)sqrt((double)within);
    size_t words = ((size_t)grid->cols + 63) / 64;
    uint64_t *walls = memory_alloc(words + 1, sizeof *walls);
    StopMeter meter = {.stop = applying->stop};
    MazedStatus status = walls ? MAZED_OK : MAZED_NO_MEMORY;
    for (int32_t row = 0; row < grid->rows && status == MAZED_OK; row++) {
        memset(walls, 0, (words + 1) * sizeof *walls);
        add_walls_of_row(grid, row, walls);
        for (int32_t away = 1, width = reach; away <= reach + 1; away++) {
            for (; width > 0 && away * away + width * width > within; width--) {
                widen(walls, words);
            }
            if (away <= reach) {
                add_walls_of_row(grid, row - away, walls);
                add_walls_of_row(grid, row + away, walls);
            }
        }
        for (int32_t col = 0; col < grid->cols; col += 64) {
            grid_clear_bits(applying->standable, grid_node(grid, (MazedCell){row, col}),
                            walls[col / 64] & bits_up_to(col, grid->cols - 1));
        }
        status = stop_meter_add(&meter, words * (size_t)reach);
    }
    memory_free(walls);
    return status;
}

/* A cell's new class follows from its old one and its distance, so each pair is worked out once. */
typedef struct {
    Applying applying;
    int64_t closed_within;
    bool has_raised;                     /* then `standable` owns its costs */
    uint16_t (*classes)[FAR_SQUARE + 1]; /* by old class and square; plus one, or 0 if not known */
} Raising;

static MazedStatus raise_cell(Raising *raising, Node node, uint8_t square, uint16_t *class) {
    const Applying *applying = &raising->applying;
    MazedGrid *standable = applying->standable;
    if (square <= raising->closed_within || square == FAR_SQUARE) {
        bool is_safe = raising->has_raised && standable->classes;
        *class = is_safe ? standable->classes[node] + 1 : 0;
        return MAZED_OK;
    }
    if (!grid_is_open(standable, node)) {
        return MAZED_OK;
    }
    double cost = raised_cost(applying->clearance, grid_node_cost(applying->grid, node), square);
    MazedStatus status = grid_open_bits(standable, node, 1, cost, applying->stop);
    raising->has_raised = true;
    *class = status == MAZED_OK && standable->classes ? standable->classes[node] + 1 : 0;
    return status;
}

static MazedStatus raise_row(void *data, int32_t row, const uint8_t *squares) {
    static const uint8_t ONE_CLASS[8];
    Raising *raising = data;
    const MazedGrid *grid = raising->applying.grid;
    const MazedGrid *standable = raising->applying.standable;
    Node first = grid_node(grid, (MazedCell){row, 0});
    for (int32_t col = 0; col < grid->cols; col += 8) {
        uint64_t eight;
        memcpy(&eight, squares + col, sizeof eight);
        if (eight == 0 || eight == UINT64_MAX) { /* all are walls, or far from any */
            continue;
        }
        const uint8_t *old = grid->classes ? grid->classes + first + col : ONE_CLASS;
        uint8_t *classes = standable->classes;
        for (int32_t i = 0, count = grid->cols - col < 8 ? grid->cols - col : 8; i < count; i++) {
            uint16_t *class = &raising->classes[old[i]][squares[col + i]];
            if (*class && classes) {
                classes[first + col + i] = (uint8_t)(*class - 1);
                continue;
            }
            MazedStatus status = raise_cell(raising, first + col + i, squares[col + i], class);
            if (status != MAZED_OK) {
                return status;
            }
            classes = standable->classes;
        }
    }
    return MAZED_OK;
}

static MazedStatus raise_near_walls(const Applying *applying) {
    const Palette *palette = applying->grid->palette;
    Raising raising = {
        .applying = *applying,
        .closed_within = square_within(applying->clearance.radius),
        .classes = memory_zeroed(palette ? (size_t)palette->count : 1, sizeof *raising.classes)};
    if (!raising.classes) {
        return MAZED_NO_MEMORY;
    }
    MazedStatus status =
        wall_distances_near(applying->grid, (int)square_within(applying->clearance.distance),
                            raise_row, &raising, applying->stop);
    memory_free(raising.classes);
    return status;
}

MazedStatus clearance_apply(const MazedGrid *grid, MazedClearance clearance, MazedGrid *standable,
                            const MazedStop *stop) {
    Applying applying = {grid, clearance, standable, stop};
    bool closes = clearance.radius >= 1;
    bool raises = clearance.distance > clearance.radius;
    if (!closes && clearance.distance <= 1) {
        return MAZED_OK;
    }
    bool raises_classes = square_within(clearance.distance) < FAR_SQUARE && !grid->numbers &&
                          grids_share_costs(grid, standable) && !standable->touched;
    if (grid->wrap || clearance.radius >= WIDEST_DILATION || (raises && !raises_classes)) {
        double reach = fmax(clearance.radius, clearance.distance) + 1;
        return wall_distances(grid, reach, apply_to_row, &applying, stop);
    }
    MazedStatus status = closes ? dilate_walls(&applying) : MAZED_OK;
    if (status != MAZED_OK) {
        return status;
    }
    return raises ? raise_near_walls(&applying) : MAZED_OK;
}
