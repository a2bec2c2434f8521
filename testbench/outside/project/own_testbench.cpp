// A design between a PL block that pushes back, and a memory model of the testbench's own.
//
//   own_testbench READY_EVERY LATENCY_NS

#include <aiestall/chip.h>
#include <tlm_utils/simple_target_socket.h>

#include <iostream>

using namespace sc_core;

/// Takes a beat in one of every so many clocks.
struct SlowSink : sc_module {
    sc_in<bool> clock;
    sc_in<bool> tvalid;
    sc_out<bool> tready;
    int every;
    int clocks = 0;
    int beats = 0;

    SC_HAS_PROCESS(SlowSink);
    SlowSink(const sc_module_name& name, int ready_every) : sc_module(name), every(ready_every) {
        SC_METHOD(tick);
        sensitive << clock.pos();
        dont_initialize();
    }

    void tick() {
        if (tvalid && tready) ++beats;
        tready = ++clocks % every == 0;
    }
};

/// Answers one request at a time, each after the same latency.
struct PlainMemory : sc_module {
    tlm_utils::simple_target_socket<PlainMemory> socket{"socket"};
    sc_time latency;
    unsigned bytes = 0;

    PlainMemory(const sc_module_name& name, const sc_time& each) : sc_module(name), latency(each) {
        socket.register_b_transport(this, &PlainMemory::serve);
    }

    void serve(tlm::tlm_generic_payload& payload, sc_time& delay) {
        delay += latency;
        bytes += payload.get_data_length();
        payload.set_response_status(tlm::TLM_OK_RESPONSE);
    }
};

int sc_main(int argc, char** argv) {
    if (argc != 3) return 2;
    // The bundled example, with its input from DDR.
    const aiestall::api::Project design(
        {"copy",
         {},
         {"iterations=16", "io.in=null", "io.in={kind: input_gmio, memory: DDR0}",
          "io.out.bits=128"}});
    aiestall::api::Chip chip("chip", design);

    sc_clock clock("clock", 4, SC_NS);
    sc_signal<bool> tvalid;
    sc_signal<bool> tready;
    sc_signal<bool> tlast;
    SlowSink sink("sink", std::stoi(argv[1]));
    sink.clock(clock);
    sink.tvalid(tvalid);
    sink.tready(tready);
    aiestall::StreamOut& out = chip.stream_out("out");
    out.aclk(clock);
    out.tvalid(tvalid);
    out.tready(tready);
    out.tlast(tlast);

    PlainMemory memory("memory", sc_time(std::stod(argv[2]), SC_NS));
    chip.memory("DDR0").bind(memory.socket);

    while (!chip.is_done()) sc_start(1, SC_US);
    std::cout << sink.beats << " beats, " << memory.bytes << " bytes\n";
    aiestall::write_text(std::cout, chip.result(), false);
    return 0;
}
