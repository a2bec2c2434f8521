#pragma once

#include <chrono>
#include <filesystem>
#include <map>
#include <set>
#include <string>

namespace aiestall {

/// Tells when any of some files has been written, made or removed.
class FileWatch {
public:
    /// `paths` were read since `begun`. One that was written meanwhile counts as changed.
    void watch(const std::set<std::string>& paths, std::filesystem::file_time_type begun) {
        for (const std::string& path : paths) {
            const State state = state_of(path);
            const bool is_in_doubt = state.first >= begun && state.first <= Clock::now();
            states_.try_emplace(path, is_in_doubt ? State{} : state);
        }
    }
    /// It looks at the disk a few times a second at most, and says yes until `forget` is called.
    [[nodiscard]] bool has_changed() {
        const Clock::time_point now = Clock::now();
        if (has_changed_ || (now >= looked_ && now - looked_ < kInterval)) return has_changed_;
        looked_ = now;
        for (const auto& [path, state] : states_)
            has_changed_ = has_changed_ || state != state_of(path);
        return has_changed_;
    }
    /// From here on the same files are watched as they are now.
    void forget() {
        has_changed_ = false;
        for (auto& [path, state] : states_) state = state_of(path);
    }

    static constexpr std::chrono::milliseconds kInterval{200};

private:
    using Clock = std::filesystem::file_time_type::clock;
    using State = std::pair<std::filesystem::file_time_type, std::uintmax_t>;

    [[nodiscard]] static State state_of(const std::string& path) {
        std::error_code absent;
        return {std::filesystem::last_write_time(path, absent),
                std::filesystem::file_size(path, absent)};
    }

    std::map<std::string, State> states_;
    Clock::time_point looked_;
    bool has_changed_ = false;
};

}  // namespace aiestall
