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

void cannot_write(const fs::path& path, const std::string& reason) {
    throw InputError(Location::of_file(path.string()), "cannot write here: " + reason,
                     "give --out a folder that you can write to, on a disk with room");
}

}  // namespace aiestall
