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

[[noreturn]] void cannot_write(const std::filesystem::path& path, const std::string& reason);

}  // namespace aiestall
