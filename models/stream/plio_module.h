#pragma once

#include <optional>

#include "models/stream/link_module.h"
#include "models/stream/plio_agent.h"

namespace aiestall {

/// A stream port of a shim tile that faces the programmable logic.
class PlioModule final : public sc_core::sc_module {
public:
    LinkPort stream{"stream"};

    PlioModule(const sc_core::sc_module_name& name, const Context& context, IoPortId id)
        : sc_module(name), context_(context), id_(id) {}

private:
    void end_of_elaboration() override { agent_.emplace(context_, id_, stream->queue()); }

    Context context_;
    IoPortId id_;
    std::optional<PlioAgent> agent_;
};

}  // namespace aiestall
