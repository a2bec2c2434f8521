# From DDR through a core and back, directly or by way of a memory tile.
version: 1
device: npu1
params: {relay: 0}
functions:
  halve:
    ports: {in: {kind: input_buffer, bytes: 6400}, out: {kind: output_buffer, bytes: 3200}}
    program: [{loop: 100, do: [load in; load in; store out]}]
kernels:
  k: {function: halve, tile: [0, 0]}
shared_buffers:
  m: {if: $(relay), memory_tile: [0, 0], bytes: 6400, depth: 2, ports: {w: {kind: write}, r: {kind: read}}}
io:
  source: {kind: input_gmio}
  sink: {kind: output_gmio}
nets:
  direct: {if: $(!relay), from: source, to: k.in}
  first: {if: $(relay), from: source, to: m.w}
  second: {if: $(relay), from: m.r, to: k.in}
  back: {from: k.out, to: sink}
