#pragma once

#include <systemc>

#include "models/ddr/burst_window.h"

namespace aiestall {

class NocInterface : public virtual sc_core::sc_interface {
public:
    [[nodiscard]] virtual NocEntry& entry() = 0;
};

}  // namespace aiestall
