#include "sim/input/graph/design.h"

#include <fmt/core.h>

namespace aiestall {

Words words_in(const std::vector<Descriptor>& transfers) {
    Words all = 0;
    for (const Descriptor& transfer : transfers) all += static_cast<Words>(transfer.words());
    return all;
}

// ADF numbers a kernel's inputs, its outputs and its parameters each from 0.
std::string Design::adf_name(Terminal terminal) const {
    const KernelNode& kernel = kernels[terminal.node];
    const Port* own = port(terminal);
    if (own == nullptr) return kernel.name;
    if (!own->adf.empty()) return kernel.name + '.' + own->adf;
    const auto family = [](const Port& of) -> std::string_view {
        if (!of.is_connectable()) return of.kind == Port::Kind::table ? "param" : "";
        if (of.kind == Port::Kind::rtp && of.is_output) return "inout";
        return of.is_output ? "out" : "in";
    };
    const auto before = std::count_if(kernel.function->ports.data(), own, [&](const Port& other) {
        return family(other) == family(*own);
    });
    return fmt::format("{}.{}[{}]", kernel.name, family(*own), before);
}

}  // namespace aiestall
