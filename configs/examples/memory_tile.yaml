# After the normalisation tutorial of AMD's Vitis-Tutorials; the kernels' lengths are estimates.
# Each kernel takes a frame in six pieces. Two of them need a result from the one before it first,
# so with --set params.channels=1, one broadcast for all three, the design hangs.
version: 1
description: A frame in a memory tile, which three kernels read one after another
device: vek280
iterations: 2
params: {channels: 3, piece: 32768}
functions:
  pass:
    params: {takes: 1, gives: 1}
    ports:
      in: {kind: input_buffer, bytes: $(piece), async: true}
      before: {kind: input_stream, if: $(takes)}
      result: {kind: output_stream, if: $(gives)}
      out: {kind: output_buffer, bytes: $(piece), async: true, if: $(!gives)}
    program:
      - {if: $(takes), do: [get before]}
      - loop: 6
        do:
          - acquire in
          - {if: $(gives), loop: $(piece / 32), do: [load in; mac]}
          - if: $(!gives)
            do: [acquire out, {loop: $(piece / 32), do: [load in; mac; store out]}, release out]
          - release in
      - {if: $(gives), do: [put result]}
kernels:
  mean: {function: pass, tile: [10, 1], args: {takes: 0}}
  deviation: {function: pass, tile: [12, 1]}
  norm: {function: pass, tile: [14, 1], args: {gives: 0}}
shared_buffers:
  frame:
    memory_tile: [12, 1]
    bytes: $(6 * piece)
    depth: 2
    ports:
      w: {kind: write}
      r$(c): {for: {c: $(channels)}, kind: read, dims: [[6, $(piece / 4)], [$(piece / 4), 1]]}
io:
  in: {kind: input_plio, bits: 128}
  out: {kind: output_plio, bits: 128}
nets:
  fill: {from: in, to: frame.w}
  broadcast: {if: $(channels == 1), from: frame.r0, to: [mean.in, deviation.in, norm.in]}
  to_mean: {if: $(channels == 3), from: frame.r0, to: mean.in}
  to_deviation: {if: $(channels == 3), from: frame.r1, to: deviation.in}
  to_norm: {if: $(channels == 3), from: frame.r2, to: norm.in}
  average: {from: mean.result, to: deviation.before}
  spread: {from: deviation.result, to: norm.before}
  drain: {from: norm.out, to: out}
