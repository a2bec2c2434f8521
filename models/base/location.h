#pragma once

#include <memory>
#include <string>

namespace aiestall {

/// A place in the user's input. Lines and columns start at 1; line 0 means the whole file.
struct Location {
    std::shared_ptr<const std::string> file;
    int line = 0;
    int column = 0;

    [[nodiscard]] static Location of_file(std::string name) {
        return {std::make_shared<const std::string>(std::move(name))};
    }

    /// `file:line:column`, as far as they are known.
    [[nodiscard]] std::string text() const {
        if (!file) return {};
        if (line == 0) return *file;
        return *file + ':' + std::to_string(line) +
               (column == 0 ? "" : ':' + std::to_string(column));
    }
};

}  // namespace aiestall
