/* `mazed solve`: one request through the API, with a file as its body. */
#include <stdlib.h>

#include "app/commands.h"
#include "app/drawing_command.h"

enum { EXIT_NO_PATH = 1 };

static void print_summary(const Reply *reply, FILE *out) {
    if (!reply->reachable) {
        fputs("unreachable: ", out);
        for (const char *letter = reply->reason; *letter; letter++) {
            fputc(*letter == '_' ? ' ' : *letter, out);
        }
        fputc('\n', out);
    }
    if (reply->summary[0]) {
        fprintf(out, "%s: ", reply->summary);
    }
    if (reply->length >= 0) {
        fprintf(out, "length %lld, cost %.12g\n", (long long)reply->length, reply->cost);
    }
    if (reply->hint.text[0]) {
        fprintf(out, "hint: %s\n", worded_as_flags(reply->hint.text, &reply->hint.values).text);
    }
}

static int summarise(const Reply *reply, FILE *out) {
    if (out) {
        print_summary(reply, out);
    }
    return reply->reachable ? EXIT_SUCCESS : EXIT_NO_PATH;
}

static const DrawingCommand SOLVE = {
    .help =
        {
            .name = "solve",
            .usage = "FILE|- [flags]",
            .about = "Finds the shortest path through a maze, without a server. FILE is a picture, "
                     "a text "
                     "or line drawing, CSV, a Tiled, ROS, NumPy or Moving AI map, or a JSON "
                     "request; - is "
                     "the standard input.",
            .epilogue =
                "Examples:\n"
                "  mazed solve maze.png -o solved.png\n"
                "  mazed solve floor.csv --open 0 --source 0,0 --destination 7,5\n"
                "  printf 'S.#\\n#.#\\n#.E\\n' | mazed solve - --json --output moves\n"
                "\n"
                "In a drawing: S source, E destination, V stop, * path, + smooth waypoint,\n"
                "X blocked, # wall, 2 to 9 expensive terrain.\n"
                "\n"
                "Exits with 0 if there is a path, 1 if there is none, and 2 on an error.\n",
            .max_operands = 1,
        },
    .operation = OP_SOLVE,
    .summarise = summarise,
};

int solve_command(int argc, char **argv) {
    return run_drawing_command(&SOLVE, argc, argv);
}
