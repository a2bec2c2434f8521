#pragma once

#include <memory>
#include <ostream>

#include "sim/analysis/records/trace_feed.h"

namespace aiestall {

// Each of these writes the cycles of `window` to `out` as the run goes. docs/traces.md has the
// formats.

using TraceWriter = std::unique_ptr<TraceSink>;

[[nodiscard]] TraceWriter vcd_writer(std::ostream& out, const Image& image, CycleRange window);
[[nodiscard]] TraceWriter perfetto_writer(std::ostream& out, const Image& image, CycleRange window);
/// A cycle is shown as a microsecond, so that none is too short to be seen.
[[nodiscard]] TraceWriter perfetto_cycles_writer(std::ostream& out, const Image& image,
                                                 CycleRange window);
[[nodiscard]] TraceWriter events_writer(std::ostream& out, const Image& image, CycleRange window);

[[nodiscard]] TraceWriter iron_writer(std::ostream& out, const Image& image, CycleRange window);

/// What `--trace` can name.
struct TraceFormat {
    const char* name;
    const char* file;
    TraceWriter (*make)(std::ostream&, const Image&, CycleRange);
};

inline constexpr std::array kTraceFormats{
    TraceFormat{"vcd", "trace.vcd", vcd_writer},
    TraceFormat{"perfetto", "trace.perfetto.json", perfetto_writer},
    TraceFormat{"perfetto-cycles", "trace.cycles.json", perfetto_cycles_writer},
    TraceFormat{"events", "events.txt", events_writer},
    TraceFormat{"iron", "trace.iron.json", iron_writer}};

}  // namespace aiestall
