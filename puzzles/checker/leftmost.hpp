// The heuristics and the search of leftmost.py. They share no code with the search that they check.
// A letter is a byte.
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

// It keeps the costs of the beginnings and the ends that it has read, for each set of bans.
class StringCosts {
public:
    StringCosts(const Table& table, const vector<Way>& ways, size_t contexts, bool mirrored, size_t per_move, Reserve reserve)
        : meter_{reserve}, ceiling_(table.ceiling), end_mark_(char(table.goal.back())), mirrored_(mirrored),
          per_move_(per_move), states_((table.goal.size() + 1) * table.shapes), letters_(table.goal.back() + 1),
          sums_(contexts, vector<Byte>(padded(states_), ceiling_)) {
        heads_.readings.resize(letters_), tails_.readings.resize(letters_);
        for (auto [letter, before, after, symbol] : ways) {
            Reading onwards{before, after, vector<Row>(states_)}, back{after, before, vector<Row>(states_)};
            each_edge(table, symbol, [&](size_t from, size_t to, Byte cost) { set(onwards.rows[from], to, cost), set(back.rows[to], from, cost); });
            heads_.readings.at(letter).push_back(std::move(onwards)), tails_.readings.at(letter).push_back(std::move(back));
        }
        for (Parts* parts : {&heads_, &tails_}) {
            Part& empty = parts->all.emplace_back(Part{vector<Row>(contexts), vector<Part*>(letters_)});
            for (Row& row : empty.rows) set(row, parts == &heads_ ? 0 : states_ - table.shapes, 0);
        }
    }

    size_t moves(const string& letters) {
        word_ = letters;
        if (mirrored_) std::reverse(word_.begin(), word_.end());
        word_ += end_mark_;
        Part *head = &heads_.all[0], *tail = &tails_.all[0];
        size_t first = 0, last = word_.size();
        while (first < last && tail->longer.at(Byte(word_[last - 1]))) tail = tail->longer[Byte(word_[--last])];
        while (first < last && head->longer.at(Byte(word_[first]))) head = head->longer[Byte(word_[first++])];
        while (first < last) {
            if (heads_.all.size() < tails_.all.size()) head = lengthen(heads_, *head, Byte(word_[first++]));
            else tail = lengthen(tails_, *tail, Byte(word_[--last]));
        }
        Byte least = ceiling_;
        for (size_t bans = 0; bans < sums_.size(); bans++) {
            const Row &one = head->rows[bans], &other = tail->rows[bans];
            const size_t from = std::max(one.first, other.first), to = std::min(one.end(), other.end());
            if (from < to) least = Span{&one.costs[from - one.first], to - from}.cheapest(&other.costs[from - other.first], least);
            meter_.tick(word_.size() + one.costs.size() / CHUNK);
        }
        return (least + per_move_ - 1) / per_move_;
    }

private:
    struct Row {  // Whole chunks of states, with no gaps between columns. All others cost the ceiling.
        size_t first = 0;
        vector<Byte> costs;

        size_t end() const { return first + costs.size(); }
    };
    struct Reading {  // A way, with the edges from each state. For the ends, both are turned round.
        size_t before, after;
        vector<Row> rows;
    };
    struct Part {
        vector<Row> rows;  // By bans.
        vector<Part*> longer;
    };
    struct Parts {
        vector<vector<Reading>> readings;  // By letter.
        std::deque<Part> all;
    };

    // A row's states must come in order.
    void set(Row& row, size_t state, Byte cost) const {
        if (row.costs.empty()) row.first = state / CHUNK * CHUNK;
        row.costs.resize(padded(state + 1 - row.first), ceiling_);
        row.costs[state - row.first] = cost;
    }

    template <class Take>
    void each_edge(const Table& table, size_t symbol, Take take) {
        for (size_t state = 0; state < states_; state++) {
            const size_t column = state / table.shapes;
            const Span span = table.row(column, symbol, state % table.shapes);
            meter_.tick(1 + span.size);
            for (size_t ahead = 0; ahead * table.width < span.size; ahead++) {
                for (size_t shape = 0; shape < table.shapes; shape++) {
                    const Byte cost = span.costs[ahead * table.width + shape];
                    if (cost < ceiling_) take(state, (column + ahead) * table.shapes + shape, cost);
                }
            }
        }
    }

    Part* lengthen(Parts& parts, Part& part, Byte letter) {
        size_t first = sums_[0].size(), end = 0, work = 0;
        for (const Reading& reading : parts.readings.at(letter)) {
            const Row& known = part.rows.at(reading.before);
            Byte* const sums = sums_.at(reading.after).data();
            for (size_t at = 0; at < known.costs.size(); at++) {
                if (known.costs[at] >= ceiling_) continue;
                const Row& row = reading.rows[known.first + at];
                if (row.costs.empty()) continue;
                lower(sums + row.first, span_of(row.costs), known.costs[at]);
                first = std::min(first, row.first), end = std::max(end, row.end()), work += 1 + row.costs.size() / CHUNK;
            }
        }
        meter_.tick(work + 64 * sums_.size());
        Part& longer = parts.all.emplace_back(Part{vector<Row>(sums_.size()), vector<Part*>(letters_)});
        for (size_t bans = 0; bans < sums_.size(); bans++) {
            Byte* const sums = sums_[bans].data();
            size_t from = std::min(first, end), to = end;
            while (from < to && Span{sums + from, CHUNK}.least() >= ceiling_) from += CHUNK;
            while (from < to && Span{sums + to - CHUNK, CHUNK}.least() >= ceiling_) to -= CHUNK;
            longer.rows[bans] = {from, vector<Byte>(sums + from, sums + to)};
            std::fill(sums + from, sums + to, ceiling_);
        }
        return part.longer[letter] = &longer;
    }

    static void lower(Byte* __restrict sums, Span edges, Byte cost) {
        for (size_t i = 0, count = edges.end(); i < count; i++) {
            const Byte sum = Byte(edges.costs[i] + cost);
            sums[i] = sum < sums[i] ? sum : sums[i];
        }
    }

    Meter meter_;
    const Byte ceiling_;
    const char end_mark_;
    const bool mirrored_;
    const size_t per_move_, states_, letters_;
    vector<vector<Byte>> sums_;  // Of the part that is being made. Otherwise all are at the ceiling.
    Parts heads_, tails_;
    string word_;
};

// Its image of the start; each rewrite's number and sides; whether it mirrors; each turn's number and the
// stage after it; the fewest turns that follow; and its heuristics. A chain ends in the first stage.
using Stage = std::tuple<string, vector<std::tuple<size_t, string, string>>, bool, vector<std::pair<size_t, size_t>>, size_t, vector<StringCosts*>>;
using Counts = std::u16string;  // Of each rule that has a limit.
using State = std::pair<const string, Counts>;

inline bool reaches_goal(const vector<Stage>& stages, const string& goal, const vector<std::optional<std::uint16_t>>& limits,
                         size_t bound, Reserve reserve) {
    Meter meter{reserve};
    vector<size_t> slots;
    size_t limited = 0;
    for (auto limit : limits) slots.push_back(limit ? limited++ : 0);
    vector<std::unordered_multimap<string, Counts>> seen(stages.size());
    vector<std::pair<size_t, const State*>> layer;

    // Keep the state unless it is covered, or too far from the goal after so many moves.
    auto visit = [&](size_t stage, const string& letters, const Counts& counts, size_t moves) {
        meter.tick(64 + letters.size() + limited);
        for (auto [other, last] = seen.at(stage).equal_range(letters); other != last; ++other) {
            meter.tick(8 + limited);
            if (std::equal(counts.begin(), counts.end(), other->second.begin(), std::greater_equal<>())) return;
        }
        for (StringCosts* heuristic : std::get<5>(stages[stage]))
            if (moves + std::get<4>(stages[stage]) + heuristic->moves(letters) >= bound) return;
        layer.emplace_back(stage, &*seen[stage].emplace(letters, counts));
    };
    for (size_t stage = 0; stage < stages.size(); stage++) visit(stage, std::get<0>(stages[stage]), Counts(limited, 0), 0);
    string after;
    Counts counts;
    for (size_t moves = 1; moves <= bound; moves++) {
        for (auto [stage, state] : std::exchange(layer, {})) {
            const string& letters = state->first;
            if (!stage && letters == goal) return true;
            auto may_use = [&, &before = state->second](size_t rule) {
                counts = before;
                return !limits.at(rule) || counts[slots[rule]]++ < *limits[rule];
            };
            const auto& [start, rewrites, mirrors, turns, fewest, heuristics] = stages[stage];
            for (auto [turn, next] : turns)
                if (may_use(turn)) visit(next, letters, counts, moves);
            for (auto& [rule, left, right] : rewrites) {
                meter.tick(4 + letters.size());
                const size_t at = mirrors ? letters.rfind(left) : letters.find(left);
                if (at != string::npos && may_use(rule)) visit(stage, (after = letters).replace(at, left.size(), right), counts, moves);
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
