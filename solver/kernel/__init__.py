"""The loops that take nearly all the time, in C++. `_compiled.pyi` describes them."""
