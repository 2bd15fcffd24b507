/* A picture as a maze. As cells, a pixel is the value 1 where it is bright and 0 where it is dark.
 * As a person sees it, the floor and the ends are those that format/vision finds. */
#include <stdio.h>

#include "format/picture/picture.h"
#include "format/readers.h"
#include "format/vision/geometry.h"
#include "format/vision/recognise.h"
#include "grid/gaps.h"

enum {
    DEFAULT_THRESHOLD = 127,
    /* The greys of a robot's occupancy grid, and a threshold between them. */
    ROBOT_UNKNOWN = 205,
    ROBOT_FREE = 254,
    ROBOT_THRESHOLD = 250,
};

typedef struct {
    Reading *reading;
    Picture *picture;
    Analysis analysis;
    PixelRules rules;
    Bitmap walls; /* as cells */
    SeenMaze seen;
} PictureReader;

static bool suits_a_picture(const Legend *legend) {
    if (legend->values_are_costs || (legend->has_range && legend->max > 1)) {
        return false;
    }
    for (int level = 2; level <= 255; level++) {
        if (legend_names(legend, cell_value_of_number(level))) {
            return false;
        }
    }
    return legend_is_default(legend) || legend->has_range ||
           legend_names(legend, cell_value_of_number(0)) ||
           legend_names(legend, cell_value_of_number(1));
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
                        "pixel) and 0 (a dark one). Use `threshold` to say how bright that is.");
}

static bool is_wall(const Legend *legend, int value) {
    return legend_meaning(legend, cell_value_of_number(value)).kind == CELL_WALL;
}

static PixelRules rules_of(const ReadOptions *options, const Image *image) {
    int usual = image->format == IMAGE_PGM ? ROBOT_THRESHOLD : DEFAULT_THRESHOLD;
    return (PixelRules){.threshold = options->threshold < 0 ? usual : options->threshold,
                        .threshold_is_given = options->threshold >= 0,
                        .floor_is_dark = is_wall(options->legend, 1),
                        .floor_is_given = !legend_is_default(options->legend)};
}

static bool is_robot_map(const Image *image) {
    enum { SAMPLES = 2048 };
    size_t counts[256] = {0};
    size_t pixels = image_pixel_count(image);
    size_t samples = pixels < SAMPLES ? pixels : SAMPLES;
    for (uint32_t i = 0; i < samples; i++) {
        MazedCell cell = box_sample(image_box(image), i);
        counts[image->levels[pixels < SAMPLES ? i : image_index(image, cell)]]++;
    }
    size_t usual = counts[0] + counts[ROBOT_UNKNOWN] + counts[ROBOT_FREE] + counts[255];
    return counts[ROBOT_UNKNOWN] > samples / 1024 && counts[ROBOT_FREE] > counts[255] &&
           usual >= samples - samples / 10;
}

/* Spends the bitmap. */
static bool put_pixels(PictureReader *reader, Bitmap *floor) {
    MazeBuilder *builder = &reader->reading->builder;
    if (reader->rules.floor_is_dark) {
        bitmap_invert(floor);
    }
    for (int32_t row = 0; row < floor->rows; row++) {
        if (!builder_put_bits(builder, (MazedCell){row, 0}, bitmap_row(floor, row), floor->cols)) {
            return false;
        }
    }
    return true;
}

static bool mark_ends(Reading *reading, const MazedCell ends[2]) {
    Maze *maze = reading->maze;
    maze->has_source = true;
    maze->source = ends[0];
    return problem_check(reading->problem, cell_list_push(&maze->destinations, ends[1]));
}

static bool ends_are_given(const Reading *reading) {
    return reading->options->source_given && reading->options->destination_given;
}

static bool find_two_gaps(const Reading *reading, Gaps *gaps) {
    if (reading->options->source_given || reading->options->destination_given) {
        return false;
    }
    *gaps = gaps_find(reading->maze->grid, 2, false);
    return gaps->count == 2;
}

static void keep_outline(PictureReader *reader) {
    const SeenMaze *seen = &reader->seen;
    Picture *picture = reader->picture;
    picture->corridor = seen->corridor;
    picture->floor_is_dark = seen->is_negative || reader->rules.floor_is_dark;
    picture->opening_count = seen->opening_count <= 2 ? seen->opening_count : 0;
    for (size_t i = 0; i < picture->opening_count; i++) {
        picture->openings[i] = seen->openings[i].cell;
    }
}

static void hint_at_missed_maze(const PictureReader *reader) {
    Hint *hint = reader->reading->options->hint;
    if (reader->seen.may_be_maze && !ends_are_given(reader->reading)) {
        hint_add(hint, "No closed outline of a maze was found, so each pixel is a cell, the ends "
                       "are the corners, and the route may run round the drawing. If it is a maze, "
                       "close its outer wall but for two openings.");
    } else if (reader->seen.better_threshold > 0) {
        hint_add(hint,
                 "No maze was found in the picture, so each pixel is a cell, and its darker parts "
                 "are too bright to count as walls. To make them walls, set `threshold=%d`.",
                 reader->seen.better_threshold);
    }
}

static bool read_as_cells(PictureReader *reader) {
    Reading *reading = reader->reading;
    Bitmap *floor = &reader->walls;
    bitmap_invert(floor);
    if (!put_pixels(reader, floor)) {
        return false;
    }
    Gaps gaps;
    bool has_gaps = find_two_gaps(reading, &gaps);
    if (reading->options->mode == READ_MAZE) {
        hint_at_missed_maze(reader);
    }
    return !has_gaps || mark_ends(reading, gaps.two);
}

static bool refuse_unknown_ends(const PictureReader *reader) {
    enum { MOST_LISTED = 6 };
    const SeenMaze *seen = &reader->seen;
    char outline[200] = "whose outline is not closed";
    if (seen->outline == OUTLINE_CLOSED && seen->opening_count == 0) {
        sprintf(outline, "with no opening in its outline");
    } else if (seen->outline == OUTLINE_CLOSED) {
        char *end = outline + sprintf(outline, "with %zu openings, at", seen->opening_count);
        for (size_t i = 0; i < seen->opening_count && i < MOST_LISTED; i++) {
            end += sprintf(end, " [%d,%d]", seen->openings[i].cell.row, seen->openings[i].cell.col);
        }
        sprintf(end, "%s (row, column)", seen->opening_count > MOST_LISTED ? " and more" : "");
    }
    char marks[48] = "no coloured marks";
    if (seen->mark_count > 0) {
        sprintf(marks, "%zu coloured mark%s", seen->mark_count, seen->mark_count > 1 ? "s" : "");
    }
    problem_set(reader->reading->problem, PROBLEM_MISSING_FIELD,
                "The picture shows a maze %s, and %s, so its ends cannot be told. Mark the source "
                "in red and the destination in green, or give `source` and `destination` as "
                "pixels.",
                outline, marks);
    problem_point_at(reader->reading->problem,
                     reader->reading->options->source_given ? "/destination" : "/source");
    return false;
}

static void hint_at_guesses(const PictureReader *reader) {
    const ReadOptions *options = reader->reading->options;
    const SeenMaze *seen = &reader->seen;
    if (!options->destination_given && seen->ends_kind == ENDS_AT_OPENING_AND_CENTRE) {
        hint_add(options->hint, "The maze has one opening, so the destination is its centre.");
    }
    if (!options->destination_given && seen->ends_kind == ENDS_AT_OPENING_AND_MARK) {
        hint_add(options->hint, "The maze has one opening, so the destination is its one coloured "
                                "mark, in place of its centre.");
    }
    if (!options->source_given && !options->destination_given) {
        reader->picture->ends = seen->ends_kind == ENDS_AT_MARKS      ? "two coloured marks"
                                : seen->ends_kind == ENDS_AT_OPENINGS ? "two openings"
                                                                      : NULL;
    }
    if (!ends_are_given(reader->reading) && seen->has_sibling) {
        hint_add(options->hint, "The picture seems to show more than one maze, and this is the "
                                "largest. Crop it to solve another.");
    }
}

static bool read_as_seen(PictureReader *reader) {
    Reading *reading = reader->reading;
    SeenMaze *seen = &reader->seen;
    if (seen->ends_kind == ENDS_UNKNOWN && !ends_are_given(reading)) {
        return refuse_unknown_ends(reader);
    }
    if (!put_pixels(reader, &seen->floor)) {
        return false;
    }
    keep_outline(reader);
    hint_at_guesses(reader);
    /* Without a margin, the ends are those of the other reading. */
    Gaps gaps;
    if (seen->ends_kind == ENDS_AT_OPENINGS && !seen->has_margin && find_two_gaps(reading, &gaps) &&
        pixel_distance(gaps.two[0], seen->ends[0]) < 2 * seen->corridor &&
        pixel_distance(gaps.two[1], seen->ends[1]) < 2 * seen->corridor) {
        return mark_ends(reading, gaps.two);
    }
    return seen->ends_kind == ENDS_UNKNOWN || mark_ends(reading, seen->ends);
}

static bool read_image(PictureReader *reader) {
    const ReadOptions *options = reader->reading->options;
    const Image *image = &reader->picture->image;
    Analysis *analysis = &reader->analysis;
    reader->rules = rules_of(options, image);
    reader->walls =
        bitmap_of_dark(analysis, image->levels, image->rows, image->cols, reader->rules.threshold);
    if (reader->rules.floor_is_dark) {
        bitmap_invert(&reader->walls);
    }
    bool has_walls = is_wall(options->legend, 0) != is_wall(options->legend, 1);
    bool is_robots = is_robot_map(image);
    if (is_robots && !reader->rules.threshold_is_given && image->format != IMAGE_PGM) {
        hint_add(options->hint,
                 "This looks like a robot's map, whose grey (%d) is space that it has not seen. "
                 "That counts as open here. To make it a wall, set `threshold=%d`.",
                 ROBOT_UNKNOWN, ROBOT_THRESHOLD);
    }
    if (!is_robots && options->mode != READ_CELLS && has_walls) {
        recognise_maze(analysis, image, &reader->walls, reader->rules, &reader->seen);
    }
    if (!problem_check(reader->reading->problem, analysis->status)) {
        return false;
    }
    if (reader->seen.may_be_negative) {
        hint_add(options->hint,
                 "The bright border looks like an outer wall, but bright is the floor "
                 "unless `open` says otherwise. If dark is the floor, set `open=0`.");
    }
    bool is_seen = reader->seen.floor.words != NULL;
    bool floor_is_clear =
        is_seen || is_robots || bitmap_count(&reader->walls) < image_pixel_count(image) / 4;
    bool ok = is_seen ? read_as_seen(reader) : read_as_cells(reader);
    if (floor_is_clear) {
        reader->reading->maze->has_zeros = false; /* so that no hint doubts which is the floor */
    }
    return ok;
}

bool picture_read(Reading *reading, Span file) {
    const ReadOptions *options = reading->options;
    Picture unwanted = {0};
    PictureReader reader = {.reading = reading,
                            .picture = options->picture ? options->picture : &unwanted,
                            .analysis.meter.stop = options->stop};
    Image *image = &reader.picture->image;
    ImageOptions decoding = {options->max_cells, .wants_colours = true, options->stop};
    bool ok = check_legend(reading) && image_decode(file, &decoding, image, reading->problem) &&
              reading_start(reading, (size_t)image->rows, (size_t)image->cols) &&
              read_image(&reader);
    buffer_free(&reader.analysis.stack);
    bitmap_free(&reader.walls);
    bitmap_free(&reader.seen.floor);
    image_free(&unwanted.image);
    return ok;
}
