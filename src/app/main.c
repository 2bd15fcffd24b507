/* Hands the arguments to a subcommand. */
#include <stdlib.h>
#include <string.h>

#include "app/commands.h"
#include "app/flags.h"
#include "base/array.h"
#include "budget/budget.h"
#include "mazed/library.h"

static const struct {
    const char *name;
    int (*run)(int argc, char **argv);
    const char *summary;
} COMMANDS[] = {
    {"serve", serve_command, "run the HTTP service and its playground"},
    {"solve", solve_command, "solve a maze from a file or a pipe, without a server"},
    {"generate", generate_command, "make a maze, to print or to solve"},
    {"fleet", fleet_command, "plan routes for many agents that never collide"},
    {"health", health_command, "probe a running server"},
};

static void print_help(FILE *out) {
    fputs("mazed finds shortest paths in grid mazes.\n\n"
          "Usage: mazed COMMAND [FLAGS]\n\nCommands:\n",
          out);
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++) {
        fprintf(out, "  %-9s %s\n", COMMANDS[i].name, COMMANDS[i].summary);
    }
    fputs("\n\"mazed COMMAND --help\" lists its flags; \"mazed --version\" gives the version.\n",
          out);
}

static int run_command(int argc, char **argv) {
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++) {
        if (strcmp(argv[0], COMMANDS[i].name) == 0) {
            return COMMANDS[i].run(argc, argv);
        }
    }
    fprintf(stderr, "mazed: \"%s\" is not a command; \"mazed --help\" lists them\n",
            excerpt_of(argv[0], strcspn(argv[0], "=")).text);
    return EXIT_USAGE;
}

int main(int argc, char **argv) {
    budget_install();
    if (argc < 2) {
        print_help(stderr);
        return EXIT_USAGE;
    }
    if (strcmp(argv[1], "--version") == 0 || strcmp(argv[1], "-V") == 0) {
        puts("mazed " MAZED_VERSION);
        return EXIT_SUCCESS;
    }
    if (strcmp(argv[1], "help") == 0 && argc > 2) {
        return run_command(2, (char *[]){argv[2], "--help", NULL});
    }
    if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0 ||
        strcmp(argv[1], "help") == 0) {
        print_help(stdout);
        return EXIT_SUCCESS;
    }
    return run_command(argc - 1, argv + 1);
}
