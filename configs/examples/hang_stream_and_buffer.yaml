# After the deadlock tutorial of AMD's Vitis-Tutorials. The loop lengths are estimates that give
# about its 102 cycles for a call of the producer.
version: 1
description: Hangs, since the consumer locks a buffer before it reads the stream beside it
device: vck190
hardware: {mhz: 1000}
iterations: 4
functions:
  producer:
    ports:
      in: {kind: input_buffer, bytes: 128}
      out: {kind: output_stream}
      outm: {kind: output_buffer, bytes: 128}
    program:
      - nop 6
      - loop: 8
        do: [load in bytes=16, nop 7, put out words=4; store outm bytes=16, nop 3]
  consumer:
    ports:
      in: {kind: input_stream}
      inm: {kind: input_buffer, bytes: 128}
      out: {kind: output_stream}
    program:
      - nop 6
      - loop: 8
        do: [get in words=4; load inm bytes=16, nop 7, put out words=4, nop 3]
kernels:
  k0: {function: producer, tile: [25, 0]}
  k1: {function: consumer, tile: [24, 0]}
io:
  source: {kind: input_plio, column: 24}
  sink: {kind: output_plio, column: 24}
nets:
  feed: {from: source, to: k0.in}
  direct: {from: k0.out, to: k1.in}
  shared: {from: k0.outm, to: k1.inm}
  drain: {from: k1.out, to: sink}
place:
  k0.in: [{tile: [24, 0], bank: 0}, {tile: [24, 0], bank: 1}]
  k0.outm: [{tile: [24, 0], bank: 2}, {tile: [24, 0], bank: 3}]
