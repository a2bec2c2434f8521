version: 1
description: Hangs, since two streams are read in the other order than they are written
device: vck190
iterations: 4
functions:
  send:
    ports: {first: {kind: output_stream}, second: {kind: output_stream}}
    program: [{loop: 48, do: [put first]}, {loop: 48, do: [put second]}]
  receive:
    ports: {first: {kind: input_stream}, second: {kind: input_stream}}
    program: [{loop: 48, do: [get second]}, {loop: 48, do: [get first]}]
kernels:
  sender: {function: send, tile: [24, 0]}
  receiver: {function: receive, tile: [25, 0]}
nets:
  first: {from: sender.first, to: receiver.first}
  second: {from: sender.second, to: receiver.second}
