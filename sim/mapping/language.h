#pragma once

#include <functional>

#include "sim/mapping/edits.h"

namespace aiestall {

/// Makes a design again with so many iterations; nothing if it cannot have them.
using ImageMaker = std::function<std::optional<Image>(std::uint64_t)>;

/// An argument of `--set`.
struct Setting {
    std::string path;
    std::string value;

    [[nodiscard]] std::string text() const { return path + '=' + value; }
};

/// A change to the user's own source that goes beyond what Edits say.
struct SourceChange {
    enum class Kind : std::uint8_t {
        none,
        separate_buffers,  ///< Of `sets`, which one core uses.
        separate_rivals,   ///< The same, where a DMA or another core is in the way.
        spread_out,
        share_a_resource,
        unshare_a_static,
        enlarge_buffers,
        lengthen_runs,
        deepen_fifo,
        ping_pong,
        split_multicast,
        lengthen_bursts,
        start_channel,
        loop_chain,
        send_more_often,  ///< The connection `name`, which stops after so many rounds.
        attend_fifo_end,
        release_produced,  ///< An object of the connection `name`.
        release_consumed,
    };

    Kind kind = Kind::none;
    std::vector<BufferSetId> sets;
    std::string name;
};

/// How the user of a front end writes things. Each front end has one, which lives for ever.
class Language {
public:
    struct Terms {
        const char* tool;  ///< In which the source is written, such as "Vitis".
        const char* manual;
        const char* connection;
        const char* multicast;
        const char* edits_file;  ///< A name for a file of `source_lines`.
    };

    explicit Language(Terms own) : terms(own) {}
    Language(const Language&) = delete;
    Language& operator=(const Language&) = delete;
    virtual ~Language() = default;

    /// Throws an InputError if such a design has nothing that `change` could set.
    [[nodiscard]] virtual std::vector<Setting> settings(const Edit& change) const = 0;
    /// What to write in the source for `change`, or else for `edits`; empty if there is no way.
    [[nodiscard]] virtual std::string in_source(const Image& image, const SourceChange& change,
                                                const Edits& edits) const = 0;
    /// Whole lines for the source that make `change`, which `image` has already.
    [[nodiscard]] virtual std::string source_lines(const Image& image,
                                                   const Edit& change) const = 0;
    /// An overlay that gives a kernel a program.
    [[nodiscard]] virtual std::string program_overlay(const std::string& kernel,
                                                      const std::string& function) const = 0;

    [[nodiscard]] std::vector<Setting> settings_of(const Edits& edits) const {
        std::vector<Setting> all;
        for (const Edit& change : edits)
            std::ranges::move(settings(change), std::back_inserter(all));
        return all;
    }
    /// The arguments of `--set` for all of `edits`.
    [[nodiscard]] std::vector<std::string> arguments(const Edits& edits) const {
        std::vector<std::string> all;
        for (const Setting& setting : settings_of(edits)) all.push_back(setting.text());
        return all;
    }

    const Terms terms;
};

}  // namespace aiestall
