// Turns a solver's DRUP proof into LRAT: it drops the lemmas that the contradiction does not need,
// and gives each of the others the clauses that imply it. Nothing trusts it: checker/lrat.py reads
// what it writes.
//
// The proof is replayed up to its first conflict, and then undone step by step. A lemma that a
// later one has used is derived again by unit propagation, which prefers clauses already in use.
#pragma once

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <stdexcept>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

namespace hints {

namespace py = pybind11;

using Index = uint32_t;
using Literal = uint32_t;  // Twice its variable, and 1 more if it is negated.
using Literals = std::vector<Literal>;

constexpr Index NONE = UINT32_MAX;
constexpr size_t WORK_PER_CALL = 1 << 21, BYTES_PER_PIECE = 1 << 20;

struct Clause {
    Literals literals;  // The first two are watched. A reason's first is the one that it implies.
    bool is_used = false;
    size_t number = 0;  // In the LRAT proof. A lemma gets it when it is written.
};

struct Watch {
    Index clause;
    Literal blocker;
};

struct Variable {
    Index reason = NONE;
    size_t time = 0;  // Its place on the trail.
    Index unit = NONE;  // A unit clause of its fixed value, made once a lemma needs it.
    bool is_seen = false;
};

struct Step {
    Index clause;
    bool deletes;
    size_t fixed = 0;  // The length of the trail before it.
};

struct Lemma {
    Index clause;
    std::vector<Index> hints, last_used;
};

class Trimmer {
public:
    void add_clause(const std::vector<int>& literals) {
        record(literals, false);
        clauses.back().number = written = formula_size = clauses.size();
    }

    void add_step(const std::string& line) {
        const bool deletes = line[0] == 'd';
        std::vector<int> literals;
        char* rest = nullptr;
        for (const char* text = line.c_str() + deletes;; text = rest) {
            const int literal = static_cast<int>(std::strtol(text, &rest, 10));
            if (!literal) break;
            literals.push_back(literal);
        }
        record(literals, deletes);
    }

    // Works for a short while. False once the proof can be read.
    bool advance() {
        for (work = 0; work < WORK_PER_CALL; work += 64) {
            if (lemmas.empty()) replay_step();
            else if (done) undo_step();
            else return false;
        }
        return true;
    }

    // The next lines of the LRAT proof; nothing at its end.
    py::bytes read() {
        std::string text;
        for (; !lemmas.empty() && text.size() < BYTES_PER_PIECE; lemmas.pop_back()) {
            const Lemma& lemma = lemmas.back();
            const std::string number = std::to_string(clauses[lemma.clause].number = ++written);
            text += number;
            for (Literal literal : clauses[lemma.clause].literals)
                text.append(literal & 1 ? " -" : " ").append(std::to_string(literal / 2));
            write_numbers(text.append(" 0"), lemma.hints);
            if (!lemma.last_used.empty() && lemmas.size() > 1)
                write_numbers(text.append(number).append(" d"), lemma.last_used);
        }
        return text;
    }

private:
    std::vector<Clause> clauses;
    std::unordered_multimap<size_t, Index> by_hash;
    std::vector<Step> steps;
    std::vector<Lemma> lemmas;  // The last of the proof comes first.
    std::vector<Variable> variables;
    std::vector<char> is_true;
    Literals trail;
    std::array<std::vector<std::vector<Watch>>, 2> watchers;  // Of unused and of used clauses.
    size_t formula_size = 0, done = 0, written = 0, work = 0;

    bool is_false(Literal literal) const { return is_true[literal ^ 1]; }

    void write_numbers(std::string& text, const std::vector<Index>& list) const {
        for (Index clause : list) text.append(" ").append(std::to_string(clauses[clause].number));
        text += " 0\n";
    }

    void record(const std::vector<int>& given, bool deletes) {
        Literals literals;
        for (int x : given) literals.push_back(2 * Literal(std::abs(x)) + (x < 0));
        std::sort(literals.begin(), literals.end());
        literals.erase(std::unique(literals.begin(), literals.end()), literals.end());
        size_t hash = 0;
        for (Literal literal : literals) hash = hash * 1'000'003 + literal;
        if (!deletes) {
            if (!literals.empty()) make_room(literals.back() / 2 + 1);
            by_hash.emplace(hash, Index(clauses.size()));
            steps.push_back({Index(clauses.size()), false});
            clauses.push_back({std::move(literals)});
            return;
        }
        for (auto [copy, end] = by_hash.equal_range(hash); copy != end; ++copy) {
            if (clauses[copy->second].literals != literals) continue;
            steps.push_back({copy->second, true});
            by_hash.erase(copy);
            return;
        }
    }

    void make_room(size_t count) {
        if (count <= variables.size()) return;
        variables.resize(count);
        is_true.resize(2 * count);
        for (auto& lists : watchers) lists.resize(2 * count);
    }

    void replay_step() {
        if (done == steps.size()) throw std::invalid_argument("the proof reaches no conflict");
        Step& step = steps[done++];
        step.fixed = trail.size();
        const Literals& literals = clauses[step.clause].literals;
        if (step.deletes) {
            // The reason for a fixed literal stays, as the solver takes that literal for granted.
            if (literals.size() < 2 || variables[literals[0] / 2].reason == step.clause)
                step.clause = NONE;
            else
                detach(step.clause);
            return;
        }
        attach(step.clause);
        Index conflict = NONE;
        if (literals.empty() || is_false(literals[0])) {
            conflict = step.clause;
        } else if (!is_true[literals[0]] && (literals.size() == 1 || is_false(literals[1]))) {
            assign(literals[0], step.clause);
            conflict = propagate(step.fixed);
        }
        if (conflict != NONE) explain(new_clause({}), conflict, trail.size());
    }

    void undo_step() {
        const Step step = steps[--done];
        if (step.clause == NONE) return;
        if (step.deletes) return attach(step.clause);
        while (trail.size() > step.fixed) unfix();
        if (step.clause < formula_size) {
            // The formula has no lemmas, so no more watches are needed.
            for (auto& lists : watchers) lists.clear();
            return;
        }
        detach(step.clause);
        if (clauses[step.clause].is_used) derive(step.clause);
    }

    // Take back the last fixed literal. If a lemma has used it, it becomes a lemma itself.
    void unfix() {
        const Variable variable = variables[trail.back() / 2];
        backtrack(trail.size() - 1);
        if (variable.unit != NONE) explain(variable.unit, variable.reason, trail.size());
    }

    void derive(Index lemma) {
        const size_t fixed = trail.size();
        // None of its literals is true: a clause that was true from the outset is never used.
        for (Literal literal : clauses[lemma].literals)
            if (!is_false(literal)) assign(literal ^ 1, NONE);
        const Index conflict = propagate(fixed);
        if (conflict == NONE) throw std::invalid_argument("a lemma is not implied by propagation");
        explain(lemma, conflict, fixed);
        backtrack(fixed);
    }

    // Record the clauses that lead from the lemma's negation to the conflict, in the trail's order.
    void explain(Index clause, Index conflict, size_t fixed) {
        Literals seen;
        auto see = [&](Index source) {
            work += clauses[source].literals.size();
            for (Literal literal : clauses[source].literals)
                if (!std::exchange(variables[literal / 2].is_seen, true)) seen.push_back(literal);
        };
        see(clause);
        const size_t assumed = seen.size();
        see(conflict);
        for (size_t next = assumed; next < seen.size(); ++next)
            if (const Variable& variable = variables[seen[next] / 2]; variable.time >= fixed)
                see(variable.reason);
        for (Literal literal : seen) variables[literal / 2].is_seen = false;
        seen.erase(seen.begin(), seen.begin() + std::ptrdiff_t(assumed));
        std::sort(seen.begin(), seen.end(), [&](Literal a, Literal b) {
            return variables[a / 2].time < variables[b / 2].time;
        });

        Lemma lemma{clause, {}, {}};
        lemma.hints.reserve(seen.size() + 1);
        for (Literal literal : seen) {
            Variable& variable = variables[literal / 2];
            const bool is_fixed = variable.time < fixed;
            if (is_fixed && variable.unit == NONE) variable.unit = new_clause({literal ^ 1});
            lemma.hints.push_back(is_fixed ? variable.unit : variable.reason);
        }
        lemma.hints.push_back(conflict);
        for (Index hint : lemma.hints) {
            if (clauses[hint].is_used) continue;
            lemma.last_used.push_back(hint);
            use(hint);
        }
        lemmas.push_back(std::move(lemma));
    }

    Index new_clause(Literals literals) {
        clauses.push_back({std::move(literals)});
        return Index(clauses.size() - 1);
    }

    void use(Index clause) {
        const bool is_watched = !watchers[0].empty();
        if (is_watched) detach(clause);
        clauses[clause].is_used = true;
        if (is_watched) watch(clause);
    }

    // Watches the two literals that will be false for the shortest time as the trail is undone.
    void attach(Index clause) {
        Literals& literals = clauses[clause].literals;
        auto since = [&](Literal x) { return is_false(x) ? variables[x / 2].time : SIZE_MAX; };
        const auto watched = literals.begin() + (literals.size() < 2 ? 0 : 2);
        std::partial_sort(literals.begin(), watched, literals.end(), [&](Literal a, Literal b) {
            return since(a) > since(b);
        });
        watch(clause);
    }

    void watch(Index clause) {
        const Literals& literals = clauses[clause].literals;
        auto& lists = watchers[clauses[clause].is_used];
        for (size_t side = 0; side < 2 && literals.size() > 1; ++side)
            lists[literals[side]].push_back({clause, literals[1 - side]});
    }

    void detach(Index clause) {
        const Literals& literals = clauses[clause].literals;
        for (size_t side = 0; side < 2 && literals.size() > 1; ++side) {
            std::vector<Watch>& list = watchers[clauses[clause].is_used][literals[side]];
            work += list.size() / 8;
            auto is_mine = [&](Watch entry) { return entry.clause == clause; };
            list.erase(std::remove_if(list.begin(), list.end(), is_mine), list.end());
        }
    }

    void assign(Literal literal, Index reason) {
        is_true[literal] = true;
        variables[literal / 2].reason = reason;
        variables[literal / 2].time = trail.size();
        trail.push_back(literal);
    }

    void backtrack(size_t size) {
        for (; trail.size() > size; trail.pop_back()) is_true[trail.back()] = false;
    }

    // A false clause, or NONE. An unused clause is visited only when no used one implies more.
    Index propagate(size_t from) {
        Index conflict = NONE;
        for (size_t unused = from, used = from; conflict == NONE && unused < trail.size();) {
            const bool is_used = used < trail.size();
            conflict = visit(watchers[is_used], trail[is_used ? used++ : unused++] ^ 1);
        }
        return conflict;
    }

    Index visit(std::vector<std::vector<Watch>>& lists, Literal falsified) {
        std::vector<Watch>& list = lists[falsified];
        work += 1 + list.size();
        for (size_t place = list.size(); place--;) {
            Watch& entry = list[place];
            if (is_true[entry.blocker]) continue;
            Literals& literals = clauses[entry.clause].literals;
            if (literals[0] == falsified) std::swap(literals[0], literals[1]);
            if (is_true[entry.blocker = literals[0]]) continue;
            const auto spare = std::find_if(
                literals.begin() + 2, literals.end(), [&](Literal x) { return !is_false(x); });
            if (spare != literals.end()) {
                std::swap(literals[1], *spare);
                lists[literals[1]].push_back(entry);
                entry = list.back();
                list.pop_back();
            } else if (is_false(literals[0])) {
                return entry.clause;
            } else {
                assign(literals[0], entry.clause);
            }
        }
        return NONE;
    }
};

inline void bind(py::module_& module) {
    py::class_<Trimmer>(module, "Trimmer")
        .def(py::init<>())
        .def("add_clause", &Trimmer::add_clause)
        .def("add_step", &Trimmer::add_step)
        .def("advance", &Trimmer::advance)
        .def("read", &Trimmer::read);
}

}  // namespace hints
