#include "base/hint.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

bool mention_find(const char *text, Mention *mention) {
    const char *close = NULL;
    for (const char *open; (open = strchr(text, '`')) && (close = strchr(open + 1, '`'));
         text = close + 1) {
        const char *name = open + 1;
        const char *after = name + strspn(name, "abcdefghijklmnopqrstuvwxyz_");
        if (after > name && (after == close || *after == '=')) {
            *mention = (Mention){.name = name,
                                 .name_size = (size_t)(after - name),
                                 .value = after == close ? NULL : after + 1,
                                 .value_size = after == close ? 0 : (size_t)(close - after - 1),
                                 .end = close + 1};
            return true;
        }
    }
    return false;
}

bool text_proposes_options(const char *text) {
    for (Mention mention; mention_find(text, &mention); text = mention.end) {
        if (mention.value) {
            return true;
        }
    }
    return false;
}

void hint_add(Hint *hint, const char *format, ...) {
    if (!hint) {
        return;
    }
    Hint more;
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(more.text, sizeof more.text, format, arguments);
    va_end(arguments);
    size_t used = strlen(hint->text);
    if (used + size + 1 < sizeof hint->text &&
        !(text_proposes_options(hint->text) && text_proposes_options(more.text))) {
        memcpy(stpcpy(hint->text + used, used ? " " : ""), more.text, size + 1);
    }
}
