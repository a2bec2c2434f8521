#include "sim/engine/same_work.h"

#include <boost/pfr/core.hpp>
#include <ranges>

namespace aiestall {
namespace {

/// Compares field by field, so that a new field of the Image cannot be forgotten.
struct SameValue {
    bool operator()(const Location& /*one*/, const Location& /*other*/) const { return true; }

    template <class T>
    bool operator()(const std::optional<T>& one, const std::optional<T>& other) const {
        return one && other ? (*this)(*one, *other) : !one && !other;
    }
    template <class... Cases>
    bool operator()(const std::variant<Cases...>& one, const std::variant<Cases...>& other) const {
        const auto is_same = [&]<class T>(const T& own) {
            return (*this)(own, std::get<T>(other));
        };
        return one.index() == other.index() && std::visit(is_same, one);
    }
    template <class T>
    bool operator()(const T& one, const T& other) const {
        if constexpr (std::ranges::range<T>) {
            return std::equal(one.begin(), one.end(), other.begin(), other.end(), *this);
        } else if constexpr (std::equality_comparable<T>) {
            return one == other;
        } else {
            return [&]<std::size_t... kField>(std::index_sequence<kField...>) {
                return ((*this)(boost::pfr::get<kField>(one), boost::pfr::get<kField>(other)) &&
                        ...);
            }
            (std::make_index_sequence<boost::pfr::tuple_size_v<T>>());
        }
    }
};

}  // namespace

bool differ_only_in_addresses(const Image& one, const Image& other) {
    const auto agree_in = [&](auto... parts) {
        return (SameValue()(one.*parts, other.*parts) && ...);
    };
    return agree_in(&Image::ending, &Image::device, &Image::kernels, &Image::regions, &Image::locks,
                    &Image::links, &Image::junctions, &Image::stream_ports, &Image::channels,
                    &Image::io_ports, &Image::hosts, &Image::cores, &Image::flows,
                    &Image::functions) &&
           std::ranges::equal(one.buffers, other.buffers, {}, &Buffer::tile, &Buffer::tile);
}

}  // namespace aiestall
