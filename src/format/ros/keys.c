#include "format/ros/keys.h"

#include <stdlib.h>
#include <strings.h>
#include <yaml.h>

#include "base/array.h"
#include "base/memory.h"

/* The library allocates by itself: some 70 kB, and up to 290 bytes for each byte of "? ? ?". */
enum { LONGEST_YAML = 16 * 1024, LIBRARY_BYTES_PER_BYTE = 384, LIBRARY_BYTES = 80 * 1024 };

/* It cannot be stopped, and its time grows with the square of how deep brackets lie. */
enum { MOST_BRACKETS = 256 };

typedef enum { IMAGE, RESOLUTION, ORIGIN, NEGATE, OCCUPIED, FREE, MODE, KEY_COUNT } Key;

static const struct {
    const char *name;
    const char *expected;
} KEYS[KEY_COUNT] = {
    [IMAGE] = {"image", "the name of a picture"},
    [RESOLUTION] = {"resolution", "a positive number, such as 0.05"},
    [ORIGIN] = {"origin", "[x, y, yaw]"},
    [NEGATE] = {"negate", "0 or 1"},
    [OCCUPIED] = {"occupied_thresh", "a number, such as 0.65"},
    [FREE] = {"free_thresh", "a number, such as 0.25"},
    [MODE] = {"mode", "trinary, scale or raw"},
};

/* NULL unless the node is a scalar. */
static const char *text_of(const yaml_node_t *node) {
    return node && node->type == YAML_SCALAR_NODE ? (const char *)node->data.scalar.value : NULL;
}

static bool read_number(const char *text, double *number) {
    char *end = NULL;
    *number = text ? strtod(text, &end) : NAN;
    return text && end != text && !*end;
}

static bool read_word(const char *text, const char *const *words, size_t count, size_t *index) {
    for (*index = 0; text && *index < count; ++*index) {
        if (strcasecmp(text, words[*index]) == 0) {
            return true;
        }
    }
    return false;
}

/* Some savers leave a yaw of nan or .nan. */
static bool read_origin(yaml_document_t *document, const yaml_node_t *node, RosKeys *keys) {
    if (node->type != YAML_SEQUENCE_NODE ||
        node->data.sequence.items.top - node->data.sequence.items.start != 3) {
        return false;
    }
    const char *texts[3];
    for (size_t i = 0; i < 3; i++) {
        texts[i] = text_of(yaml_document_get_node(document, node->data.sequence.items.start[i]));
    }
    return read_number(texts[0], &keys->frame.x) && read_number(texts[1], &keys->frame.y) &&
           texts[2] && (read_number(texts[2], &keys->yaw) || strcasecmp(texts[2], ".nan") == 0);
}

static bool read_value(yaml_document_t *document, Key key, const yaml_node_t *node, RosKeys *keys) {
    static const char *const MODES[] = {"trinary", "scale", "raw"};
    static const char *const BOOLEANS[] = {"false", "true", "no", "yes", "off", "on", "n", "y"};
    const char *text = text_of(node);
    size_t index = 0;
    double number = 0;
    bool ok;
    switch (key) {
    case IMAGE:
        ok = text && *text && strlen(text) < sizeof keys->image;
        memcpy(keys->image, ok ? text : "", ok ? strlen(text) : 0);
        return ok;
    case RESOLUTION:
        return read_number(text, &keys->frame.resolution) && keys->frame.resolution > 0;
    case ORIGIN:
        return read_origin(document, node, keys);
    case NEGATE:
        ok = read_word(text, BOOLEANS, COUNT_OF(BOOLEANS), &index);
        keys->is_negated = ok ? index % 2 : read_number(text, &number) && number != 0;
        return ok || (read_number(text, &number) && number == floor(number));
    case OCCUPIED:
    case FREE:
        ok = read_number(text, &number) && fabs(number) <= 1e9;
        *(key == FREE ? &keys->free_threshold : &keys->occupied_threshold) = number;
        return ok;
    default:
        ok = read_word(text, MODES, COUNT_OF(MODES), &index);
        keys->mode = (RosMode)index;
        return ok;
    }
}

static bool read_key(yaml_document_t *document, const yaml_node_t *root, Key key, RosKeys *keys,
                     Problem *problem) {
    const yaml_node_t *value = NULL;
    for (const yaml_node_pair_t *pair = root->data.mapping.pairs.start;
         pair < root->data.mapping.pairs.top; pair++) {
        const char *name = text_of(yaml_document_get_node(document, pair->key));
        if (name && strcmp(name, KEYS[key].name) == 0) {
            if (value) {
                return problem_fail(problem, PROBLEM_UNREADABLE_FILE,
                                    "This ROS map gives \"%s\" twice. Keep one.", name);
            }
            value = yaml_document_get_node(document, pair->value);
        }
    }
    if (!value) {
        return key == MODE ||
               problem_fail(problem, PROBLEM_UNREADABLE_FILE, "This ROS map needs \"%s\": %s.",
                            KEYS[key].name, KEYS[key].expected);
    }
    return read_value(document, key, value, keys) ||
           problem_fail(problem, PROBLEM_UNREADABLE_FILE,
                        "In this ROS map, \"%s\" at line %zu must be %s.", KEYS[key].name,
                        value->start_mark.line + 1, KEYS[key].expected);
}

static bool read_keys(yaml_document_t *document, RosKeys *keys, Problem *problem) {
    const yaml_node_t *root = yaml_document_get_root_node(document);
    if (!root || root->type != YAML_MAPPING_NODE) {
        return problem_fail(problem, PROBLEM_UNREADABLE_FILE,
                            "A ROS map has a key and a value on each line: \"image: map.pgm\".");
    }
    for (Key key = 0; key < KEY_COUNT; key++) {
        if (!read_key(document, root, key, keys, problem)) {
            return false;
        }
    }
    return frame_is_valid(keys->frame) ||
           problem_fail(problem, PROBLEM_UNREADABLE_FILE,
                        "In this ROS map, the resolution or the origin is out of range.");
}

static bool parse(Span text, RosKeys *keys, Problem *problem) {
    yaml_parser_t parser;
    yaml_document_t document;
    if (!yaml_parser_initialize(&parser)) {
        return problem_no_memory(problem);
    }
    yaml_parser_set_input_string(&parser, (const unsigned char *)text.at, span_size(text));
    bool ok = yaml_parser_load(&parser, &document);
    if (ok) {
        ok = read_keys(&document, keys, problem);
        yaml_document_delete(&document);
    } else if (parser.problem) {
        problem_set(problem, PROBLEM_UNREADABLE_FILE,
                    "This ROS map is not valid YAML: at line %zu, %s.",
                    parser.problem_mark.line + 1, parser.problem);
    } else {
        problem_no_memory(problem);
    }
    yaml_parser_delete(&parser);
    return ok;
}

bool ros_yaml_read(Span text, RosKeys *keys, Problem *problem) {
    *keys = (RosKeys){.mode = ROS_TRINARY};
    if (span_size(text) > LONGEST_YAML) {
        return problem_fail(problem, PROBLEM_TOO_LARGE,
                            "The YAML of a ROS map is a few lines, and may have %d bytes.",
                            LONGEST_YAML);
    }
    if (span_count(text, "[{") > MOST_BRACKETS) {
        return problem_fail(problem, PROBLEM_TOO_LARGE,
                            "The YAML of a ROS map is a few lines, and may open %d brackets.",
                            MOST_BRACKETS);
    }
    /* The library would copy its prefix into every node that uses it. */
    if (span_has_text(text, "%TAG")) {
        return problem_fail(problem, PROBLEM_UNREADABLE_FILE,
                            "The YAML of a ROS map has no use for a %%TAG directive. Remove it.");
    }
    size_t reserved = LIBRARY_BYTES + LIBRARY_BYTES_PER_BYTE * span_size(text);
    if (!memory_reserve(reserved)) {
        return problem_no_memory(problem);
    }
    bool ok = parse(text, keys, problem);
    memory_release(reserved);
    return ok;
}
