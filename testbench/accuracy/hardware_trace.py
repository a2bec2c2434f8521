"""Reads the raw event trace of one core: packets of eight words, in event-time mode."""
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

# The slots that the traced designs give these events.
EVENT_0, EVENT_1, MEMORY_STALL = 1, 2, 8
PACKET_WORDS = 8
# By the least first byte: a frame's bytes, its bits of cycles, and whether it holds a mask of
# events instead of the number of one.
EVENT_FRAMES = {0x00: (1, 4, False), 0x80: (2, 10, False), 0xA0: (3, 18, False),
                0xC0: (2, 4, True), 0xD0: (3, 10, True), 0xD4: (4, 18, True)}


@dataclass
class Call:
    """From event #0 to event #1; the stalls count from the first."""
    cycles: int = 0
    stalls: list[int] = field(default_factory=list)


def payload(path: Path) -> bytes:
    words = [int(word, 16) for word in path.read_text().split()]
    packets = (words[at:at + PACKET_WORDS] for at in range(0, len(words), PACKET_WORDS))
    return b"".join(word.to_bytes(4, "big") for packet in packets if any(packet)
                    for word in packet[1:])


def frames(data: bytes) -> Iterator[tuple[int, int]]:
    """The cycles since the frame before, and a bit for each event."""
    at, last = 0, (0, 0)
    while at < len(data) - PACKET_WORDS:
        first, length, times = data[at], 1, 0
        if first < 0xD8:
            length, bits, is_mask = EVENT_FRAMES[max(key for key in EVENT_FRAMES if key <= first)]
            events, cycles = divmod(int.from_bytes(data[at:at + length], "big"), 1 << bits)
            last, times = (cycles + 1, events & 0xFF if is_mask else 1 << (events & 7)), 1
        elif first < 0xDC:  # The last frame, many times more.
            length, times = 2, (first & 3) << 8 | data[at + 1]
        elif first < 0xE0:  # The trace stops.
            length = 4
        elif first < 0xF0:  # The last frame, a few times more.
            times = first & 15
        elif first in (0xF0, 0xF4):  # The trace starts.
            length = 8
        yield from [last] * times
        at += length


def calls_in(path: Path) -> Iterator[Call]:
    call = None
    for cycles, events in frames(payload(path)):
        if events & EVENT_0:
            call = Call()
        elif call:
            call.cycles += cycles
        if call and events & MEMORY_STALL:
            call.stalls.append(call.cycles)
        if call and events & EVENT_1:
            yield call
            call = None
