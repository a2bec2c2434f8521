params: {bytes: 2048}
