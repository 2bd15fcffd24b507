#include <stdlib.h>

#include "app/quantity.h"
#include "app/serve_options.h"
#include "base/array.h"
#include "http/log.h"
#include "support/suite.h"

#define GIB (UINT64_C(1) << 30)
#define WORDS(...) ((char *[]){"command", __VA_ARGS__, NULL})

static const Machine PLAIN_MACHINE = {.cpus = 8, .memory_limit = UINT64_MAX};

static int count_words(char **words) {
    int count = 0;
    while (words[count]) {
        count++;
    }
    return count;
}

static ServeOptions serve_options(char **words) {
    ServeOptions options = serve_default_options(PLAIN_MACHINE);
    Problem problem = {0};
    FlagsOutcome outcome =
        flags_parse(&SERVE_FLAGS, count_words(words), words, &options, NULL, &problem);
    ck_assert_msg(outcome == FLAGS_READ, "%s", problem.detail);
    return options;
}

START_TEST(sizes_take_units_and_numbers_do_not) {
    static const struct {
        const char *text;
        uint64_t bytes;
    } SIZES[] = {{"0", 0},           {"512", 512},
                 {"512B", 512},      {"2k", 2048},
                 {"2kB", 2000},      {"64MiB", 1 << 26},
                 {"64 Mi", 1 << 26}, {"1.5GiB", GIB / 2 * 3},
                 {"1T", GIB << 10},  {"99999999999999999999999", QUANTITY_MAX + 1}};
    static const char *const BAD[] = {"",    "-1",   "+1",   " 1",    "MiB",
                                      "1e3", "0x10", "1..2", "1MiBs", "inf"};
    uint64_t value;
    for (size_t i = 0; i < COUNT_OF(SIZES); i++) {
        ck_assert_msg(quantity_parse(SIZES[i].text, true, &value) && value == SIZES[i].bytes, "%s",
                      SIZES[i].text);
    }
    for (size_t i = 0; i < COUNT_OF(BAD); i++) {
        ck_assert_msg(!quantity_parse(BAD[i], true, &value), "%s", BAD[i]);
    }
    ck_assert(!quantity_parse("1k", false, &value) && !quantity_parse("1.5", false, &value));
    ck_assert_str_eq(quantity_format(64 << 20, true).text, "64MiB");
    ck_assert_str_eq(quantity_format(1025, true).text, "1025");
    ck_assert_str_eq(quantity_format(1024, false).text, "1024");
}

START_TEST(a_flag_beats_its_variable_which_beats_port) {
    clearenv();
    setenv("PORT", "1", true);
    setenv("MAZED_PORT", "tcp://127.0.0.1:80", true);
    ck_assert_uint_eq(serve_options(WORDS("--")).http.port, 1);
    setenv("MAZED_PORT", "2", true);
    setenv("MAZED_CORS_ORIGIN", "*", true);
    setenv("MAZED_LOG_LEVEL", "WARN", true);
    setenv("MAZED_QUEUE", "", true);
    ServeOptions options = serve_options(WORDS("--"));
    ck_assert(options.http.port == 2 && options.log_level == LOG_WARN && options.http.queue == 256);

    options =
        serve_options(WORDS("--port=3", "--cors-origin", "http://a", "--cors-origin=http://b"));
    ck_assert(options.http.port == 3 && options.cors_origins.count == 2);
    ck_assert_str_eq(options.cors_origins.items[0], "http://a");
}

START_TEST(defaults_follow_the_machine) {
    ServeOptions roomy = serve_default_options(PLAIN_MACHINE);
    ck_assert(roomy.http.workers == 8 && roomy.http.io_threads == 5 && roomy.memory == GIB);
    ServeOptions tight = serve_default_options((Machine){.cpus = 1, .memory_limit = GIB / 2});
    ck_assert(tight.http.workers == 1 && tight.http.io_threads == 1 && tight.memory == GIB / 8 * 3);
    ck_assert_uint_lt(tight.memory + tight.http.max_connections * http_connection_bytes(), GIB / 2);
}

typedef struct {
    bool json;
    const char *output;
} Small;

static const Flag SMALL_FLAGS[] = {
    {"json", FLAG_SWITCH, offsetof(Small, json), .help = "a switch"},
    {"output", FLAG_TEXT, offsetof(Small, output), "FILE", .letter = 'o', .help = "a text"},
};

static FlagsOutcome parse_small(char **words, Small *small, FlagList *operands) {
    static const FlagSet SET = {
        .name = "small", .usage = "", .flags = SMALL_FLAGS, .flag_count = 2, .max_operands = 2};
    *small = (Small){0};
    *operands = (FlagList){0};
    return flags_parse(&SET, count_words(words), words, small, operands, &(Problem){0});
}

START_TEST(switches_letters_and_operands_mix) {
    Small small;
    FlagList operands;
    ck_assert(parse_small(WORDS("-", "--json", "-o", "-", "--", "--help"), &small, &operands) ==
              FLAGS_READ);
    ck_assert(small.json && strcmp(small.output, "-") == 0 && operands.count == 2);
    ck_assert_str_eq(operands.items[1], "--help");
    ck_assert(parse_small(WORDS("-oa.png"), &small, &operands) == FLAGS_READ);
    ck_assert_str_eq(small.output, "a.png");
    ck_assert(parse_small(WORDS("--nonsense", "-h"), &small, &operands) == FLAGS_WANT_HELP);
    char **bad[] = {WORDS("--json=1"), WORDS("-o"), WORDS("-o", "--json"),
                    WORDS("--js"),     WORDS("-x"), WORDS("a", "b", "c")};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        ck_assert_msg(parse_small(bad[i], &small, &operands) == FLAGS_BAD, "case %zu", i);
    }
}

SUITE("flags", sizes_take_units_and_numbers_do_not, a_flag_beats_its_variable_which_beats_port,
      defaults_follow_the_machine, switches_letters_and_operands_mix)
