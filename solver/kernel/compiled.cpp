// The kernel, as one module for Python. _compiled.pyi describes it.
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include "best_first.hpp"
#include "chart.hpp"
#include "guided.hpp"
#include "hints.hpp"
#include "invariants.hpp"
#include "layers.hpp"
#include "peaks.hpp"
#include "potentials.hpp"
#include "sweep.hpp"
#include "timeline.hpp"

namespace py = pybind11;

PYBIND11_MODULE(_compiled, module) {
    chart::bind(module);
    layers::bind(module);
    hints::bind(module);
    py::class_<Phase, std::shared_ptr<Phase>>(module, "Phase")
        .def(py::init<uint32_t, uint32_t, const Phase::Pushes&, const Phase::Rewrites&>());
    py::class_<Estimate, std::shared_ptr<Estimate>>(module, "Estimate")
        .def(py::init<std::shared_ptr<Phase>, Estimates, Word, Cost, size_t>())
        .def("build", &Estimate::build)
        .def_readonly("work", &Estimate::work)
        .def_readonly("bytes", &Estimate::bytes);
    py::class_<Sweep>(module, "Sweep")
        .def(py::init<Estimates, Word, const std::vector<std::optional<uint32_t>>&, const std::map<uint32_t, uint32_t>&>())
        .def("prepare", &Sweep::prepare)
        .def("advance", &Sweep::advance)
        .def("rewrites", &Sweep::rewrites)
        .def_readonly("bound", &Sweep::bound)
        .def_readonly("expanded", &Sweep::expanded)
        .def_property_readonly("work", &Sweep::work)
        .def_property_readonly("bytes", &Sweep::bytes);
    guided::bind(module);
    timeline::bind(module);
    using invariants::Invariants, invariants::Ints;
    py::class_<Invariants>(module, "Invariants")
        .def(py::init<int, const Invariants::Arcs&, int, const std::vector<std::pair<Ints, int>>&, const Ints&, size_t>())
        .def("advance", &Invariants::advance)
        .def("table", &Invariants::table)
        .def_readonly("tracked", &Invariants::tracked)
        .def_readonly("is_futile", &Invariants::is_futile);
    best_first::bind(module);
    peaks::bind(module);
    potentials::bind(module);
}
