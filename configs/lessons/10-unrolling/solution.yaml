params: {unroll: 32}
