// A search for chains of at most `cap` leftmost moves, each shorter than the last. A letter is a byte.
//
// It drops a string if its moves and a heuristic together exceed the cap, since each heuristic is a
// lower bound. It also drops it if a rival has the same letters, no more moves and no more uses, since
// that one can go on in every way that it can. It takes the others by that sum, as A* does, so the sum
// is a bound. If it *dives*, it takes the best string of each depth, round and round. That finds chains
// sooner, and only its end proves a bound. `backwards`, the ends and each rule's sides come exchanged.
#pragma once

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <deque>
#include <optional>
#include <string>

#include "heuristic.hpp"

namespace guided {

namespace py = pybind11;

class Guided {
  public:
    using Rule = std::tuple<std::string, std::string, std::optional<uint8_t>>;  // Sides, limit.
    using Move = std::pair<uint32_t, uint32_t>;
    uint32_t bound = 0;
    size_t expanded = 0, work = 0;
    std::optional<std::vector<Move>> moves;

    Guided(const std::string& start, const std::string& end, const std::vector<Rule>& all, bool backwards,
           bool diving)
        : goal(end), rules(all), undoes(backwards), dives(diving) {
        for (auto& [left, right, limit] : rules) slots.push_back(counts), counts += limit.has_value();
        made = std::string(counts, 0) + start;
        add({0, 0, 0, 0, 0}, hash_of(start));
    }

    // The first heuristic reads every string. Most are never due, so the others wait until then.
    void guide(std::shared_ptr<Heuristic> heuristic) { heuristics.push_back(heuristic); }

    void advance(uint8_t most, size_t effort) {
        cap = std::min<int>(cap, most);
        for (size_t end = work + effort; !open.empty() && work < end; work += 20) {
            auto pile = open.lower_bound(next_depth);
            if (pile == open.end()) pile = open.begin();
            const uint32_t number = pile->second.back();
            Node& node = nodes[number];
            const int least = node.moves + node.left;
            pile->second.pop_back();
            if (least > cap || pile->second.empty()) open.erase(pile);
            if (least <= cap && !dives) bound = std::max<uint32_t>(bound, least);
            if (least > cap || node.is_beaten) continue;
            if (is_put_off(node)) {
                offer(number);
                continue;
            }
            if (dives) next_depth = (node.moves + 1) << 8;
            expand(number);
        }
        if (open.empty()) bound = cap + 1;
    }

    size_t bytes() const { return nodes.size() * (sizeof(Node) + 16) + text_bytes + 3 * table.size() * sizeof(Slot) / 2; }

  private:
    struct Node {
        uint32_t parent, rule, position;
        uint8_t moves, left;  // `left` is the most that its first `asked` heuristics say.
        uint8_t asked = 0;
        bool is_beaten = false;
        uint32_t size = 0;
        const char* text = nullptr;  // The uses of each limited rule, and then its letters.
    };
    struct Slot { uint32_t hash = 0, node = EMPTY; };
    static constexpr uint32_t EMPTY = UINT32_MAX;
    static constexpr size_t BLOCK = 1 << 16;

    const std::string goal;
    const std::vector<Rule> rules;
    const bool undoes, dives;
    std::map<uint32_t, std::vector<uint32_t>> open;
    int cap = UINT8_MAX;
    size_t counts = 0, text_bytes = 0;
    uint32_t next_depth = 0;  // Of a dive, as a key of `open`.
    std::vector<size_t> slots;
    std::vector<std::shared_ptr<Heuristic>> heuristics;
    std::deque<Node> nodes;
    std::deque<std::string> texts;
    std::vector<Slot> table = std::vector<Slot>(64);
    std::vector<Move> matches;  // Here the position comes first.
    std::string made;

    static uint32_t hash_of(std::string_view letters) { return uint32_t(std::hash<std::string_view>()(letters)); }
    std::string_view letters(const Node& node) const { return {node.text + counts, node.size}; }

    uint8_t ask(Heuristic& heuristic, std::string_view word) {
        size_t before = heuristic.work;
        uint32_t least = heuristic.moves(word);
        work += heuristic.work - before;
        return uint8_t(least);
    }

    bool is_put_off(Node& node) {
        while (node.asked < heuristics.size()) {
            uint8_t least = ask(*heuristics[node.asked++], letters(node));
            if (least > node.left) return node.left = least, true;
        }
        return false;
    }

    void offer(uint32_t number) {
        const Node& node = nodes[number];
        const int least = node.moves + node.left;
        if (least <= cap) open[(dives ? node.moves : least) << 8 | node.left].push_back(number);
    }

    // Among equals, the rightmost move is followed first: it takes no match from the others.
    void expand(uint32_t number) {
        const Node node = nodes[number];
        const std::string_view word = letters(node);
        if (word == goal) return finish(number);
        if (node.moves == cap) return;
        expanded++, matches.clear();
        for (uint32_t rule = 0; rule < rules.size(); rule++) {
            auto& [left, right, limit] = rules[rule];
            work += 2 + word.size() / 8;
            if (limit && uint8_t(node.text[slots[rule]]) == *limit) continue;
            for (size_t at = word.find(left); at != word.npos; at = word.find(left, at + 1)) {
                matches.emplace_back(uint32_t(at), rule);
                if (!undoes) break;
            }
        }
        std::sort(matches.begin(), matches.end());
        for (auto [at, rule] : matches) {
            auto& [left, right, limit] = rules[rule];
            made.assign(node.text, counts + at).append(right).append(word.substr(at + left.size()));
            if (limit) made[slots[rule]] = char(uint8_t(made[slots[rule]]) + 1);
            const std::string_view after = std::string_view(made).substr(counts);
            work += 20 + made.size() / 8;
            if (undoes && after.find(right) != at) continue;  // Done forwards, it is not leftmost.
            const uint32_t hash = hash_of(after);
            // One move brings the goal at most one nearer, so the parent's bound, less one, holds too.
            Node child{number, rule, at, uint8_t(node.moves + 1), uint8_t(std::max(node.left - 1, 0)), 1};
            if (has_rival(after, hash, child.moves)) continue;
            child.left = std::max(child.left, ask(*heuristics.at(0), after));
            if (child.moves + child.left <= cap) add(child, hash);
        }
    }

    void finish(uint32_t number) {
        cap = nodes[number].moves - 1;
        for (moves.emplace(); number; number = nodes[number].parent)
            moves->emplace_back(nodes[number].rule, nodes[number].position);
        std::reverse(moves->begin(), moves->end());
    }

    bool uses_no_more(const char* one, const char* other) const {
        return std::equal(one, one + counts, other, [](uint8_t a, uint8_t b) { return a <= b; });
    }

    // Whether a node beats the one that is being made. It marks those that this one beats.
    bool has_rival(std::string_view word, uint32_t hash, uint8_t so_far) {
        const size_t mask = table.size() - 1;
        for (size_t at = hash & mask; table[at].node != EMPTY; at = (at + 1) & mask) {
            if (table[at].hash != hash) continue;
            Node& rival = nodes[table[at].node];
            work += 10;
            if (letters(rival) != word) continue;
            if (rival.moves <= so_far && uses_no_more(rival.text, made.data())) return true;
            if (so_far <= rival.moves && uses_no_more(made.data(), rival.text)) rival.is_beaten = true;
        }
        return false;
    }

    void add(Node node, uint32_t hash) {
        if (nodes.size() >= EMPTY / 2 || made.size() >= EMPTY) throw std::bad_alloc();
        if (texts.empty() || texts.back().size() + made.size() > texts.back().capacity()) {
            texts.emplace_back().reserve(std::max(BLOCK, made.size()));
            text_bytes += texts.back().capacity();
        }
        node.text = texts.back().data() + texts.back().size(), node.size = uint32_t(made.size() - counts);
        texts.back() += made;
        if (2 * nodes.size() >= table.size()) {
            for (Slot slot : std::exchange(table, std::vector<Slot>(2 * table.size())))
                if (slot.node != EMPTY) enter(slot);
        }
        enter({hash, uint32_t(nodes.size())});
        nodes.push_back(node), work += 15;
        offer(uint32_t(nodes.size() - 1));
    }

    void enter(Slot slot) {
        size_t mask = table.size() - 1, at = slot.hash & mask;
        while (table[at].node != EMPTY) at = (at + 1) & mask;
        table[at] = slot;
    }
};

inline void bind(py::module_& module) {
    py::class_<Heuristic, std::shared_ptr<Heuristic>>(module, "Heuristic")
        .def(py::init<const Estimate&, bool, const std::vector<Heuristic::Way>&, uint32_t, uint32_t, size_t>())
        .def("moves", &Heuristic::moves)
        .def_property_readonly("bytes", &Heuristic::bytes)
        .def_readonly("work", &Heuristic::work);
    py::class_<Guided>(module, "Guided")
        .def(py::init<const std::string&, const std::string&, const std::vector<Guided::Rule>&, bool, bool>())
        .def("guide", &Guided::guide)
        .def("advance", &Guided::advance)
        .def_property_readonly("bytes", &Guided::bytes)
        .def_readonly("moves", &Guided::moves)
        .def_readonly("bound", &Guided::bound)
        .def_readonly("expanded", &Guided::expanded)
        .def_readonly("work", &Guided::work);
}

}  // namespace guided
