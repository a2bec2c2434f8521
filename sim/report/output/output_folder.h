#pragma once

#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "sim/report/output/draft_file.h"
#include "sim/support/text_file.h"

namespace aiestall {

using Content = std::function<void(std::ostream&)>;

/// What a command may replace.
struct WritePolicy {
    std::set<std::string> inputs;  ///< The files that it has read, which it never replaces.
    bool force = false;            ///< It may replace what the user has written or changed.
};

/// The one way by which files are written. A hidden list in the folder has the checksum of each
/// file that we wrote there, and the command that did. Only a file whose bytes are all as listed is
/// ours to replace, and only that command's to remove.
class OutputFolder {
public:
    /// Throws if another process writes there. A command with a `part`, such as one shard of a
    /// sweep, has a list of its own, and shares the folder with those that have other parts.
    OutputFolder(std::filesystem::path path, std::string command, WritePolicy policy,
                 const std::string& part = {});
    OutputFolder(const OutputFolder&) = delete;
    OutputFolder& operator=(const OutputFolder&) = delete;
    ~OutputFolder();
    /// For one file in any folder.
    [[nodiscard]] static OutputFolder of_file(const std::filesystem::path& file,
                                              std::string command, WritePolicy policy);

    [[nodiscard]] bool is_ours(const std::string& name) const;
    /// Throws now if one of these could not be written later.
    void reserve(const std::vector<std::string>& names) const;
    /// The stream is good until `publish`.
    [[nodiscard]] std::ostream& open(const std::string& name);
    void write(const std::string& name, const Content& content);
    /// Makes what was written appear together, in place of all that this command wrote before.
    /// Until then the folder stays as it was.
    void publish();

    /// Puts `text` in the place of a file at once, to be added to. The caller has reserved the
    /// name, or `text` has all that the file had; a file that the user changed then stays the
    /// user's.
    void restart(const std::string& name, const std::string& text, bool stays_the_users);
    void append(const std::string& name, const std::string& text);

private:
    /// Holds the advisory lock of a folder or a file.
    class Lock {
    public:
        Lock(const std::filesystem::path& path, int open_flags, int operation);
        Lock(const Lock&) = delete;
        Lock& operator=(const Lock&) = delete;
        ~Lock();

    private:
        int descriptor_;
    };
    struct Entry {
        std::string stamp;
        std::string command;
    };

    void read_list();
    void write_list() const;

    std::filesystem::path path_;
    std::string command_;
    WritePolicy policy_;
    std::filesystem::path list_;
    Lock folder_lock_;
    std::optional<Lock> part_lock_;
    std::map<std::string, Entry> entries_;  // By name.
    std::map<std::string, Stamp> growing_;
    std::deque<DraftFile> drafts_;
};

}  // namespace aiestall
