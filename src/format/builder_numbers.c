/* builder_put_numbers(): 64 cells at a time, wherever no value needs looking up. */
#include <math.h>

#include "format/builder.h"
#include "grid/grid.h"

static bool put_number(MazeBuilder *builder, MazedCell cell, double number) {
    const char *word = isnan(number) ? "nan" : number < 0 ? "-inf" : "inf";
    builder->evidence->has_nan |= isnan(number) != 0;
    return builder_put(builder, cell,
                       isfinite(number) ? cell_value_of_number(number)
                                        : cell_value_of_text(word, strlen(word)));
}

static bool are_bits(const double *numbers, size_t count, uint64_t *bits) {
    *bits = 0;
    for (size_t i = 0; i < count; i++) {
        if ((numbers[i] != 0) & (numbers[i] != 1)) {
            return false;
        }
        *bits |= (uint64_t)(numbers[i] == 1) << i;
    }
    return true;
}

/* It is legend_meaning() for an arithmetic legend. Returns a bit for each number that it leaves to
 * that function, with a cost of 0. */
static uint64_t find_costs(const Legend *legend, const double *numbers, size_t count,
                           double *costs) {
    double min = legend->has_range ? legend->min : INFINITY;
    double max = legend->max;
    bool opens_inside = !legend->has_walls;
    bool opens_outside = !legend->has_open;
    bool are_costs = legend->values_are_costs;
    uint64_t odd = 0;
    for (size_t i = 0; i < count; i++) {
        double number = numbers[i];
        bool is_open = ((number >= min) & (number <= max)) ? opens_inside : opens_outside;
        double cost = are_costs ? number : 1;
        bool is_odd = (!(fabs(number) <= MAZED_MAX_COST)) | ((cost > 0) & (cost < MAZED_MIN_COST));
        odd |= (uint64_t)is_odd << i;
        costs[i] = (is_open & !is_odd & (cost > 0)) ? cost : 0;
    }
    return odd;
}

static bool put_word(MazeBuilder *builder, MazedCell first, const double *numbers, size_t count) {
    const Legend *legend = builder->options->legend;
    MazedGrid *grid = builder->maze->grid;
    uint64_t bits;
    if (are_bits(numbers, count, &bits)) {
        return builder_put_bits(builder, first, &bits, count);
    }
    uint64_t singly = bits_up_to(0, (Node)count - 1);
    if (legend_is_arithmetic(legend) && !builder->options->profiles) {
        double costs[64];
        singly = find_costs(legend, numbers, count, costs);
        for (size_t i = 0; i < count && !builder->maze->has_zeros; i++) {
            builder->maze->has_zeros = numbers[i] == 0;
        }
        if (!problem_check(builder->problem, grid_open_costs(grid, grid_node(grid, first), costs,
                                                             count, builder->meter.stop)) ||
            !problem_check(builder->problem, stop_meter_add(&builder->meter, count))) {
            return false;
        }
    }
    for (; singly; singly &= singly - 1) {
        int i = __builtin_ctzll(singly);
        if (!put_number(builder, (MazedCell){first.row, first.col + i}, numbers[i])) {
            return false;
        }
    }
    return true;
}

bool builder_put_numbers(MazeBuilder *builder, MazedCell first, const double *numbers,
                         size_t count) {
    for (size_t done = 0; done < count; done += 64, first.col += 64) {
        if (!put_word(builder, first, numbers + done, count - done < 64 ? count - done : 64)) {
            return false;
        }
    }
    return true;
}
