#include "service/openapi.h"

#include "request/request.h"
#include "support/faults.h"
#include "support/suite.h"

static const char YAML[] = "version: 1.0.0\n"
                           "\"200\": [1, -1, 2.5, \"3\", true, \"null\", null, inf]\n"
                           "empty: {}\n"
                           "text: |\n"
                           "  a \"b\"\n";
static const char JSON[] = "{\"version\":\"1.0.0\","
                           "\"200\":[1,-1,2.5,\"3\",true,\"null\",null,\"inf\"],"
                           "\"empty\":{},"
                           "\"text\":\"a \\\"b\\\"\\n\"}";

START_TEST(converts_or_reports_a_failed_allocation) {
    request_init();
    bool failed = true;
    for (long successes = 0; failed; successes++) {
        Buffer out = {0};
        faults_fail_allocation(successes);
        openapi_json(YAML, strlen(YAML), &out);
        failed = faults_disarm();
        ck_assert(out.failed == failed);
        if (!failed) {
            ck_assert_int_gt(successes, 10);
            ck_assert_str_eq(buffer_text(&out), JSON);
        }
        buffer_free(&out);
    }
}

SUITE("openapi", converts_or_reports_a_failed_allocation)
