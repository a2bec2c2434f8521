#include "sim/report/output/draft_file.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "sim/support/diagnostics.h"

namespace aiestall {
namespace {

namespace fs = std::filesystem;

// Changed only while signals are held, so that a handler can walk it.
std::vector<const char*> drafts;

[[noreturn]] void cannot_write(const fs::path& path, const std::string& reason) {
    throw InputError(Location::of_file(path.string()), "cannot write here: " + reason,
                     "give --out a folder that you can write to, on a disk with room");
}

}  // namespace

HeldSignals::HeldSignals() {
    sigset_t held;
    sigemptyset(&held);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) sigaddset(&held, signal);
    sigprocmask(SIG_BLOCK, &held, &before_);
}

HeldSignals::~HeldSignals() { sigprocmask(SIG_SETMASK, &before_, nullptr); }

DraftFile::DraftFile(fs::path path)
    : path_(std::move(path)),
      draft_(path_.parent_path() /
             fmt::format(".{}.{}.part", path_.filename().string(), getpid())) {
    const HeldSignals held;
    stream_.open(draft_, std::ios::binary);
    if (!stream_) cannot_write(path_, std::strerror(errno));
    drafts.push_back(draft_.c_str());
}

DraftFile::~DraftFile() {
    const HeldSignals held;
    unlink(draft_.c_str());
    std::erase(drafts, draft_.c_str());
}

void DraftFile::close() {
    if (stream_.is_open()) stream_.close();
    if (!stream_) cannot_write(path_, std::strerror(errno));
}

void DraftFile::publish() {
    close();
    std::error_code error;
    fs::rename(draft_, path_, error);
    if (error) cannot_write(path_, error.message());
}

void DraftFile::remove_all() noexcept {
    for (const char* draft : drafts) unlink(draft);
}

void prepare_folder(const fs::path& folder) {
    const fs::path path = folder.empty() ? "." : folder;
    std::error_code error;
    fs::create_directories(path, error);
    if (error) cannot_write(path, error.message());
    if (access(path.c_str(), W_OK) != 0) cannot_write(path, std::strerror(errno));
}

void write_whole_file(const fs::path& path, const Content& content) {
    prepare_folder(path.parent_path());
    DraftFile file(path);
    content(file.stream());
    file.publish();
}

bool is_among(const fs::path& path, const std::vector<std::string>& files) {
    std::error_code ignored;
    return std::ranges::any_of(
        files, [&](const std::string& file) { return fs::equivalent(path, file, ignored); });
}

void refuse_to_overwrite(const fs::path& path, bool is_ours,
                         const std::vector<std::string>& inputs) {
    std::error_code ignored;
    const fs::file_status status = fs::symlink_status(path, ignored);
    if (!fs::exists(status)) return;
    if (is_among(path, inputs))
        throw InputError(Location::of_file(path.string()),
                         "this is an input of the command, and its results would replace it",
                         "write them somewhere else");
    if (fs::is_regular_file(status) && (is_ours || fs::is_empty(path, ignored))) return;
    throw InputError(Location::of_file(path.string()),
                     "the results would replace this, which is not as aiestall wrote it",
                     "move or remove it, or write them somewhere else");
}

bool file_starts_with(const fs::path& path, std::string_view start) {
    std::error_code ignored;
    if (!fs::is_regular_file(path, ignored)) return false;
    std::string head(start.size(), '\0');
    std::ifstream(path, std::ios::binary).read(head.data(), std::ssize(head));
    return head == start;
}

}  // namespace aiestall
