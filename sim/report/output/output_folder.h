#pragma once

#include <deque>
#include <map>

#include "sim/report/output/draft_file.h"

namespace aiestall {

/// The folder of `--out`. The files of a command appear together, in place of those of the command
/// before. A list in the folder, `.aiestall`, tells our files from the user's: one that has changed
/// since it was written is the user's.
class OutputFolder {
public:
    /// `inputs` are the files that the command reads.
    OutputFolder(std::filesystem::path path, std::vector<std::string> inputs);

    /// Throws now if one of these could not be written later.
    void reserve(const std::vector<std::string>& names) const;
    /// The stream is good until `publish`.
    [[nodiscard]] std::ostream& open(const std::string& name);
    void write(const std::string& name, const Content& content);
    /// Call once, when all is written. Without it the folder stays as it was.
    void publish();

private:
    [[nodiscard]] bool is_ours(const std::string& name) const;

    std::filesystem::path path_;
    std::vector<std::string> inputs_;
    std::map<std::string, std::string> stamps_;  // By name.
    std::deque<DraftFile> drafts_;
};

}  // namespace aiestall
