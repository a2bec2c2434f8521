"""One controller on address traces, beside DRAMsim3 and AMD's PG313."""
from collections.abc import Callable, Iterator

from rows import Row, Simulator

REQUESTS = 60_000
# The address of each request, and whether it writes.
Pattern = Callable[[int], tuple[int, bool]]
ALIGNED = 1 << 26
STAGGERED = ALIGNED + (1 << 14)
CAPACITIES = {"ddr4-3200": 1 << 33, "ddr3-1600": 1 << 31, "lpddr4-3900": 1 << 31}


def mixed_runs(run: int, apart: int = 1 << 15) -> Pattern:
    def request(index: int) -> tuple[int, bool]:
        writes = index // run % 2 == 1
        return 64 * (index // run // 2 * run + index % run) + writes * ((1 << 30) + apart), writes
    return request


def random_blocks(size: int, capacity: int, writing: tuple[int, ...] = ()) -> Pattern:
    """`writing` has 0 if even blocks are written, and 1 if odd ones are."""
    states = [1]

    def request(index: int) -> tuple[int, bool]:
        block, offset = divmod(64 * index, size)
        if len(states) < block + 2:
            states.append((6364136223846793005 * states[-1] + 1442695040888963407) % (1 << 64))
        start = size * ((states[block + 1] >> 32) % (capacity // size))
        return start + offset, block % 2 in writing
    return request


def streams(count: int, apart: int, odd_ones_write: bool = False) -> Pattern:
    return lambda index: (
        apart * (index // 4 % count) + 256 * (index // 4 // count) + 64 * (index % 4),
        odd_ones_write and index // 4 % 2 == 1)


def patterns(capacity: int) -> dict[str, Pattern]:
    """By the names that DRAMsim3's runs have."""
    return {
        "seq_rd": lambda index: (64 * index, False),
        "seq_wr": lambda index: (64 * index, True),
        **{f"mix_run{run}": mixed_runs(run) for run in (1, 4, 1024)},
        "mix_run4_samebank": mixed_runs(4, 0),
        **{f"rand{size}_{name}": random_blocks(size, capacity, writing) for size in (64, 128, 256)
           for name, writing in (("rd", ()), ("wr", (0, 1)), ("mix", (1,)))},
        "stride128k_64": lambda index: (index << 17, False),
        **{f"streams{count}_{name}": streams(count, apart) for count in (2, 8, 32)
           for name, apart in (("aligned", ALIGNED), ("stagger", STAGGERED))},
        "two_rd_two_wr": streams(4, 1 << 25, True),
        "idle_hit": lambda index: (128 * (index % 64), False),
    }


def trace_of(memory: str, name: str, count: int = REQUESTS, gap: int = 0) -> str:
    capacity = CAPACITIES[memory]
    requests = map(patterns(capacity)[name], range(count))
    return "".join(f"{address % capacity:#x} {'RW'[writes]} {index * gap}\n"
                   for index, (address, writes) in enumerate(requests))


def efficiencies(simulator: Simulator, source: str, memory: str, address_map: str,
                 published: dict[str, float]) -> Iterator[Row]:
    for name, percent in published.items():
        ours = simulator.replay(memory, trace_of(memory, name), f"address_map={address_map}")
        yield Row(f"`{name}`, `{address_map}`: % of peak", source, memory, percent,
                  ours["percent_of_peak"])


def against_dramsim3(simulator: Simulator) -> Iterator[Row]:
    yield from efficiencies(simulator, "DRAMsim3", "ddr4-3200", "group_optimised", {
        "seq_rd": 95.1, "seq_wr": 94.8, "mix_run1": 88.7, "mix_run4": 89.1, "mix_run1024": 94.6,
        "mix_run4_samebank": 75.5, "rand64_rd": 44.4, "rand64_mix": 43.1, "rand256_rd": 86.5,
        "rand256_wr": 79.3, "rand256_mix": 69.7, "stride128k_64": 5.15, "streams2_aligned": 79.2,
        "streams8_aligned": 39.5, "streams32_aligned": 20.7, "streams2_stagger": 95.0,
        "streams32_stagger": 86.7, "two_rd_two_wr": 52.4})
    yield from efficiencies(simulator, "DRAMsim3", "ddr4-3200", "plain", {
        "seq_rd": 61.5, "rand64_rd": 44.4, "rand256_rd": 93.1, "two_rd_two_wr": 34.9})
    yield from efficiencies(simulator, "DRAMsim3", "ddr4-3200", "bank_per_stream",
                            {"two_rd_two_wr": 89.4})
    yield from efficiencies(simulator, "DRAMsim3", "ddr3-1600", "plain", {
        "seq_rd": 97.5, "seq_wr": 97.3, "mix_run4": 90.7, "rand64_rd": 63.0, "rand256_rd": 96.3,
        "stride128k_64": 10.03, "streams2_aligned": 69.7, "streams8_aligned": 40.0,
        "streams32_aligned": 39.3})
    for memory, name, clocks in (("ddr4-3200", "idle_hit", 27), ("ddr4-3200", "stride128k_64", 71),
                                 ("ddr3-1600", "idle_hit", 16), ("ddr3-1600", "stride128k_64", 38)):
        # The first read opens a row, and the second comes 200 clocks later.
        ours = simulator.replay(memory, trace_of(memory, name, 2, 200))
        yield Row(f"`{name}`, a read by itself: clocks", "DRAMsim3", memory, clocks,
                  ours["clocks"] - 200)


def against_pg313(simulator: Simulator) -> Iterator[Row]:
    for address_map, published in (
            ("group_optimised",
             {"seq_rd": 95., "two_rd_two_wr": 40, "rand64_rd": 40, "rand256_rd": 78}),
            ("plain", {"seq_rd": 54., "two_rd_two_wr": 29, "rand64_rd": 40, "rand256_rd": 63}),
            ("bank_per_stream", {"two_rd_two_wr": 88.})):
        yield from efficiencies(simulator, "PG313", "ddr4-3200", address_map, published)
    # PG313's is LPDDR4-4267. The trace keeps to one of the two channels, so to half the peak.
    for size, percent in ((64, 40.4), (128, 65.8), (256, 81.7)):
        ours = simulator.replay("lpddr4-3900", trace_of("lpddr4-3900", f"rand{size}_rd"),
                                "address_map=channel_halves")
        yield Row(f"`rand{size}_rd`, one channel: % of peak", "PG313", "lpddr4-3900", percent,
                  2 * ours["percent_of_peak"])
