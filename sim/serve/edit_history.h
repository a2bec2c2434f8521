#pragma once

#include "sim/api/project.h"
#include "sim/explore/live/landings.h"

namespace aiestall {

/// One thing that the user has done to a design.
struct Change {
    std::string text;
    Edits edits;
    std::vector<std::string> settings;  ///< Those of the edits, or of a lesson's choice.
    std::string obstacle;               ///< Why the design, as it is on disk now, cannot have it.
};

/// A design with changes, which is legal. It never changes, so threads can share it.
struct EditedDesign {
    EditedDesign(api::Project own, Build built)
        : project(std::move(own)), build(std::move(built)) {}

    /// For the thread that takes the user's requests.
    [[nodiscard]] const Landings& landings() const {
        return landings_ ? *landings_ : landings_.emplace(build.image);
    }

    const api::Project project;  ///< A thread works on a copy.
    const Build build;

private:
    mutable std::optional<Landings> landings_;
};
using DesignPointer = std::shared_ptr<const EditedDesign>;

/// The changes to a design, with undo and redo. Whatever throws leaves it as it was.
class EditHistory {
public:
    explicit EditHistory(const api::Project& project);

    [[nodiscard]] const DesignPointer& start() const { return start_; }
    [[nodiscard]] const DesignPointer& current() const { return current_; }
    [[nodiscard]] const std::vector<Change>& changes() const { return states_[now_]; }
    [[nodiscard]] bool can_undo() const { return now_ > 0; }
    [[nodiscard]] bool can_redo() const { return now_ + 1 < states_.size(); }

    void add(Change change);
    void undo() { go_to(now_ - (can_undo() ? 1 : 0)); }
    void redo() { go_to(now_ + (can_redo() ? 1 : 0)); }
    /// It can be undone, as any other step.
    void reset();
    /// Puts the changes on the design as it is now. Those that it cannot have are kept for later.
    void rebase(const api::Project& project);

private:
    void go_to(std::size_t state);
    void push(std::vector<Change> changes, DesignPointer design);

    DesignPointer start_;
    DesignPointer current_;
    std::vector<std::vector<Change>> states_{{}};
    std::size_t now_ = 0;
};

}  // namespace aiestall
