version: 1
description: A static and the stack that meet buffers, at a call's start and in its loop
device: vck190
iterations: 8
functions:
  scale:
    ports:
      in: {kind: input_buffer, bytes: 2048}
      out: {kind: output_buffer, bytes: 2048}
      gain: {kind: input_rtp, bytes: 4}
      offsets: {kind: static, bytes: 256, circular: true}
    program:
      - load gain bytes=4; store stack bytes=4
      - nop 6
      - loop: 64
        schedule: [load in, load offsets, mac, store out]
kernels:
  amp: {function: scale, tile: [24, 0]}
io:
  in: {kind: input_plio, bits: 128}
  out: {kind: output_plio, bits: 128}
nets:
  x: {from: in, to: amp.in}
  y: {from: amp.out, to: out}
place:
  amp.in: [{bank: 0}, {bank: 1}]
  amp.out: [{bank: 2}, {bank: 3}]
  amp.gain: {bank: 0}
  amp.system: {bank: 0}
