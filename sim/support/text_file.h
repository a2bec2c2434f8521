#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <string_view>

#include "models/base/location.h"
#include "sim/support/limits.h"

namespace aiestall {

/// The size and the checksum of some bytes.
class Stamp {
public:
    void add(std::string_view bytes);
    [[nodiscard]] std::string text() const;

private:
    std::uint64_t size_ = 0;
    std::uint64_t crc_ = 0;
};

/// That of all of a file; "absent" if it is no regular file.
[[nodiscard]] std::string stamp_of_file(const std::filesystem::path& path);

/// While it lives, every file that this thread reads, or tries to, is added to `paths`.
class ReadLog {
public:
    explicit ReadLog(std::set<std::string>& paths);
    ReadLog(const ReadLog&) = delete;
    ReadLog& operator=(const ReadLog&) = delete;
    ~ReadLog();

    static void note(const std::filesystem::path& path);

private:
    std::set<std::string>& paths_;
    ReadLog* outer_;
};

/// A file's bytes. A pipe is read once, and gives the same again. If it cannot be read, the error
/// is at `named_at`, the place that names the file.
[[nodiscard]] std::string read_file(const std::filesystem::path& path, const Location& named_at,
                                    std::size_t most_bytes);

/// The `bytes` of that file as UTF-8, with no byte-order mark and `\n` ending its lines.
[[nodiscard]] std::string text_of(const std::string& bytes, const std::filesystem::path& path,
                                  const Location& named_at);

[[nodiscard]] inline std::string read_text_file(const std::filesystem::path& path,
                                                const Location& named_at = {},
                                                std::size_t most_bytes = limits::kTextBytes) {
    return text_of(read_file(path, named_at, most_bytes), path, named_at);
}

[[nodiscard]] bool is_utf8(std::string_view text);

/// A path that the user wrote at `where`: it is relative to the file that holds it.
[[nodiscard]] std::filesystem::path beside(const Location& where, const std::string& path);

/// In any letter case. `extension` has its dot, and is in lower case.
[[nodiscard]] bool has_extension(const std::filesystem::path& path, std::string_view extension);

}  // namespace aiestall
