#include "support/maze_files.h"
#include "support/suite.h"

#define FILE_OF(literal) literal, sizeof(literal) - 1
#define MAP_HEADER "type octile\nheight 2\nwidth 4\nmap\n"

static const FileRequest PLAIN;

START_TEST(moving_ai_maps_have_no_marks) {
    assert_reads_as(FILE_OF(MAP_HEADER ".GSS\n@OTW\n"), PLAIN, "..../####");
    assert_reads_as(
        FILE_OF("\xef\xbb\xbftype octile\r\nwidth 2 \r\nheight 1\r\nmap\r\n.@ \r\n\r\n"), PLAIN,
        ".#");
}
END_TEST

START_TEST(moving_ai_maps_take_open_and_costs_by_character) {
    static const char MAP[] = MAP_HEADER ".GSS\n@OTW\n";
    assert_reads_as(FILE_OF(MAP), (FileRequest){.open = ".|W"}, ".###/###.");
    assert_reads_as(FILE_OF(MAP), (FileRequest){.costs = "S3W5"}, "..33/###5");
    assert_refused(FILE_OF(MAP), (FileRequest){.open = "0"}, PROBLEM_INVALID_FIELD, "characters");
    assert_refused(FILE_OF(MAP), (FileRequest){.costs = "values"}, PROBLEM_INVALID_FIELD,
                   "`costs`");
}
END_TEST

START_TEST(damaged_moving_ai_maps) {
    assert_refused(FILE_OF(MAP_HEADER "....\n"), PLAIN, PROBLEM_UNREADABLE_FILE, "cut short");
    assert_refused(FILE_OF(MAP_HEADER "....\n...\n"), PLAIN, PROBLEM_RAGGED_MAZE, "Line 6");
    assert_refused(FILE_OF(MAP_HEADER "....\n..E.\n"), PLAIN, PROBLEM_BAD_CELL, "(line 6)");
    assert_refused(FILE_OF(MAP_HEADER "....\n....\n....\n"), PLAIN, PROBLEM_UNREADABLE_FILE,
                   "Line 7");
    assert_refused(FILE_OF("type octile\nheight 1\nwidth x\nmap\n.\n"), PLAIN,
                   PROBLEM_UNREADABLE_FILE, "Line 3");
    assert_refused(FILE_OF("type octile\nheight 99999999999999999999999\nwidth 2\nmap\n"), PLAIN,
                   PROBLEM_TOO_LARGE, "--max-cells");
}
END_TEST

START_TEST(pgm_in_every_form) {
    assert_reads_as(FILE_OF("P5\n4 1\n255\n\xfe\xcd\x00\xfb"), PLAIN, ".##.");
    assert_reads_as(FILE_OF("P5\r\n# robot\r\n4 1\r\n255\r\n\xfe\xcd\x00\xfb"), PLAIN, ".##.");
    assert_reads_as(FILE_OF("P5 2 1 255\n\n\xff"), PLAIN, "#.");
    assert_reads_as(FILE_OF("P5 2 1 255\r\n\xff"), PLAIN, "#.");
    assert_reads_as(FILE_OF("P5 3 1 65535\n\xff\x00\x00\xff\xcd\xcd"), PLAIN, ".##");
    assert_reads_as(FILE_OF("P2 # plain\n3 1\n15\n15 14 # grey\n0\n"), PLAIN, ".##");
    assert_reads_as(FILE_OF("P2 3 1 1 1 0 1"), PLAIN, ".#.");
    assert_reads_as(FILE_OF("P2 3 1 255 205 200 201"), (FileRequest){.threshold = 200}, ".#.");
}
END_TEST

START_TEST(damaged_pgm) {
    assert_refused(FILE_OF("P5 2 2 255\n\xff\xff\xff"), PLAIN, PROBLEM_UNREADABLE_FILE, "row 1");
    assert_refused(FILE_OF("P2 2 1 9 9 10"), PLAIN, PROBLEM_UNREADABLE_FILE, "above 9");
    assert_refused(FILE_OF("P2 2 1 9 9 9 9"), PLAIN, PROBLEM_UNREADABLE_FILE, "goes on");
    assert_refused(FILE_OF("P2 2 1 0 0 0"), PLAIN, PROBLEM_UNREADABLE_FILE, "header");
    assert_refused(FILE_OF("P5 2 -1 255\n"), PLAIN, PROBLEM_UNREADABLE_FILE, "header");
    assert_refused(FILE_OF("P5 0 1 255\n"), PLAIN, PROBLEM_EMPTY_MAZE, "no cells");
    assert_refused(FILE_OF("P5 99999 99999 255\n"), PLAIN, PROBLEM_TOO_LARGE, "--max-cells");
}
END_TEST

START_TEST(two_gaps_in_the_border_are_the_ends) {
    assert_reads_as(FILE_OF("P2 4 3 1  0 0 1 0  0 1 1 0  0 1 0 0"), PLAIN, "##S#/#..#/#E##");
    assert_reads_as(FILE_OF("P2 3 4 1  0 0 0  1 1 0  0 1 1  0 0 0"), PLAIN, "###/S.#/#.E/###");
    assert_reads_as(FILE_OF("P2 4 3 1  0 1 1 0  0 1 1 0  0 1 1 0"), PLAIN, "#S.#/#..#/#E.#");
    assert_reads_as(FILE_OF("P2 3 3 1  1 1 0  1 1 1  0 1 1"), PLAIN, "S.#/..E/#..");
}
END_TEST

START_TEST(other_borders_mark_nothing) {
    assert_reads_as(FILE_OF("P2 3 3 1  0 1 0  1 1 0  0 1 0"), PLAIN, "#.#/..#/#.#");
    assert_reads_as(FILE_OF("P2 2 2 1  1 1  1 1"), PLAIN, "../..");
    assert_reads_as(FILE_OF("P2 3 2 1  0 1 0  0 1 0"),
                    (FileRequest){.source_given = true, .destination_given = true}, "#.#/#.#");
}
END_TEST

START_TEST(a_bright_pixel_is_the_value_1) {
    static const char PICTURE[] = "P2 2 1 1  1 0";
    assert_reads_as(FILE_OF(PICTURE), (FileRequest){.open = "0"}, "#.");
    assert_reads_as(FILE_OF(PICTURE), (FileRequest){.costs = "0712"}, "27");
    static const FileRequest MISTAKEN[] = {{.open = "1|255"}, {.open = "."}, {.costs = "values"}};
    for (size_t i = 0; i < 3; i++) {
        assert_refused(FILE_OF(PICTURE), MISTAKEN[i], PROBLEM_INVALID_FIELD, "`threshold`");
    }
}
END_TEST

static void assert_named(const char *bytes, size_t size, const char *name) {
    assert_refused(bytes, size, PLAIN, PROBLEM_UNREADABLE_FILE, name);
}

START_TEST(other_files_are_named) {
    assert_named(FILE_OF("\xff\xd8\xff\xe0\0\x10JFIF"), "JPEG");
    assert_named(FILE_OF("PK\3\4\x14\0"), "spreadsheet");
    assert_named(FILE_OF("\x1f\x8b\x08\0"), "gzip");
    assert_named(FILE_OF("BM\x46\0\0\0\0\0\0\0"), "BMP");
    assert_named(FILE_OF("P6\n1 1\n255\nabc"), "PPM");
    assert_named(FILE_OF("<!DOCTYPE html>\n"), "web page");
    assert_named(FILE_OF("\177ELF\2\1\1\0"), "binary");
}
END_TEST

SUITE("map and picture files", moving_ai_maps_have_no_marks,
      moving_ai_maps_take_open_and_costs_by_character, damaged_moving_ai_maps, pgm_in_every_form,
      damaged_pgm, two_gaps_in_the_border_are_the_ends, other_borders_mark_nothing,
      a_bright_pixel_is_the_value_1, other_files_are_named)
