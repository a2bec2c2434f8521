# After the GMIO tutorial of AMD's Vitis-Tutorials; the kernel's length is an estimate.
# Try --set params.kernels=16. With --set hardware.ddr.DDR0.address_map=group_optimised the addresses
# matter: params.spacing=0x100000 starts every stream in the same DRAM banks, and 0x104000 staggers them.
version: 1
description: Kernels that read from DDR and write to it, each through two GMIOs
device: vck190
hardware: {mhz: 1000}
iterations: 64
params: {kernels: 4, spacing: 0}
functions:
  add:
    ports:
      in: {kind: input_buffer, bytes: 1024}
      out: {kind: output_buffer, bytes: 1032}
    program: [nop 8, {loop: 32, do: [load in; mac; store out]}, store out bytes=8]
kernels:
  k$(i): {for: {i: $(kernels)}, function: add, tile: [$(2 + 3 * i), 0]}
io:
  in$(i): {for: {i: $(kernels)}, if: $(!spacing), kind: input_gmio}
  out$(i): {for: {i: $(kernels)}, if: $(!spacing), kind: output_gmio}
  in$(j): {for: {j: $(kernels)}, if: $(spacing), kind: input_gmio, address: $(j * spacing)}
  out$(j): {for: {j: $(kernels)}, if: $(spacing), kind: output_gmio, address: $((j + kernels) * spacing)}
nets:
  x$(i): {for: {i: $(kernels)}, from: in$(i), to: k$(i).in}
  y$(i): {for: {i: $(kernels)}, from: k$(i).out, to: out$(i)}
