#include "app/solve_options.h"

#include <string.h>

#include "base/array.h"
#include "mazed/grid.h"

#define OPTION(member) offsetof(SolveOptions, member)

static const Flag ANSWER_FLAGS[] = {
    {"out", FLAG_TEXT, OPTION(out), "FILE", .letter = 'o', .heading = "Answer",
     .help = "write to a file, as its extension says: .png, .svg, .txt or .json"},
    {"json", FLAG_SWITCH, OPTION(json), .help = "print the API's JSON"},
    {"format", FLAG_CHOICE, OPTION(format), "auto|text|json|svg|png", .default_text = "",
     .help = "the format, whatever the extension or the terminal"},
    {"color", FLAG_CHOICE, OPTION(colour), "auto|always|never", .default_text = "",
     .help = "auto colours a drawing on a terminal, unless NO_COLOR is set"},
};

static const Flag LIMIT_FLAGS[] = {
    {"timeout-ms", FLAG_NUMBER, OPTION(limits.timeout_ms), "MS", .heading = "Limits",
     .help = "give up after this long", .max = UINT32_MAX, .default_text = "never"},
    {"max-body", FLAG_SIZE, OPTION(limits.max_body), "SIZE", .help = "the largest file", .min = 1},
    {"max-cells", FLAG_NUMBER, OPTION(limits.max_cells), "N", .help = "the most cells in a maze",
     .min = 1, .max = MAZED_MAX_CELLS},
    {"max-stops", FLAG_NUMBER, OPTION(limits.max_stops), "N", .help = "the most stops", .min = 1},
    {"max-list", FLAG_NUMBER, OPTION(limits.max_list), "N",
     .help = "the most entries in any other list", .min = 1},
};

static const FlagSet COMMAND = {
    .name = "solve",
    .usage = "FILE|- [flags]",
    .about = "Finds the shortest path through a maze, without a server. FILE is a picture, a text "
             "or line drawing, CSV, a Tiled, ROS, NumPy or Moving AI map, or a JSON request; - is "
             "the standard input.",
    .epilogue = "Examples:\n"
                "  mazed solve maze.png -o solved.png\n"
                "  mazed solve floor.csv --open 0 --source 0,0 --destination 7,5\n"
                "  printf 'S.#\\n#.#\\n#.E\\n' | mazed solve - --json --output moves\n"
                "\n"
                "In a drawing: S source, E destination, V stop, * path, + smooth waypoint,\n"
                "X blocked, # wall, 2 to 9 dearer terrain.\n"
                "\n"
                "Exits with 0 if there is a path, 1 if there is none, and 2 on an error.\n",
    .max_operands = 1,
    .reads_environment = true,
};

const FlagSet *solve_flags(void) {
    static Flag flags[COUNT_OF(ANSWER_FLAGS) + FIELD_COUNT + COUNT_OF(LIMIT_FLAGS)];
    _Static_assert(COUNT_OF(flags) <= FLAG_SET_MAX, "too many flags");
    static FlagSet set;
    if (!set.flags) {
        Flag *end = mempcpy(flags, ANSWER_FLAGS, sizeof ANSWER_FLAGS);
        end += field_flags(OP_SOLVE, OPTION(fields), end);
        end = mempcpy(end, LIMIT_FLAGS, sizeof LIMIT_FLAGS);
        set = COMMAND;
        set.flags = flags;
        set.flag_count = (size_t)(end - flags);
    }
    return &set;
}
