#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>
#include <sstream>

#include "sim/report/commands/check_report.h"
#include "sim/report/commands/comparison_report.h"
#include "sim/report/json/summary_json.h"
#include "sim/report/page/figures.h"
#include "sim/report/page/parts.h"

namespace aiestall {
namespace {

// Beside a million records, these keep a page well under 20 MB.
constexpr std::size_t kMostChanges = 1'000'000;
constexpr std::size_t kMostAccesses = 200'000;
constexpr std::size_t kConflictsWithEvents = 50;
constexpr Cycle kCyclesAroundAConflict = 64;

std::string page_data(const std::string& title, const char* command,
                      const std::function<void(JsonWriter&)>& write_runs) {
    std::ostringstream data;
    {
        JsonWriter json(data, JsonWriter::Layout::compact);
        json.object([&] {
            write_runs(json.member("title", title).member("command", command).key("runs"));
        });
    }
    return std::move(data).str();
}

/// Everything that needs no records.
PageGraph write_outline(JsonWriter& json, const Run& run) {
    write_json(json.key("summary"), run);
    write_layout(json, run);
    PageGraph graph(run.image);
    graph.write(json);
    return graph;
}

}  // namespace

std::string html_text(const std::string& text) {
    std::string escaped;
    for (const char letter : text) {
        if (std::string_view("<>&\"'").find(letter) == std::string_view::npos) {
            escaped += letter;
        } else {
            escaped += fmt::format("&#{};", static_cast<int>(letter));
        }
    }
    return escaped;
}

std::string page_head(const std::string& title, bool is_live) {
    return fmt::format(R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
 content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:{}">
<link rel="icon" href="data:,"><title>{} - aiestall</title>
<style>{}</style></head><body>
)",
                       is_live ? "; connect-src 'self'" : "", html_text(title), kPageStyle);
}

std::deque<Excerpt> page_excerpts(const Image& image, const Result& result, CycleRange window,
                                  Cycle end) {
    std::deque<Excerpt> excerpts;
    excerpts.emplace_back(image, Excerpt::Scope{window, {}, kMostChanges, kMostAccesses});
    for (const std::vector<Conflict>* conflicts : {&result.conflicts, &result.dma_conflicts}) {
        for (std::size_t rank = 0; rank < std::min(conflicts->size(), kConflictsWithEvents);
             ++rank) {
            const Conflict& conflict = (*conflicts)[rank];
            if (conflict.first_cycle() < end)
                excerpts.emplace_back(image, scope_around(conflict, kCyclesAroundAConflict));
        }
    }
    return excerpts;
}

void write_page(std::ostream& out, const std::string& title, const std::string& data) {
    // With no `<` in it, no name can end the element.
    out << page_head(title, data.empty()) << "<noscript>This page needs JavaScript.</noscript>\n"
        << R"(<script type="application/json" id="data">)"
        << boost::replace_all_copy(data, "<", "\\u003c") << "</script>\n<script>" << kPageScript
        << "</script>\n</body></html>\n";
}

std::string run_page_data(const std::string& title, const Run& run, const StallLog* log,
                          const std::deque<Excerpt>& excerpts) {
    return page_data(title, "run", [&](JsonWriter& json) {
        json.objects(std::array{title}, [&](const std::string& name) {
            const PageGraph graph = write_outline(json.member("name", name), run);
            if (log == nullptr) return;
            write_records(json, run.image, *log, graph);
            write_excerpts(json, run.image, excerpts);
            write_bandwidth(json, run.image, run.result, *log);
        });
    });
}

void write_check_page(std::ostream& out, const std::string& title, const CheckResult& result) {
    write_page(out, title, page_data(title, "check", [&](JsonWriter& json) {
                   json.objects(std::array{title}, [&](const std::string& name) {
                       write_json(json.member("name", name).key("check"), result);
                       write_json(json.key("summary"), result.layout);
                       write_layout(json, result.layout);
                       if (result.is_legal) PageGraph(result.layout.image).write(json);
                   });
               }));
}

void write_comparison_page(std::ostream& out, const std::string& title,
                           const std::vector<Variant>& variants) {
    const auto base = std::ranges::find_if(variants, [](const Variant& variant) {
        return variant.run && variant.run->result.status == Status::finished;
    });
    write_page(out, title, page_data(title, "compare", [&](JsonWriter& json) {
                   json.objects(variants, [&](const Variant& variant) {
                       json.member("name", variant.name).member("fault", variant.fault);
                       if (!variant.run) return;
                       write_outline(json, *variant.run);
                       write_figures(json.key("figures"), *variant.run,
                                     base != variants.end() ? &*base->run : nullptr);
                   });
               }));
}

}  // namespace aiestall
