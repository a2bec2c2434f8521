#include <aiestall/simulator.h>

#include <iostream>

int main() {
    aiestall::api::Job job{.design = "vector_add",
                           .settings = {"hardware.conflict_holds_next_bundle=false"}};
    std::cout << simulate(job).kernels["add"].stall_cycles["memory"] << '\n';
    job.settings = {"place.add.b={tile: [24, 1]}"};
    std::cout << simulate(job).kernels["add"].stall_cycles["memory"] << '\n';
}
