title: FIFO depth and deadlock
intro: >
  A stream holds only the words that fit in the switches on its route. Once it is full, its writer
  stalls. Here the sender writes its data and then their sum, but the receiver wants the sum first.
question: Does the run end as `finished`, or as `deadlock`?
answer: status
explanation: >
  The route of `data` holds {deadlock/0/depth} words, fewer than the sender writes. So the sender waits
  for room, and never gets to the sum; the receiver waits for the sum, and never makes room. Nothing moves after
  {cycles} cycles. On a board this is a time-out, and moving either kernel to another tile can make it
  come or go, since a longer route holds more.
exercise: >
  Give one net a `fifo_depth`, in words, so that the run finishes. FIFOs are scarce, so add no more
  than it needs, in whole FIFOs of sixteen words.
may_change: [nets.*.fifo_depth]
goals:
  - {figure: lesson/fifo_words, unit: words of FIFO in all}
timeline: true
adf: |
  connect<stream> data(sender.out[0], receiver.in[0]);
  fifo_depth(data) = 16;    // in words
iron: |
  data = ObjectFifo(word_type, name="data", depth=2)    # in objects, which lie in memory
