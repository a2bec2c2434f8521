#include "sim/input/graph/yaml/tiling.h"

#include <fmt/format.h>

#include <algorithm>

#include <numeric>
#include "sim/input/common/keywords.h"
#include "sim/support/wording.h"

namespace aiestall {
namespace {

using Extents = std::vector<std::int64_t>;

constexpr std::int64_t kLargestExtent = std::int64_t{1} << 30;
constexpr std::size_t kMostRank = 8;

/// One loop of a tiling: a side of the tile, or an entry of its traversal.
struct TilingLoop {
    std::size_t dimension = 0;
    std::int64_t count = 0;
    std::int64_t step = 0;
};

/// Turns loops over a buffer into descriptors. Along dimension 0, everything counts words.
class TilingWalk {
public:
    TilingWalk(const TiledBuffer& buffer, const Extents& sizes, Extents boundary, bool reads,
               Location where)
        : buffer_(buffer), boundary_(std::move(boundary)), reads_(reads), where_(std::move(where)) {
        std::exclusive_scan(sizes.begin(), sizes.end(), std::back_inserter(pitches_),
                            std::int64_t{1}, std::multiplies{});
    }

    /// `loops` has the innermost first. What one descriptor cannot hold is unrolled from outside.
    void add(std::vector<TilingLoop> loops, Extents origin) {
        if (std::optional<Descriptor> whole = as_one_descriptor(loops, origin)) {
            if (descriptors.size() == buffer_.most_descriptors)
                throw InputError(
                    where_,
                    fmt::format("this tiling takes more than the {} descriptors that its DMA has",
                                buffer_.most_descriptors),
                    fmt::format("a descriptor has {} dimensions and one padding for each; use "
                                "fewer loops, or larger tiles",
                                buffer_.most_dimensions));
            return descriptors.push_back(std::move(*whole));
        }
        const TilingLoop outer = loops.back();
        loops.pop_back();
        // The passes between those at the edges need no padding that way, and stay one loop.
        const bool meets_an_edge = passes_inside(loops, origin, outer) < outer.count;
        for (std::int64_t left = outer.count; left > 0;) {
            const std::int64_t passes =
                meets_an_edge
                    ? std::clamp<std::int64_t>(passes_inside(loops, origin, outer), 1, left)
                    : 1;
            std::vector<TilingLoop> part = loops;
            if (passes > 1) part.push_back({outer.dimension, passes, outer.step});
            add(std::move(part), origin);
            origin[outer.dimension] += passes * outer.step;
            left -= passes;
        }
    }

    std::vector<Descriptor> descriptors;

private:
    /// How many passes of `outer` around `inner` stay inside the data along its dimension, from
    /// `origin` on.
    [[nodiscard]] std::int64_t passes_inside(const std::vector<TilingLoop>& inner,
                                             const Extents& origin, const TilingLoop& outer) const {
        if (outer.step == 0) return outer.count;
        Wide room = boundary_[outer.dimension] - 1 - origin[outer.dimension];
        for (const TilingLoop& loop : inner) {
            if (loop.dimension == outer.dimension) room -= Wide{loop.count - 1} * loop.step;
        }
        return origin[outer.dimension] < 0 || room < 0
                   ? 0
                   : static_cast<std::int64_t>(room / outer.step) + 1;
    }

    /// Cuts the loop that leaves the buffer along `dimension` down to what lies inside. Returns
    /// false if several loops move that way, so that their tiles differ in their padding.
    bool clip(std::size_t dimension, std::vector<TilingLoop>& loops, Extents& origin,
              std::vector<Padding>& padding) const {
        std::vector<std::size_t> movers;
        Wide last = origin[dimension];
        for (std::size_t index = 0; index < loops.size(); ++index) {
            if (loops[index].dimension != dimension || loops[index].step == 0) continue;
            movers.push_back(index);
            last += Wide{loops[index].count - 1} * loops[index].step;
        }
        std::int64_t& first = origin[dimension];
        if (first >= 0 && last < boundary_[dimension]) return true;
        if (!reads_ || !buffer_.can_pad)
            throw InputError(where_,
                             fmt::format("this tiling goes outside '{}' in dimension {}",
                                         buffer_.name, dimension),
                             "only a read port of a shared buffer may, and gets zeros there");
        if (movers.size() > 1) return false;
        TilingLoop still{.count = 1, .step = 1};
        TilingLoop& loop = movers.empty() ? still : loops[movers.front()];
        const std::int64_t before = divide_up(std::max<std::int64_t>(-first, 0), loop.step);
        first += before * loop.step;
        const std::int64_t inside =
            std::min(loop.count - before, divide_up(boundary_[dimension] - first, loop.step));
        if (inside <= 0)
            throw InputError(
                where_,
                fmt::format("a tile of this tiling lies wholly outside '{}' in dimension {}",
                            buffer_.name, dimension),
                "a DMA pads only around data; check the 'offset', and each 'stride' and 'wrap'");
        padding[movers.front()] = {static_cast<std::uint32_t>(before),
                                   static_cast<std::uint32_t>(loop.count - before - inside)};
        loop.count = inside;
        return true;
    }

    [[nodiscard]] std::optional<Descriptor> as_one_descriptor(std::vector<TilingLoop> loops,
                                                              Extents origin) const {
        std::vector<Padding> padding(loops.size());
        std::int64_t offset = 0;
        for (std::size_t dimension = 0; dimension < origin.size(); ++dimension) {
            if (!clip(dimension, loops, origin, padding)) return {};
            offset += origin[dimension] * pitches_[dimension];
        }
        const auto is_padded = [](Padding zeros) { return zeros.before + zeros.after > 0; };
        Descriptor whole{
            .offset = static_cast<std::uint32_t>(offset), .dimensions = {{1, 1}}, .padding = {{}}};
        for (std::size_t index = 0; index < loops.size(); ++index) {
            const Dimension next{
                static_cast<std::uint32_t>(loops[index].count),
                static_cast<std::uint32_t>(loops[index].step * pitches_[loops[index].dimension])};
            Dimension& inner = whole.dimensions.back();
            if (index == 0) {
                inner = next;
                whole.padding.back() = padding[index];
            } else if (!is_padded(padding[index]) && !is_padded(whole.padding.back()) &&
                       next.stride > 0 &&
                       next.stride == std::uint64_t{inner.count} * inner.stride) {
                inner.count *= next.count;
            } else {
                whole.dimensions.push_back(next);
                whole.padding.push_back(padding[index]);
            }
        }
        if (whole.dimensions.size() > buffer_.most_dimensions) return {};
        check_padding(whole.padding);
        if (std::ranges::none_of(whole.padding, is_padded)) whole.padding.clear();
        std::ranges::reverse(whole.dimensions);
        std::ranges::reverse(whole.padding);
        return whole;
    }

    void check_padding(const std::vector<Padding>& innermost_first) const {
        for (std::size_t level = 0; level < innermost_first.size(); ++level) {
            const std::int64_t zeros =
                std::max(innermost_first[level].before, innermost_first[level].after);
            const std::int64_t most = kMostPadding[std::min(level, kMostPadding.size() - 1)];
            if (zeros > most)
                throw InputError(where_,
                                 fmt::format("this tiling pads level {} of its descriptor by {}, "
                                             "and a DMA pads it by at most {}",
                                             level, zeros, most),
                                 "level 0 is the innermost, and counts words; pad less");
        }
    }

    const TiledBuffer& buffer_;
    Extents boundary_;
    Extents pitches_;
    bool reads_;
    Location where_;
};

class TilingReader {
public:
    TilingReader(const Node& node, const TiledBuffer& buffer, const Scope& scope,
                 Diagnostics& diagnostics)
        : node_(node),
          buffer_(buffer),
          scope_(scope),
          diagnostics_(diagnostics),
          fields_(node, "a tiling", keywords::kTiling, scope, diagnostics) {}

    std::vector<Descriptor> read(bool reads) {
        if (!buffer_.element_bytes)
            throw InputError(
                node_.where,
                fmt::format("a tiling counts elements, and '{}' has no 'type'", buffer_.name),
                "give it one, as in type: int16");
        if (buffer_.dimensions.empty()) fields_.require("buffer_dimension", "[64, 16]");
        fields_.require("tiling_dimension", "[8, 4]");
        fields_.abandon_if_faulty();
        const Node* given = fields_.find("buffer_dimension");
        Extents sizes = given != nullptr ? read_extents(*given, scope_, 1) : buffer_.dimensions;
        rank_ = sizes.size();
        sizes[0] = in_words(sizes[0], given != nullptr ? *given : node_);
        double words = 1;
        for (const std::int64_t size : sizes) words *= static_cast<double>(size);
        if (words * kWordBytes > static_cast<double>(buffer_.bytes))
            throw InputError(given->where,
                             fmt::format("'buffer_dimension' has {:.0f} bytes, and '{}' only {}",
                                         words * kWordBytes, buffer_.name, buffer_.bytes),
                             "it counts elements of the buffer's 'type'");
        const Extents boundary = extents("boundary_dimension", 1, sizes);
        if (!std::ranges::equal(boundary, sizes, std::less_equal{}))
            throw InputError(fields_.find("boundary_dimension")->where,
                             "'boundary_dimension' is larger than the buffer",
                             "it says how much of each dimension holds data");
        TilingWalk walk(buffer_, sizes, boundary, reads, node_.where);
        const std::int64_t repetition =
            fields_.integer<std::int64_t>("repetition", {1, kLargestExtent}).value_or(1);
        walk.add(loops(repetition), extents("offset", -kLargestExtent, Extents(rank_)));
        fields_.abandon_if_faulty();
        return std::move(walk.descriptors);
    }

private:
    [[nodiscard]] std::int64_t in_words(std::int64_t elements, const Node& node) const {
        const std::int64_t bytes = elements * *buffer_.element_bytes;
        if (bytes % kWordBytes != 0)
            throw InputError(
                node.where,
                fmt::format("along dimension 0 this is {} bytes, and a DMA moves whole words",
                            bytes),
                fmt::format("make it a multiple of {} elements",
                            kWordBytes / *buffer_.element_bytes));
        return bytes / kWordBytes;
    }

    [[nodiscard]] Extents extents(const char* key, std::int64_t least, Extents fallback) const {
        const Node* node = fields_.find(key);
        if (node == nullptr) return fallback;
        Extents values = read_extents(*node, scope_, least);
        if (values.size() != rank_)
            throw InputError(node->where,
                             fmt::format("'{}' has {}, and the buffer {}", key,
                                         counted(values.size(), "dimension"), rank_),
                             "give a number for each");
        values[0] = in_words(values[0], *node);
        return values;
    }

    [[nodiscard]] std::vector<TilingLoop> loops(std::int64_t repetition) const {
        std::vector<TilingLoop> all;
        for (const std::int64_t side : extents("tiling_dimension", 1, {}))
            all.push_back({all.size(), side, 1});
        for (const Node& item : items_of(fields_.find("tile_traversal"))) {
            Fields loop(item, "a loop of 'tile_traversal'", keywords::kTraversal, scope_,
                        diagnostics_);
            for (const std::string& key : keywords::kTraversal) loop.require(key, "1");
            const auto dimension =
                loop.integer<std::size_t>("dimension", {0, static_cast<std::int64_t>(rank_) - 1});
            const auto stride = loop.integer<std::int64_t>("stride", {0, kLargestExtent});
            const auto wrap = loop.integer<std::int64_t>("wrap", {1, kLargestExtent});
            loop.abandon_if_faulty();
            all.push_back({*dimension, *wrap,
                           *dimension == 0 ? in_words(*stride, *loop.find("stride")) : *stride});
        }
        all.push_back({0, repetition, 0});
        std::erase_if(all, [](const TilingLoop& loop) { return loop.count == 1; });
        double words = 1;
        for (const TilingLoop& loop : all) words *= static_cast<double>(loop.count);
        if (words > 1e12)
            throw InputError(node_.where, "this tiling would move over 10^12 words",
                             "check each 'wrap'");
        return all;
    }

    const Node& node_;
    const TiledBuffer& buffer_;
    const Scope& scope_;
    Diagnostics& diagnostics_;
    Fields fields_;
    std::size_t rank_ = 0;
};

}  // namespace

std::vector<std::int64_t> read_extents(const Node& node, const Scope& scope, std::int64_t least) {
    Extents extents;
    for (const Node& item : items_of(&node))
        extents.push_back(read_integer(item, scope, {least, kLargestExtent}));
    if (extents.empty() || extents.size() > kMostRank)
        throw InputError(node.where, fmt::format("a buffer has 1 to {} dimensions", kMostRank),
                         "list them from the innermost, as in [64, 16]");
    return extents;
}

std::vector<Descriptor> read_tiling(const Node& node, const TiledBuffer& buffer, bool reads,
                                    const Scope& scope, Diagnostics& diagnostics) {
    return TilingReader(node, buffer, scope, diagnostics).read(reads);
}

}  // namespace aiestall
