/* The steps, each of which has a file:
 * 1. tone.c finds the levels of the dark and the bright strokes.
 * 2. paint.c finds marks and drawn solutions, which are no walls.
 * 3. Here, a threshold between the tones gives the walls. That is one reading of the picture.
 * 4. outline.c finds a maze and its openings among those walls.
 * 5. ends.c chooses the ends, and lays the floor.
 *
 * Steps 3 to 5 are repeated with less of the ink, and then with the dark tone as the floor, until a
 * reading leaves no doubt. More wall comes first: a watermark that is taken for a wall shows as a
 * maze without a solution, but a wall that is missed would give a wrong one. If no reading shows a
 * maze, the picture is a plan, in which all that is dark is a wall. */
#include "format/vision/recognise.h"

/* In pixels. */
enum {
    SMALLEST_DRAWING = 7,  /* a narrower picture has no room to draw a maze in */
    LARGEST_ICON = 48,     /* a crisp picture up to this size is cells, however plain it is */
    NARROWEST_DRAWN = 3,   /* where both walls and corridors are narrower, they are cells */
    NARROWEST_CRACKED = 8, /* narrower corridors cannot be told from cracks */
    LARGEST_GRAIN = 24,    /* in area, once it is smoothed */
    PICTURE_PER_LINE = 64, /* a painted line is at most this fraction of the picture wide */
    WIDEST_LINE = 8,       /* and at most this wide */
};

enum {
    CORRIDOR_PER_GRAIN_HOLE = 6, /* so a gap of up to a third of a corridor is closed */
    SHORTEST_STROKE = 10,        /* in its own widths */
    MARKS_APART = 3,             /* in their own widths; nearer ones are icons in a row */
};

static const double THIN_WALL = 0.67; /* in corridors; so thin a tone is the walls beyond doubt */
static const double THICK_WALL = 1.7; /* in corridors; thicker ones may be the rock of a cave */

static const double WALLED = 0.5; /* a side of the picture with this share of wall has no margin */
static const double KEPT_EDGES = 0.8;    /* a reading that keeps less of another's has lost walls */
static const double STRAY_PAINT = 0.125; /* the share of a stroke's colour that may lie apart */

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
    size_t area; /* within the outline */
} Candidate;

typedef struct {
    Analysis *analysis;
    const Image *image;
    PixelRules rules;
    Tones tones;
    Paint paint;
} Recogniser;

/* Of the picture's four sides: the least share of wall, and how many have any. */
typedef struct {
    double least;
    int sides;
} BorderWall;

static BorderWall border_wall(const Bitmap *walls) {
    BorderWall wall = {.least = 1};
    for (int side = 0; side < 4; side++) {
        bool is_row = side < 2;
        int32_t length = is_row ? walls->cols : walls->rows;
        int32_t line = side % 2 ? (is_row ? walls->rows : walls->cols) - 1 : 0;
        double count = 0;
        for (int32_t i = 0; i < length; i++) {
            count += bitmap_get(walls, is_row ? (MazedCell){line, i} : (MazedCell){i, line});
        }
        wall = (BorderWall){fmin(wall.least, count / larger(length, 1)), wall.sides + (count > 0)};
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

/* Logos, caves and floor plans have outlines too, so the less a floor winds, the thinner its walls
 * must be. Without two openings, a maze must also show regular corridors or a margin all round;
 * and if it fills the picture and has no way in, it must be marked or intricate. */
static bool is_maze(const Outline *outline, BorderWall border, size_t mark_count, bool is_crisp) {
    double thickest = outline->winding < WINDING_OF_SMALL && !is_crisp ? THIN_WALL : THICK_WALL;
    if (outline->winding < WINDING_OF_CLEAR && wall_thickness(outline) > thickest) {
        return false;
    }
    if (outline->kind != OUTLINE_CLOSED) {
        return outline->kind == OUTLINE_BROKEN && border.sides == 0 && outline->is_regular;
    }
    if (outline->opening_count == 2) {
        return true;
    }
    if (border.least < WALLED) {
        return outline->is_regular || border.sides == 0;
    }
    return outline->is_regular && wall_thickness(outline) <= THICK_WALL &&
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
    bool has_ends = seen->ends.kind != ENDS_UNKNOWN;
    bool is_clean = outline->is_in_two || recogniser->tones.is_crisp;
    if (has_ends && (outline->is_whole || is_clean) &&
        are_joined(recogniser->analysis, &seen->floor, seen->ends.cells)) {
        return outline->is_whole ? ENDS_JOINED : ENDS_JOINED_IN_PART;
    }
    if (has_ends && is_clean && outline->winding >= WINDING_OF_CLEAR &&
        outline->opening_count <= 2) {
        return ENDS_APART;
    }
    seen->ends.kind = ENDS_UNKNOWN;
    return outline->kind == OUTLINE_CLOSED ? CLOSED_OUTLINE : OPEN_OUTLINE;
}

static Candidate look(const Recogniser *recogniser, const Bitmap *walls) {
    Analysis *analysis = recogniser->analysis;
    Outline outline = outline_find(analysis, walls);
    Marks marks = marks_of_maze(&recogniser->paint.marks, &outline);
    Candidate candidate = {0};
    SeenMaze *seen = &candidate.seen;
    if (is_maze(&outline, border_wall(walls), marks.count, recogniser->tones.is_crisp) &&
        !lacks_outer_wall(&recogniser->paint.marks, &outline)) {
        *seen = (SeenMaze){.subject = SHOWS_MAZE,
                           .floor = floor_of_maze(analysis, walls, &outline, &marks),
                           .mark_count = marks.count};
        seen->ends = ends_of_maze(analysis, &outline, &marks, &seen->floor);
        candidate.evidence = weigh(recogniser, &outline, seen);
        candidate.edge = bitmap_perimeter(&outline.corridors);
        candidate.area = bitmap_count(&outline.inside);
    }
    outline_free(&outline);
    seen->outline = candidate.evidence > NO_MAZE ? outline : (Outline){0};
    return candidate;
}

/* Frees the floor of the candidate that is not kept. */
static void keep_if(bool is_better, Candidate *kept, Candidate other) {
    bitmap_free(is_better ? &kept->seen.floor : &other.seen.floor);
    *kept = is_better ? other : *kept;
}

/* An outline without openings may be a frame. It is, if erasing it from `walls` leaves a maze with
 * a way in, and loses no marks. */
static Candidate look_through_frame(const Recogniser *recogniser, Bitmap *walls) {
    Candidate best = look(recogniser, walls);
    if (best.seen.outline.opening_count == 0 &&
        (best.seen.outline.kind == OUTLINE_CLOSED || border_wall(walls).least >= WALLED)) {
        outline_erase_frame(recogniser->analysis, walls);
        Candidate inner = look(recogniser, walls);
        size_t openings = inner.seen.outline.opening_count;
        keep_if(inner.evidence >= ENDS_APART && inner.evidence >= best.evidence && openings > 0 &&
                    openings <= 2 && inner.seen.outline.winding >= WINDING_OF_SMALL &&
                    (inner.seen.mark_count == 2 || best.seen.mark_count != 2),
                &best, inner);
    }
    return best;
}

/* A threshold that the request gives overrules this one, and applies to the picture as it is. */
static Bitmap walls_at(const Recogniser *recogniser, int threshold, bool floor_is_dark) {
    const Image *image = recogniser->image;
    bool is_given = recogniser->rules.threshold_is_given;
    Bitmap walls = bitmap_of_dark(recogniser->analysis,
                                  is_given ? image->levels : recogniser->tones.levels, image->rows,
                                  image->cols, is_given ? recogniser->rules.threshold : threshold);
    if (floor_is_dark) {
        bitmap_invert(&walls);
    }
    return walls;
}

/* Paint lies on the floor, between walls. Where taking it away leaves more than a corridor's width
 * without any, it was some of the walls. */
static bool paint_is_of_walls(Analysis *analysis, const Bitmap *spread, const Bitmap *other_walls) {
    Bitmap between = bitmap_copy(analysis, other_walls);
    bitmap_close(analysis, &between, outline_corridor_width(other_walls), false);
    bitmap_intersect(&between, spread);
    bool is_of_walls = 2 * bitmap_perimeter(&between) < bitmap_perimeter(spread);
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
    int32_t corridor = outline_corridor_width(walls);
    if (corridor < NARROWEST_CRACKED) {
        return;
    }
    int32_t radius = recogniser->tones.smoothed ? corridor / CORRIDOR_PER_GRAIN_HOLE : 1;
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
    Bitmap walls =
        walls_at(recogniser, (int)(level + (floor - level) * INK_REACH[ink]), floor_is_dark);
    paint_erase(analysis, paint, &paint->pixels, floor_is_dark, ink == ALL_INK, &walls);
    if (paint->has_spread && paint_is_of_walls(analysis, &paint->spread, &walls)) {
        bitmap_unite(&walls, &paint->spread);
    }
    if (tones->smoothed) {
        Regions pieces = bitmap_keep_regions(analysis, &walls, JOIN_CORNERS, LARGEST_GRAIN);
        buffer_free(&pieces.memory);
    }
    seal_cracks(recogniser, ink, &walls);
    return walls;
}

static Candidate look_at_floor(const Recogniser *recogniser, bool floor_is_dark) {
    Candidate best = {0};
    size_t last_area = 0; /* each ink's walls are among the last one's */
    /* Grain would eat through what is left of the walls. */
    Ink least_ink = recogniser->tones.smoothed ? ALL_INK : DARKEST_INK;
    for (Ink ink = ALL_INK; ink <= least_ink && best.evidence < ENDS_JOINED; ink++) {
        Bitmap walls = walls_of_maze(recogniser, floor_is_dark, ink);
        size_t area = bitmap_count(&walls);
        bool is_new = area != last_area;
        last_area = area;
        Candidate other = is_new ? look_through_frame(recogniser, &walls) : (Candidate){0};
        /* What is missing from a maze whose floor was in one piece can only be walls. */
        bool loses_walls =
            best.seen.outline.is_whole && (double)other.edge < KEPT_EDGES * (double)best.edge;
        keep_if(other.evidence > best.evidence && !loses_walls, &best, other);
        bitmap_free(&walls);
    }
    best.seen.floor_is_dark = floor_is_dark;
    return best;
}

/* Seen as corridors, the walls of any maze make one too. But it has no openings, or its outline is
 * the margin around the true one. So the floor is dark only on better evidence than for bright. */
static bool is_negative(const Candidate *dark, const Candidate *bright) {
    const Outline *outline = &dark->seen.outline;
    bool is_better = dark->evidence > bright->evidence ||
                     (dark->evidence == bright->evidence && dark->area < bright->area);
    return is_better && outline->kind == OUTLINE_CLOSED && outline->is_whole &&
           outline->opening_count <= 2 &&
           wall_thickness(outline) <= (dark->evidence > ENDS_APART ? THICK_WALL : THIN_WALL);
}

static Candidate find_maze(const Recogniser *recogniser) {
    PixelRules rules = recogniser->rules;
    Candidate best = look_at_floor(recogniser, rules.floor_is_dark);
    bool is_certain =
        (best.seen.outline.is_whole && wall_thickness(&best.seen.outline) <= THIN_WALL) ||
        (best.evidence == ENDS_JOINED && best.seen.outline.opening_count == 2);
    if (!rules.floor_is_given && !is_certain) {
        Candidate dark = look_at_floor(recogniser, true);
        keep_if(is_negative(&dark, &best), &best, dark);
    }
    /* Someone has found a way, so what bars it may be their paint, taken for a wall. */
    const Paint *paint = &recogniser->paint;
    if ((best.evidence == ENDS_APART && paint->has_spread) ||
        (best.evidence <= ENDS_APART &&
         paint_fades(recogniser->analysis, paint, &best.seen.floor, best.seen.floor_is_dark))) {
        best.seen.subject = SHOWS_FADING_PAINT;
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
    bool is_kept = tones->is_blank || parts_tones || tones->smoothed;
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
static Bitmap walls_of_plan(const Recogniser *recogniser) {
    bool floor_is_dark = recogniser->rules.floor_is_dark;
    Analysis *analysis = recogniser->analysis;
    const Image *image = recogniser->image;
    const Paint *paint = &recogniser->paint;
    Bitmap walls = walls_at(recogniser, plain_threshold(recogniser), floor_is_dark);
    Bitmap open = bitmap_copy(analysis, &paint->pixels);
    if (paint->has_spread && !is_one_stroke(analysis, &paint->spread)) {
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

/* Takes over `floor`. With no outline to vouch for them, two marks are ends only where nothing else
 * is coloured, the rest is plain, and there is a way between them that is worth asking for. */
static SeenMaze see_plan(const Recogniser *recogniser, Bitmap floor, bool is_cells) {
    const Tones *tones = &recogniser->tones;
    PixelRules rules = recogniser->rules;
    Marks marks = recogniser->paint.marks;
    marks_sort_out(&marks);
    bool is_plain = tones->is_two_tone || tones->is_crisp || tones->is_blank ||
                    rules.threshold_is_given || rules.floor_is_given;
    SeenMaze seen = {.subject = is_cells   ? SHOWS_CELLS
                                : is_plain ? SHOWS_PLAN
                                           : SHOWS_NO_PLAN,
                     .floor = floor,
                     .floor_is_dark = rules.floor_is_dark,
                     .mark_count = marks.count};
    if (marks.count != 2 || seen.subject == SHOWS_NO_PLAN) {
        return seen;
    }
    MazedCell ends[2] = {marks.each[0].cell, marks.each[1].cell};
    bitmap_put(&seen.floor, ends[0], true);
    bitmap_put(&seen.floor, ends[1], true);
    int32_t extent = larger(box_extent(marks.each[0].box), box_extent(marks.each[1].box));
    if (is_cells ||
        (!recogniser->paint.has_spread && pixel_distance(ends[0], ends[1]) > MARKS_APART * extent &&
         are_joined(recogniser->analysis, &seen.floor, ends))) {
        seen.ends = (Ends){ENDS_AT_MARKS, {ends[0], ends[1]}};
    }
    return seen;
}

static SeenMaze recognise(const Recogniser *recogniser) {
    const Image *image = recogniser->image;
    const Tones *tones = &recogniser->tones;
    Bitmap plan = walls_of_plan(recogniser);
    bool has_outside = border_wall(&plan).least == 0;
    int32_t floor_width = outline_corridor_width(&plan);
    bitmap_invert(&plan);
    int32_t wall_width = outline_corridor_width(&plan);
    bool is_tiny = smaller(image->rows, image->cols) < SMALLEST_DRAWING;
    bool is_fine = (tones->is_crisp || recogniser->rules.threshold_is_given) &&
                   smaller(floor_width, wall_width) > 0 &&
                   larger(floor_width, wall_width) < NARROWEST_DRAWN;
    /* Most pictures that programs send are cells, and have wall on each side, so no outside. */
    if (!is_tiny && !tones->is_blank && (!is_fine || has_outside)) {
        Candidate maze = find_maze(recogniser);
        if (maze.evidence > NO_MAZE) {
            bitmap_free(&plan);
            return maze.seen;
        }
    }
    bool is_icon = tones->is_crisp && larger(image->rows, image->cols) <= LARGEST_ICON;
    SeenMaze seen = see_plan(recogniser, plan, is_tiny || is_fine || is_icon);
    seen.may_be_negative = !recogniser->rules.floor_is_given && floor_width > 0 &&
                           (wall_width == 0 || wall_width > 2 * floor_width) &&
                           bitmap_count(&plan) < image_pixel_count(image) / 2;
    return seen;
}

SeenMaze recognise_maze(Analysis *analysis, const Image *image, PixelRules rules) {
    Recogniser recogniser = {analysis, image, rules, .tones = tones_measure(analysis, image)};
    paint_find(analysis, image, &recogniser.tones, &recogniser.paint);
    SeenMaze seen = recognise(&recogniser);
    seen.has_paint = bitmap_count(&recogniser.paint.pixels) > 0;
    paint_free(&recogniser.paint);
    memory_free(recogniser.tones.smoothed);
    return seen;
}
