#include "sim/report/output/output_folder.h"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>

namespace aiestall {
namespace {

namespace fs = std::filesystem;

constexpr const char* kList = ".aiestall";
constexpr const char* kListHeading = "# The files that aiestall wrote here, and may replace.";

/// The size, and a checksum of the first megabyte: the whole of any file that people edit.
std::string stamp_of(const fs::path& path) {
    std::error_code error;
    const std::uintmax_t size = fs::file_size(path, error);
    if (error) return {};
    std::string head(std::min<std::uintmax_t>(size, 1U << 20U), '\0');
    std::ifstream(path, std::ios::binary).read(head.data(), std::ssize(head));
    return fmt::format("{}-{:08x}", size,
                       crc32_z(0, reinterpret_cast<const Bytef*>(head.data()), head.size()));
}

/// A placement is there to be built on, so only another one replaces it.
bool outlives_its_run(const std::string& name) { return name.starts_with("placement."); }

}  // namespace

OutputFolder::OutputFolder(fs::path path, std::vector<std::string> inputs)
    : path_(std::move(path)), inputs_(std::move(inputs)) {
    prepare_folder(path_);
    refuse_to_overwrite(path_ / kList, file_starts_with(path_ / kList, kListHeading), inputs_);
    std::ifstream list(path_ / kList);
    std::string line;
    std::getline(list, line);
    while (std::getline(list, line)) {
        const std::size_t space = line.find(' ');
        if (space != std::string::npos && line.find('/') == std::string::npos)
            stamps_[line.substr(space + 1)] = line.substr(0, space);
    }
}

bool OutputFolder::is_ours(const std::string& name) const {
    const auto listed = stamps_.find(name);
    return listed != stamps_.end() && listed->second == stamp_of(path_ / name);
}

void OutputFolder::reserve(const std::vector<std::string>& names) const {
    for (const std::string& name : names) refuse_to_overwrite(path_ / name, is_ours(name), inputs_);
}

std::ostream& OutputFolder::open(const std::string& name) {
    reserve({name});
    return drafts_.emplace_back(path_ / name).stream();
}

void OutputFolder::write(const std::string& name, const Content& content) {
    content(open(name));
    drafts_.back().close();
}

void OutputFolder::publish() {
    for (DraftFile& draft : drafts_) draft.close();
    DraftFile list(path_ / kList);
    const HeldSignals held;
    std::erase_if(stamps_, [&](const auto& entry) {
        const std::string& name = entry.first;
        if (!is_ours(name)) return true;
        if (outlives_its_run(name) || is_among(path_ / name, inputs_)) return false;
        std::error_code ignored;
        return fs::remove(path_ / name, ignored);
    });
    for (DraftFile& draft : drafts_) {
        draft.publish();
        stamps_[draft.path().filename()] = stamp_of(draft.path());
    }
    list.stream() << kListHeading << '\n';
    for (const auto& [name, stamp] : stamps_) list.stream() << stamp << ' ' << name << '\n';
    list.publish();
}

}  // namespace aiestall
