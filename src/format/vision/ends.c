/* A maze's ends are the first of these that it has: two marks, two openings, an opening and a mark,
 * an opening and a centre. Anything else is left unknown, for the request to give. */
#include "format/vision/ends.h"

enum {
    DOORSTEP = 3,           /* in rooms; what lies this near to an opening stands for it */
    SHORTEST_DOORSTEP = 12, /* in pixels; a click may miss by this much in the finest maze */
    WIDEST_MARK = 4,        /* in rooms; more paint in one piece is a zone or a solution */
    MARK_PER_MIDDLE = 4,    /* a mark on a wall moves this fraction of its extent to a corridor */
    CORRIDOR_PER_EDGE = 5,  /* a mark may have a dark edge of this fraction of a corridor */
};

static const double ROUNDNESS = 0.05;    /* how far a disc's share of its box may be from pi/4 */
static const double CENTRAL_ROOM = 0.67; /* its least radius, in corridors; theirs is a half */

static const Opening *opening_beside(const Outline *outline, const Mark *mark) {
    const Opening *nearest = NULL;
    double least = box_extent(mark->box) + DOORSTEP * outline->pitch;
    for (size_t i = 0; i < outline->opening_count; i++) {
        double distance = pixel_distance(outline->openings[i].cell, mark->cell);
        nearest = distance < least ? &outline->openings[i] : nearest;
        least = fmin(least, distance);
    }
    return nearest;
}

Marks marks_of_maze(const Marks *all, const Outline *outline) {
    Marks marks = {0};
    for (size_t i = 0; i < all->count; i++) {
        Mark mark = all->each[i];
        int32_t extent = box_extent(mark.box);
        const Opening *opening = opening_beside(outline, &mark);
        bool is_on_corridor =
            bitmap_nearest(&outline->corridors, box_about(mark.cell, extent / MARK_PER_MIDDLE),
                           mark.cell, &mark.cell);
        if ((is_on_corridor || bitmap_get(&outline->inside, mark.cell)) &&
            boxes_meet(mark.box, outline->box)) {
            marks.each[marks.count] = mark;
            marks.count += extent <= WIDEST_MARK * outline->pitch;
        } else if (opening) {
            mark.cell = opening->cell;
            marks.each[marks.count++] = mark;
        }
    }
    marks_sort_out(&marks);
    return marks;
}

/* How far the outside stays open around an opening: less than half way to any other, so that no
 * route can leave by one and return by the next. */
static int32_t doorstep_reach(const Outline *outline, const Opening *opening) {
    int32_t reach = larger(DOORSTEP * outline->pitch, SHORTEST_DOORSTEP);
    for (const Opening *other = outline->openings;
         other < outline->openings + outline->opening_count; other++) {
        int32_t apart = box_extent(box_between(opening->cell, other->cell));
        reach = other == opening ? reach : smaller(reach, apart / 2 - 2);
    }
    return reach;
}

/* Opens the outside in front of each opening, so that an end may be given there. A doorstep keeps
 * clear of the floor elsewhere, such as the notches of a ragged outline. */
static void lay_doorsteps(Analysis *analysis, const Outline *outline, Bitmap *floor) {
    const Opening *end = outline->openings + outline->opening_count;
    Bitmap steps = bitmap_new(analysis, floor->rows, floor->cols);
    Bitmap elsewhere = bitmap_new(analysis, floor->rows, floor->cols);
    for (const Opening *opening = outline->openings; opening < end; opening++) {
        bitmap_fill(&steps, box_about(opening->cell, doorstep_reach(outline, opening)));
        bitmap_fill(&elsewhere, box_about(opening->cell, opening->clearance + outline->pitch / 2));
    }
    bitmap_invert(&elsewhere);
    bitmap_intersect(&elsewhere, floor);
    bitmap_dilate(analysis, &elsewhere, 1);
    bitmap_subtract(&steps, &elsewhere);
    bitmap_subtract(&steps, &outline->inside);
    for (const Opening *opening = outline->openings; opening < end; opening++) {
        bitmap_fill(&steps, box_about(opening->cell, opening->clearance));
        bitmap_take_region(analysis, &steps, opening->cell, JOIN_SIDES, floor);
    }
    bitmap_free(&steps);
    bitmap_free(&elsewhere);
}

Bitmap floor_of_maze(Analysis *analysis, const Bitmap *walls, const Outline *outline,
                     const Marks *marks) {
    Bitmap floor = bitmap_copy(analysis, &outline->inside);
    bitmap_subtract(&floor, walls);
    lay_doorsteps(analysis, outline, &floor);
    /* Around a mark, only the maze's own walls count: not its dark edge, or a letter on it. */
    Bitmap around = bitmap_new(analysis, floor.rows, floor.cols);
    for (const Mark *mark = marks->each; mark < marks->each + marks->count; mark++) {
        bitmap_put(&floor, mark->cell, true);
        bitmap_fill(&around, box_grown(mark->box, outline->corridor / CORRIDOR_PER_EDGE));
    }
    bitmap_intersect(&around, &outline->corridors);
    bitmap_unite(&floor, &around);
    bitmap_free(&around);
    return floor;
}

/* A maze leads to its centre only if it is round, or has a room there that is wider than a
 * corridor. Of any other with one opening, the exit may just be drawn in an unusual way. */
static bool find_centre(Analysis *analysis, const Outline *outline, const Bitmap *floor,
                        MazedCell *centre) {
    MazedCell middle = bitmap_centroid(&outline->inside);
    Box box = box_grown(outline->box, outline->pitch - outline->corridor);
    double filled = (double)bitmap_count(&outline->inside) / box_area(box);
    bool is_round = fabs(filled - M_PI / 4) < ROUNDNESS &&
                    pixel_distance(middle, box_centre(box)) < outline->corridor;
    bool has_room = !bitmap_has_any(&outline->walls,
                                    box_about(middle, (int32_t)(CENTRAL_ROOM * outline->corridor)));
    if ((!is_round && !has_room) || outline->winding < WINDING_OF_CLEAR) {
        return false;
    }
    /* The middle may lie in a hollow letter or a pillar. */
    Bitmap rest = bitmap_copy(analysis, floor);
    Bitmap reached = bitmap_new(analysis, floor->rows, floor->cols);
    bitmap_take_region(analysis, &rest, outline->openings[0].cell, JOIN_SIDES, &reached);
    bool is_found = bitmap_nearest(&reached, box_about(middle, outline->corridor), middle, centre);
    bitmap_free(&rest);
    bitmap_free(&reached);
    return is_found;
}

Ends ends_of_maze(Analysis *analysis, const Outline *outline, const Marks *marks,
                  const Bitmap *floor) {
    const Mark *mark = marks->each;
    /* Where much of the floor is cut off, two patches of one hue may well be icons in a panel. */
    if (marks->count == 2 && !cell_equal(mark[0].cell, mark[1].cell) &&
        (outline->is_whole || mark[0].hue != mark[1].hue)) {
        return (Ends){ENDS_AT_MARKS, {mark[0].cell, mark[1].cell}};
    }
    MazedCell opening = outline->openings[0].cell;
    if (outline_has_two_ends(outline)) {
        return (Ends){ENDS_AT_OPENINGS, {opening, outline->openings[1].cell}};
    }
    if (outline->opening_count != 1) {
        return (Ends){.kind = ENDS_UNKNOWN};
    }
    if (marks->count == 1 && pixel_distance(opening, mark->cell) > DOORSTEP * outline->pitch) {
        return (Ends){ENDS_AT_OPENING_AND_MARK, {opening, mark->cell}};
    }
    MazedCell centre;
    if (find_centre(analysis, outline, floor, &centre)) {
        return (Ends){ENDS_AT_OPENING_AND_CENTRE, {opening, centre}};
    }
    return (Ends){.kind = ENDS_UNKNOWN};
}
