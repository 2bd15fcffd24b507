#include <cJSON.h>
#include <string.h>
#include <unistd.h>

#include "http/log.h"
#include "support/suite.h"

START_TEST(a_line_stays_valid_json_however_full) {
    int ends[2];
    ck_assert(pipe(ends) == 0 && log_open(ends[1], LOG_INFO));
    char text[3000] = "";
    char written[sizeof(LogLine) + 1];
    for (size_t size = 0; size < sizeof text - 1; size += 1 + size / 8) {
        memset(text, "\"\x80\na"[size % 4], size);
        LogLine line;
        ck_assert(!log_begin(&line, LOG_DEBUG, "unseen") && log_begin(&line, LOG_WARN, "test"));
        log_add_milliseconds(&line, "ms", 12034999);
        log_add_text(&line, "text", text);
        log_add_number(&line, "number", INT64_MAX);
        log_add_text(&line, "again", text);
        log_end(&line);

        ssize_t got = read(ends[0], written, sizeof written - 1);
        ck_assert(got > 0 && memchr(written, '\n', (size_t)got) == written + got - 1);
        written[got] = '\0';
        cJSON *parsed = cJSON_ParseWithOpts(written, NULL, true);
        ck_assert_msg(parsed && cJSON_GetObjectItem(parsed, "ms")->valuedouble == 12.034, "%s",
                      written);
        cJSON_Delete(parsed);
    }
    log_close();
}

SUITE("log", a_line_stays_valid_json_however_full)
