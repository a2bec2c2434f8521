// The speed baseline: busy tiles in textbook SystemC, with a clocked thread per core, a clocked
// method per bank arbiter and signals between them. busy_array.py describes the same work as a
// design.
//
//   g++ -std=c++17 -O2 textbook.cpp -lsystemc -o textbook && ./textbook TILES CYCLES
#include <array>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <systemc>
#include <vector>

using namespace sc_core;

constexpr int kBanks = 4;
constexpr int kPorts = 3;
using Bases = std::array<unsigned, kPorts>;

struct Bank : sc_module {
    sc_in<bool> clock;
    sc_vector<sc_in<bool>> request{"request", kPorts};
    sc_out<int> grant;
    int last = 0;

    SC_HAS_PROCESS(Bank);
    explicit Bank(const sc_module_name& name) : sc_module(name) {
        SC_METHOD(arbitrate);
        sensitive << clock.neg();
        dont_initialize();
    }

    void arbitrate() {
        int winner = -1;
        for (int i = 1; i <= kPorts && winner < 0; ++i) {
            const int port = (last + i) % kPorts;
            if (request[port].read()) winner = last = port;
        }
        grant.write(winner);
    }
};

struct Tile : sc_module {
    sc_in<bool> clock;
    sc_vector<sc_signal<bool>> request{"request", kBanks* kPorts};
    sc_vector<sc_signal<int>> grant{"grant", kBanks};
    sc_vector<Bank> banks{"bank", kBanks};
    Bases bases;
    long stalls = 0;

    SC_HAS_PROCESS(Tile);
    Tile(const sc_module_name& name, Bases buffers) : sc_module(name), bases(buffers) {
        for (int bank = 0; bank < kBanks; ++bank) {
            banks[bank].clock(clock);
            banks[bank].grant(grant[bank]);
            for (int port = 0; port < kPorts; ++port)
                banks[bank].request[port](request[bank * kPorts + port]);
        }
        SC_THREAD(run);
        sensitive << clock.pos();
    }

    // Two loads and a store in every bundle.
    void run() {
        for (unsigned offset = 0;; offset = (offset + 32) % 2048) {
            std::array<int, kPorts> bank{};
            for (int port = 0; port < kPorts; ++port) {
                bank[port] = static_cast<int>((bases[port] + offset) >> 13);
                request[bank[port] * kPorts + port].write(true);
            }
            for (unsigned waiting = (1U << kPorts) - 1; waiting != 0; stalls += waiting != 0) {
                wait();
                for (int port = 0; port < kPorts; ++port) {
                    if ((waiting >> port & 1U) == 0 || grant[bank[port]].read() != port) continue;
                    waiting &= ~(1U << port);
                    request[bank[port] * kPorts + port].write(false);
                }
            }
        }
    }
};

int sc_main(int argc, char** argv) {
    const int count = argc > 1 ? std::atoi(argv[1]) : 400;
    const double cycles = argc > 2 ? std::atof(argv[2]) : 20000;
    sc_clock clock("clock", 800, SC_PS);
    std::vector<std::unique_ptr<Tile>> tiles;
    for (int i = 0; i < count; ++i) {  // every second tile has its operands in one bank
        tiles.push_back(std::make_unique<Tile>(sc_gen_unique_name("tile"),
                                               Bases{0, i % 2 ? 2048U : 8192U, 16384}));
        tiles.back()->clock(clock);
    }
    const auto start = std::chrono::steady_clock::now();
    sc_start(cycles * 800, SC_PS);
    const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;
    long stalls = 0;
    for (const auto& tile : tiles) stalls += tile->stalls;
    std::printf("{\"stall_cycles\": %ld, \"tile_cycles_per_s\": %.0f}\n", stalls,
                count * cycles / seconds.count());
    return 0;
}
