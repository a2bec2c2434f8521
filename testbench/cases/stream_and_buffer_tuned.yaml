# An overlay for stream_and_buffer_hang.yaml: the tutorial's tuned variant. Its loops are estimates
# that keep the stream busy.
iterations: 100
functions:
  producer:
    ports:
      in: {kind: input_buffer, bytes: 4096}
      out: {kind: output_stream}
      outm: {kind: output_buffer, bytes: 4096}
    program:
      - nop 6
      - loop: 128
        do: [load in, put out words=4, nop 2, store outm, put out words=4, nop 2]
  consumer:
    ports:
      in: {kind: input_stream}
      inm: {kind: input_buffer, bytes: 4096}
      out: {kind: output_stream}
    program:
      - nop 6
      - loop: 256
        do: [get in words=4; load inm bytes=16, nop 2, put out words=4]
io: {source: {bits: 128}, sink: {bits: 128}}
nets: {direct: {fifo_depth: 1024}}
place: null
