#include "sim/serve/edit_history.h"

namespace aiestall {
namespace {

DesignPointer design_of(const api::Project& project) {
    return std::make_shared<const EditedDesign>(project, project.build());
}

}  // namespace

EditHistory::EditHistory(const api::Project& project)
    : start_(design_of(project)), current_(start_) {}

void EditHistory::push(std::vector<Change> changes, DesignPointer design) {
    states_.resize(++now_);
    states_.push_back(std::move(changes));
    current_ = std::move(design);
}

void EditHistory::add(Change change) {
    const api::Project& project = current_->project;
    if (!change.edits.empty()) change.settings = project.design().settings_for(change.edits);
    DesignPointer design = design_of(project.with_settings(change.settings));
    std::vector<Change> more = changes();
    more.push_back(std::move(change));
    push(std::move(more), std::move(design));
}

void EditHistory::reset() {
    if (!changes().empty()) push({}, start_);
}

void EditHistory::rebase(const api::Project& project) {
    start_ = design_of(project);
    go_to(now_);
}

void EditHistory::go_to(std::size_t state) {
    now_ = state;
    current_ = start_;
    std::vector<std::string> all;
    for (Change& change : states_[now_]) {
        change.obstacle.clear();
        all.insert(all.end(), change.settings.begin(), change.settings.end());
    }
    if (all.empty() ||
        fault_in([&] { current_ = design_of(start_->project.with_settings(all)); }).empty())
        return;
    for (Change& change : states_[now_])
        change.obstacle = fault_in(
            [&] { current_ = design_of(current_->project.with_settings(change.settings)); });
}

}  // namespace aiestall
