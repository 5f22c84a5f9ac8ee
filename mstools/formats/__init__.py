"""Boards and positions in files.

`reading` and `writing` are the ways in and out, and `converting` joins them; `names` has their
options. Each of the `codecs` ends in a record from `codec`, and the `registry` lists those. Most
read a file by its `lines`, and those that people type share `grids`. Screenshots are read by the
package `vision`, and `paper` chooses the numbers that a printed puzzle shows.
"""
