# xdna-emu's rig (bankdisc.py, producer_probe.py). Sixteen times the core fills a buffer, hands it
# to the DMA, and at once runs a loop of word accesses on a scratch area. The cycles between the
# release and that loop are not published.
version: 1
device: npu1
iterations: 16
params: {scratch: 0x400, buffer: 0x2400, lead: 1}
functions:
  probe:
    ports:
      out: {kind: output_buffer, bytes: 1024, depth: 1, async: true}
      scratch: {kind: table, bytes: 8192, circular: true}
    program:
      - acquire out
      - {loop: 256, do: [store out bytes=4]}
      - release out
      - nop $(lead)
      - do: [nop]   # the loop
kernels:
  k: {function: probe, tile: [0, 0], heap: 0}
io:
  sink: {kind: output_gmio}
nets:
  x: {from: k.out, to: sink}
place:
  k.system: {address: 0}
  k.out: {address: $(buffer)}
  k.scratch: {address: $(scratch)}
