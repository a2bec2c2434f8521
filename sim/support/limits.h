#pragma once

#include <cstddef>
#include <cstdint>

// Each lies well above any real design, and low enough that what passes it is refused within a
// second and a gigabyte. docs/limits.md lists them.
namespace aiestall::limits {

inline constexpr std::size_t kTextBytes = std::size_t{128} << 20U;
/// yaml-cpp reads only a few megabytes a second.
inline constexpr std::size_t kYamlBytes = std::size_t{4} << 20U;
inline constexpr std::size_t kValues = 2'000'000;
inline constexpr std::size_t kNesting = 100;
inline constexpr std::size_t kAliasedValues = 1'000'000;
/// Of one section, once `for` is expanded.
inline constexpr std::int64_t kEntries = 100'000;
/// Of one program and of all of a design's, once loops with `as` are unrolled.
inline constexpr std::size_t kProgramItems = 250'000;
inline constexpr std::size_t kInstructions = 500'000;
inline constexpr std::size_t kLoopNesting = 12;
/// The MLIR operations that are evaluated for one core or host sequence, and for a whole file. A
/// loop counts only until its passes are seen to repeat.
inline constexpr std::size_t kEvaluations = 1'000'000;
inline constexpr std::size_t kFileEvaluations = 8'000'000;
inline constexpr std::int64_t kRuns = 1000;  ///< Of a host sequence.
/// Of an MLIR file, those of its object FIFOs included.
inline constexpr std::size_t kBuffers = 50'000;
inline constexpr std::int64_t kFifoDepth = 1024;
/// Of one core: its different stretches of inline code, and the pointers of each.
inline constexpr std::size_t kInlineKernels = 1000;
/// Of one file of compiled code.
inline constexpr std::size_t kBundles = 100'000;
inline constexpr std::size_t kSections = 4096;
inline constexpr std::size_t kListingLines = 200'000;
inline constexpr std::size_t kListingLineBytes = 4096;
inline constexpr std::size_t kCodeBytes = std::size_t{16} << 20U;
/// The bundles that are interpreted for one call of a compiled kernel, or for a core's own loop.
inline constexpr std::uint64_t kInterpretedBundles = 12'000'000;
/// The locks, calls and stretches between them of a core's own loop, once that is folded.
inline constexpr std::size_t kMainSteps = 50'000;
/// The passes of an MLIR loop whose counter a compiled kernel needs.
inline constexpr std::uint64_t kUnrolledCalls = 256;
inline constexpr std::int64_t kSweepPoints = 1'000'000'000'000;
/// Of a count on the command line.
inline constexpr std::int64_t kCount = 1'000'000'000'000'000;
inline constexpr std::size_t kErrors = 1000;

}  // namespace aiestall::limits
