#include "format/vision/outline.h"

#include <stdlib.h>

#include "format/vision/geometry.h"
#include "grid/grid.h"

enum {
    SAMPLES = 512,         /* of widths, which is plenty for their quartiles */
    LONGEST_CHORD = 4096,  /* in pixels; this bounds the time for a sample */
    SMALLEST_WALL = 3,     /* in pixels; less is dust */
    SMALLEST_FLOOR = 3,    /* in rooms; less is a pocket, such as the inside of a letter */
    NEAREST_OPENINGS = 4,  /* in rooms; two that are nearer may be the sides of one wide opening */
    NARROWEST_SIBLING = 3, /* in rooms; each of several mazes on a page is at least this wide */
    FLOOR_PER_POCKET = 1000, /* in a large maze, a pocket may be this fraction of the floor more */
    MOST_CONTACTS = 4 * MOST_OPENINGS, /* of floor and outside; more, even cracks, are no outline */
};

/* In corridors. */
static const double CRACK = 0.25;       /* a gap in the outline up to this wide is no opening */
static const double SAME_OPENING = 0.8; /* two that are nearer are one */
static const double DISC = 1.125;       /* the radius of the disc that finds the outside */

static const double SHORTEST_PIECE = 1.5; /* of wall, in rooms; shorter ones are letters */

/* Shares of the main piece of wall, or of the box that the walls span. */
static const double LONG_PIECE = 0.25;      /* of its extent; words and arrows are shorter */
static const double INTRICATE_PIECE = 0.33; /* of its runs; the lesser half of a maze has more */
static const double SPANNED = 0.66; /* of the box's area, which a maze's floor reaches over */
static const double SPANNED_BY_SIBLING = 0.08; /* the same, for one of a dozen mazes on a page */

/* Shares of the floor, or of the walls. */
static const double MOST = 0.75; /* in one region: dead pockets and a drawing take the rest */
static const double NEARLY_ALL = 0.875; /* in the two regions of a maze that has no solution */
static const double SOME = 0.125;       /* what has less is a detail, not a part of the maze */

static const double MOST_OPEN_RIM = 0.2; /* the share of a closed outline that may be openings */
static const double SMOOTH_RIM = 1.06;   /* an outline's length over that of its box */
static const double WIDE_DISC = 2.5;     /* in discs; the radius that closes wide openings */

/* The length of the run of equal pixels through `cell`; 0 if an edge of the box ends it. */
static int32_t chord(const Bitmap *bitmap, Box box, MazedCell cell, int down, int right) {
    bool value = bitmap_get(bitmap, cell);
    int32_t length = 1;
    for (int way = -1; way <= 1; way += 2) {
        for (MazedCell at = cell;; length++) {
            at = (MazedCell){at.row + way * down, at.col + way * right};
            if (!cell_equal(box_nearest(&box, at), at) || length > LONGEST_CHORD) {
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
int32_t outline_corridor_width(const Bitmap *walls, Box box) {
    return measure_widths(walls, box, false).lower;
}

static bool is_centred_in(const Region *piece, Box box) {
    return boxes_meet(box_about(box_centre(piece->box), 0), box);
}

/* Of the pieces that are not centred in `except`, which may be NULL. */
static const Region *most_intricate(const Regions *pieces, const Box *except) {
    const Region *best = NULL;
    for (size_t i = 0; i < pieces->count; i++) {
        const Region *piece = &pieces->each[i];
        if ((!best || piece->runs > best->runs) && !(except && is_centred_in(piece, *except))) {
            best = piece;
        }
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

/* Openings and loops cut a maze's walls into pieces. The main ones span a box. With `is_strict`,
 * none counts that stands apart from the others. */
static Box core_box(const Regions *pieces, const Region *main, const Outline *outline,
                    bool is_strict) {
    Box core = main->box;
    for (int round = 0; round < 2; round++) {
        for (const Region *piece = pieces->each; piece < pieces->each + pieces->count; piece++) {
            bool is_long = box_extent(piece->box) > LONG_PIECE * box_extent(core);
            bool is_like_wall = piece->runs > INTRICATE_PIECE * main->runs ||
                                (round == 1 && is_stretch_of_wall(piece, core, outline));
            if (boxes_meet(piece->box, core) ? is_long || is_like_wall
                                             : is_like_wall && !is_strict) {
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
         piece < pieces->each + pieces->count && analysis_go_on(analysis, 1); piece++) {
        if (box_extent(piece->box) < min_extent || !is_centred_in(piece, core)) {
            bitmap_take_region(analysis, walls, piece->seed, JOIN_CORNERS, NULL);
        }
    }
}

/* The pixel of the contact that is farthest from any wall. */
static Opening middle_of(Analysis *analysis, const Bitmap *contact, Box box, const Bitmap *walls) {
    Opening best = {.clearance = -1};
    for (MazedCell cell = {box.low.row, 0};
         analysis_go_on(analysis, (size_t)best.clearance + 1) && bitmap_next(contact, &cell);
         cell.col++) {
        while (best.clearance < box_extent(box) &&
               !bitmap_has_any(walls, box_about(cell, best.clearance + 1))) {
            best = (Opening){cell, best.clearance + 1};
        }
    }
    return best;
}

static void add_opening(Outline *outline, Opening opening) {
    if (2 * opening.clearance + 2 <= CRACK * outline->corridor) {
        return;
    }
    for (Opening *other = outline->openings; other < outline->openings + outline->opening_count;
         other++) {
        if (pixel_distance(other->cell, opening.cell) < SAME_OPENING * outline->corridor) {
            *other = opening.clearance > other->clearance ? opening : *other;
            return;
        }
    }
    outline->openings[outline->opening_count++] = opening;
}

/* Adds those of one region of the floor, unless it has far too many. Returns their length. */
static size_t add_openings(Analysis *analysis, const Bitmap *rim, const Bitmap *floor,
                           Outline *outline) {
    Bitmap contacts = bitmap_copy(analysis, rim);
    bitmap_intersect(&contacts, floor);
    size_t length = bitmap_count(&contacts);
    MazedCell seed = {0};
    for (int seen = 1; outline->opening_count < MOST_OPENINGS && analysis->status == MAZED_OK &&
                       bitmap_next(&contacts, &seed);
         seen++) {
        Bitmap contact = bitmap_new(analysis, rim->rows, rim->cols);
        Region region = bitmap_take_region(analysis, &contacts, seed, JOIN_CORNERS, &contact);
        add_opening(outline, middle_of(analysis, &contact, region.box, &outline->walls));
        bitmap_free(&contact);
        outline->opening_count = seen < MOST_CONTACTS ? outline->opening_count : MOST_OPENINGS;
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

/* The openings are those of the largest region of the floor. If it has fewer than two, the maze
 * may have no solution, and the next region has the other. Returns their length in pixels. */
static size_t find_openings(Analysis *analysis, const Bitmap *rim, const Regions *regions,
                            size_t floor_area, Outline *outline) {
    const Region *main = largest(regions, NULL);
    outline->is_whole = main->area >= MOST * (double)floor_area;
    outline->is_in_two = main->area >= NEARLY_ALL * (double)floor_area;
    outline->box = main->box;
    if (regions->count == 1) {
        return add_openings(analysis, rim, &outline->corridors, outline);
    }
    Bitmap rest = bitmap_copy(analysis, &outline->corridors);
    Bitmap floor = bitmap_new(analysis, rest.rows, rest.cols);
    bitmap_take_region(analysis, &rest, main->seed, JOIN_SIDES, &floor);
    size_t length = add_openings(analysis, rim, &floor, outline);
    const Region *next = largest(regions, main);
    outline->is_in_two = main->area + next->area >= NEARLY_ALL * (double)floor_area;
    outline->has_sibling =
        next->area > main->area / 2 &&
        !boxes_meet(box_grown(next->box, outline->pitch), main->box) &&
        (double)bitmap_count(&outline->corridors) >= NEARLY_ALL * (double)floor_area;
    if (outline->opening_count < 2 && !outline->has_sibling) {
        length += add_openings(analysis, rim, &rest, outline);
        outline->box = next->area > SOME * main->area ? box_union(main->box, next->box) : main->box;
    }
    bitmap_free(&rest);
    bitmap_free(&floor);
    return length;
}

static int in_reading_order(const void *a, const void *b) {
    return reads_before(((const Opening *)a)->cell, ((const Opening *)b)->cell) ? -1 : 1;
}

/* Closes the outside to a disc of that radius, and judges what is left. */
static void trace(Analysis *analysis, int32_t radius, Outline *outline) {
    outline->inside = bitmap_copy(analysis, &outline->walls);
    bitmap_close(analysis, &outline->inside, radius, true);
    outline->corridors = bitmap_copy(analysis, &outline->inside);
    bitmap_subtract(&outline->corridors, &outline->walls);
    size_t floor_area = bitmap_count(&outline->corridors);
    size_t pocket = SMALLEST_FLOOR * (size_t)outline->corridor * (size_t)outline->pitch +
                    floor_area / FLOOR_PER_POCKET;
    Regions regions = bitmap_keep_regions(analysis, &outline->corridors, JOIN_SIDES, pocket);
    if (regions.count > 0 && largest(&regions, NULL)->area >= SOME * (double)floor_area) {
        Bitmap rim = bitmap_rim(analysis, &outline->inside);
        size_t open_length = find_openings(analysis, &rim, &regions, floor_area, outline);
        qsort(outline->openings, outline->opening_count, sizeof(Opening), in_reading_order);
        double winding = outline->winding =
            (double)bitmap_perimeter(&outline->corridors) / box_perimeter(outline->box);
        bool is_closed = outline->opening_count < MOST_OPENINGS &&
                         (double)open_length <= MOST_OPEN_RIM * (double)bitmap_count(&rim);
        if (is_closed &&
            winding >= (outline->opening_count == 2 ? WINDING_OF_TINY : WINDING_OF_SMALL)) {
            outline->kind = OUTLINE_CLOSED;
        } else if (winding >= WINDING_OF_LARGE) {
            outline->kind = OUTLINE_BROKEN;
        }
        bitmap_free(&rim);
    }
    buffer_free(&regions.memory);
}

/* A disc that slips through a wide opening finds several, close together. */
static bool is_plausible(const Outline *outline) {
    const Opening *openings = outline->openings;
    return outline->kind == OUTLINE_CLOSED &&
           (outline->opening_count < 2 ||
            (outline->opening_count == 2 && pixel_distance(openings[0].cell, openings[1].cell) >
                                                NEAREST_OPENINGS * outline->pitch));
}

static bool measure(const Region *main, Outline *outline) {
    Widths widths = measure_widths(&outline->walls, main->box, false);
    if (widths.lower == 0) { /* in a tiny maze, one piece may enclose nothing */
        widths = measure_widths(&outline->walls, bitmap_box(&outline->walls), false);
    }
    outline->corridor = widths.lower;
    outline->pitch =
        widths.lower + larger(measure_widths(&outline->walls, main->box, true).lower, 1);
    /* At a junction, a chord runs through two rooms. */
    outline->is_regular = widths.upper <= 2 * outline->pitch + outline->corridor / 2;
    return outline->corridor > 0 && box_extent(main->box) >= 2 * outline->pitch;
}

/* Frees the outline that is not kept. */
static void keep_better(bool is_better, Outline *kept, Outline other) {
    outline_free(is_better ? kept : &other);
    *kept = is_better ? other : *kept;
}

/* Traces `walls`, which it spends, and takes the result if that is better. */
static void trace_again(Analysis *analysis, Bitmap walls, int32_t radius, Outline *outline) {
    Outline other = {.corridor = outline->corridor,
                     .pitch = outline->pitch,
                     .is_regular = outline->is_regular,
                     .walls = walls};
    trace(analysis, radius, &other);
    bool has_fewer_openings = other.kind == OUTLINE_CLOSED && other.opening_count > 0 &&
                              other.opening_count < outline->opening_count;
    keep_better(other.kind > outline->kind || has_fewer_openings, outline, other);
}

/* Words and arrows in the corners of a round maze's box can pass for pieces of it. */
static void trace_long_pieces(Analysis *analysis, const Regions *pieces, Box core, int32_t radius,
                              Outline *outline) {
    Bitmap walls = bitmap_copy(analysis, &outline->walls);
    drop_captions(analysis, pieces, core, LONG_PIECE * box_extent(core), &walls);
    size_t before = bitmap_count(&outline->walls);
    size_t dropped = before - bitmap_count(&walls);
    if (dropped > 0 && (double)dropped < SOME * (double)before) {
        trace_again(analysis, walls, radius, outline);
    } else {
        bitmap_free(&walls);
    }
}

/* Obstacles that touch one another, and any busy picture, enclose pockets with two ways out. But a
 * maze's floor spans its walls, and is in one or two pieces unless lines are drawn across it; and
 * then its outline is still smooth. */
static void reject_clutter(const Bitmap *dark, Box core, Outline *outline) {
    Box walled =
        box_intersection(box_grown(outline->box, outline->pitch - outline->corridor), core);
    double span = box_area(walled) / box_area(core);
    double raggedness = (double)bitmap_perimeter(&outline->inside) / box_perimeter(core);
    bool has_rooms = smaller(box_height(outline->box), box_width(outline->box)) >=
                     NARROWEST_SIBLING * outline->pitch;
    bool is_maze =
        outline->has_sibling
            ? span >= SPANNED_BY_SIBLING && outline->winding >= WINDING_OF_CLEAR && has_rooms
            : span >= SPANNED && (outline->is_in_two || raggedness < SMOOTH_RIM);
    if (!is_maze ||
        (double)bitmap_perimeter(&outline->corridors) < SOME * (double)bitmap_perimeter(dark)) {
        outline->kind = OUTLINE_NONE;
    }
}

/* A wide arrow parts its opening into two, with a way round its head. */
static void merge_parted_opening(Analysis *analysis, Outline *outline) {
    MazedCell first = outline->openings[0].cell;
    MazedCell second = outline->openings[1].cell;
    if (outline->opening_count != 2 || outline->winding < WINDING_OF_INTRICATE ||
        pixel_distance(first, second) > 2 * outline->pitch) {
        return;
    }
    Bitmap near = bitmap_new(analysis, outline->walls.rows, outline->walls.cols);
    bitmap_fill(&near, box_grown(box_between(first, second), outline->corridor));
    bitmap_intersect(&near, &outline->corridors);
    bitmap_take_region(analysis, &near, first, JOIN_SIDES, NULL);
    outline->opening_count -= !bitmap_get(&near, second);
    bitmap_free(&near);
}

/* Takes an outline that has been measured, and has all the pieces as its walls. */
static void trace_core(Analysis *analysis, const Bitmap *dark, const Regions *pieces, Box core,
                       Outline *outline) {
    int32_t radius = (int32_t)(DISC * outline->corridor) + 1;
    drop_captions(analysis, pieces, core, floor(SHORTEST_PIECE * outline->pitch), &outline->walls);
    trace(analysis, radius, outline);
    if (!is_plausible(outline) && outline->opening_count < MOST_OPENINGS) {
        trace_again(analysis, bitmap_copy(analysis, &outline->walls), (int32_t)(WIDE_DISC * radius),
                    outline);
    }
    if (outline->kind == OUTLINE_CLOSED && outline->opening_count > 2) {
        trace_long_pieces(analysis, pieces, core, radius, outline);
    }
    reject_clutter(dark, core, outline);
    merge_parted_opening(analysis, outline);
}

/* Two openings with no wall between them are the ends of the gap beside a caption. */
static bool is_a_puzzle(const Outline *outline) {
    const Opening *openings = outline->openings;
    return outline->kind == OUTLINE_CLOSED && outline->opening_count <= 2 &&
           (outline->opening_count < 2 ||
            bitmap_has_any(&outline->walls, box_between(openings[0].cell, openings[1].cell)));
}

/* An illustration may be as intricate as the maze beside it, so each of the two main clusters of
 * pieces is traced alone. That is a second chance for any clutter, so it has to be more winding. */
static void trace_clusters(Analysis *analysis, const Bitmap *dark, const Bitmap *walls,
                           const Regions *pieces, Box tried, Outline *outline) {
    const Region *first = most_intricate(pieces, NULL);
    const Region *main = first;
    for (int i = 0; i < 2 && main && main->runs > SOME * first->runs && !is_a_puzzle(outline);
         i++) {
        Outline alone = {.walls = bitmap_copy(analysis, walls)};
        bool is_measured = measure(main, &alone);
        Box core = is_measured ? core_box(pieces, main, &alone, true) : main->box;
        if (is_measured && alone.is_regular && memcmp(&core, &tried, sizeof core) != 0) {
            trace_core(analysis, dark, pieces, core, &alone);
        }
        keep_better(is_a_puzzle(&alone) && alone.is_whole && alone.winding >= WINDING_OF_CLEAR,
                    outline, alone);
        main = most_intricate(pieces, &core);
    }
}

void outline_find(Analysis *analysis, const Bitmap *dark, Outline *outline) {
    Bitmap walls = bitmap_copy(analysis, dark);
    Regions pieces = bitmap_keep_regions(analysis, &walls, JOIN_CORNERS, SMALLEST_WALL);
    const Region *main = most_intricate(&pieces, NULL);
    Box core = {0};
    outline->walls = bitmap_copy(analysis, &walls);
    if (main && measure(main, outline)) {
        core = core_box(&pieces, main, outline, false);
        trace_core(analysis, dark, &pieces, core, outline);
    }
    trace_clusters(analysis, dark, &walls, &pieces, core, outline);
    outline->opening_count = outline->kind == OUTLINE_CLOSED ? outline->opening_count : 0;
    bitmap_free(&walls);
    buffer_free(&pieces.memory);
}

void outline_free(Outline *outline) {
    bitmap_free(&outline->walls);
    bitmap_free(&outline->inside);
    bitmap_free(&outline->corridors);
    *outline = (Outline){0};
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
