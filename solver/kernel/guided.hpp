// A search for chains of at most `cap` leftmost moves, each shorter than the last.
// engines/sweep/stages.py says what a stage is. A string stands here as its stage's frame shows it.
//
// It drops a string if its moves and a heuristic together exceed the cap, since each heuristic is a
// lower bound, or if it is beaten. It takes the others by that sum, as A* does, so the sum is a bound.
// If it *dives*, it takes the best string of each depth, round and round. That finds chains sooner, and
// only its end proves a bound. `backwards`, the ends and each rule's sides come exchanged.
#pragma once

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include "heuristic.hpp"
#include "states.hpp"

namespace guided {

namespace py = pybind11;

class Guided {
  public:
    using Turns = std::vector<std::pair<uint32_t, uint16_t>>;  // Each a rule, and the stage after it.
    uint32_t bound = 0;
    size_t work = 0;
    std::vector<size_t> expanded;  // By stage.
    std::optional<std::vector<Move>> moves;

    Guided(const std::string& end, const RuleLimits& limits, bool backwards, bool diving)
        : goal(end), undoes(backwards), dives(diving), states(limits) {}

    // At least `needed` turns follow it. A chain ends in the first stage. Add all before the search begins.
    void add_stage(const std::string& start, const std::vector<Rewrite>& rewrites, bool mirrored, const Turns& turns, uint8_t needed) {
        const uint16_t number = uint16_t(stages.size());
        stages.push_back({rewrites, {false, undoes, mirrored}, turns, needed, {}});
        expanded.push_back(0), guesses.push_back({needed, 0});
        offer(states.add({States::NO_STATE, {}, 0, number}, start));
    }

    // A stage's first heuristic reads every string. Most are never due, so the others wait until then.
    void guide(size_t stage, std::shared_ptr<Heuristic> heuristic) { stages.at(stage).heuristics.push_back(heuristic); }

    void advance(uint8_t most, size_t effort) {
        cap = std::min<int>(cap, most);
        for (size_t end = work + effort; !open.empty() && work < end; work += 20) {
            auto pile = open.lower_bound(next_depth);
            if (pile == open.end()) pile = open.begin();
            const uint32_t number = pile->second.back(), depth = states[number].moves;
            const int least = depth + guesses[number].left;
            pile->second.pop_back();
            if (least > cap || pile->second.empty()) open.erase(pile);
            if (least <= cap && !dives) bound = std::max<uint32_t>(bound, least);
            if (least > cap || states[number].is_beaten) continue;
            if (is_put_off(number)) {
                offer(number);
                continue;
            }
            if (dives) next_depth = (depth + 1) << 8;
            expand(number);
        }
        if (open.empty()) bound = cap + 1;
    }

    size_t bytes() const { return states.bytes() + guesses.size() * (sizeof(Guess) + 16); }

  private:
    struct Stage {
        std::vector<Rewrite> rewrites;
        Matching matching;
        Turns turns;
        uint8_t needed;
        std::vector<std::shared_ptr<Heuristic>> heuristics;
    };
    struct Guess {
        uint8_t left, asked;  // `left` is the most that its first `asked` heuristics say.
    };

    const std::string goal;
    const bool undoes, dives;
    States states;
    std::deque<Guess> guesses;
    std::vector<Stage> stages;
    std::map<uint32_t, std::vector<uint32_t>> open;
    int cap = UINT8_MAX;
    int least_deferred = 0;   // The least sum among the children that the last expansion has not kept.
    uint32_t next_depth = 0;  // Of a dive, as a key of `open`.
    std::vector<std::pair<size_t, const Rewrite*>> matches;
    std::string made;

    uint8_t ask(const Stage& stage, size_t which, std::string_view word) {
        Heuristic& heuristic = *stage.heuristics.at(which);
        const size_t before = heuristic.work;
        const uint32_t least = stage.needed + heuristic.moves(word);
        work += heuristic.work - before;
        return uint8_t(std::min<uint32_t>(least, UINT8_MAX));
    }

    bool is_put_off(uint32_t number) {
        const Stage& stage = stages[states[number].group];
        Guess& guess = guesses[number];
        while (guess.asked < stage.heuristics.size()) {
            uint8_t least = ask(stage, guess.asked++, states.letters(number));
            if (least > guess.left) return guess.left = least, true;
        }
        return false;
    }

    void offer(uint32_t number) {
        const int depth = states[number].moves, left = guesses[number].left;
        if (depth + left <= cap) open[(dives ? depth : depth + left) << 8 | left].push_back(number);
    }

    // Among equals, the rightmost move is followed first: it takes no match from the others.
    void expand(uint32_t number) {
        const States::State state = states[number];
        const std::string_view word = states.letters(number);
        const Stage& stage = stages[state.group];
        if (!state.group && word == goal) return finish(number);
        if (int(state.moves) == cap) return;
        expanded[state.group]++, matches.clear(), least_deferred = cap + 1;
        for (auto [rule, next] : stage.turns) consider(number, {rule, 0}, next, word);
        for (const Rewrite& rewrite : stage.rewrites) {
            work += 2 + word.size() / 8;
            stage.matching.places(word, rewrite, [&](size_t at) { matches.emplace_back(at, &rewrite); });
        }
        std::sort(matches.begin(), matches.end());
        if (stage.matching.from_right) std::reverse(matches.begin(), matches.end());
        for (auto [at, rewrite] : matches) {
            const size_t position = stage.matching.from_right ? word.size() - at - std::get<1>(*rewrite).size() : at;
            if (stage.matching.make(word, *rewrite, at, made)) consider(number, {std::get<0>(*rewrite), uint32_t(position)}, state.group, made);
        }
        // What is left of its chains goes through the deferred children, so their bound is now its own.
        if (least_deferred <= cap) guesses[number].left = uint8_t(least_deferred - state.moves), offer(number);
    }

    void consider(uint32_t parent, Move move, uint16_t stage, std::string_view word) {
        const States::State child{parent, move, states[parent].moves + 1, stage};
        work += 25 + word.size() / 8;
        if (!states.spend(parent, move.first) || states.has_rival(child, word)) return;
        // One move brings the goal at most one nearer, so the parent's bound, less one, holds too.
        const int left = std::max<int>(guesses[parent].left - 1, ask(stages[stage], 0, word));
        if (int(child.moves) + left > cap) return;
        if (!dives && child.moves + left > bound + 1) {  // Most of these are never due, so they are not kept.
            least_deferred = std::min(least_deferred, int(child.moves) + left);
            return;
        }
        guesses.push_back({uint8_t(left), 1}), work += 15;
        offer(states.add(child, word));
    }

    void finish(uint32_t number) {
        cap = int(states[number].moves) - 1;
        moves.emplace();
        for (uint32_t state : states.ancestry(number)) moves->push_back(states[state].move);
        if (!undoes) std::reverse(moves->begin(), moves->end());
    }
};

inline void bind(py::module_& module) {
    py::class_<Heuristic, std::shared_ptr<Heuristic>>(module, "Heuristic")
        .def(py::init<const Estimate&, bool, const std::vector<Heuristic::Way>&, uint32_t, uint32_t>())
        .def("moves", &Heuristic::moves)
        .def("forget", &Heuristic::forget)
        .def_property_readonly("bytes", &Heuristic::bytes)
        .def_readonly("work", &Heuristic::work);
    py::class_<Guided>(module, "Guided")
        .def(py::init<const std::string&, const RuleLimits&, bool, bool>())
        .def("add_stage", &Guided::add_stage)
        .def("guide", &Guided::guide)
        .def("advance", &Guided::advance)
        .def_property_readonly("bytes", &Guided::bytes)
        .def_readonly("moves", &Guided::moves)
        .def_readonly("bound", &Guided::bound)
        .def_readonly("expanded", &Guided::expanded)
        .def_readonly("work", &Guided::work);
}

}  // namespace guided
