/* An input is a Moving AI scenario. */
#include "format/scenario.h"
#include "fuzz/file_fuzzing.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    size_t memory_before = memory_in_use();
    Buffer agents = {0};
    Problem problem = {0};
    if (scenario_read((const char *)data, size, 20, &agents, &problem)) {
        size_t count = agents.size / sizeof(MazedAgent);
        require(count >= 1 && count <= 20);
        for (const MazedAgent *agent = (MazedAgent *)agents.data; count-- > 0; agent++) {
            require(agent->source.row >= 0 && agent->source.col >= 0);
            require(agent->destination.row >= 0 && agent->destination.col >= 0);
        }
    } else {
        require(problem.code != PROBLEM_NONE && problem.detail[0]);
        require(!u8_check((const uint8_t *)problem.detail, strlen(problem.detail)));
    }
    buffer_free(&agents);
    require(memory_in_use() == memory_before);
    return 0;
}
