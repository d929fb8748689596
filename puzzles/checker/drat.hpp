// The current formula of a DRAT proof, with all that unit propagation derives from it.
// drat.py reads the proof, and says why it is sound.
#pragma once

#include <pybind11/pybind11.h>

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <map>
#include <new>
#include <vector>

namespace drat {

namespace py = pybind11;

using Literal = uint32_t;  // Twice its variable's number, and 1 more if it is negated.
using Clause = std::vector<Literal>;
using Place = uint32_t;  // Where a clause begins in the arena.

struct Watch {
    Place clause;
    Literal blocker;  // One of its literals. While that is true, the clause needs no visit.
};

constexpr size_t VISITS_PER_TICK = 1 << 16, VISITS_PER_UNIT_OF_WORK = 16;

inline uint32_t next_index(size_t size) {
    if (size >= INT32_MAX) throw std::bad_alloc();
    return static_cast<uint32_t>(size);
}

class ClauseSet {
public:
    bool refuted = false;

    explicit ClauseSet(const py::object& meter) : tick(meter.attr("tick")) {}

    void add(const py::sequence& literals) {
        Clause clause = sorted_set(read(literals));
        const Place place = next_index(arena.size());
        copies[clause].push_back(place);
        std::partition(clause.begin(), clause.end(), [&](Literal x) { return !is_false(x); });
        arena.push_back(next_index(clause.size()));
        arena.insert(arena.end(), clause.begin(), clause.end());
        if (clause.empty() || is_false(clause[0])) {
            refuted = true;
        } else if (clause.size() == 1 || is_false(clause[1])) {
            refuted |= conflicts({clause[0]});
            trail.clear();  // What it fixed stays fixed.
        } else {
            watchers[clause[0]].push_back({place, clause[1]});
            watchers[clause[1]].push_back({place, clause[0]});
        }
    }

    void remove(const py::sequence& literals) {
        auto found = copies.find(sorted_set(read(literals)));
        if (found == copies.end()) return;
        arena[found->second.back()] = 0;
        found->second.pop_back();
        if (found->second.empty()) copies.erase(found);
    }

    bool implies(const py::sequence& literals) { return is_implied(read(literals)); }

    bool resolvents_are_implied(const py::sequence& literals) {
        const Clause clause = read(literals);
        if (clause.empty() || is_false(clause[0])) return false;
        const Literal opposite = clause[0] ^ 1;
        for (const auto& entry : copies) {
            const Clause& other = entry.first;
            count(other.size());
            if (!std::binary_search(other.begin(), other.end(), opposite)) continue;
            Clause resolvent = clause;
            std::remove_copy(other.begin(), other.end(), std::back_inserter(resolvent), opposite);
            if (!is_implied(resolvent)) return false;
        }
        return true;
    }

private:
    py::object tick;
    size_t visits = 0;
    py::dict numbers;  // A proof may name any variable, however large.
    std::vector<int> is_true;
    std::vector<Literal> trail;
    // Each clause's size, or 0 once it is deleted; then its literals, the two watched ones first.
    std::vector<uint32_t> arena;
    std::vector<std::vector<Watch>> watchers;
    std::map<Clause, std::vector<Place>> copies;

    bool is_false(Literal literal) const { return is_true[literal ^ 1]; }

    // `tick` runs Python code, so it raises on Ctrl-C too.
    void count(size_t work) {
        if ((visits += work) < VISITS_PER_TICK) return;
        tick(visits / VISITS_PER_UNIT_OF_WORK);
        visits = 0;
    }

    Clause read(const py::sequence& literals) {
        Clause clause;
        for (const py::object literal : literals) {
            if (!numbers.contains(literal)) {
                numbers[literal] = next_index(is_true.size());
                numbers[-literal] = is_true.size() + 1;
                is_true.resize(is_true.size() + 2);
                watchers.resize(is_true.size());
            }
            clause.push_back(numbers[literal].cast<Literal>());
        }
        count(VISITS_PER_UNIT_OF_WORK * (1 + clause.size()));
        return clause;
    }

    static Clause sorted_set(Clause clause) {
        std::sort(clause.begin(), clause.end());
        clause.erase(std::unique(clause.begin(), clause.end()), clause.end());
        return clause;
    }

    bool is_implied(Clause clause) {
        for (Literal& literal : clause) literal ^= 1;
        const bool conflict = conflicts(clause);
        for (Literal literal : trail) is_true[literal] = false;
        trail.clear();
        return conflict;
    }

    // False if the literal already is.
    bool make_true(Literal literal) {
        if (is_false(literal)) return false;
        if (!is_true[literal]) trail.push_back(literal);
        is_true[literal] = true;
        return true;
    }

    bool conflicts(const std::vector<Literal>& assumed) {
        count(assumed.size());
        for (Literal literal : assumed)
            if (!make_true(literal)) return true;
        for (size_t next = 0; next < trail.size(); ++next)
            if (!visit_watchers(trail[next] ^ 1)) return true;
        return false;
    }

    // False on a conflict.
    bool visit_watchers(Literal falsified) {
        std::vector<Watch>& list = watchers[falsified];
        count(1 + list.size());
        for (size_t place = 0; place < list.size();) {
            Watch& watch = list[place];
            if (!is_true[watch.blocker] && leaves(watch, falsified)) {
                watch = list.back();
                list.pop_back();
            } else if (make_true(watch.blocker)) {
                ++place;
            } else {
                return false;
            }
        }
        return true;
    }

    // Whether the clause is deleted, or watches another literal now. If not, the blocker is its
    // one literal that may still be true.
    bool leaves(Watch& watch, Literal falsified) {
        const size_t size = arena[watch.clause];
        if (size == 0) return true;
        Literal* clause = &arena[watch.clause + 1];
        if (clause[0] == falsified) std::swap(clause[0], clause[1]);
        watch.blocker = clause[0];
        if (is_true[clause[0]]) return false;
        visits += size / VISITS_PER_UNIT_OF_WORK;
        for (size_t spare = 2; spare < size; ++spare) {
            if (is_false(clause[spare])) continue;
            std::swap(clause[1], clause[spare]);
            watchers[clause[1]].push_back(watch);
            return true;
        }
        return false;
    }
};

inline void bind(py::module_& module) {
    py::class_<ClauseSet>(module, "ClauseSet")
        .def(py::init<const py::object&>())
        .def_readonly("refuted", &ClauseSet::refuted)
        .def("add", &ClauseSet::add)
        .def("delete", &ClauseSet::remove)
        .def("implies", &ClauseSet::implies)
        .def("resolvents_are_implied", &ClauseSet::resolvents_are_implied);
}

}  // namespace drat
