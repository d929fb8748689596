// A search for chains that first grow and then shrink. It proves nothing. engines/peaks.py says how it works.
#pragma once

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <array>
#include <bitset>
#include <map>

#include "states.hpp"

namespace peaks {

namespace py = pybind11;

class Peaks {
  public:
    using Pair = std::array<std::string_view, 2>;  // What is left of the start's side, and of the goal's.
    size_t work = 0;
    std::optional<std::vector<Move>> moves;  // The last chain found.

    // Each side has its own rewrites. Those of the goal's side come with their sides exchanged.
    Peaks(const std::string& start, const std::string& goal, const std::array<std::vector<Rewrite>, 2>& both) : rewrites(both) {
        for (size_t side : {0, 1}) {
            for (auto& [rule, old, fresh] : rewrites[side])
                if (!old.empty()) firsts[side].set(uint8_t(old.front())), lasts[side].set(uint8_t(old.back()));
        }
        consider({States::NO_STATE, {}, 0, 0}, {0, false}, {start, goal});
    }

    // It pauses at a chain. Says whether there is more to try.
    bool advance(size_t effort) {
        moves.reset();
        for (size_t end = work + effort; !open.empty() && !moves && work < end;) {
            const auto pile = open.begin();
            const uint32_t number = pile->second.front();
            pile->second.pop_front();
            if (pile->second.empty()) open.erase(pile);
            expand(number);
        }
        return !open.empty();
    }

    size_t size() const { return states.size(); }
    size_t bytes() const { return states.bytes() + states.size() * (sizeof(Mark) + 4); }

  private:
    static constexpr char BETWEEN = char(255);  // No letter has this number.
    struct Mark { uint32_t cut; bool side; };   // The letters cut off in front, and whose move led here.

    const std::array<std::vector<Rewrite>, 2> rewrites;
    std::array<std::bitset<256>, 2> firsts, lasts;  // The letters that a side could change at an end.
    States states;
    std::deque<Mark> marks;
    std::map<size_t, std::deque<uint32_t>> open;  // By size.
    std::string made, joined;

    bool is_open_in_front(const Pair& pair, size_t side) const { return !pair[side].empty() && firsts[side][uint8_t(pair[side].front())]; }
    bool is_open_behind(const Pair& pair, size_t side) const { return !pair[side].empty() && lasts[side][uint8_t(pair[side].back())]; }

    // The sides that can change their first letter move, each at the first place where it can.
    void expand(uint32_t number) {
        const std::string_view text = states.letters(number);
        const size_t middle = text.find(BETWEEN);
        const Pair pair{text.substr(0, middle), text.substr(middle + 1)};
        for (bool side : {false, true}) {
            if (!pair[side].empty() && !is_open_in_front(pair, side)) continue;
            bool has_moved = false;
            for (size_t at = 0; !has_moved && at <= pair[side].size(); at++) {
                for (auto& [rule, old, fresh] : rewrites[side]) {
                    work++;
                    if (pair[side].compare(at, old.size(), old) || (old.empty() && !pair[side].empty())) continue;
                    made.assign(pair[side]).replace(at, old.size(), fresh), has_moved = true;
                    Pair next = pair;
                    next[side] = made;
                    consider({number, {rule, uint32_t(marks[number].cut + at)}, 0, 0}, {marks[number].cut, side}, next);
                }
            }
        }
    }

    // Ends that neither side can change must agree, and are cut off. An empty side waits for an insertion.
    void consider(const States::State& state, Mark mark, Pair pair) {
        work += 4 + (pair[0].size() + pair[1].size()) / 16;
        if (pair[0] == pair[1]) return finish(state, mark.side);
        auto has_letters = [&] { return !pair[0].empty() && !pair[1].empty(); };
        for (; has_letters() && !is_open_in_front(pair, 0) && !is_open_in_front(pair, 1); mark.cut++) {
            if (pair[0].front() != pair[1].front()) return;
            for (auto& word : pair) word.remove_prefix(1);
        }
        while (has_letters() && !is_open_behind(pair, 0) && !is_open_behind(pair, 1)) {
            if (pair[0].back() != pair[1].back()) return;
            for (auto& word : pair) word.remove_suffix(1);
        }
        joined.assign(pair[0]).append(1, BETWEEN).append(pair[1]), work += 30;
        if (states.has_rival(state, joined)) return;
        open[joined.size()].push_back(states.add(state, joined)), marks.push_back(mark);
    }

    void finish(const States::State& last, bool side) {
        std::array<std::vector<Move>, 2> made_by;
        if (last.parent != States::NO_STATE) {
            made_by[side].push_back(last.move);
            for (uint32_t state : states.ancestry(last.parent)) made_by[marks[state].side].push_back(states[state].move);
        }
        moves.emplace(made_by[0].rbegin(), made_by[0].rend());
        moves->insert(moves->end(), made_by[1].begin(), made_by[1].end());
    }
};

inline void bind(py::module_& module) {
    py::class_<Peaks>(module, "Peaks")
        .def(py::init<const std::string&, const std::string&, const std::array<std::vector<Rewrite>, 2>&>())
        .def("advance", &Peaks::advance)
        .def_readonly("moves", &Peaks::moves)
        .def_property_readonly("states", &Peaks::size)
        .def_property_readonly("bytes", &Peaks::bytes)
        .def_readonly("work", &Peaks::work);
}

}  // namespace peaks
