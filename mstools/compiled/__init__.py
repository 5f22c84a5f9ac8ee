"""What compiled code is made with. Nothing here knows about Minesweeper.

`jit` marks the functions to compile. They go through our `pipeline` and `lowering`, perhaps `ahead`
of need on other cores, and the `cache` keeps the result under its `fingerprint`. State lives in
`records`; `bits`, `bytes` and `simd` are the processor's own operations.
"""
