version: 1
device: vck190
iterations: 4
functions:
  send:
    ports: {data: {kind: output_stream}, sum: {kind: output_stream}}
    program: [{loop: 48, do: [put data]}, put sum]
  receive:
    ports: {data: {kind: input_stream}, sum: {kind: input_stream}}
    program: [get sum, {loop: 48, do: [get data]}]
kernels:
  sender: {function: send, tile: [24, 0]}
  receiver: {function: receive, tile: [25, 0]}
nets:
  data: {from: sender.data, to: receiver.data}
  sum: {from: sender.sum, to: receiver.sum}
