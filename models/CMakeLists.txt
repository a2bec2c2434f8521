aiestall_layer(base)
aiestall_layer(clock HOT PUBLIC aiestall_base aiestall_systemc Threads::Threads)
aiestall_layer(stream HOT PUBLIC aiestall_clock)
aiestall_layer(tile HOT PUBLIC aiestall_stream)
# Packing narrow fields into vector stores stalls the loads that follow them.
aiestall_layer(ddr HOT PUBLIC aiestall_stream)
target_compile_options(aiestall_tile PRIVATE $<$<CONFIG:Release>:-O3 -fno-tree-vectorize>)
