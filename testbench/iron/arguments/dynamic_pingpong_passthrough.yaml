# Any count of objects from 1 to 16 will do.
arguments: {n: 8}
