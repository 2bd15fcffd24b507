#include "base/array.h"
#include "http/origin.h"
#include "support/suite.h"

START_TEST(origins_are_matched_whole) {
    static const struct {
        const char *entry; /* NULL for the default */
        const char *origin;
        const char *host;
        bool allowed;
    } CASES[] = {
        {NULL, "http://localhost:3000", NULL, true},
        {NULL, "https://app.localhost", NULL, true},
        {NULL, "http://127.8.0.1:1", NULL, true},
        {NULL, "http://[::1]:5173", NULL, true},
        {NULL, "http://localhost.example", NULL, false},
        {NULL, "http://notlocalhost", NULL, false},
        {NULL, "http://127.0.0.1.example", NULL, false},
        {NULL, "http://localhost@a.example", NULL, false},
        {NULL, "http://localhost:99999", NULL, false},
        {NULL, "null", "null", false},
        {NULL, "https://a.example", "A.example", true},
        {NULL, "https://a.example", "a.example:443", true},
        {NULL, "app://a.example:8080", "a.example:8080", true},
        {NULL, "https://a.example:8443", "a.example", false},
        {NULL, "https://a.example", "a.example:8080", false},
        {"https://A.example:443/", "https://a.example", NULL, true},
        {"https://a.example", "http://a.example", NULL, false},
        {"https://a.example", "https://a.example.org", NULL, false},
        {"https://a.example", "http://localhost", NULL, false},
        {"https://a.example", "http://b.example", "b.example", true},
        {"https://a.example, http://b.example:81", "http://b.example:81", NULL, true},
        {"*", "null", NULL, true},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        CorsPolicy policy = {&CASES[i].entry, CASES[i].entry != NULL};
        ck_assert(cors_check_policy(&policy, &(Problem){0}));
        ck_assert_msg(cors_allows(&policy, CASES[i].origin, CASES[i].host) == CASES[i].allowed,
                      "case %zu: %s", i, CASES[i].origin);
    }
}

START_TEST(an_entry_that_could_never_match_is_refused) {
    static const char *const BAD[] = {"",          "a.example", "https://a.example/page",
                                      "https://",  "*.example", "https://*.example",
                                      "http://a:", "http://a,b"};
    for (size_t i = 0; i < COUNT_OF(BAD); i++) {
        ck_assert_msg(!cors_check_policy(&(CorsPolicy){&BAD[i], 1}, &(Problem){0}), "%s", BAD[i]);
    }
}

SUITE("cors", origins_are_matched_whole, an_entry_that_could_never_match_is_refused)
