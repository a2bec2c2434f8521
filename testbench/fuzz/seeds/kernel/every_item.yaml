params: {n: 4}
ports:
  in: {kind: input_buffer, bytes: 1024, async: true, margin: 32}
  out: {kind: output_buffer, bytes: 512, circular: true, depth: 3}
  s: {kind: input_stream}
  acc: {kind: output_cascade, if: $(n > 1)}
  lut: {kind: table, bytes: 256}
  gain: {kind: input_rtp, bytes: 4, sync: true}
pointers: {upper: {into: in, at: 512}}
program:
  - acquire in
  - {loop: $(n), as: i, do: [load in at=$(32 * i) step=0; store out delay=2, move upper by=32]}
  - {loop: 2, schedule: [load in resource=a, load upper resource=a, mac, get s words=4], cycles: 6}
  - {every: 3, do: [gather lut bytes=4; put acc, mac 5, move in to=0]}
  - {if: $(n), do: [load stack bytes=4, nop 2]}
  - release in
