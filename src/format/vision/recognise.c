/* A picture can be read with either of its tones as the floor, and with or without its faint ink.
 * Each reading is judged by its evidence, and the first that leaves no doubt is taken. The one with
 * more wall comes first: a watermark that is taken for a wall shows as a maze without a solution,
 * but a wall that is missed would give a wrong one. */
#include "format/vision/recognise.h"

#include "format/vision/geometry.h"
#include "grid/grid.h"

/* In pixels. */
enum {
    SMALLEST_DRAWING = 7,  /* a narrower picture has no room to draw a maze in */
    LARGEST_ICON = 48,     /* a crisp picture up to this size is cells, however plain it is */
    NARROWEST_DRAWN = 3,   /* where both walls and corridors are narrower, they are cells */
    NARROWEST_CRACKED = 8, /* narrower corridors cannot be told from cracks */
    WIDE_CORRIDOR = 32,    /* from here on, a crack may be twice as wide */
    LARGEST_GRAIN = 24,    /* in area, once it is smoothed */
    PICTURE_PER_LINE = 64, /* a painted line is at most this fraction of the picture wide */
    WIDEST_LINE = 8,       /* and at most this wide */
};

/* The thickness of walls, in corridors. */
static const double THIN_WALL = 0.67;
static const double THICK_WALL = 1.7;
static const double THICKEST_WALL = 3; /* of any maze that does not show two openings */

static const double WALLED = 0.5; /* a side of the picture with this share of wall has no margin */
static const double KEPT_EDGES = 0.8; /* a reading that keeps less of another's has lost walls */
static const double EDGES_IN_FRAME = 0.25; /* the same, for what is left without a frame */
static const double STRAY_PAINT = 0.125;   /* the share of a stroke's colour that may lie apart */

enum {
    CORRIDOR_PER_GRAIN_HOLE = 6, /* so a gap of up to a third of a corridor is closed */
    SHORTEST_STROKE = 10,        /* in its own widths */
    MARKS_APART = 3,             /* in their own widths; nearer ones are icons in a row */
    MOST_FRAMES = 2,             /* around a maze: a line, and the table under the page */
    PICTURE_PER_TINY_MAZE = 25,  /* a few rooms in less of the picture's area are just a detail */
};

/* What a reading has to show for itself, from the least to the most. */
typedef enum {
    NO_MAZE,
    OPEN_OUTLINE,
    CLOSED_OUTLINE,
    ENDS_APART,
    ENDS_JOINED_IN_PART, /* but much of the floor is cut off */
    ENDS_JOINED,
} Evidence;

typedef struct {
    Evidence evidence;
    SeenMaze seen;
    size_t edge; /* the length of the corridors' sides */
    double winding;
    size_t area;   /* within the outline */
    bool is_whole; /* one region is most of the floor */
    double wall_thickness;
} Candidate;

typedef struct {
    Analysis *analysis;
    const Image *image;
    PixelRules rules;
    Tones tones;
    Paint paint;
} Recogniser;

/* Of the picture's four sides: the least and the greatest share of wall, and how many have any. */
typedef struct {
    double least;
    double most;
    int sides;
} BorderWall;

static BorderWall border_wall(const Bitmap *walls) {
    int32_t counts[4] = {0};
    for (int32_t row = 0; row < walls->rows; row++) {
        counts[0] += bitmap_get(walls, (MazedCell){row, 0});
        counts[1] += bitmap_get(walls, (MazedCell){row, walls->cols - 1});
    }
    for (int32_t col = 0; col < walls->cols; col++) {
        counts[2] += bitmap_get(walls, (MazedCell){0, col});
        counts[3] += bitmap_get(walls, (MazedCell){walls->rows - 1, col});
    }
    BorderWall wall = {.least = 1};
    for (int side = 0; side < 4; side++) {
        double share = (double)counts[side] / larger(side < 2 ? walls->rows : walls->cols, 1);
        wall =
            (BorderWall){fmin(wall.least, share), fmax(wall.most, share), wall.sides + (share > 0)};
    }
    return wall;
}

static bool are_joined(Analysis *analysis, const Bitmap *floor, const MazedCell ends[2]) {
    Bitmap rest = bitmap_copy(analysis, floor);
    bitmap_take_region(analysis, &rest, ends[0], JOIN_SIDES, NULL);
    bool is_reached = bitmap_get(floor, ends[1]) && !bitmap_get(&rest, ends[1]);
    bitmap_free(&rest);
    return is_reached;
}

/* ---- Readings as a maze ---- */

/* In corridors. */
static double wall_thickness(const Outline *outline) {
    return (double)(outline->pitch - outline->corridor) / larger(outline->corridor, 1);
}

/* A logo or a detail of a photo can enclose a few rooms' worth of floor. */
static bool is_too_slight(const Outline *outline, bool is_crisp) {
    bool is_a_detail =
        PICTURE_PER_TINY_MAZE * box_area(outline->box) < box_area(bitmap_box(&outline->inside));
    double thickest = outline->winding < WINDING_OF_SMALL && !is_crisp ? THIN_WALL : THICK_WALL;
    return outline->winding < WINDING_OF_CLEAR &&
           (is_a_detail || wall_thickness(outline) > thickest);
}

/* Maps of caves and rooms have outlines too. Without two openings, a maze must show regular
 * corridors or a margin, and walls that are not much thicker than the corridors. One that fills the
 * picture and has no way in must also be marked or intricate. */
static bool is_maze(const Outline *outline, BorderWall border, size_t mark_count) {
    if (outline->kind != OUTLINE_CLOSED) {
        return outline->kind == OUTLINE_BROKEN && border.most == 0 && outline->is_regular;
    }
    if (outline->opening_count == 2) {
        return true;
    }
    if (!outline->is_regular && border.most > 0) {
        return false;
    }
    if (border.least < WALLED) {
        return wall_thickness(outline) <= THICKEST_WALL;
    }
    return wall_thickness(outline) <= THICK_WALL &&
           (outline->opening_count > 0 || mark_count == 2 ||
            outline->winding >= WINDING_OF_INTRICATE);
}

/* Where the walls reach the picture's edges and two marks are not both within them, the maze has
 * no outer wall. What looks like its outside is corridors too. */
static bool lacks_outer_wall(const Marks *all, const Outline *outline) {
    Marks marks = *all;
    marks_sort_out(&marks);
    return marks.count == 2 && border_wall(&outline->inside).sides >= 3 &&
           !(bitmap_get(&outline->inside, marks.each[0].cell) &&
             bitmap_get(&outline->inside, marks.each[1].cell));
}

/* Ends count only on a floor that dirt, text or lines have not cut into many pieces. To say that
 * there is no way between them, it must have a good many rooms too, and no stray openings. */
static Evidence weigh(const Recogniser *recogniser, const Outline *outline, SeenMaze *seen) {
    bool is_sound = outline->is_whole || outline->has_sibling;
    bool is_fair = outline->is_in_two || recogniser->tones.is_crisp;
    if (seen->ends.kind != ENDS_UNKNOWN && (is_sound || is_fair) &&
        are_joined(recogniser->analysis, &seen->floor, seen->ends.cells)) {
        return is_sound ? ENDS_JOINED : ENDS_JOINED_IN_PART;
    }
    if (seen->ends.kind != ENDS_UNKNOWN && is_fair && outline->winding >= WINDING_OF_CLEAR &&
        outline->opening_count <= 2) {
        return ENDS_APART;
    }
    seen->ends.kind = ENDS_UNKNOWN;
    return outline->kind == OUTLINE_CLOSED ? CLOSED_OUTLINE : OPEN_OUTLINE;
}

static Candidate look(const Recogniser *recogniser, const Bitmap *walls) {
    Analysis *analysis = recogniser->analysis;
    Outline outline = {0};
    outline_find(analysis, walls, &outline);
    BorderWall border = border_wall(walls);
    Marks marks = marks_of_maze(&recogniser->paint.marks, &outline);
    Candidate candidate = {0};
    if (analysis->status == MAZED_OK && is_maze(&outline, border, marks.count) &&
        !is_too_slight(&outline, recogniser->tones.is_crisp) &&
        !lacks_outer_wall(&recogniser->paint.marks, &outline)) {
        SeenMaze seen = {.subject = outline.kind == OUTLINE_CLOSED ? SHOWS_MAZE : SHOWS_OPEN_MAZE,
                         .floor = floor_of_maze(analysis, walls, &outline, &marks),
                         .mark_count = marks.count,
                         .corridor = outline.corridor,
                         .has_margin = border.least < WALLED,
                         .has_sibling = outline.has_sibling,
                         .opening_count = outline.opening_count};
        memcpy(seen.openings, outline.openings, sizeof seen.openings);
        seen.ends = ends_of_maze(analysis, &outline, &marks, &seen.floor);
        candidate = (Candidate){.evidence = weigh(recogniser, &outline, &seen),
                                .edge = bitmap_perimeter(&outline.corridors),
                                .winding = outline.winding,
                                .area = bitmap_count(&outline.inside),
                                .is_whole = outline.is_whole,
                                .wall_thickness = wall_thickness(&outline)};
        candidate.seen = seen;
    }
    outline_free(&outline);
    return candidate;
}

/* Frees the floor of the candidate that is not kept. */
static void keep_if(bool is_better, Candidate *kept, Candidate other) {
    bitmap_free(is_better ? &kept->seen.floor : &other.seen.floor);
    *kept = is_better ? other : *kept;
}

/* An outline without openings may be a frame, with the maze inside it; but little is left of a
 * closed maze without its outer wall. Spends `walls`. */
static Candidate look_through_frames(const Recogniser *recogniser, Bitmap *walls) {
    Candidate best = look(recogniser, walls);
    bool is_shut = best.seen.opening_count == 0 &&
                   (best.seen.subject == SHOWS_MAZE || border_wall(walls).least >= WALLED);
    for (int frames = 0; is_shut && frames < MOST_FRAMES; frames++) {
        outline_erase_frame(recogniser->analysis, walls);
        Candidate inner = look(recogniser, walls);
        size_t openings = inner.seen.opening_count;
        is_shut = inner.seen.subject == SHOWS_MAZE && openings == 0;
        keep_if(inner.evidence >= ENDS_APART && inner.evidence >= best.evidence && openings > 0 &&
                    openings <= 2 && inner.winding >= WINDING_OF_SMALL &&
                    (double)inner.edge > EDGES_IN_FRAME * (double)best.edge &&
                    (inner.seen.mark_count == 2 || best.seen.mark_count != 2),
                &best, inner);
    }
    return best;
}

static Bitmap walls_at(const Recogniser *recogniser, const uint8_t *levels, int threshold,
                       bool floor_is_dark) {
    const Image *image = recogniser->image;
    Bitmap walls =
        bitmap_of_dark(recogniser->analysis, levels, image->rows, image->cols, threshold);
    if (floor_is_dark) {
        bitmap_invert(&walls);
    }
    return walls;
}

/* Paint lies on the floor, between walls. Where taking it away leaves more than a corridor's width
 * without any, it was some of the walls. */
static bool paint_is_of_walls(const Recogniser *recogniser, const Bitmap *other_walls) {
    Analysis *analysis = recogniser->analysis;
    const Bitmap *spread = &recogniser->paint.spread;
    int32_t corridor = outline_corridor_width(other_walls, bitmap_box(other_walls));
    Bitmap between = bitmap_copy(analysis, other_walls);
    bitmap_close(analysis, &between, corridor, false);
    bitmap_intersect(&between, spread);
    bool is_of_walls = 2 * bitmap_perimeter(&between) < bitmap_perimeter(spread) ||
                       bitmap_perimeter(other_walls) < bitmap_perimeter(spread) / 2;
    bitmap_free(&between);
    return is_of_walls;
}

/* How much of a drawing is taken for its walls, from the most to the least. */
typedef enum {
    ALL_INK,     /* all that clearly differs from the floor */
    STRONG_INK,  /* without a watermark, or the grid of squared paper */
    DARKEST_INK, /* without a grey frame, and with only gaps of one pixel closed */
} Ink;

/* How far each one's threshold lies from the walls' level towards the floor's. */
static const double INK_REACH[] = {[ALL_INK] = 0.67, [STRONG_INK] = 0.45, [DARKEST_INK] = 0.3};

/* Smoothing and scanning leave hairline gaps where lines meet, and grain eats wider ones. */
static void seal_cracks(const Recogniser *recogniser, Ink ink, Bitmap *walls) {
    int32_t corridor = outline_corridor_width(walls, bitmap_box(walls));
    if (corridor < NARROWEST_CRACKED) {
        return;
    }
    int32_t radius = recogniser->tones.is_grainy ? corridor / CORRIDOR_PER_GRAIN_HOLE
                     : corridor >= WIDE_CORRIDOR ? 2
                                                 : 1;
    if (ink != DARKEST_INK) {
        bitmap_close(recogniser->analysis, walls, radius, false);
    }
    bitmap_bridge(recogniser->analysis, walls);
}

static Bitmap walls_of_maze(const Recogniser *recogniser, bool floor_is_dark, Ink ink) {
    Analysis *analysis = recogniser->analysis;
    const Tones *tones = &recogniser->tones;
    const Paint *paint = &recogniser->paint;
    const Tone *wall = floor_is_dark ? &tones->bright : &tones->dark;
    int floor = floor_is_dark ? tones->dark.usual : tones->bright.usual;
    int level = ink == ALL_INK ? wall->faint : wall->strong;
    int threshold = (int)(level + (floor - level) * INK_REACH[ink]);
    Bitmap walls = recogniser->rules.threshold_is_given
                       ? walls_at(recogniser, recogniser->image->levels,
                                  recogniser->rules.threshold, floor_is_dark)
                       : walls_at(recogniser, tones->levels, threshold, floor_is_dark);
    paint_erase(analysis, paint, &paint->pixels, floor_is_dark, ink == ALL_INK, &walls);
    if (paint->spread.words && paint_is_of_walls(recogniser, &walls)) {
        bitmap_unite(&walls, &paint->spread);
    }
    if (tones->is_grainy) {
        Regions pieces = bitmap_keep_regions(analysis, &walls, JOIN_CORNERS, LARGEST_GRAIN);
        buffer_free(&pieces.memory);
    }
    seal_cracks(recogniser, ink, &walls);
    return walls;
}

static Candidate look_at_floor(const Recogniser *recogniser, bool floor_is_dark) {
    Candidate best = {0};
    Bitmap last = {0};
    /* Grain would eat through what is left of the walls. */
    Ink least_ink = recogniser->tones.is_grainy ? ALL_INK : DARKEST_INK;
    for (Ink ink = ALL_INK; ink <= least_ink && best.evidence < ENDS_JOINED; ink++) {
        Bitmap walls = walls_of_maze(recogniser, floor_is_dark, ink);
        bool is_new = !bitmap_equal(&walls, &last);
        bitmap_free(&last);
        last = bitmap_copy(recogniser->analysis, &walls);
        Candidate other = is_new ? look_through_frames(recogniser, &walls) : (Candidate){0};
        /* What is missing from a maze whose floor was in one piece can only be walls. */
        bool loses_walls = best.is_whole && (double)other.edge < KEPT_EDGES * (double)best.edge;
        keep_if(other.evidence > best.evidence && !loses_walls, &best, other);
        bitmap_free(&walls);
    }
    bitmap_free(&last);
    best.seen.floor_is_dark = floor_is_dark;
    return best;
}

/* Seen as corridors, the walls of any maze make one too. But it has no openings, or its outline is
 * the margin around the true one. So the floor is dark only on better evidence than for bright. */
static bool is_negative(const Candidate *dark, const Candidate *bright) {
    if (dark->seen.subject != SHOWS_MAZE || !dark->is_whole || dark->wall_thickness > THICK_WALL ||
        dark->seen.opening_count > 2) {
        return false;
    }
    if (dark->evidence <= ENDS_APART && dark->wall_thickness > THIN_WALL) {
        return false;
    }
    return dark->evidence > bright->evidence ||
           (dark->evidence == bright->evidence && dark->area < bright->area);
}

/* Whether most of the painted lines lie on the floor, as a solution does. */
static bool shows_a_solution(const Recogniser *recogniser, const Bitmap *floor) {
    const Bitmap *spread = &recogniser->paint.spread;
    if (!spread->words) {
        return false;
    }
    Bitmap on_floor = bitmap_copy(recogniser->analysis, spread);
    bitmap_intersect(&on_floor, floor);
    bool is_most = bitmap_count(&on_floor) > bitmap_count(spread) / 2;
    bitmap_free(&on_floor);
    return is_most;
}

static Candidate find_maze(const Recogniser *recogniser) {
    PixelRules rules = recogniser->rules;
    Candidate best = look_at_floor(recogniser, rules.floor_is_dark);
    bool is_certain = (best.is_whole && best.wall_thickness <= THIN_WALL) ||
                      (best.evidence == ENDS_JOINED && best.seen.opening_count == 2);
    if (!rules.floor_is_given && !is_certain) {
        Candidate dark = look_at_floor(recogniser, true);
        keep_if(is_negative(&dark, &best), &best, dark);
    }
    /* Someone has found a way, so what bars it may be their paint, fading to the walls' colour. */
    if (best.evidence == ENDS_APART && shows_a_solution(recogniser, &best.seen.floor)) {
        best.seen.ends.kind = ENDS_UNKNOWN;
    }
    return best;
}

/* ---- Readings without an outline ---- */

/* The usual threshold, unless both tones lie to one side of it. Then it is half way between them,
 * unless there is also much that is darker: the pale strokes are then a grid under obstacles. */
static int plain_threshold(const Recogniser *recogniser) {
    const Tones *tones = &recogniser->tones;
    int usual = recogniser->rules.threshold;
    bool parts_tones = tones->dark.strong <= usual && usual < tones->bright.usual;
    bool is_kept = recogniser->rules.threshold_is_given || tones->is_blank || parts_tones ||
                   tones->levels != recogniser->image->levels;
    return is_kept ? usual : (tones->dark.usual + tones->bright.usual) / 2;
}

/* Whether nearly all the pixels are one long stroke, as a solution is however wide its brush. */
static bool is_one_stroke(Analysis *analysis, const Bitmap *pixels) {
    Bitmap main = bitmap_copy(analysis, pixels);
    size_t area = bitmap_count(pixels);
    Regions regions = bitmap_keep_regions(analysis, &main, JOIN_CORNERS,
                                          area - (size_t)(STRAY_PAINT * (double)area));
    double length = (double)bitmap_perimeter(&main) / 2;
    bool is_stroke = regions.count == 1 && length * length >= SHORTEST_STROKE * (double)area;
    buffer_free(&regions.memory);
    bitmap_free(&main);
    return is_stroke;
}

/* Marks and painted lines are open. Painted areas are walls or floor, by their brightness. */
static Bitmap walls_of_plan(const Recogniser *recogniser, bool floor_is_dark) {
    Analysis *analysis = recogniser->analysis;
    const Image *image = recogniser->image;
    const Paint *paint = &recogniser->paint;
    const uint8_t *levels =
        recogniser->rules.threshold_is_given ? image->levels : recogniser->tones.levels;
    Bitmap walls = walls_at(recogniser, levels, plain_threshold(recogniser), floor_is_dark);
    Bitmap open = bitmap_copy(analysis, &paint->pixels);
    if (paint->spread.words && !is_one_stroke(analysis, &paint->spread)) {
        Bitmap no_area = bitmap_copy(analysis, &paint->spread);
        bitmap_invert(&no_area);
        int32_t line = smaller(larger(image->rows, image->cols) / PICTURE_PER_LINE, WIDEST_LINE);
        bitmap_close(analysis, &no_area, line / 2 + 1, false);
        bitmap_intersect(&open, &no_area);
        bitmap_free(&no_area);
    }
    paint_erase(analysis, paint, &open, floor_is_dark, false, &walls);
    bitmap_free(&open);
    return walls;
}

/* The usual width of the floor's strokes, or with `of_walls` the walls'; 0 if there are none. */
static int32_t stroke_width(const Recogniser *recogniser, const Bitmap *walls, bool of_walls) {
    Bitmap around = bitmap_copy(recogniser->analysis, walls);
    if (of_walls) {
        bitmap_invert(&around);
    }
    int32_t width = outline_corridor_width(&around, bitmap_box(&around));
    bitmap_free(&around);
    return width;
}

static bool has_fine_cells(const Recogniser *recogniser, const Bitmap *walls) {
    int32_t corridor = stroke_width(recogniser, walls, false);
    int32_t wall = stroke_width(recogniser, walls, true);
    return (recogniser->tones.is_crisp || recogniser->rules.threshold_is_given) && corridor > 0 &&
           corridor < NARROWEST_DRAWN && wall > 0 && wall < NARROWEST_DRAWN;
}

/* Spends `walls`. With no outline to vouch for them, two marks are ends only where
 * nothing else is coloured, the rest is plain, and there is a way between them that is worth asking
 * for. */
static SeenMaze see_plan(const Recogniser *recogniser, Bitmap walls, bool is_cells) {
    const Tones *tones = &recogniser->tones;
    PixelRules rules = recogniser->rules;
    Marks marks = recogniser->paint.marks;
    marks_sort_out(&marks);
    bool is_plain = tones->is_two_tone || tones->is_crisp || tones->is_blank ||
                    rules.threshold_is_given || rules.floor_is_given;
    SeenMaze seen = {.subject = is_cells   ? SHOWS_CELLS
                                : is_plain ? SHOWS_PLAN
                                           : SHOWS_NO_PLAN,
                     .floor = walls,
                     .floor_is_dark = rules.floor_is_dark,
                     .mark_count = marks.count};
    int32_t bright_width = rules.floor_is_given ? 0 : stroke_width(recogniser, &walls, false);
    int32_t dark_width = bright_width > 0 ? stroke_width(recogniser, &walls, true) : 0;
    seen.may_be_negative = bright_width > 0 && (dark_width == 0 || dark_width > 2 * bright_width) &&
                           bitmap_count(&walls) > image_pixel_count(recogniser->image) / 2;
    /* Marks lie on the floor, so it cannot be much narrower than they are. */
    if (seen.may_be_negative && marks.count == 2 &&
        box_extent(marks.each[0].box) > 2 * bright_width) {
        bitmap_free(&seen.floor);
        seen.floor = walls_of_plan(recogniser, true);
        seen.floor_is_dark = true;
    }
    bitmap_invert(&seen.floor);
    if (marks.count != 2 || seen.subject == SHOWS_NO_PLAN) {
        return seen;
    }
    MazedCell ends[2] = {marks.each[0].cell, marks.each[1].cell};
    bitmap_put(&seen.floor, ends[0], true);
    bitmap_put(&seen.floor, ends[1], true);
    int32_t extent = larger(box_extent(marks.each[0].box), box_extent(marks.each[1].box));
    if (is_cells || (!recogniser->paint.spread.words &&
                     pixel_distance(ends[0], ends[1]) > MARKS_APART * extent &&
                     are_joined(recogniser->analysis, &seen.floor, ends))) {
        seen.ends = (Ends){ENDS_AT_MARKS, {ends[0], ends[1]}};
    }
    return seen;
}

static SeenMaze recognise(const Recogniser *recogniser) {
    const Image *image = recogniser->image;
    Bitmap walls = walls_of_plan(recogniser, recogniser->rules.floor_is_dark);
    bool is_tiny = smaller(image->rows, image->cols) < SMALLEST_DRAWING;
    bool is_fine = has_fine_cells(recogniser, &walls);
    /* Most pictures that programs send are cells, and have wall on each side, so no outside. */
    if (!is_tiny && !recogniser->tones.is_blank && !(is_fine && border_wall(&walls).least > 0)) {
        Candidate maze = find_maze(recogniser);
        if (maze.evidence > NO_MAZE) {
            bitmap_free(&walls);
            return maze.seen;
        }
    }
    bool is_icon = recogniser->tones.is_crisp && larger(image->rows, image->cols) <= LARGEST_ICON;
    return see_plan(recogniser, walls, is_tiny || is_fine || is_icon);
}

SeenMaze recognise_maze(Analysis *analysis, const Image *image, PixelRules rules) {
    Recogniser recogniser = {analysis, image, rules, .tones = tones_measure(analysis, image)};
    paint_find(analysis, image, &recogniser.tones, &recogniser.paint);
    SeenMaze seen = recognise(&recogniser);
    seen.has_paint = recogniser.paint.pixels.words != NULL;
    paint_free(&recogniser.paint);
    tones_free(image, &recogniser.tones);
    return seen;
}
