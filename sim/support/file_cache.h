#pragma once

#include <chrono>
#include <map>
#include <memory>
#include <mutex>

#include "sim/support/file_snapshot.h"
#include "sim/support/text_file.h"

namespace aiestall {

/// Keeps what was made of files, so that a sweep or a search reads its build once. `Variant` is
/// whatever else the result depends on.
template <class Result, class Variant = int>
class FileCache {
public:
    /// `make` gets the file's bytes, unless they are those of an earlier call.
    template <class Make>
    std::shared_ptr<const Result> load(const std::filesystem::path& path, const Variant& variant,
                                       const Location& named_at, std::size_t most_bytes,
                                       const Make& make) {
        ReadLog::note(path);
        return FileSnapshot::keep<Result>(
            path, typeid(Result).name() + std::to_string(std::hash<Variant>()(variant)),
            [&] { return load_from_disk(path, variant, named_at, most_bytes, make); });
    }

private:
    template <class Make>
    std::shared_ptr<const Result> load_from_disk(const std::filesystem::path& path,
                                                 const Variant& variant, const Location& named_at,
                                                 std::size_t most_bytes, const Make& make) {
        using namespace std::chrono_literals;
        const std::scoped_lock lock(mutex_);
        if (entries_.size() > kMostFiles) entries_.clear();
        Entry& entry = entries_[{path.string(), variant}];
        std::error_code error;
        const std::filesystem::file_time_type written = last_write_time(path, error);
        // A file that was written just before it was read may have changed again in the same tick.
        if (entry.result && !error && written == entry.written && entry.read - written > 2s)
            return entry.result;
        const auto now = std::filesystem::file_time_type::clock::now();
        const std::string bytes = read_file(path, named_at, most_bytes);
        const std::size_t hash = std::hash<std::string>()(bytes);
        entry = {written, now, hash,
                 entry.result && hash == entry.hash ? entry.result
                                                    : std::make_shared<const Result>(make(bytes))};
        return entry.result;
    }

    /// Enough for every core of a device.
    static constexpr std::size_t kMostFiles = 512;

    struct Entry {
        std::filesystem::file_time_type written;
        std::filesystem::file_time_type read;
        std::size_t hash = 0;
        std::shared_ptr<const Result> result;
    };

    std::mutex mutex_;
    std::map<std::pair<std::string, Variant>, Entry> entries_;
};

}  // namespace aiestall
