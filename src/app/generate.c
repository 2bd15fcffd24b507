/* `mazed generate`: one request through the API, with no body. */
#include <stdlib.h>

#include "app/commands.h"
#include "app/drawing_command.h"

static int summarise(const Reply *reply, FILE *out) {
    if (out) {
        fprintf(out, "%s\n", reply->summary);
    }
    return EXIT_SUCCESS;
}

static const DrawingCommand GENERATE = {
    .help =
        {
            .name = "generate",
            .usage = "--rows N --cols N [flags]",
            .about =
                "Makes a maze, and draws it unsolved, with its entrance and exit open. It reports "
                "the seed, with which the same maze can be made again.",
            .epilogue = "Examples:\n"
                        "  mazed generate --rows 20 --cols 30 --style fences -o puzzle.svg\n"
                        "  mazed generate --rows 20 --cols 30 --seed 7 --solution -o answer.png\n"
                        "  mazed generate --kind caves --rows 20 --cols 40 | mazed solve -\n",
        },
    .operation = OP_GENERATE,
    .summarise = summarise,
};

int generate_command(int argc, char **argv) {
    return run_drawing_command(&GENERATE, argc, argv);
}
