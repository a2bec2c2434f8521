#include "sim/report/output/output_folder.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "sim/support/diagnostics.h"

namespace aiestall {
namespace {

namespace fs = std::filesystem;

constexpr const char* kListHeading = "# The files that aiestall wrote here, and may replace.";

/// Makes the folder and tries it, so that a long run is not wasted.
fs::path prepared(fs::path folder) {
    if (folder.empty()) folder = ".";
    std::error_code error;
    fs::create_directories(folder, error);
    if (error) cannot_write(folder, error.message());
    if (access(folder.c_str(), W_OK) != 0) cannot_write(folder, std::strerror(errno));
    return folder;
}

bool is_among(const fs::path& path, const std::set<std::string>& files) {
    std::error_code ignored;
    return std::ranges::any_of(
        files, [&](const std::string& file) { return fs::equivalent(path, file, ignored); });
}

[[noreturn]] void refuse_to_replace(const fs::path& path) {
    throw InputError(Location::of_file(path.string()),
                     "the results would replace this, which is not as aiestall wrote it",
                     "move or remove it, write them somewhere else, or add --force");
}

}  // namespace

OutputFolder::Lock::Lock(const fs::path& path, int open_flags, int operation)
    : descriptor_(::open(path.c_str(), open_flags | O_CLOEXEC, 0666)) {
    // Any other failure means a file system that has no locks.
    if (descriptor_ < 0 || flock(descriptor_, operation | LOCK_NB) == 0 || errno != EWOULDBLOCK)
        return;
    close(descriptor_);
    throw InputError(
        Location::of_file(((open_flags & O_DIRECTORY) != 0 ? path : path.parent_path()).string()),
        "another aiestall is writing here", "wait for it, or write somewhere else");
}

OutputFolder::Lock::~Lock() {
    if (descriptor_ >= 0) close(descriptor_);
}

OutputFolder::OutputFolder(fs::path path, std::string command, WritePolicy policy,
                           const std::string& part)
    : path_(prepared(std::move(path))),
      command_(std::move(command)),
      policy_(std::move(policy)),
      list_(path_ / (part.empty() ? ".aiestall" : ".aiestall." + part)),
      folder_lock_(path_, O_RDONLY | O_DIRECTORY, part.empty() ? LOCK_EX : LOCK_SH) {
    if (std::error_code ignored; fs::is_symlink(list_, ignored) || fs::is_directory(list_, ignored))
        refuse_to_replace(list_);
    if (!part.empty()) part_lock_.emplace(list_, O_RDWR | O_CREAT, LOCK_EX);
    read_list();
}

// A part's list that was made only to be locked is not left behind.
OutputFolder::~OutputFolder() {
    if (std::error_code ignored; part_lock_ && fs::is_empty(list_, ignored))
        fs::remove(list_, ignored);
}

OutputFolder OutputFolder::of_file(const fs::path& file, std::string command, WritePolicy policy) {
    return {file.parent_path(), std::move(command), std::move(policy), file.filename()};
}

// A line is `STAMP:COMMAND NAME`. A list of version 1 names no command.
void OutputFolder::read_list() {
    std::ifstream list(list_);
    std::string line;
    if (std::getline(list, line) && line != kListHeading && !policy_.force)
        refuse_to_replace(list_);
    while (std::getline(list, line)) {
        const std::size_t space = line.find(' ');
        if (space == std::string::npos || line.find('/') != std::string::npos) continue;
        const std::size_t colon = std::min(line.find(':'), space);
        entries_[line.substr(space + 1)] = {
            line.substr(0, colon), colon < space ? line.substr(colon + 1, space - colon - 1) : ""};
    }
}

// In place, since a part's lock is on this very file.
void OutputFolder::write_list() const {
    std::ofstream list(list_);
    list << kListHeading << '\n';
    for (const auto& [name, entry] : entries_)
        list << entry.stamp << ':' << entry.command << ' ' << name << '\n';
    if (!list.flush()) cannot_write(list_, std::strerror(errno));
}

bool OutputFolder::is_ours(const std::string& name) const {
    const auto listed = entries_.find(name);
    std::error_code ignored;
    return listed != entries_.end() && !fs::is_symlink(path_ / name, ignored) &&
           listed->second.stamp == stamp_of_file(path_ / name);
}

void OutputFolder::reserve(const std::vector<std::string>& names) const {
    for (const std::string& name : names) {
        const fs::path path = path_ / name;
        std::error_code ignored;
        const fs::file_status status = fs::symlink_status(path, ignored);
        if (!fs::exists(status)) continue;
        if (is_among(path, policy_.inputs))
            throw InputError(Location::of_file(path.string()),
                             "this is an input of the command, and its results would replace it",
                             "write them somewhere else");
        if (!fs::is_regular_file(status) && !fs::is_symlink(status))
            cannot_write(path, "it is no plain file");
        if (!policy_.force &&
            (fs::is_symlink(status) || (!fs::is_empty(path, ignored) && !is_ours(name))))
            refuse_to_replace(path);
    }
}

std::ostream& OutputFolder::open(const std::string& name) {
    return drafts_.emplace_back(path_ / name).stream();
}

void OutputFolder::write(const std::string& name, const Content& content) {
    content(open(name));
    drafts_.back().close();
}

void OutputFolder::publish() {
    std::set<std::string> written;
    for (DraftFile& draft : drafts_) {
        draft.close();
        // The user may have changed a file while the command ran.
        reserve({*written.insert(draft.path().filename()).first});
    }
    const HeldSignals held;
    std::erase_if(entries_, [&](const auto& listed) {
        const auto& [name, entry] = listed;
        if (entry.command != command_ || written.contains(name) ||
            is_among(path_ / name, policy_.inputs))
            return false;
        std::error_code ignored;
        return !is_ours(name) || fs::remove(path_ / name, ignored);
    });
    for (DraftFile& draft : drafts_) {
        draft.publish();
        entries_[draft.path().filename()] = {stamp_of_file(draft.path()), command_};
    }
    drafts_.clear();
    write_list();
}

void OutputFolder::restart(const std::string& name, const std::string& text, bool stays_the_users) {
    DraftFile draft(path_ / name);
    draft.stream() << text;
    const HeldSignals held;
    draft.publish();
    growing_.erase(name);
    entries_.erase(name);
    if (!stays_the_users) {
        growing_[name].add(text);
        entries_[name] = {growing_[name].text(), command_};
    }
    write_list();
}

void OutputFolder::append(const std::string& name, const std::string& text) {
    const HeldSignals held;
    if (!(std::ofstream(path_ / name, std::ios::binary | std::ios::app) << text << std::flush))
        cannot_write(path_ / name, std::strerror(errno));
    const auto stamp = growing_.find(name);
    if (stamp == growing_.end()) return;
    stamp->second.add(text);
    entries_[name].stamp = stamp->second.text();
    write_list();
}

}  // namespace aiestall
