"""Compiles plain Python with Numba's stages, adding checks and the Python that Numba lacks.

A function passes through `reading` (bytecode to Numba's IR), `flattening` (generators and closures
vanish), `inference` (types) and `lowering` (LLVM). `program` drives these, starting from `entry`.
The other files supply operations, which they enter in `registry`.
"""
