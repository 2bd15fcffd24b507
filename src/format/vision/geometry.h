/* Measures of boxes of pixels. */
#ifndef MAZED_FORMAT_VISION_GEOMETRY_H
#define MAZED_FORMAT_VISION_GEOMETRY_H

#include <math.h>

#include "grid/box.h"

static inline int32_t smaller(int32_t a, int32_t b) {
    return a < b ? a : b;
}

static inline int32_t larger(int32_t a, int32_t b) {
    return a > b ? a : b;
}

static inline int32_t box_height(Box box) {
    return box.high.row - box.low.row + 1;
}

static inline int32_t box_width(Box box) {
    return box.high.col - box.low.col + 1;
}

static inline double box_area(Box box) {
    return (double)box_height(box) * box_width(box);
}

static inline double box_perimeter(Box box) {
    return 2.0 * (box_height(box) + box_width(box));
}

static inline int32_t box_extent(Box box) {
    return larger(box_height(box), box_width(box));
}

static inline MazedCell box_centre(Box box) {
    return (MazedCell){(box.low.row + box.high.row) / 2, (box.low.col + box.high.col) / 2};
}

static inline Box box_grown(Box box, int32_t by) {
    return (Box){{box.low.row - by, box.low.col - by}, {box.high.row + by, box.high.col + by}};
}

static inline Box box_about(MazedCell cell, int32_t radius) {
    return box_grown((Box){cell, cell}, radius);
}

static inline Box box_union(Box a, Box b) {
    return (Box){{smaller(a.low.row, b.low.row), smaller(a.low.col, b.low.col)},
                 {larger(a.high.row, b.high.row), larger(a.high.col, b.high.col)}};
}

static inline Box box_between(MazedCell a, MazedCell b) {
    return box_union((Box){a, a}, (Box){b, b});
}

/* Its height or width is 0 or less if they do not meet. */
static inline Box box_intersection(Box a, Box b) {
    return (Box){{larger(a.low.row, b.low.row), larger(a.low.col, b.low.col)},
                 {smaller(a.high.row, b.high.row), smaller(a.high.col, b.high.col)}};
}

static inline bool box_holds(Box box, MazedCell cell) {
    return cell.row >= box.low.row && cell.row <= box.high.row && cell.col >= box.low.col &&
           cell.col <= box.high.col;
}

static inline bool boxes_meet(Box a, Box b) {
    Box common = box_intersection(a, b);
    return box_height(common) > 0 && box_width(common) > 0;
}

static inline double pixel_distance(MazedCell a, MazedCell b) {
    return hypot(a.row - b.row, a.col - b.col);
}

static inline bool reads_before(MazedCell a, MazedCell b) {
    return a.row < b.row || (a.row == b.row && a.col < b.col);
}

/* The `index`th of a sequence that covers the box evenly and falls into step with no lattice of
 * walls: Roberts's R2, in fixed point. */
static inline MazedCell box_sample(Box box, uint32_t index) {
    uint64_t down = (uint32_t)(index * 3242174889U);
    uint64_t across = (uint32_t)(index * 2447445414U);
    return (MazedCell){box.low.row + (int32_t)(down * (uint64_t)box_height(box) >> 32),
                       box.low.col + (int32_t)(across * (uint64_t)box_width(box) >> 32)};
}

#endif
