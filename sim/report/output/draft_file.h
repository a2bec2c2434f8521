#pragma once

#include <csignal>
#include <filesystem>
#include <fstream>
#include <functional>

namespace aiestall {

/// A file that is written under another name, so that it appears whole or not at all. Its faults
/// are input errors.
class DraftFile {
public:
    explicit DraftFile(std::filesystem::path path);
    DraftFile(const DraftFile&) = delete;
    DraftFile& operator=(const DraftFile&) = delete;
    /// Removes the draft, unless it was published.
    ~DraftFile();

    [[nodiscard]] std::ostream& stream() { return stream_; }
    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    /// Throws if any of it could not be written.
    void close();
    void publish();

    /// For a signal's handler: removes every draft of this process.
    static void remove_all() noexcept;

private:
    std::filesystem::path path_;
    std::string draft_;
    std::ofstream stream_;
};

/// While it lives, the signals that end the program wait.
class HeldSignals {
public:
    HeldSignals();
    HeldSignals(const HeldSignals&) = delete;
    HeldSignals& operator=(const HeldSignals&) = delete;
    ~HeldSignals();

private:
    sigset_t before_{};
};

using Content = std::function<void(std::ostream&)>;

/// Makes the folder and tries it, so that a long run is not wasted.
void prepare_folder(const std::filesystem::path& folder);
void write_whole_file(const std::filesystem::path& path, const Content& content);

/// Throws if writing `path` would destroy one of `inputs`, or a file that is neither empty nor
/// ours.
void refuse_to_overwrite(const std::filesystem::path& path, bool is_ours,
                         const std::vector<std::string>& inputs);
[[nodiscard]] bool is_among(const std::filesystem::path& path,
                            const std::vector<std::string>& files);
[[nodiscard]] bool file_starts_with(const std::filesystem::path& path, std::string_view start);

}  // namespace aiestall
