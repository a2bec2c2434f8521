#pragma once

#include "sim/report/commands/lesson_report.h"
#include "sim/serve/http_server.h"
#include "sim/serve/workbench.h"

namespace aiestall {

class LiveRequest;

/// Answers the live page, for one design or for the course. It takes only the requests that
/// docs/live.md lists, none of which names a file.
class LiveSite {
public:
    LiveSite(const DesignSource& source, const RunOptions& options);
    /// The course, open at `first`. Each lesson keeps its edits.
    explicit LiveSite(const Lesson& first);

    [[nodiscard]] std::optional<HttpAnswer> answer(const HttpRequest& request);

private:
    struct Desk {
        std::unique_ptr<Workbench> workbench;
        std::optional<TaughtLesson> taught;
    };

    [[nodiscard]] std::optional<HttpAnswer> get(const HttpRequest& request);
    [[nodiscard]] std::string post(const std::string& path, LiveRequest& request);
    [[nodiscard]] std::string edit(const std::string& path, LiveRequest& request);
    [[nodiscard]] std::optional<std::string> post_of_course(const std::string& path,
                                                            LiveRequest& request);
    [[nodiscard]] std::string state_json();
    void open(const Lesson& lesson);
    [[nodiscard]] DesignPointer current();

    std::map<std::size_t, Desk> desks_;  // By the lesson's number, or 0.
    Desk* desk_ = nullptr;
};

}  // namespace aiestall
