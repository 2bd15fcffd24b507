/* Finding the outline takes four steps:
 * 1. Measure the corridors and the walls around the most intricate piece of wall.
 * 2. Keep the pieces that belong with that one, and drop captions and arrows.
 * 3. Trace the outside with a disc, and list the places where the floor meets it.
 * 4. Reject the result if its floor is only pockets among clutter. */
#include "format/vision/outline.h"

#include <stdlib.h>

enum {
    SAMPLES = 512,        /* of widths, which is plenty for their quartiles */
    LONGEST_CHORD = 4096, /* in pixels; this bounds the time for a sample */
    SMALLEST_WALL = 3,    /* in pixels; less is dust */
    SMALLEST_FLOOR = 3,   /* in rooms; less is a pocket, such as the inside of a letter */
    WIDEST_ARROW = 2,     /* in rooms; two openings that are nearer may be its two sides */
};

static const double DISC = 1.125; /* in corridors: the radius of the disc that finds the outside */

static const double SHORTEST_PIECE = 1.5;   /* of wall, in rooms; shorter ones are letters */
static const double LONG_PIECE = 0.25;      /* of the maze's extent; words and arrows are shorter */
static const double INTRICATE_PIECE = 0.33; /* of the main piece's runs; half a maze has more */

static const double MOST = 0.75; /* of the floor, in one region: dead pockets take the rest */
static const double NEARLY_ALL = 0.875; /* of it, in the two regions of a maze with no solution */
static const double SPANNED = 0.66;     /* of the walls' box, which a maze's floor reaches over */

static const double MOST_OPEN_RIM = 0.2; /* the share of a closed outline that may be openings */
static const double SMOOTH_RIM = 1.06;   /* an outline's length over that of its box */

/* ---- Widths ---- */

/* The length of the run of equal pixels through `cell`; 0 if an edge of the box ends it. */
static int32_t chord(const Bitmap *bitmap, Box box, MazedCell cell, int down, int right) {
    bool value = bitmap_get(bitmap, cell);
    int32_t length = 1;
    for (int way = -1; way <= 1; way += 2) {
        for (MazedCell at = cell;; length++) {
            at = (MazedCell){at.row + way * down, at.col + way * right};
            if (!box_holds(box, at) || length > LONGEST_CHORD) {
                return 0;
            }
            if (bitmap_get(bitmap, at) != value) {
                break;
            }
        }
    }
    return length;
}

static int ascending(const void *a, const void *b) {
    return *(const int32_t *)a - *(const int32_t *)b;
}

/* Quartiles of the shorter of two chords, through pixels all over the box. */
typedef struct {
    int32_t lower;
    int32_t upper;
} Widths;

static Widths measure_widths(const Bitmap *bitmap, Box box, bool value) {
    int32_t widths[SAMPLES] = {0};
    size_t count = 0;
    for (uint32_t i = 0; i < SAMPLES; i++) {
        MazedCell cell = box_sample(box, i);
        if (bitmap_get(bitmap, cell) != value) {
            continue;
        }
        int32_t across = chord(bitmap, box, cell, 0, 1);
        int32_t down = chord(bitmap, box, cell, 1, 0);
        /* Floor must be enclosed both ways to be a corridor, but a wall may run out of the box. */
        widths[count] = value && (!across || !down) ? across + down : smaller(across, down);
        count += widths[count] > 0;
    }
    qsort(widths, count, sizeof *widths, ascending);
    return (Widths){widths[count / 4], widths[count * 3 / 4]};
}

/* At turns and junctions both chords are long, so the lower quartile is a corridor's width. */
int32_t outline_corridor_width(const Bitmap *walls) {
    return measure_widths(walls, bitmap_box(walls), false).lower;
}

/* False if the walls enclose no floor. */
static bool measure(const Region *main, Outline *outline) {
    Widths widths = measure_widths(&outline->walls, main->box, false);
    outline->corridor = widths.lower;
    outline->pitch =
        widths.lower + larger(measure_widths(&outline->walls, main->box, true).lower, 1);
    /* At a junction, a chord runs through two rooms. */
    outline->is_regular = widths.upper <= 2 * outline->pitch + outline->corridor / 2;
    return outline->corridor > 0;
}

/* ---- The pieces of wall that are the maze ---- */

static const Region *most_intricate(const Regions *pieces) {
    const Region *best = NULL;
    for (size_t i = 0; i < pieces->count; i++) {
        best = !best || pieces->each[i].runs > best->runs ? &pieces->each[i] : best;
    }
    return best;
}

/* A line with few branches that runs along the core, unlike a word or an arrow. */
static bool is_stretch_of_wall(const Region *piece, Box core, const Outline *outline) {
    Box box = piece->box;
    Box near = box_grown(core, 2 * outline->pitch);
    return box_extent(box) >= 2 * outline->pitch &&
           piece->area <= box_perimeter(box) * (outline->pitch - outline->corridor + 1) &&
           box_extent(box_intersection(box, near)) == box_extent(box) &&
           boxes_meet(box, box_grown(core, outline->pitch));
}

/* Openings and loops cut a maze's walls into pieces. The core is the box that they span. With
 * `is_strict`, no piece counts that stands apart from the main one. */
static Box core_box(const Regions *pieces, const Region *main, const Outline *outline,
                    bool is_strict) {
    Box core = main->box;
    for (int round = 0; round < 2; round++) {
        for (const Region *piece = pieces->each; piece < pieces->each + pieces->count; piece++) {
            bool is_like_wall = piece->runs > INTRICATE_PIECE * main->runs ||
                                (round == 1 && is_stretch_of_wall(piece, core, outline));
            if (is_like_wall && (!is_strict || boxes_meet(piece->box, core))) {
                core = box_union(core, piece->box);
            }
        }
    }
    return core;
}

/* Keeps the pieces of wall that are centred in the core, and of `min_extent` at least. */
static void drop_captions(Analysis *analysis, const Regions *pieces, Box core, double min_extent,
                          Bitmap *walls) {
    for (const Region *piece = pieces->each;
         piece < pieces->each + pieces->count && deadline_allows(&analysis->deadline, 1); piece++) {
        if (box_extent(piece->box) < min_extent || !box_holds(core, box_centre(piece->box))) {
            bitmap_take_region(analysis, walls, piece->seed, JOIN_CORNERS, NULL);
        }
    }
}

/* ---- The outside and the openings ---- */

/* The pixel of the contact that is farthest from any wall. */
static Opening middle_of(Analysis *analysis, const Bitmap *contact, Box box, const Bitmap *walls) {
    Opening best = {.clearance = -1};
    for (MazedCell cell = {box.low.row, 0};
         deadline_allows(&analysis->deadline, (size_t)best.clearance + 1) &&
         bitmap_next(contact, &cell);
         cell.col++) {
        while (best.clearance < box_extent(box) &&
               !bitmap_has_any(walls, box_about(cell, best.clearance + 1))) {
            best = (Opening){cell, best.clearance + 1};
        }
    }
    return best;
}

/* Adds one for each stretch of the rim that this floor reaches. Returns their length in pixels. */
static size_t add_openings(Analysis *analysis, const Bitmap *rim, const Bitmap *floor,
                           Outline *outline) {
    Bitmap contacts = bitmap_copy(analysis, rim);
    bitmap_intersect(&contacts, floor);
    size_t length = bitmap_count(&contacts);
    for (MazedCell seed = {0};
         outline->opening_count < MOST_OPENINGS && bitmap_next(&contacts, &seed);) {
        Bitmap contact = bitmap_new(analysis, rim->rows, rim->cols);
        Box box = bitmap_take_region(analysis, &contacts, seed, JOIN_CORNERS, &contact).box;
        outline->openings[outline->opening_count++] =
            middle_of(analysis, &contact, box, &outline->walls);
        bitmap_free(&contact);
    }
    bitmap_free(&contacts);
    return length;
}

static const Region *largest(const Regions *regions, const Region *except) {
    const Region *best = NULL;
    for (size_t i = 0; i < regions->count; i++) {
        const Region *region = &regions->each[i];
        best = region != except && (!best || region->area > best->area) ? region : best;
    }
    return best;
}

static int in_reading_order(const void *a, const void *b) {
    return reads_before(((const Opening *)a)->cell, ((const Opening *)b)->cell) ? -1 : 1;
}

/* The openings are those of the largest region of the floor. If it has fewer than two, the maze
 * may have no solution, and the next region has the other. Returns whether the outline is closed.
 */
static bool find_openings(Analysis *analysis, const Region *main, const Region *next,
                          Outline *outline) {
    Bitmap rim = bitmap_rim(analysis, &outline->inside);
    Bitmap rest = bitmap_copy(analysis, &outline->corridors);
    Bitmap floor = bitmap_new(analysis, rest.rows, rest.cols);
    bitmap_take_region(analysis, &rest, main->seed, JOIN_SIDES, &floor);
    size_t length = add_openings(analysis, &rim, &floor, outline);
    outline->box = main->box;
    if (next && outline->opening_count < 2) {
        length += add_openings(analysis, &rim, &rest, outline);
        outline->box = box_union(main->box, next->box);
    }
    qsort(outline->openings, outline->opening_count, sizeof(Opening), in_reading_order);
    bool is_closed = outline->opening_count < MOST_OPENINGS &&
                     (double)length <= MOST_OPEN_RIM * (double)bitmap_count(&rim);
    bitmap_free(&rim);
    bitmap_free(&rest);
    bitmap_free(&floor);
    return is_closed;
}

/* Completes an outline that has its walls and their measures. */
static void trace(Analysis *analysis, Outline *outline) {
    outline->inside = bitmap_copy(analysis, &outline->walls);
    bitmap_close(analysis, &outline->inside, (int32_t)(DISC * outline->corridor) + 1, true);
    outline->corridors = bitmap_copy(analysis, &outline->inside);
    bitmap_subtract(&outline->corridors, &outline->walls);
    double floor_area = (double)bitmap_count(&outline->corridors);
    size_t pocket = SMALLEST_FLOOR * (size_t)outline->corridor * (size_t)outline->pitch;
    Regions regions = bitmap_keep_regions(analysis, &outline->corridors, JOIN_SIDES, pocket);
    const Region *main = largest(&regions, NULL);
    const Region *next = largest(&regions, main);
    if (main) {
        bool is_closed = find_openings(analysis, main, next, outline);
        double needed = outline->opening_count == 2 ? WINDING_OF_TINY : WINDING_OF_SMALL;
        outline->is_whole = main->area >= MOST * floor_area;
        outline->is_in_two = main->area + (next ? next->area : 0) >= NEARLY_ALL * floor_area;
        outline->winding =
            (double)bitmap_perimeter(&outline->corridors) / box_perimeter(outline->box);
        outline->kind = is_closed && outline->winding >= needed ? OUTLINE_CLOSED
                        : outline->winding >= WINDING_OF_LARGE  ? OUTLINE_BROKEN
                                                                : OUTLINE_NONE;
    }
    buffer_free(&regions.memory);
}

/* ---- Choosing an outline ---- */

/* Obstacles that touch one another, and any busy picture, enclose pockets with two ways out. But a
 * maze's floor spans its walls, and is in one or two pieces unless lines are drawn across it; and
 * then its outline is still smooth. */
static bool is_clutter(const Outline *outline, Box core) {
    Box walled =
        box_intersection(box_grown(outline->box, outline->pitch - outline->corridor), core);
    return box_area(walled) < SPANNED * box_area(core) ||
           (!outline->is_in_two &&
            (double)bitmap_perimeter(&outline->inside) >= SMOOTH_RIM * box_perimeter(core));
}

static Outline outline_of_core(Analysis *analysis, const Bitmap *dark, bool is_strict) {
    Outline outline = {.walls = bitmap_copy(analysis, dark)};
    Regions pieces = bitmap_keep_regions(analysis, &outline.walls, JOIN_CORNERS, SMALLEST_WALL);
    const Region *main = most_intricate(&pieces);
    if (main && measure(main, &outline)) {
        Box core = core_box(&pieces, main, &outline, is_strict);
        double shortest = floor(SHORTEST_PIECE * outline.pitch);
        drop_captions(analysis, &pieces, core,
                      is_strict ? fmax(shortest, LONG_PIECE * box_extent(core)) : shortest,
                      &outline.walls);
        trace(analysis, &outline);
        outline.kind = is_clutter(&outline, core) ? OUTLINE_NONE : outline.kind;
    }
    outline.opening_count = outline.kind == OUTLINE_CLOSED ? outline.opening_count : 0;
    buffer_free(&pieces.memory);
    return outline;
}

bool outline_has_two_ends(const Outline *outline) {
    MazedCell first = outline->openings[0].cell;
    MazedCell second = outline->openings[1].cell;
    return outline->opening_count == 2 &&
           (outline->winding < WINDING_OF_INTRICATE ||
            pixel_distance(first, second) > WIDEST_ARROW * outline->pitch) &&
           bitmap_has_any(&outline->walls, box_between(first, second));
}

static bool is_a_puzzle(const Outline *outline) {
    return outline->kind == OUTLINE_CLOSED &&
           (outline->opening_count < 2 || outline_has_two_ends(outline));
}

/* An illustration may be as intricate as the maze beside it, and words and arrows in the corners of
 * a round maze's box can pass for pieces of it. So there is a second, strict try, with only the
 * long pieces around the main one. That is a second chance for clutter too, so it needs more
 * evidence. */
Outline outline_find(Analysis *analysis, const Bitmap *dark) {
    Outline first = outline_of_core(analysis, dark, false);
    if (is_a_puzzle(&first) || !first.is_regular) {
        return first;
    }
    Outline strict = outline_of_core(analysis, dark, true);
    bool is_better = is_a_puzzle(&strict) && strict.is_whole && strict.winding >= WINDING_OF_CLEAR;
    outline_free(is_better ? &first : &strict);
    return is_better ? strict : first;
}

void outline_free(Outline *outline) {
    bitmap_free(&outline->walls);
    bitmap_free(&outline->inside);
    bitmap_free(&outline->corridors);
}

void outline_erase_frame(Analysis *analysis, Bitmap *dark) {
    Regions regions = bitmap_keep_regions(analysis, dark, JOIN_CORNERS, SMALLEST_WALL);
    const Region *frame = regions.each;
    for (size_t i = 1; i < regions.count; i++) {
        if (box_perimeter(regions.each[i].box) > box_perimeter(frame->box)) {
            frame = &regions.each[i];
        }
    }
    if (regions.count > 0) {
        bitmap_take_region(analysis, dark, frame->seed, JOIN_CORNERS, NULL);
    }
    buffer_free(&regions.memory);
}
