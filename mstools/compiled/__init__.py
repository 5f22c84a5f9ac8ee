"""What compiled code is made with. Nothing here knows about Minesweeper.

`jit` marks the functions to compile, `linking` shortens that, and `cache` keeps the result under
its `fingerprint`. State lives in `records`; `bits` and `simd` are the processor's own operations.
"""
