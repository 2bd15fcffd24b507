/* Pictures when memory or time runs out. What they are read as is tested through HTTP. */
#include <glob.h>
#include <stdio.h>

#include "support/maze_files.h"
#include "support/suite.h"

/* The seeds of the fuzz target are one picture in each format. */
START_TEST(any_allocation_of_a_decoder_may_fail) {
    glob_t seeds;
    ck_assert_int_eq(glob("tests/fuzz/seeds/picture/*", 0, NULL, &seeds), 0);
    for (size_t i = 0; i < seeds.gl_pathc; i++) {
        char bytes[2048];
        FILE *file = fopen(seeds.gl_pathv[i], "rb");
        size_t size = fread(bytes, 1, sizeof bytes, file);
        fclose(file);
        bool is_turned = strstr(seeds.gl_pathv[i], "turned");
        assert_reads_as(bytes, size, (FileRequest){.open = "0|1"},
                        is_turned ? "......./......./......./......./......./......./......./"
                                    "......./......."
                                  : "........./........./........./........./........./........./"
                                    ".........");
    }
    globfree(&seeds);
}
END_TEST

/* A PGM of the cells, with `side` pixels to each. */
static Buffer pgm_of(const char *cells, size_t side) {
    size_t cols = strcspn(cells, "/");
    size_t rows = (strlen(cells) + 1) / (cols + 1);
    Buffer file = {0};
    buffer_printf(&file, "P5 %zu %zu 1 ", cols * side, rows * side);
    for (size_t i = 0; i < rows * cols * side * side; i++) {
        size_t row = i / (cols * side) / side;
        buffer_append_char(&file,
                           (char)(cells[row * (cols + 1) + i % (cols * side) / side] != '#'));
    }
    return file;
}

static const char ON_A_MARGIN[] = "............./.#.#########./.#.....#...#./.#####.#.#.#./"
                                  ".#.....#.#.#./.#.#####.#.#./.#.......#.#./.#.#######.#./"
                                  ".#.#.......#./.#########.#./.............";

START_TEST(any_allocation_may_fail_while_a_maze_is_seen) {
    Buffer file = pgm_of(ON_A_MARGIN, 1);
    assert_reads_as(file.data, file.size, (FileRequest){.mode = READ_MAZE},
                    ".....########/.#S##########/.#.....#...##/.#####.#.#.##/##.....#.#.##/"
                    "##.#####.#.##/##.......#.##/##.#######.#./##.#.......#./##########E#./"
                    "########.....");
    buffer_free(&file);
}
END_TEST

START_TEST(a_picture_heeds_the_deadline) {
    Buffer file = pgm_of(ON_A_MARGIN, 20);
    assert_refused(file.data, file.size,
                   (FileRequest){.mode = READ_MAZE, .stop = &(MazedStop){.deadline_ns = 1}},
                   PROBLEM_DEADLINE_EXCEEDED, "");
    buffer_free(&file);
}
END_TEST

SUITE("pictures as files", any_allocation_of_a_decoder_may_fail,
      any_allocation_may_fail_while_a_maze_is_seen, a_picture_heeds_the_deadline)
