/* No one threshold suits every picture, so several readings are tried until one has two ends with
 * a way between them. Those with the most wall come first: a watermark that is taken for a wall
 * shows as a maze without a solution, but a wall that is missed would give a wrong one. */
#include "format/vision/recognise.h"

#include "base/array.h"
#include "format/vision/geometry.h"
#include "format/vision/tone.h"
#include "grid/grid.h"

enum {
    SMALLEST_SIDE = 7,
    NARROWEST_DRAWN_CORRIDOR = 3, /* below it, a picture without a margin is a pixel per cell */
    MOST_FRAMES = 2,
    /* These bound the time spent on a large picture of something else. */
    ASSURED_READINGS = 6,
    PIXELS_FOR_MORE_READINGS = 1 << 26,
};

typedef struct {
    Analysis *analysis;
    const Image *image;
    PixelRules rules;
    Marks marks;
    Erasure erasure; /* of the marks, in the reading at hand */
    SeenMaze *best;
    size_t readings;
    bool saw_lines_on_margin;
    bool saw_negative_cells;
} Recogniser;

/* The share of wall along the most open side of the picture, and along the least open. */
typedef struct {
    double least;
    double most;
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
    BorderWall wall = {1, 0};
    for (int side = 0; side < 4; side++) {
        double share = (double)counts[side] / larger(side < 2 ? walls->rows : walls->cols, 1);
        wall = (BorderWall){fmin(wall.least, share), fmax(wall.most, share)};
    }
    return wall;
}

static const Opening *nearest_opening(const Outline *outline, MazedCell cell) {
    const Opening *nearest = NULL;
    for (size_t i = 0; i < outline->opening_count; i++) {
        const Opening *opening = &outline->openings[i];
        if (!nearest || pixel_distance(opening->cell, cell) < pixel_distance(nearest->cell, cell)) {
            nearest = opening;
        }
    }
    return nearest;
}

/* Keeps the marks that lie in the maze, and on a margin those beside an opening, which they stand
 * for. A mark that its own dark edge may still shut in stays where it is. */
static Marks place_marks(const Recogniser *recogniser, const Outline *outline, bool has_margin) {
    Marks placed = {0};
    for (size_t i = 0; i < recogniser->marks.count; i++) {
        Mark mark = recogniser->marks.each[i];
        const Opening *opening = nearest_opening(outline, mark.cell);
        int32_t extent = box_extent(mark.box);
        if (extent > 2 * outline->pitch && mark.area < (int64_t)extent * outline->corridor / 6) {
            continue; /* a line that someone drew */
        }
        bool is_inside = bitmap_get(&outline->inside, mark.cell);
        bool is_beside = opening && outline->kind == OUTLINE_CLOSED &&
                         pixel_distance(opening->cell, mark.cell) < extent + 3 * outline->pitch;
        if (bitmap_nearest(&outline->corridors, box_about(mark.cell, extent / 4), mark.cell,
                           &mark.cell) ||
            !has_margin || (is_inside && (!is_beside || recogniser->erasure == ERASE_SPARINGLY))) {
            placed.each[placed.count++] = mark;
        } else if (is_beside) {
            mark.cell = opening->cell;
            placed.each[placed.count++] = mark;
        }
    }
    marks_choose(&placed);
    return placed;
}

static void set_ends(SeenMaze *seen, EndsKind kind, MazedCell source, MazedCell destination) {
    seen->ends_kind = kind;
    seen->ends[0] = source;
    seen->ends[1] = destination;
}

static void choose_ends(const Outline *outline, const Marks *marks, SeenMaze *seen) {
    const Mark *mark = marks->each;
    MazedCell opening = outline->openings[0].cell;
    size_t openings = outline->kind == OUTLINE_CLOSED ? outline->opening_count : 0;
    if (marks->count == 2 && !cell_equal(mark[0].cell, mark[1].cell)) {
        set_ends(seen, ENDS_AT_MARKS, mark[0].cell, mark[1].cell);
    } else if (openings == 2) {
        set_ends(seen, ENDS_AT_OPENINGS, opening, outline->openings[1].cell);
    } else if (openings == 1 && marks->count == 1 &&
               pixel_distance(opening, mark->cell) > 2 * outline->pitch) {
        set_ends(seen, ENDS_AT_OPENING_AND_MARK, opening, mark->cell);
    } else if (openings == 1) {
        Bitmap floor = seen->floor;
        MazedCell centre = box_centre(outline->box);
        set_ends(seen, ENDS_AT_OPENING_AND_CENTRE, opening, opening);
        bitmap_nearest(&floor, outline->box, centre, &seen->ends[1]);
    }
}

/* Opens all but the maze's own walls: arrows, letters, and the line around a mark. */
static void clear_around(const Outline *outline, Box box, Bitmap *floor) {
    box = box_intersection(box, bitmap_box(floor));
    for (MazedCell cell = box.low; cell.row <= box.high.row; cell.row++) {
        for (cell.col = box.low.col; cell.col <= box.high.col; cell.col++) {
            if (bitmap_get(&outline->corridors, cell)) {
                bitmap_put(floor, cell, true);
            }
        }
    }
}

static void lay_floor(Analysis *analysis, const Bitmap *dark, const Outline *outline,
                      const Marks *marks, Bitmap *floor) {
    *floor = bitmap_copy(analysis, &outline->inside);
    for (size_t i = 0; i < marks->count && i < 2; i++) {
        if (!bitmap_get(floor, marks->each[i].cell)) { /* at the edge, where there is no margin */
            bitmap_fill(floor, bitmap_box(floor));
        }
    }
    bitmap_subtract(floor, dark);
    for (size_t i = 0; i < outline->opening_count && outline->kind == OUTLINE_CLOSED; i++) {
        bitmap_fill(floor, box_about(outline->openings[i].cell, outline->openings[i].clearance));
    }
    for (size_t i = 0; i < marks->count && i < 2; i++) {
        bitmap_put(floor, marks->each[i].cell, true);
        clear_around(outline, box_grown(marks->each[i].box, outline->corridor / 5), floor);
    }
}

/* The centre may lie in a hollow letter or pillar, so it gives way to a reachable pixel nearby. */
static void join_ends(Analysis *analysis, const Outline *outline, SeenMaze *seen) {
    Bitmap rest = bitmap_copy(analysis, &seen->floor);
    Bitmap reached = bitmap_new(analysis, rest.rows, rest.cols);
    bitmap_take_region(analysis, &rest, seen->ends[0], JOIN_SIDES, &reached);
    int32_t leeway = seen->ends_kind == ENDS_AT_OPENING_AND_CENTRE ? outline->corridor : 0;
    seen->ends_are_joined =
        bitmap_nearest(&reached, box_about(seen->ends[1], leeway), seen->ends[1], &seen->ends[1]);
    bitmap_free(&rest);
    bitmap_free(&reached);
}

/* Maps of caves and rooms have outlines too, and a wall all round the picture. So without two
 * openings, more is needed to count as a maze. */
static bool is_convincing(const Outline *outline, BorderWall border) {
    bool is_walled = border.least >= 0.5;
    if (outline->kind == OUTLINE_NONE ||
        (border.least > 0 && outline->corridor < NARROWEST_DRAWN_CORRIDOR)) {
        return false;
    }
    if (outline->kind == OUTLINE_BROKEN) {
        return border.most == 0 && outline->is_regular;
    }
    return outline->opening_count == 2 ||
           ((outline->is_regular || border.most == 0) &&
            2 * outline->pitch <= (is_walled ? 5 : 10) * outline->corridor + 2 &&
            (!is_walled || outline->opening_count > 0 || outline->winding >= 4));
}

/* In a negative, the walls of any maze make corridors, but narrow ones, or with no way out. */
static bool is_convincing_negative(const Outline *outline, BorderWall border) {
    return outline->kind == OUTLINE_CLOSED && outline->is_whole &&
           5 * outline->corridor >= 2 * outline->pitch &&
           (outline->opening_count == 2 || (outline->opening_count < 2 && border.least < 0.5));
}

static SeenMaze look(Recogniser *recogniser, const Bitmap *dark, bool is_negative) {
    Analysis *analysis = recogniser->analysis;
    Outline outline = {0};
    outline_find(analysis, dark, &outline);
    recogniser->readings++;
    BorderWall border = border_wall(dark);
    SeenMaze seen = {0};
    recogniser->saw_lines_on_margin |=
        !is_negative && border.most == 0 && (outline.winding >= 1.5 || outline.is_line_art);
    recogniser->saw_negative_cells |= is_negative && border.least > 0.9 && outline.corridor == 1 &&
                                      is_convincing_negative(&outline, border);
    if (analysis->status == MAZED_OK && is_convincing(&outline, border) &&
        (!is_negative || is_convincing_negative(&outline, border))) {
        bool has_margin = border.least < 0.125 || border.most < 0.5;
        Marks marks = place_marks(recogniser, &outline, has_margin);
        seen = (SeenMaze){.outline = outline.kind,
                          .corridor = outline.corridor,
                          .edge = bitmap_perimeter(&outline.corridors),
                          .has_margin = has_margin,
                          .has_sibling = outline.has_sibling,
                          .is_whole = outline.is_whole,
                          .is_negative = is_negative,
                          .opening_count = outline.opening_count,
                          .mark_count = marks.count};
        memcpy(seen.openings, outline.openings, sizeof seen.openings);
        lay_floor(analysis, dark, &outline, &marks, &seen.floor);
        choose_ends(&outline, &marks, &seen);
        if (seen.ends_kind != ENDS_UNKNOWN) {
            join_ends(analysis, &outline, &seen);
        }
    }
    outline_free(&outline);
    return seen;
}

typedef enum {
    NO_MAZE,
    NO_OUTLINE,
    NO_ENDS,
    ONE_END_CUT_OFF,
    ONE_END,
    NO_WAY,
    SOLVABLE_IN_PART,
    SOLVABLE
} Rank;

static Rank rank_of(const SeenMaze *seen) {
    if (seen->ends_kind == ENDS_UNKNOWN) {
        return seen->outline == OUTLINE_CLOSED   ? NO_ENDS
               : seen->outline == OUTLINE_BROKEN ? NO_OUTLINE
                                                 : NO_MAZE;
    }
    if (seen->ends_kind == ENDS_AT_OPENING_AND_CENTRE) {
        return seen->ends_are_joined ? ONE_END : ONE_END_CUT_OFF;
    }
    return !seen->ends_are_joined                ? NO_WAY
           : seen->is_whole || seen->has_sibling ? SOLVABLE
                                                 : SOLVABLE_IN_PART;
}

/* Frees the floor of the reading that is not kept. */
static void keep_if(bool is_better, SeenMaze *kept, SeenMaze other) {
    bitmap_free(is_better ? &kept->floor : &other.floor);
    *kept = is_better ? other : *kept;
}

/* An outline without openings may be a frame, with the maze inside it; but little is left of a
 * closed maze without its outer wall. Spends `dark`. */
static void try_walls(Recogniser *recogniser, Bitmap *dark, bool is_negative) {
    SeenMaze seen = look(recogniser, dark, is_negative);
    bool is_shut = seen.opening_count == 0 &&
                   (seen.outline == OUTLINE_CLOSED || border_wall(dark).least >= 0.5);
    for (int frames = 0; is_shut && frames < MOST_FRAMES; frames++) {
        outline_erase_frame(recogniser->analysis, dark);
        SeenMaze inner = look(recogniser, dark, is_negative);
        is_shut = inner.outline == OUTLINE_CLOSED && inner.opening_count == 0;
        keep_if(inner.opening_count > 0 && inner.opening_count <= 2 && rank_of(&inner) >= ONE_END &&
                    inner.edge > seen.edge / 4 && (inner.mark_count == 2 || seen.mark_count != 2),
                &seen, inner);
    }
    SeenMaze *best = recogniser->best;
    bool adds_nothing = rank_of(best) == SOLVABLE_IN_PART && rank_of(&seen) == SOLVABLE &&
                        pixel_distance(best->ends[0], seen.ends[0]) < seen.corridor &&
                        pixel_distance(best->ends[1], seen.ends[1]) < seen.corridor;
    best->is_whole |= adds_nothing;
    /* What is missing of a maze whose floor was in one piece is walls, and their gaps are no way.
     */
    bool loses_walls = best->outline == OUTLINE_CLOSED && best->is_whole && !is_negative &&
                       (seen.edge < best->edge * 4 / 5 ||
                        (seen.ends_kind == ENDS_AT_OPENINGS &&
                         !bitmap_has_any(dark, box_between(seen.ends[0], seen.ends[1]))));
    keep_if(rank_of(&seen) > rank_of(best) && !loses_walls, best, seen);
}

static bool is_settled(const Recogniser *recogniser) {
    return recogniser->analysis->status != MAZED_OK || rank_of(recogniser->best) == SOLVABLE ||
           recogniser->readings >=
               ASSURED_READINGS + PIXELS_FOR_MORE_READINGS / image_pixel_count(recogniser->image);
}

/* Closes the hairline gaps that smoothing and scanning leave where two lines meet. */
static void seal_cracks(Analysis *analysis, Bitmap *dark) {
    int32_t corridor = outline_corridor_width(dark, bitmap_box(dark));
    if (corridor >= 8) {
        bitmap_close(analysis, dark, corridor >= 32 ? 2 : 1, false);
        bitmap_bridge(analysis, dark);
    }
}

/* Tries the pixels at or below a threshold as walls, unless they are `last`, which they become. */
static void try_threshold(Recogniser *recogniser, const uint8_t *levels, int threshold, bool seals,
                          Bitmap *last) {
    Analysis *analysis = recogniser->analysis;
    const Image *image = recogniser->image;
    if (is_settled(recogniser)) {
        return;
    }
    Bitmap dark = bitmap_of_dark(analysis, levels, image->rows, image->cols, threshold);
    marks_erase(analysis, &recogniser->marks, image, recogniser->erasure, &dark);
    bool may_be_oversealed =
        !seals && (rank_of(recogniser->best) > NO_MAZE || border_wall(&dark).most == 0);
    if (!bitmap_equal(&dark, last) || may_be_oversealed) {
        bitmap_free(last);
        *last = bitmap_copy(analysis, &dark);
        if (seals) {
            seal_cracks(analysis, &dark);
        }
        try_walls(recogniser, &dark,
                  recogniser->erasure == ERASE_FROM_DARK_FLOOR &&
                      !recogniser->rules.floor_is_given);
    }
    bitmap_free(&dark);
}

static void try_tone(Recogniser *recogniser, Tone tone) {
    const uint8_t *levels = tone_levels(recogniser->analysis, recogniser->image, tone);
    Contrast contrast;
    Bitmap last = {0};
    if (levels && tone_contrast(recogniser->image, levels, &contrast) &&
        !(tone == TONE_SMOOTH && contrast.is_grainy)) {
        int strictest = (contrast.faint_wall + 2 * contrast.floor) / 3;
        int span = contrast.floor - contrast.wall;
        if (recogniser->marks.count > 0 && tone != TONE_NEGATIVE) {
            recogniser->erasure = ERASE_SPARINGLY;
            try_threshold(recogniser, levels, strictest, true, &last);
            bitmap_free(&last);
        }
        recogniser->erasure =
            tone == TONE_NEGATIVE ? ERASE_FROM_DARK_FLOOR : ERASE_FROM_BRIGHT_FLOOR;
        try_threshold(recogniser, levels, strictest, true, &last);
        try_threshold(recogniser, levels, contrast.wall + span * 9 / 20, true, &last);
        try_threshold(recogniser, levels, contrast.wall + span / 4, false, &last);
        if (rank_of(recogniser->best) <= NO_OUTLINE) { /* pale walls, beside black captions */
            try_threshold(recogniser, levels, contrast.floor - span / 10, true, &last);
        }
    }
    bitmap_free(&last);
    tone_free(recogniser->image, levels);
}

static void try_tones(Recogniser *recogniser, const Bitmap *walls, const Contrast *contrast) {
    BorderWall border = border_wall(walls);
    bool is_mostly_dark = bitmap_count(walls) > image_pixel_count(recogniser->image) * 2 / 5;
    bool is_negative = border.least == 1;
    bool has_colour = recogniser->marks.has_spread_colour;
    const struct {
        Tone tone;
        bool may_suit;
    } tones[] = {
        {TONE_SMOOTH, contrast->is_grainy},
        {TONE_EVEN_LIGHT, contrast->is_uneven && !is_negative},
        {TONE_PAPER, has_colour},
        {TONE_NEGATIVE, is_negative},
        {TONE_BRIGHTNESS, true},
        {TONE_NEGATIVE, !is_negative && border.most > 0 && is_mostly_dark},
        {TONE_COLOURLESS, has_colour},
        {TONE_EVEN_LIGHT, contrast->is_uneven && is_negative},
    };
    for (size_t i = 0; i < COUNT_OF(tones) && !is_settled(recogniser); i++) {
        if (tones[i].may_suit) {
            try_tone(recogniser, tones[i].tone);
        }
    }
}

static bool has_narrow_gaps(const Bitmap *bitmap) {
    int32_t width = outline_corridor_width(bitmap, bitmap_box(bitmap));
    return width > 0 && width < NARROWEST_DRAWN_CORRIDOR;
}

/* The quick way out for most pictures that programs send. */
static bool is_a_pixel_per_cell(Analysis *analysis, const Bitmap *walls) {
    if (smaller(walls->rows, walls->cols) < SMALLEST_SIDE) {
        return true;
    }
    if (border_wall(walls).least == 0 || !has_narrow_gaps(walls)) {
        return false;
    }
    Bitmap floor = bitmap_copy(analysis, walls);
    bitmap_invert(&floor);
    bool has_thin_walls = has_narrow_gaps(&floor);
    bitmap_free(&floor);
    return has_thin_walls;
}

static Erasure erasure_under(PixelRules rules) {
    return rules.floor_is_dark ? ERASE_FROM_DARK_FLOOR : ERASE_FROM_BRIGHT_FLOOR;
}

/* Without an outline, the picture is its cells, and the two marks are open. */
static void see_marks_alone(Recogniser *recogniser, const Bitmap *walls) {
    Marks *marks = &recogniser->marks;
    marks_choose(marks);
    if (marks->count == 2) {
        SeenMaze seen = {.floor = bitmap_copy(recogniser->analysis, walls), .mark_count = 2};
        marks_erase(recogniser->analysis, marks, recogniser->image,
                    erasure_under(recogniser->rules), &seen.floor);
        bitmap_invert(&seen.floor);
        set_ends(&seen, ENDS_AT_MARKS, marks->each[0].cell, marks->each[1].cell);
        keep_if(true, recogniser->best, seen);
    }
}

void recognise_maze(Analysis *analysis, const Image *image, const Bitmap *walls, PixelRules rules,
                    SeenMaze *seen) {
    Recogniser recogniser = {.analysis = analysis, .image = image, .rules = rules, .best = seen};
    marks_find(analysis, image, &recogniser.marks);
    if (is_a_pixel_per_cell(analysis, walls)) {
        see_marks_alone(&recogniser, walls);
        return;
    }
    Contrast contrast;
    bool has_contrast = tone_contrast(image, image->levels, &contrast);
    if (rules.threshold_is_given) {
        Bitmap dark = bitmap_copy(analysis, walls);
        recogniser.erasure = erasure_under(rules);
        marks_erase(analysis, &recogniser.marks, image, recogniser.erasure, &dark);
        try_walls(&recogniser, &dark, false);
        bitmap_free(&dark);
    } else if (rules.floor_is_given) {
        try_tone(&recogniser, rules.floor_is_dark ? TONE_NEGATIVE : TONE_BRIGHTNESS);
    } else {
        try_tones(&recogniser, walls, &contrast);
    }
    bool may_be_negative = recogniser.saw_negative_cells && rank_of(seen) <= NO_ENDS;
    keep_if(may_be_negative, seen, (SeenMaze){0});
    if (rank_of(seen) <= NO_OUTLINE) {
        see_marks_alone(&recogniser, walls);
    }
    if (has_contrast && contrast.wall > rules.threshold && !rules.threshold_is_given) {
        seen->better_threshold = (contrast.wall + contrast.floor) / 2;
    }
    seen->may_be_negative = may_be_negative;
    seen->may_be_maze = recogniser.saw_lines_on_margin;
}
