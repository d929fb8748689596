// The checker's loops, as one module for Python. _compiled.pyi describes it.
#include "depths.hpp"
#include "drat.hpp"
#include "leftmost.hpp"
#include "machine.hpp"
#include "potentials.hpp"
#include "timelines.hpp"

PYBIND11_MODULE(_compiled, module) {
    depths::bind(module);
    drat::bind(module);
    checker::machine::bind(module);
    checker::leftmost::bind(module);
    checker::potentials::bind(module);
    checker::timelines::bind(module);
}
