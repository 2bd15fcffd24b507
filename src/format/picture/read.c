/* Reads a picture into a grid, in one of three ways. Under read=cells, a threshold makes each pixel
 * the value 1 (bright) or 0 (dark). A robot's map is read by its three greys. Any other picture
 * goes to format/vision, and what that saw becomes the grid, its ends, and the words for a refusal.
 */
#include <stdio.h>

#include "format/picture/picture.h"
#include "format/profiles.h"
#include "format/readers.h"
#include "format/vision/recognise.h"
#include "grid/gaps.h"

enum {
    DEFAULT_THRESHOLD = 127,
    /* The greys in which a robot's map saver writes, and a threshold above the unknown one. */
    ROBOT_WALL = 0,
    ROBOT_UNKNOWN = 205,
    ROBOT_FREE = 254,
    ROBOT_THRESHOLD = 250,
    UNKNOWN_VALUE = -1, /* as in a ROS map */
};

typedef struct {
    Reading *reading;
    Picture *picture;
    Analysis analysis;
    PixelRules rules;
    bool has_unknown_space;
    SeenMaze seen;
} PictureReader;

static bool suits_a_picture(const Legend *legend) {
    if (legend->values_are_costs || (legend->has_range && legend->max > 1)) {
        return false;
    }
    bool names_any = legend_is_default(legend) || legend->has_range;
    for (int value = UNKNOWN_VALUE; value <= 255; value++) {
        bool is_named = legend_names(legend, cell_value_of_number(value));
        if (is_named && value > 1) {
            return false;
        }
        names_any |= is_named;
    }
    return names_any;
}

static bool check_legend(const Reading *reading) {
    const Legend *legend = reading->options->legend;
    if (legend->source.is_named || legend->destination.is_named) {
        return problem_fail(reading->problem, PROBLEM_INVALID_FIELD,
                            "A picture has no values to name an end by. Give a pixel's row and "
                            "column, or mark the source in red and the destination in green.");
    }
    return suits_a_picture(legend) ||
           problem_fail(reading->problem, PROBLEM_INVALID_FIELD,
                        "In a picture, `open`, `walls` and `costs` can name only 1 (a bright "
                        "pixel), 0 (a dark one) and -1 (the unknown space of a robot's map). Use "
                        "`threshold` to say what is bright.");
}

static CellMeaning meaning_of(const Legend *legend, int value) {
    return legend_meaning(legend, cell_value_of_number(value));
}

/* A map saver's greys, of which a person may have retouched a tenth. */
static bool is_robot_map(const Image *image) {
    size_t pixels = image_pixel_count(image);
    size_t unknown = 0;
    size_t free = 0;
    size_t others = 0;
    for (size_t i = 0; i < pixels && others <= pixels / 10; i++) {
        uint8_t level = image->levels[i];
        unknown += level == ROBOT_UNKNOWN;
        free += level == ROBOT_FREE;
        others += level != ROBOT_WALL && level != ROBOT_UNKNOWN && level != ROBOT_FREE;
    }
    return unknown > 0 && others <= pixels / 10 && (others == 0 || free > others);
}

static void set_rules(PictureReader *reader) {
    const ReadOptions *options = reader->reading->options;
    const Image *image = &reader->picture->image;
    bool is_given = options->threshold >= 0;
    reader->has_unknown_space = !is_given && is_robot_map(image);
    bool is_robots = reader->has_unknown_space || image->format == IMAGE_PGM;
    reader->rules = (PixelRules){
        .threshold = is_given    ? options->threshold
                     : is_robots ? ROBOT_THRESHOLD
                                 : DEFAULT_THRESHOLD,
        .threshold_is_given = is_given,
        .floor_is_dark = meaning_of(options->legend, 1).kind == CELL_WALL &&
                         meaning_of(options->legend, 0).kind != CELL_WALL,
        .floor_is_given = !legend_is_default(options->legend) ||
                          (options->profiles && profiles_need_values(options->profiles))};
}

/* Unknown space is a wall unless the request gives it a meaning. */
static bool put_robot_map(PictureReader *reader) {
    MazeBuilder *builder = &reader->reading->builder;
    const Image *image = &reader->picture->image;
    builder_set_dialect(builder, DIALECT_PIXELS);
    CellMeaning dark = builder_meaning(builder, cell_value_of_number(0));
    CellMeaning bright = builder_meaning(builder, cell_value_of_number(1));
    CellMeaning unknown = builder_meaning(builder, cell_value_of_number(UNKNOWN_VALUE));
    const uint8_t *level = image->levels;
    for (MazedCell cell = {0}; cell.row < image->rows; cell.row++) {
        for (cell.col = 0; cell.col < image->cols; cell.col++, level++) {
            CellMeaning meaning = *level == ROBOT_UNKNOWN    ? unknown
                                  : *level > ROBOT_THRESHOLD ? bright
                                                             : dark;
            if (!builder_put_meaning(builder, cell, meaning)) {
                return false;
            }
        }
    }
    return true;
}

/* The set pixels are the value 1. */
static bool put_bits(PictureReader *reader, const Bitmap *ones) {
    MazeBuilder *builder = &reader->reading->builder;
    for (int32_t row = 0; row < ones->rows; row++) {
        if (!builder_put_bits(builder, (MazedCell){row, 0}, bitmap_row(ones, row), ones->cols)) {
            return false;
        }
    }
    return true;
}

static bool put_by_threshold(PictureReader *reader) {
    const Image *image = &reader->picture->image;
    if (reader->has_unknown_space) {
        return put_robot_map(reader);
    }
    Bitmap pixels = bitmap_of_dark(&reader->analysis, image->levels, image->rows, image->cols,
                                   reader->rules.threshold);
    bitmap_invert(&pixels);
    bool ok = problem_check(reader->reading->problem, reader->analysis.deadline.status) &&
              put_bits(reader, &pixels);
    bitmap_free(&pixels);
    return ok;
}

static bool mark_ends(Reading *reading, const MazedCell ends[2]) {
    Maze *maze = reading->maze;
    maze->has_source = true;
    maze->source = ends[0];
    return problem_check(reading->problem, cell_list_push(&maze->destinations, ends[1]));
}

/* Under profiles, a gap is one for any of them. */
static bool find_gaps(Reading *reading, Gaps *gaps) {
    const ReadOptions *options = reading->options;
    const MazedGrid *grid = reading->maze->grid;
    MazedGrid *floor = NULL;
    MazedStatus status = profiles_floor(options->profiles, grid, options->stop, &floor);
    if (status == MAZED_OK) {
        *gaps = gaps_find(floor ? floor : grid, 2, false);
    }
    mazed_grid_free(floor);
    return problem_check(reading->problem, status);
}

/* The ends of cells are the border's gaps, if it has two, and otherwise the corners. */
static bool mark_gaps(Reading *reading) {
    if (reading->options->source_given && reading->options->destination_given) {
        return true;
    }
    Gaps gaps = {0};
    return find_gaps(reading, &gaps) && (gaps.count != 2 || mark_ends(reading, gaps.two));
}

static void describe_outline(const Outline *outline, MazedCell offset, char *text) {
    enum { MOST_LISTED = 5 };
    static const char *const WITHOUT_OPENINGS[] = {
        [OUTLINE_NONE] = "no outline of a maze",
        [OUTLINE_BROKEN] = "a maze whose outline is not closed",
        [OUTLINE_CLOSED] = "a maze with no opening in its outline"};
    size_t count = outline->opening_count;
    if (count == 0) {
        sprintf(text, "%s", WITHOUT_OPENINGS[outline->kind]);
        return;
    }
    text += sprintf(text, "a maze with %zu opening%s, at", count, count > 1 ? "s" : "");
    for (size_t i = 0; i < count && i < MOST_LISTED; i++) {
        MazedCell cell = outline->openings[i].cell;
        text += sprintf(text, " [%d,%d]", cell.row + offset.row, cell.col + offset.col);
    }
    sprintf(text, "%s (row, column)%s", count > MOST_LISTED ? " and more" : "",
            count == 1   ? ", no central room"
            : count == 2 ? ", no clear sign that they are its ends"
                         : "");
}

/* For the error that a question without ends of its own will get. */
static void describe_findings(PictureReader *reader) {
    char outline[200];
    describe_outline(&reader->seen.outline, reader->reading->options->offset, outline);
    size_t marks = reader->seen.mark_count;
    snprintf(reader->picture->found, sizeof reader->picture->found, "%s, and %s", outline,
             marks == 0   ? "no coloured marks"
             : marks == 1 ? "only one coloured mark"
             : marks == 2 ? "two coloured patches that could be anything"
                          : "more than two coloured patches");
}

static bool refuse_shades(Problem *problem) {
    problem_set(problem, PROBLEM_MISSING_FIELD,
                "The picture shows no maze, and has so many shades that walls cannot be told from "
                "floor. If it is a map, give as `threshold` the brightness, from 0 to 255, above "
                "which a pixel is open, and give the ends as pixels.");
    problem_point_at(problem, "/threshold");
    return false;
}

static void explain_choices(const PictureReader *reader) {
    const ReadOptions *options = reader->reading->options;
    const SeenMaze *seen = &reader->seen;
    if (!options->destination_given && seen->ends.kind == ENDS_AT_OPENING_AND_CENTRE) {
        hint_add(options->hint, "ends_taken",
                 "The maze has one opening, so the destination is its centre.");
    }
    if (!options->destination_given && seen->ends.kind == ENDS_AT_OPENING_AND_MARK) {
        hint_add(options->hint, "ends_taken",
                 "The maze has one opening, so the destination is its one coloured mark.");
    }
    if (!options->source_given && !options->destination_given) {
        reader->picture->ends = seen->ends.kind == ENDS_AT_MARKS      ? "two coloured marks"
                                : seen->ends.kind == ENDS_AT_OPENINGS ? "two openings"
                                                                      : NULL;
    }
}

/* Whether the picture's border is a wall with two gaps, rather than open ground with two walls. */
static bool has_two_doors(const MazedGrid *grid, const Gaps *gaps) {
    return gaps->count == 2 && gaps->cells <= border_length(grid) / 3;
}

static bool doors_are_ends(const SeenMaze *seen, const MazedCell doors[2]) {
    /* Where they are the openings, a maze gets the very same ends as it would as cells. */
    if (seen->ends.kind == ENDS_AT_OPENINGS) {
        return pixel_distance(doors[0], seen->ends.cells[0]) < 2 * seen->outline.corridor &&
               pixel_distance(doors[1], seen->ends.cells[1]) < 2 * seen->outline.corridor;
    }
    /* A coloured band that runs across a plan has two ends too, but they are no doors. */
    return seen->subject == SHOWS_PLAN
               ? !seen->has_paint
               : seen->subject == SHOWS_CELLS && seen->ends.kind == ENDS_UNKNOWN;
}

static bool mark_seen_ends(PictureReader *reader) {
    Reading *reading = reader->reading;
    const SeenMaze *seen = &reader->seen;
    Gaps gaps = {0};
    if (!find_gaps(reading, &gaps)) {
        return false;
    }
    if (has_two_doors(reading->maze->grid, &gaps) && doors_are_ends(seen, gaps.two)) {
        return mark_ends(reading, gaps.two);
    }
    if (seen->ends.kind != ENDS_UNKNOWN) {
        return mark_ends(reading, seen->ends.cells);
    }
    if (seen->subject != SHOWS_CELLS) {
        reading->maze->lacks_default_ends = true;
        describe_findings(reader);
    }
    return true;
}

static bool read_as_seen(PictureReader *reader) {
    Reading *reading = reader->reading;
    SeenMaze *seen = &reader->seen;
    if (reader->has_unknown_space) {
        /* Its corners mean something only if they have been explored. */
        const Image *image = &reader->picture->image;
        bool has_corners = image->levels[0] > ROBOT_THRESHOLD &&
                           image->levels[image_pixel_count(image) - 1] > ROBOT_THRESHOLD;
        seen->subject = has_corners ? SHOWS_CELLS : SHOWS_PLAN;
        return put_robot_map(reader) && mark_seen_ends(reader);
    }
    *seen = recognise_maze(&reader->analysis, &reader->picture->image, reader->rules);
    if (!problem_check(reading->problem, reader->analysis.deadline.status)) {
        return false;
    }
    if (seen->subject == SHOWS_NO_PLAN) {
        return refuse_shades(reading->problem);
    }
    if (seen->subject == SHOWS_FADING_PAINT) {
        return problem_fail(reading->problem, PROBLEM_UNREADABLE_FILE,
                            "The maze seems to have a solution painted in, part of which cannot be "
                            "told from the walls and may bar the way. Send the picture without the "
                            "paint, or with the solution in one strong colour.");
    }
    reader->picture->corridor = seen->outline.corridor;
    reader->picture->floor_is_dark = seen->floor_is_dark;
    reader->picture->ends_are_openings = seen->ends.kind == ENDS_AT_OPENINGS;
    if (reader->rules.floor_is_dark) {
        bitmap_invert(&seen->floor);
    }
    explain_choices(reader);
    bool ok = put_bits(reader, &seen->floor) && mark_seen_ends(reader);
    /* Otherwise a hint could propose the walls as the floor. */
    reading->maze->has_zeros = seen->may_be_negative;
    return ok;
}

static bool read_image(PictureReader *reader) {
    Reading *reading = reader->reading;
    set_rules(reader);
    reader->picture->is_read_as_cells = reading->options->mode == READ_CELLS;
    reader->picture->floor_is_dark = reader->rules.floor_is_dark;
    return reader->picture->is_read_as_cells ? put_by_threshold(reader) && mark_gaps(reading)
                                             : read_as_seen(reader);
}

bool picture_read(Reading *reading, Span file) {
    const ReadOptions *options = reading->options;
    Picture unwanted = {0};
    PictureReader reader = {.reading = reading,
                            .picture = options->picture ? options->picture : &unwanted,
                            .analysis.deadline.meter.stop = options->stop};
    Image *image = &reader.picture->image;
    ImageOptions decoding = {options->max_cells, .wants_colours = true, options->stop};
    bool ok = check_legend(reading) && image_decode(file, &decoding, image, reading->problem) &&
              reading_start(reading, (size_t)image->rows, (size_t)image->cols) &&
              read_image(&reader);
    buffer_free(&reader.analysis.stack);
    bitmap_free(&reader.seen.floor);
    image_free(&unwanted.image);
    return ok;
}
