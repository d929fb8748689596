// The compiled twin of `StringCosts` and `_reaches_goal` in leftmost.py. It shares no code with the search
// that it checks. A letter is a byte.
#pragma once

#include <pybind11/functional.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <deque>
#include <optional>
#include <string>
#include <unordered_map>

#include "costs.hpp"

namespace checker::leftmost {

namespace py = pybind11;

using std::string;
using Reserve = std::function<void(size_t)>;
using Way = std::tuple<size_t, size_t, size_t, size_t>;

class StringCosts {
public:
    StringCosts(const Table& table, const vector<Way>& ways, size_t contexts, bool mirrored, size_t per_move, Reserve reserve)
        : meter_{reserve}, ceiling_(table.ceiling), end_mark_(char(table.goal.back())), mirrored_(mirrored),
          per_move_(per_move), states_((table.goal.size() + 1) * table.shapes),
          width_(padded(states_)), readings_(table.goal.back() + 1),
          nothing_(contexts * width_, ceiling_) {
        for (auto [letter, before, after, symbol] : ways)
            readings_.at(letter).push_back({before * width_, after * width_, rows_of(table, symbol)});
        Part &head = heads_.emplace_back(blank()), &tail = tails_.emplace_back(blank());
        const size_t finish = states_ - table.shapes;
        for (size_t at = 0; at < nothing_.size(); at += width_)
            head.costs[at] = 0, tail.costs[at + finish] = 0;
    }

    size_t moves(string word) {
        if (mirrored_) std::reverse(word.begin(), word.end());
        word += end_mark_;
        Part *head = &heads_[0], *tail = &tails_[0];
        size_t first = 0, last = word.size();
        while (first < last && tail->longer.at(Byte(word[last - 1]))) tail = tail->longer[Byte(word[--last])];
        while (first < last && head->longer.at(Byte(word[first]))) head = head->longer[Byte(word[first++])];
        while (first < last) {
            if (heads_.size() < tails_.size()) head = append(*head, Byte(word[first++]));
            else tail = prepend(Byte(word[--last]), *tail);
        }
        meter_.tick(word.size() + nothing_.size() / CHUNK);
        return (span_of(head->costs).cheapest(tail->costs.data(), ceiling_) + per_move_ - 1) / per_move_;
    }

private:
    struct Row {  // Unlike the table's, it has no gaps between columns. It begins at state `first`.
        size_t first;
        vector<Byte> costs;
    };
    struct Reading {  // A way. Its bans are given by where their costs begin.
        size_t before, after;
        vector<Row> rows;
    };
    struct Part {
        vector<Byte> costs;
        vector<Part*> longer;
    };

    Part blank() { return {nothing_, vector<Part*>(readings_.size())}; }

    vector<Row> rows_of(const Table& table, size_t symbol) {
        vector<Row> rows;
        for (size_t state = 0; state < states_; state++) {
            const size_t column = state / table.shapes;
            const Span span = table.row(column, symbol, state % table.shapes);
            Row& row = rows.emplace_back(Row{column * table.shapes / CHUNK * CHUNK, {}});
            meter_.tick(1 + span.size / 4);
            for (size_t ahead = 0; ahead * table.width < span.size; ahead++) {
                for (size_t shape = 0; shape < table.shapes; shape++) {
                    const Byte cost = span.costs[ahead * table.width + shape];
                    if (cost >= ceiling_) continue;
                    const size_t at = (column + ahead) * table.shapes + shape - row.first;
                    row.costs.resize(padded(at + 1), ceiling_);
                    row.costs[at] = cost;
                }
            }
        }
        return rows;
    }

    Part* append(Part& head, Byte letter) {
        Part& longer = heads_.emplace_back(blank());
        for (const Reading& reading : readings_.at(letter)) {
            for (size_t state = 0; state < states_; state++) {
                const Byte cost = head.costs[reading.before + state];
                if (cost >= ceiling_) continue;
                const Row& row = reading.rows[state];
                span_of(row.costs).lowers(&longer.costs[reading.after + row.first], cost);
                meter_.tick(1 + row.costs.size() / CHUNK);
            }
            meter_.tick(states_);
        }
        return head.longer[letter] = &longer;
    }

    Part* prepend(Byte letter, Part& tail) {
        Part& longer = tails_.emplace_back(blank());
        for (const Reading& reading : readings_.at(letter)) {
            for (size_t state = 0; state < states_; state++) {
                const Row& row = reading.rows[state];
                meter_.tick(1 + row.costs.size() / CHUNK);
                if (row.costs.empty()) continue;
                Byte& out = longer.costs[reading.before + state];
                out = span_of(row.costs).cheapest(&tail.costs[reading.after + row.first], out);
            }
        }
        return tail.longer[letter] = &longer;
    }

    Meter meter_;
    const Byte ceiling_;
    const char end_mark_;
    const bool mirrored_;
    const size_t per_move_, states_, width_;
    vector<vector<Reading>> readings_;  // By letter.
    const vector<Byte> nothing_;
    std::deque<Part> heads_, tails_;
};

using Rule = std::tuple<string, string, std::optional<std::uint16_t>>;
using Counts = vector<std::uint16_t>;  // Of each rule that has a limit.
using State = std::pair<const string, Counts>;

inline bool reaches_goal(const string& start, const string& goal, const vector<Rule>& rules, const vector<StringCosts*>& heuristics,
                         size_t bound, Reserve reserve) {
    Meter meter{reserve};
    std::unordered_multimap<string, Counts> seen;
    auto is_covered = [&](const string& letters, const Counts& counts) {
        auto [first, last] = seen.equal_range(letters);
        return std::any_of(first, last, [&](const State& other) {
            meter.tick(8 + counts.size());
            return std::equal(counts.begin(), counts.end(), other.second.begin(), std::greater_equal<>());
        });
    };
    const size_t limited = std::count_if(rules.begin(), rules.end(), [](auto& rule) { return std::get<2>(rule).has_value(); });
    vector<const State*> layer{&*seen.emplace(start, Counts(limited, 0))};
    for (size_t moves = 0; moves < bound; moves++) {
        for (const State* state : std::exchange(layer, {})) {
            const string& letters = state->first;
            if (letters == goal) return true;
            auto allows = [&](StringCosts* heuristic) { return moves + heuristic->moves(letters) < bound; };
            if (moves + 1 == bound || !std::all_of(heuristics.begin(), heuristics.end(), allows)) continue;
            size_t slot = 0;
            for (auto& [left, right, limit] : rules) {
                meter.tick(64 + letters.size() + limited);
                Counts counts = state->second;
                if (limit && counts[slot++]++ >= *limit) continue;
                const size_t at = letters.find(left);
                if (at == string::npos) continue;
                string after = letters.substr(0, at) + right + letters.substr(at + left.size());
                if (!is_covered(after, counts)) layer.push_back(&*seen.emplace(std::move(after), counts));
            }
        }
    }
    return false;
}

inline void bind(py::module_& module) {
    py::class_<StringCosts>(module, "StringCosts")
        .def(py::init<const Table&, const vector<Way>&, size_t, bool, size_t, Reserve>())
        .def("moves", &StringCosts::moves);
    module.def("reaches_goal", &reaches_goal);
}

}  // namespace checker::leftmost
