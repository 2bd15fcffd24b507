#include "app/solve_options.h"

#include "base/array.h"
#include "mazed/grid.h"

#define OPTION(member) offsetof(SolveOptions, member)
#define FIELD(member) offsetof(SolveOptions, fields.member)

static const Flag FLAGS[] = {
    {"out", FLAG_TEXT, OPTION(out), "FILE", .letter = 'o', .heading = "Answer",
     .help = "write to a file, as its extension says: .png, .svg, .txt or .json"},
    {"json", FLAG_SWITCH, OPTION(json), .help = "print the API's JSON"},
    {"format", FLAG_CHOICE, OPTION(format), "auto|text|json|svg|png", .default_text = "",
     .help = "the format, whatever the extension or the terminal"},
    {"output", FLAG_LIST, FIELD(output), "NAME,...",
     .help =
         "what the JSON holds: path, moves, corners, matrix, maze, smooth; smooth is drawn too"},
    {"color", FLAG_CHOICE, OPTION(colour), "auto|always|never", .default_text = "",
     .help = "auto colours a drawing on a terminal, unless NO_COLOR is set"},

    {"source", FLAG_TEXT, FIELD(source), "R,C", .letter = 's',
     .heading = "Route (a cell is ROW,COL, counted from 0 at the top left)",
     .help = "where to start",
     .default_text = "the S mark or a picture's first gap, else the top left"},
    {"destination", FLAG_TEXT, FIELD(destination), "R,C", .letter = 'd', .help = "where to go",
     .default_text = "the E, F or G mark or a picture's second gap, else the bottom right"},
    {"destinations", FLAG_LIST, FIELD(destinations), "R,C;...",
     .help = "go to the cheapest of these"},
    {"via", FLAG_LIST, FIELD(via), "R,C;...", .help = "pass these stops, in order"},
    {"optimize-order", FLAG_SWITCH, FIELD(optimize_order),
     .help = "pass them in the cheapest order"},
    {"closest", FLAG_SWITCH, FIELD(closest),
     .help = "if there is no path, get as near as possible"},
    {"fewest-turns", FLAG_SWITCH, FIELD(fewest_turns),
     .help = "of the cheapest paths, take the one that turns least"},
    {"algorithm", FLAG_TEXT, FIELD(algorithm), "NAME", .default_text = "auto",
     .help = "auto, bfs, bitboard, dijkstra, astar, jps, backtracking or rat"},

    {"open", FLAG_LIST, FIELD(open), "VALUE,...", .heading = "Cells and moves",
     .help = "the values that can be entered, or a range such as 0..49",
     .default_text = "1, dot and space; in a picture 1 is bright and 0 is dark"},
    {"costs", FLAG_LIST, FIELD(costs), "VALUE:COST,...",
     .help = "the cost of entering each value; or \"values\", if each number is its own cost"},
    {"threshold", FLAG_TEXT, FIELD(threshold), "0..255", .help = "a pixel above this is bright",
     .default_text = "127, and 250 for PGM"},
    {"blocked", FLAG_LIST, FIELD(blocked), "R,C;...", .help = "close these cells"},
    {"diagonal", FLAG_TEXT, FIELD(diagonal), "RULE", .default_text = "never",
     .help = "never, no_corner_cutting, corner_cutting or always"},
    {"diagonal-cost", FLAG_TEXT, FIELD(diagonal_cost), "X", .help = "from 1 to 2",
     .default_text = "the square root of 2"},
    {"agent-size", FLAG_TEXT, FIELD(agent_size), "K", .help = "the mover fills K by K cells",
     .default_text = "1"},

    {"timeout-ms", FLAG_NUMBER, OPTION(limits.timeout_ms), "MS", .heading = "Limits",
     .help = "give up after this long", .max = UINT32_MAX, .default_text = "never"},
    {"max-body", FLAG_SIZE, OPTION(limits.max_body), "SIZE", .help = "the largest file", .min = 1},
    {"max-cells", FLAG_NUMBER, OPTION(limits.max_cells), "N", .help = "the most cells in a maze",
     .min = 1, .max = MAZED_MAX_CELLS},
    {"max-stops", FLAG_NUMBER, OPTION(limits.max_stops), "N", .help = "the most stops", .min = 1},
    {"max-list", FLAG_NUMBER, OPTION(limits.max_list), "N",
     .help = "the most entries in any other list", .min = 1},
};

const FlagSet SOLVE_FLAGS = {
    .name = "solve",
    .usage = "FILE|- [flags]",
    .about = "Finds the shortest path through a maze, without a server. FILE is a text drawing, "
             "CSV, a PNG or PGM with a pixel per cell, a Moving AI map, or a JSON request; - is "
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
    .flags = FLAGS,
    .flag_count = COUNT_OF(FLAGS),
    .max_operands = 1,
    .reads_environment = true,
};

/* The values of a flag; those of a repeated one are joined as its value_name shows. */
static FlagList values_of(const Flag *flag, const SolveOptions *options) {
    const void *field = (const char *)options + flag->offset;
    if (flag->kind == FLAG_LIST) {
        return *(const FlagList *)field;
    }
    const char *text = flag->kind == FLAG_TEXT ? *(const char *const *)field
                       : *(const bool *)field  ? "true"
                                               : NULL;
    return (FlagList){.items = {text}, .count = text != NULL};
}

/* Appends the name and the value, each with its NUL, and notes their sizes. */
static ApiOption spell_option(const Flag *flag, const FlagList *values, Buffer *text) {
    for (const char *letter = flag->name; *letter; letter++) {
        buffer_append(text, *letter == '-' ? "_" : letter, 1);
    }
    buffer_append_char(text, '\0');
    size_t start = text->size;
    for (size_t i = 0; i < values->count; i++) {
        if (i > 0) {
            buffer_append_text(text, strchr(flag->value_name, ';') ? ";" : ",");
        }
        buffer_append_text(text, values->items[i]);
    }
    ApiOption option = {.name_size = strlen(flag->name), .value_size = text->size - start};
    buffer_append_char(text, '\0');
    return option;
}

bool solve_query_build(const SolveOptions *options, SolveQuery *query) {
    for (const Flag *flag = FLAGS; flag < FLAGS + COUNT_OF(FLAGS); flag++) {
        bool is_field = flag->offset - OPTION(fields) < sizeof(SolveFields);
        FlagList values = is_field ? values_of(flag, options) : (FlagList){0};
        if (values.count > 0) {
            query->each[query->count++] = spell_option(flag, &values, &query->text);
        }
    }
    const char *text = buffer_text(&query->text);
    for (ApiOption *option = query->each; text && option < query->each + query->count; option++) {
        option->name = text;
        option->value = text + option->name_size + 1;
        text = option->value + option->value_size + 1;
    }
    return text != NULL;
}
