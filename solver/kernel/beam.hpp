// A beam search over sweeps whose moves can be put in order under `match: first`. It proves nothing.
// engines/sweep/beam.py says how it works.
#pragma once

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <queue>

#include "sweep.hpp"
#include "timetable.hpp"

namespace beam {

namespace py = pybind11;

class Beam {
  public:
    std::optional<std::vector<uint32_t>> rules;  // Of the shortest chain found.

    // About `breadth` states pass each of the last letters. The estimate forgets pending letters, so
    // in a state's rank each counts for `surcharge` half moves.
    Beam(std::shared_ptr<Estimate> costs, Word word, std::vector<Word> sides, std::vector<uint32_t> of_rule, bool backwards,
         std::vector<std::optional<uint32_t>> most_uses, size_t breadth, uint32_t surcharge)
        : estimate(costs), start(word), matches{sides, of_rule, backwards}, limits(most_uses), widest(breadth), tax(surcharge),
          unread({costs}, word), stacks({costs}), left(uint32_t(word.size())) {
        passed.push_back({0, 0, 0, 0, left, PUSH, std::make_shared<Timetable>()});
    }

    // Look for a chain of at most so many moves. Says whether there is more to try.
    bool advance(size_t most, size_t effort) {
        cap = std::min(cap, most);
        for (size_t end = work() + effort; work() < end; own_work += 10) {
            if (!unread.has_start()) {
                unread.lengthen_start();
            } else if (!open.empty() && passed.size() < width && tried < TRIES * width) {
                Node node = open.top();
                open.pop();
                if (!settle(node)) continue;
                if (!node.unread) finish(node);
                else if (node.unread == left) passed.push_back(node);
                else expand(node);
            } else if (passed.empty()) {
                return false;
            } else {
                open = {}, seen = {}, tried = held = 0, left--;
                // Leftmost moves crowd together at the front, which is read last.
                width = NARROWEST + widest * CROWDED / std::max<size_t>(CROWDED, left) * CROWDED / std::max<size_t>(CROWDED, left);
                for (const Node& node : std::exchange(passed, {})) expand(node);
            }
        }
        return true;
    }

    size_t work() const { return own_work + unread.work + stacks.work; }
    size_t bytes() const { return held + open.size() * sizeof(Node) + seen.bytes() + unread.bytes() + stacks.bytes(); }

  private:
    static constexpr uint32_t PUSH = NONE, COMMIT = NONE - 1;  // Other steps are the numbers of rewrites.
    static constexpr size_t NARROWEST = 24, CROWDED = 32, TRIES = 20, MOST_ALIKE = 4, GUESSES = 200;
    struct Node {
        uint32_t halves;
        uint64_t rank;
        uint32_t column, pending, unread, step;
        std::shared_ptr<const Timetable> timetable;  // Its parent's, until it is settled.

        bool operator<(const Node& other) const { return rank > other.rank; }
    };

    const std::shared_ptr<Estimate> estimate;
    const Word start;
    const Timetable::Matches matches;
    const std::vector<std::optional<uint32_t>> limits;
    const size_t widest;
    const uint32_t tax;
    Unread unread;
    Stacks stacks;
    uint32_t left;  // The letters of the start that no open state has begun on.
    std::priority_queue<Node> open;
    std::vector<Node> passed;
    Directory seen;
    size_t cap = Timetable::MOST_MOVES, width = 0, tried = 0, held = 0, own_work = 0;

    // Enter its step in the timetable. Says whether it is worth keeping: few may have the same letters and sides.
    bool settle(Node& node) {
        const Phase::Rewrite* rewrite = node.step < COMMIT ? &estimate->phase->rewrites[node.step] : nullptr;
        const uint64_t sides = node.timetable->sides_used | (rewrite ? uint64_t(1) << matches.of_rule[rewrite->rule] % 64 : 0);
        uint32_t& count = seen[{node.column + uint32_t(sides * 0x9E3779B97F4A7C15 >> 32), node.pending, node.unread}];
        if (count == NONE) count = 0;
        if (count >= MOST_ALIKE || node.halves > 2 * cap) return false;
        tried++;
        if (node.step != PUSH) {
            auto timetable = std::make_shared<Timetable>(*node.timetable);
            const size_t at = stacks[node.pending].size;
            own_work += 40 + timetable->bytes() / 32;
            timetable->read(start, at + (rewrite ? rewrite->left.size() - 1 : 0));
            if (!(rewrite ? timetable->rewrite(matches, *rewrite, at) : timetable->commit(matches))) return false;
            if (node.unread == left && timetable->choices() && !arranged(*timetable)) return false;
            held += timetable->bytes(), node.timetable = timetable;
        }
        return count++, true;
    }

    void expand(const Node& node) {
        const uint32_t letter = unread.lists[node.unread].letter, rest = unread.lists[node.unread].rest;
        const Timetable& timetable = *node.timetable;
        auto offer = [&](uint32_t column, uint32_t pending, uint32_t step, const Word& written, uint32_t cost) {
            const size_t halves = 2 * (timetable.size() + !written.empty()) + unread.lists[rest].base + cost;
            if (cost >= estimate->ceiling || halves > 2 * cap) return;
            uint32_t list = rest;
            for (size_t i = written.size(); i--;) list = unread.prepend(written[i], 0, list);
            const uint64_t rank = uint64_t(halves + tax * stacks[pending].size) << 32 | timetable.rigidity;
            open.push({uint32_t(halves), rank, column, pending, list, step, node.timetable}), own_work += 10;
        };
        own_work += 20;
        for (uint32_t step = 0; step < estimate->phase->rewrites.size(); step++) {
            const Phase::Rewrite& rewrite = estimate->phase->rewrites[step];
            if (rewrite.left.back() != letter) continue;
            uint32_t below = node.pending, cost = NONE;
            size_t missing = rewrite.left.size() - 1;
            for (; missing && stacks[below].letter == rewrite.left[missing - 1]; missing--) below = stacks[below].below;
            if (missing || (limits[rewrite.rule] && timetable.uses(rewrite.rule) >= *limits[rewrite.rule])) continue;
            const Block& block = estimate->block(rewrite.word, node.column);
            const Cost* after = unread.at_column(rest, node.column, std::max<size_t>(1, block.columns));
            for (auto [shape, paid] : stacks[below].shapes) {
                cost = std::min(cost, paid + cheapest(block.row(shape), after, estimate->ceiling));
                own_work += 4 + block.row(shape).size / LANES;
            }
            offer(node.column, below, step, rewrite.right, cost);
        }
        const Cost* after = unread.at_column(rest, node.column, 2);
        const uint32_t higher = stacks.push(node.pending, letter, 0);
        uint32_t cost = NONE;
        for (auto [shape, paid] : stacks[higher].shapes) cost = std::min(cost, paid + after[shape]);
        const bool commits = !node.pending && node.column < estimate->goal.size() && estimate->goal[node.column] == letter;
        if (commits) offer(node.column + 1, 0, COMMIT, {}, after[estimate->shapes]);
        offer(node.column, higher, PUSH, {}, cost);
    }

    void finish(const Node& node) {
        if (node.pending || node.column < estimate->goal.size()) return;
        if (auto found = arranged(*node.timetable)) rules = found, cap = std::max<size_t>(1, found->size()) - 1;
    }

    std::optional<std::vector<uint32_t>> arranged(const Timetable& timetable) {
        size_t guesses = GUESSES;
        auto found = timetable.arranged(guesses);
        own_work += (1 + GUESSES - guesses) * (timetable.bytes() / 32 + 2 * timetable.choices());
        return found;
    }
};

inline void bind(py::module_& module) {
    py::class_<Beam>(module, "Beam")
        .def(py::init<std::shared_ptr<Estimate>, Word, std::vector<Word>, std::vector<uint32_t>, bool, std::vector<std::optional<uint32_t>>, size_t, uint32_t>())
        .def("advance", &Beam::advance)
        .def_readonly("rules", &Beam::rules)
        .def_property_readonly("work", &Beam::work)
        .def_property_readonly("bytes", &Beam::bytes);
}

}  // namespace beam
