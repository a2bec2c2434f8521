#pragma once

#include <map>
#include <memory>

#include "models/clock/clock_domain.h"
#include "models/clock/context.h"
#include "sim/engine/array_module.h"
#include "sim/engine/simulate.h"

namespace aiestall {

class DdrPortModule;
class NocModule;

/// The ports that use DDR, the NoC, and the controllers that they use.
class DdrSystem final : public sc_core::sc_module {
public:
    DdrSystem(const sc_core::sc_module_name& name, const Context& context, ClockDomain& clock,
              ArrayModule& array, const RunOptions& options);
    ~DdrSystem() override;

    /// After `outcome.cycles` is known.
    void collect(Outcome& outcome) const;

private:
    const Image& image_;
    std::unique_ptr<NocModule> noc_;
    std::map<ControllerId, std::shared_ptr<MemoryTarget>> controllers_;
    std::vector<std::unique_ptr<DdrPortModule>> ports_;
};

}  // namespace aiestall
