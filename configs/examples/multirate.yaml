# No kernel has a `repeat`. The buffers' sizes say that `smooth` runs twice for each call of
# `decimate`, and `scale` four times.
version: 1
description: A filter, a decimator and a scaler that run at three rates
device: vck190
iterations: 8
functions:
  keep_every_other:
    ports:
      in: {kind: input_buffer, bytes: 2048}
      out: {kind: output_buffer, bytes: 1024}
    program: [{loop: 32, do: [load in, load in, store out]}]
kernels:
  smooth: {function: fir, args: {n: 256, type: cint16, taps: 16}}
  decimate: {function: keep_every_other}
  scale: {function: copy, args: {n: 64, type: cint16}}
io:
  in: {kind: input_plio, bits: 128}
  out: {kind: output_plio, bits: 128}
nets:
  samples: {from: in, to: smooth.in}
  smoothed: {from: smooth.out, to: decimate.in}
  halved: {from: decimate.out, to: scale.in}
  scaled: {from: scale.out, to: out}
