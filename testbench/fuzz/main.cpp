// libFuzzer's entry. AIESTALL_FUZZ names the target; without it, the program lists them with their
// seeds for scripts/fuzz.

#include <cstdint>
#include <cstdlib>
#include <iostream>

#include "testbench/fuzz/targets.h"

namespace {

const aiestall::fuzz::Target* chosen = nullptr;

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
    const char* name = std::getenv("AIESTALL_FUZZ");
    for (const aiestall::fuzz::Target& target : aiestall::fuzz::targets()) {
        if (name != nullptr && std::string(name) == target.name) chosen = &target;
    }
    if (chosen != nullptr) return 0;
    for (const aiestall::fuzz::Target& target : aiestall::fuzz::targets()) {
        std::cout << target.name;
        for (const std::string& seed : target.seeds) std::cout << ' ' << seed;
        std::cout << '\n';
    }
    std::exit(name == nullptr ? 0 : 2);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    aiestall::fuzz::feed(*chosen, {data, data + size});
    return 0;
}
