-- Posts the argument as the body, and ends with the figures as a line of JSON.

function init(args)
    wrk.method = "POST"
    wrk.headers["Content-Type"] = "application/json"
    wrk.body = args[1]
end

function done(summary, latency)
    local errors = 0
    for _, count in pairs(summary.errors) do
        errors = errors + count
    end
    print(string.format('{"per_second": %f, "p50_us": %d, "p99_us": %d, "errors": %d}',
        summary.requests / summary.duration * 1e6, latency:percentile(50), latency:percentile(99),
        errors))
end
