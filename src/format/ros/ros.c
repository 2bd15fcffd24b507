/* Pixels become occupancies as in loadMapFromFile() of nav2_map_server. */
#include "format/ros/ros.h"

#include "base/array.h"
#include "format/picture/image.h"
#include "format/ros/keys.h"

enum { UNKNOWN = -1, FREE = 0, OCCUPIED = 100, TRANSPARENT = 256, SHADE_COUNT };

static bool has_key(Span text, const char *key) {
    for (const char *at = text.at; (at = memmem(at, (size_t)(text.end - at), key, strlen(key)));) {
        Span before = span_trim_end((Span){text.at, at}, " \"'");
        at += strlen(key);
        Span after = span_trim_start((Span){at, text.end}, " \"'");
        if ((span_is_empty(before) || is_one_of(before.end[-1], "\r\n")) &&
            span_take(&after, ":")) {
            return true;
        }
    }
    return false;
}

/* One such line could be the heading of a drawing. */
bool ros_is_map(Span text) {
    static const char *const KEYS[] = {"image", "resolution", "origin", "free_thresh"};
    text = span_head(text, 8192);
    int found = 0;
    for (size_t i = 0; i < COUNT_OF(KEYS) && span_has(text, ':'); i++) {
        found += has_key(text, KEYS[i]);
    }
    return found >= 2 || span_take(&text, "image: ");
}

/* In single precision as there, so that a shade on a threshold falls on the same side. */
static int occupancy_of(const RosKeys *keys, int shade) {
    if (shade == TRANSPARENT || keys->mode == ROS_RAW) {
        return shade <= OCCUPIED ? shade : UNKNOWN;
    }
    float brightness = (float)shade / 255.0F;
    float chance = keys->is_negated ? brightness : 1.0F - brightness;
    float free = (float)keys->free_threshold;
    if (chance <= free) {
        return FREE;
    }
    if (chance >= (float)keys->occupied_threshold) {
        return OCCUPIED;
    }
    float range = (float)(keys->occupied_threshold - keys->free_threshold);
    return keys->mode == ROS_SCALE ? (int)roundf((chance - free) / range * 100.0F) : UNKNOWN;
}

static int shade_of(const RosKeys *keys, const Image *image, size_t index) {
    Rgba pixel = image_pixel(image, index);
    if (pixel.alpha < 255 && keys->mode != ROS_RAW) {
        return TRANSPARENT;
    }
    return (306 * pixel.red + 601 * pixel.green + 117 * pixel.blue) >> 10;
}

/* A map saver writes these three greys, and means the middle one as unknown. The free_thresh of
 * 0.25 that it often writes beside them would make that free. */
enum { SAVED_OCCUPIED = 0, SAVED_UNKNOWN = 205, SAVED_FREE = 254 };

static bool has_only_saved_greys(Reading *reading, const RosKeys *keys, const Image *image) {
    size_t count = (size_t)image->rows * (size_t)image->cols;
    for (size_t index = 0; index < count && reading_go_on(reading, 1); index++) {
        int shade = shade_of(keys, image, index);
        if (shade != SAVED_OCCUPIED && shade != SAVED_UNKNOWN && shade != SAVED_FREE &&
            shade != TRANSPARENT) {
            return false;
        }
    }
    return true;
}

static bool put_cells(Reading *reading, const RosKeys *keys, const Image *image) {
    const Legend *legend = reading->options->legend;
    CellMeaning meanings[SHADE_COUNT];
    bool is_used[SHADE_COUNT] = {0};
    int occupancies[SHADE_COUNT];
    for (int shade = 0; shade < SHADE_COUNT; shade++) {
        occupancies[shade] = occupancy_of(keys, shade);
    }
    if (occupancies[SAVED_UNKNOWN] != UNKNOWN && has_only_saved_greys(reading, keys, image)) {
        occupancies[SAVED_UNKNOWN] = UNKNOWN;
    }
    builder_set_dialect(&reading->builder, DIALECT_OCCUPANCIES);
    for (int shade = 0; shade < SHADE_COUNT; shade++) {
        meanings[shade] =
            builder_meaning(&reading->builder, cell_value_of_number(occupancies[shade]));
    }
    size_t index = 0;
    for (MazedCell cell = {0}; cell.row < image->rows; cell.row++) {
        for (cell.col = 0; cell.col < image->cols; cell.col++) {
            int shade = shade_of(keys, image, index++);
            is_used[shade] = true;
            if (!builder_put_meaning(&reading->builder, cell, meanings[shade])) {
                return false;
            }
        }
    }
    bool has_partial = false;
    for (int shade = 0; shade < SHADE_COUNT; shade++) {
        has_partial |= is_used[shade] && occupancies[shade] > FREE && occupancies[shade] < OCCUPIED;
    }
    if (has_partial && legend_is_default(legend)) {
        hint_add(reading->options->hint, "cell_values",
                 "Cells that are partly occupied are walls. To cross them, set `open=0..99`.");
    }
    return true;
}

static bool load_image(Reading *reading, const RosKeys *keys, Image *image) {
    const ReadOptions *options = reading->options;
    const char *name = path_file_name(keys->image);
    Excerpt shown = excerpt_of(name, strlen(name));
    Span file;
    if (!file_finder_find(&options->level.finder, keys->image, &file, reading->problem)) {
        return false;
    }
    if (!file.at) {
        return problem_fail(
            reading->problem, PROBLEM_MISSING_FIELD,
            "This is the YAML of a ROS map, whose image \"{file=%s}\" is missing. %s", shown.text,
            file_finder_advice(&options->level.finder));
    }
    if (!image_is_picture(file)) {
        return reading_fail(reading, "The image \"%s\" is not PGM, PNG, BMP, JPEG, GIF or WebP.",
                            shown.text);
    }
    ImageOptions wanted = {
        .max_pixels = options->max_cells, .wants_colours = true, .stop = options->stop};
    return image_decode(file, &wanted, image, reading->problem);
}

bool ros_read(Reading *reading, Span text) {
    if (reading->options->threshold >= 0 || reading->options->legend->values_are_costs) {
        return problem_fail(reading->problem, PROBLEM_UNSUPPORTED_COMBINATION,
                            "A ROS map has its own thresholds, and its values are no costs. Name "
                            "occupancies in `open` or `costs`: 0 is free, 100 occupied and -1 "
                            "unknown.");
    }
    RosKeys keys;
    Image image = {0};
    bool ok = ros_yaml_read(text, &keys, reading->problem) && load_image(reading, &keys, &image) &&
              reading_start(reading, (size_t)image.rows, (size_t)image.cols) &&
              put_cells(reading, &keys, &image);
    image_free(&image);
    keys.frame.offset = reading->maze->frame.offset;
    reading->maze->frame = keys.frame;
    if (ok && keys.yaw != 0) {
        hint_add(reading->options->hint, "ignored",
                 "The origin's yaw of %.6g is ignored, as Nav2's costmap ignores it.", keys.yaw);
    }
    return ok;
}
