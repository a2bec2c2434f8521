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
/// Of an MLIR file, those of its object FIFOs included.
inline constexpr std::size_t kBuffers = 50'000;
inline constexpr std::int64_t kFifoDepth = 1024;
/// Of one core: its different stretches of inline code, and the pointers of each.
inline constexpr std::size_t kInlineKernels = 1000;
inline constexpr std::int64_t kSweepPoints = 1'000'000'000'000;
inline constexpr std::size_t kErrors = 1000;

}  // namespace aiestall::limits
