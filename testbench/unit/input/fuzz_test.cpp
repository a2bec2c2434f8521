#include <filesystem>

#include "testbench/fuzz/targets.h"
#include "testbench/support/workspace.h"

namespace aiestall::test {
namespace {

// An input that once found a fault joins its target's seeds, so this also replays those.
TEST(FuzzTargets, TakeSomeOfTheirSeedsAndSurviveEveryCutOfThem) {
    for (const fuzz::Target& target : fuzz::targets()) {
        unsigned taken = 0;
        for (const std::string& folder : target.seeds) {
            for (const auto& file :
                 std::filesystem::recursive_directory_iterator(source_path(folder))) {
                if (!file.is_regular_file()) continue;
                const std::string seed = contents_of(file.path());
                taken += fuzz::feed(target, seed) ? 1 : 0;
                for (std::size_t cut = 0; cut < seed.size(); cut += 1 + seed.size() / 20)
                    fuzz::feed(target, seed.substr(0, cut));
            }
        }
        EXPECT_GE(taken, 2U) << target.name;
    }
}

}  // namespace
}  // namespace aiestall::test
