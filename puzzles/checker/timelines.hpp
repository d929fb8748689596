// The heuristic and the search of timelines.py. They share no code with the search that they check.
#pragma once

#include <pybind11/functional.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <array>
#include <deque>
#include <optional>
#include <string>
#include <unordered_map>

#include "costs.hpp"

namespace checker::timelines {

namespace py = pybind11;

using std::string;
using Reserve = std::function<void(size_t)>;
using Way = std::tuple<size_t, size_t, size_t, size_t>;  // A token, the bans to its left and right, a symbol.

// A *token* is a letter, a pending letter, or a set of bans that stay while all others are lifted.
// They are numbered in that order. States are numbered as the tables have them, so in a mirror the
// goal's last column comes first.
class RowCosts {
public:
    const size_t letters, contexts, per_move, budget;

    RowCosts(const vector<Way>& ways, size_t letter_count, size_t context_count, size_t shapes, bool mirrored, size_t paid,
             size_t most_cost, const vector<size_t>& windows, Reserve reserve)
        : letters(letter_count), contexts(context_count), per_move(paid), budget(most_cost), meter_{reserve}, shapes_(shapes),
          mirrored_(mirrored), windows_(windows), readings_(2 * letters), sums_(padded(windows.size() * shapes) + CHUNK, NEVER) {
        meter_.reserve(2 * ways.size() * sums_.size() * sizeof(Row));
        for (auto [token, left, right, symbol] : ways)
            readings_.at(token).push_back({left, right, symbol, vector<Row>(sums_.size()), vector<Row>(sums_.size())});
    }

    // Take the edges from `count` columns. The table is of the goal from the first of them on, and they come in order.
    void add(const Table& table, size_t first, size_t count) {
        ceiling_ = table.ceiling;
        for (auto& readings : readings_) {
            for (Reading& reading : readings) {
                auto &by_source = mirrored_ ? reading.leftwards : reading.rightwards, &by_target = mirrored_ ? reading.rightwards : reading.leftwards;
                for (size_t from = first * shapes_; from < (first + count) * shapes_; from++) {
                    const size_t column = from / shapes_;
                    const Span span = table.row(column - first, reading.symbol, from % shapes_);
                    meter_.tick(1 + span.size);
                    for (size_t ahead = 0; ahead * table.width < span.size && column + ahead <= windows_.at(column); ahead++) {
                        for (size_t shape = 0, to = (column + ahead) * shapes_; shape < shapes_; shape++, to++) {
                            const Byte cost = span.costs[ahead * table.width + shape];
                            if (cost < ceiling_) by_source[from].set(to, cost), by_target.at(to).set(from, cost);
                        }
                    }
                }
            }
        }
    }

    // Find the states between the start's letters that lie on a path within the budget, and the range of
    // their columns at each place. There is no answer if a chain might need an edge at the ceiling.
    std::optional<vector<std::pair<size_t, size_t>>> read_start(const string& start) {
        ends_.assign(start.size() + 1, Rows(contexts, only(windows_.size() - 1)));
        for (size_t at = start.size(); at--;) {
            for (size_t bans = 0; bans < contexts; bans++) {
                for (const Reading& reading : readings_.at(Byte(start[at])))
                    if (reading.left == bans) add_product(ends_[at + 1][reading.right], reading.leftwards);
                ends_[at][bans] = take_sums(budget);
            }
        }
        Rows first(contexts);
        first[0] = only(0);
        Rows before = first;
        for (size_t at = 0; at < start.size() && ceiling_ <= budget; at++) {
            if (least(before) + ceiling_ + least(ends_[at + 1]) <= budget) return {};
            before = followed_by(before, Byte(start[at]), budget - ceiling_);
        }
        vector<std::pair<size_t, size_t>> ranges;
        before = first;
        for (size_t at = 0; at <= start.size(); at++) {
            vector<size_t> live;
            for (size_t bans = 0; bans < contexts; bans++) {
                for (size_t state = before[bans].first; state < before[bans].end(); state++) {
                    if (size_t(before[bans].at(state)) + ends_[at][bans].at(state) <= budget) live.push_back(state);
                    else before[bans].set(state, NEVER);
                }
                meter_.tick(1 + before[bans].costs.size());
            }
            std::sort(live.begin(), live.end());
            if (!live.empty()) ranges.emplace_back(live.front() / shapes_, live.back() / shapes_);
            for (Row& row : ends_[at]) {
                Row kept;
                for (size_t state : live) kept.set(state, row.at(state));
                row = kept, meter_.tick(live.size());
            }
            if (at < start.size()) before = followed_by(before, Byte(start[at]), budget);
        }
        return ranges;
    }

    // Of the tokens and then the start's letters from `taken` on. Products that end or begin at `cut` are kept.
    size_t cost(size_t column, const vector<size_t>& tokens, size_t cut, size_t taken) {
        if (parts_.size() * contexts > MOST_ROWS) parts_.clear(), heads_.clear(), tails_.clear();
        Part *head = find(heads_[column], nullptr, 0), *tail = find(tails_[taken], nullptr, 0);
        if (head->rows.empty()) head->rows.resize(contexts), head->rows.back() = only(column);
        if (tail->rows.empty()) tail->rows = ends_.at(taken), tail->known = UINT32_MAX;
        for (size_t at = 0; at < cut; at++) {
            head = longer(*head, tokens[at]);
            if (head->rows.empty()) head->rows = followed_by(head->shorter->rows, tokens[at], budget);
        }
        for (size_t at = tokens.size(); at > cut; at--) tail = longer(*tail, tokens[at - 1]);
        Byte found = NEVER;
        for (size_t bans = 0; bans < contexts; bans++) {
            const Row& one = head->rows[bans];
            if (one.costs.empty()) continue;
            const Row& other = row_of(*tail, bans);
            for (size_t state = std::max(one.first, other.first); state < std::min(one.end(), other.end()); state += CHUNK) {
                const Byte *const costs = &one.costs[state - one.first], *const prices = &other.costs[state - other.first];
                for (size_t i = 0; i < CHUNK; i++) found = std::min(found, plus(costs[i], prices[i]));
            }
        }
        meter_.tick(16 + 4 * tokens.size());
        return found;
    }

private:
    static constexpr Byte NEVER = UINT8_MAX;  // Above any budget.
    static constexpr size_t MOST_ROWS = 1 << 21;
    struct Row {  // Whole chunks of states.
        size_t first = 0;
        vector<Byte> costs;

        size_t end() const { return first + costs.size(); }
        Byte at(size_t state) const { return first <= state && state < end() ? costs[state - first] : NEVER; }
        void set(size_t state, Byte cost) {  // No later state may be below the first.
            if (costs.empty()) first = state / CHUNK * CHUNK;
            if (state >= end()) costs.resize(padded(state + 1 - first), NEVER);
            costs[state - first] = cost;
        }
    };
    using Rows = vector<Row>;  // By bans.
    struct Reading {
        size_t left, right, symbol;
        vector<Row> rightwards, leftwards;
    };
    struct Part {  // A beginning or an end of a row.
        Part* shorter;
        size_t token;
        Rows rows = {};
        std::uint32_t known = 0;  // Of an end: a bit for each row that is there.
        vector<std::pair<size_t, Part*>> longer = {};
    };

    Meter meter_;
    const size_t shapes_;
    const bool mirrored_;
    const vector<size_t> windows_;
    size_t ceiling_ = 0;
    vector<vector<Reading>> readings_;  // By token.
    vector<Rows> ends_;                 // Of the start, from each place on.
    std::deque<Part> parts_;
    std::unordered_map<size_t, Part*> heads_, tails_;
    vector<Byte> sums_;  // Outside the range below, all are NEVER.
    size_t sums_first_ = SIZE_MAX, sums_end_ = 0;

    static Byte plus(Byte cost, Byte more) { return Byte(std::min(cost, Byte(NEVER - more)) + more); }

    static size_t least(const Rows& rows) {
        Byte found = NEVER;
        for (const Row& row : rows) found = std::min(found, span_of(row.costs).least());
        return found;
    }

    Row only(size_t column) const {
        Row row;
        row.set((mirrored_ ? windows_.size() - 1 - column : column) * shapes_, 0);
        return row;
    }

    Part* find(Part*& part, Part* shorter, size_t token) { return part ? part : part = &parts_.emplace_back(Part{shorter, token}); }

    Part* longer(Part& part, size_t token) {
        for (auto [other, found] : part.longer)
            if (other == token) return found;
        return find(part.longer.emplace_back(token, nullptr).second, &part, token);
    }

    static void lower(Byte* __restrict sums, Span edges, Byte cost) {
        for (size_t i = 0, count = edges.end(); i < count; i++) {
            const Byte sum = plus(edges.costs[i], cost);
            sums[i] = sum < sums[i] ? sum : sums[i];
        }
    }

    void add_row(const Row& row, Byte cost) {
        if (row.costs.empty()) return;
        lower(&sums_[row.first], span_of(row.costs), cost);
        sums_first_ = std::min(sums_first_, row.first), sums_end_ = std::max(sums_end_, row.end());
        meter_.work += 1 + row.costs.size() / CHUNK;
    }

    void add_product(const Row& row, const vector<Row>& edges) {
        for (size_t at = 0; at < row.costs.size(); at++)
            if (row.costs[at] < NEVER) add_row(edges[row.first + at], row.costs[at]);
        meter_.tick(1 + row.costs.size());
    }

    Row take_sums(size_t most) {
        size_t from = std::exchange(sums_first_, SIZE_MAX), to = std::exchange(sums_end_, 0);
        if (from >= to) return {};
        Byte* const sums = sums_.data();
        for (size_t at = from, end = from + padded(to - from); at < end; at++) sums[at] = sums[at] > Byte(most) ? NEVER : sums[at];
        while (from < to && Span{sums + from, CHUNK}.least() == NEVER) from += CHUNK;
        while (from < to && Span{sums + to - CHUNK, CHUNK}.least() == NEVER) to -= CHUNK;
        Row row{from, vector<Byte>(sums + from, sums + to)};
        std::fill(sums + from, sums + to, NEVER);
        return row;
    }

    Rows followed_by(const Rows& rows, size_t token, size_t most) {
        Rows made(contexts);
        for (size_t bans = 0; bans < contexts; bans++) {
            if (token < 2 * letters) {
                for (const Reading& reading : readings_[token])
                    if (reading.right == bans) add_product(rows[reading.left], reading.rightwards);
            } else {
                for (size_t left = 0; left < contexts; left++)
                    if ((left & (token - 2 * letters)) == bans) add_row(rows[left], 0);
            }
            made[bans] = take_sums(most);
        }
        return made;
    }

    // It calls itself for each token, and a row has no more than the longest chain writes.
    const Row& row_of(Part& end, size_t bans) {
        if (end.known >> bans & 1) return end.rows[bans];
        if (end.token >= 2 * letters) return row_of(*end.shorter, bans & (end.token - 2 * letters));
        vector<std::pair<const Row*, const Reading*>> factors;
        for (const Reading& reading : readings_[end.token])
            if (reading.left == bans) factors.emplace_back(&row_of(*end.shorter, reading.right), &reading);
        for (auto [row, reading] : factors) add_product(*row, reading->leftwards);
        end.rows.resize(contexts), end.known |= 1u << bans;
        return end.rows[bans] = take_sums(budget);
    }
};

// A rule's number, its sides as they are applied, and the number of the side that must be the first match.
using Rewrite = std::tuple<size_t, string, string, size_t>;

class Search {
public:
    // The first sides are the letters whose bans are followed. All have at most 64 letters together.
    Search(RowCosts& costs, string start, string goal, vector<Rewrite> rewrites, vector<string> sides,
           vector<std::optional<size_t>> limits, Reserve reserve)
        : costs_(costs), start_(start), goal_(goal), rewrites_(rewrites), sides_(sides), limits_(limits), meter_{reserve} {
        size_t bit = 0;
        for (const string& side : sides) {
            Bits field = 0;
            firsts_ |= Bits(1) << bit;
            for (Byte letter : side) field |= Bits(1) << bit, with_letter_[letter] |= Bits(1) << bit++;
            lasts_ |= Bits(1) << (bit - 1), all_ |= field, fields_.push_back(field);
        }
        size_t limited = 0;
        for (auto limit : limits) slots_.push_back(limit ? limited++ : 0);
        State first{0, 0, 0, 0, "", {Epoch{}}, string(limited, 0)};
        consider(first, 0);
    }

    bool reaches_goal() {
        std::unordered_map<string, vector<Kept>> kept;
        for (size_t progress = 0; !waiting_.empty();) {
            const auto bucket = waiting_.begin();
            if (std::exchange(progress, std::get<0>(bucket->first)) != progress) kept = {};
            State state = std::move(bucket->second.back());
            bucket->second.pop_back();
            if (bucket->second.empty()) waiting_.erase(bucket);
            if (state.column == goal_.size() && state.taken == start_.size() && state.row.empty()) return true;
            const size_t numbers[] = {state.column, state.pending};
            vector<Kept>& others = kept[string(reinterpret_cast<const char*>(numbers), sizeof numbers) + state.row];
            const Bits own = summary(state);
            meter_.tick(64 + state.row.size() + others.size() * (1 + state.epochs.size()));
            auto covers_it = [&](const Kept& other) { return (other.summary & own) == own && covers(other, state); };
            if (std::any_of(others.rbegin(), others.rend(), covers_it)) continue;
            expand(state);
            others.push_back({own, state.moves, std::move(state.epochs), std::move(state.uses)});
        }
        return false;
    }

private:
    using Bits = std::uint64_t;
    struct Epoch {
        Bits found = 0;  // All bits of each side that has occurred.
        Bits bits = 0;   // Those, and one for each beginning of a side in which the letters end.
        size_t place = 0;
    };
    struct State {
        size_t column, taken, pending, moves;
        string row;
        vector<Epoch> epochs;
        string uses;  // Of each rule with a limit. A chain has too few moves to overflow a letter.
    };
    struct Kept {
        Bits summary;
        size_t moves;
        vector<Epoch> epochs;
        string uses;
    };

    RowCosts& costs_;
    const string start_, goal_;
    const vector<Rewrite> rewrites_;
    const vector<string> sides_;
    const vector<std::optional<size_t>> limits_;
    Meter meter_;
    std::array<Bits, 256> with_letter_{};
    Bits firsts_ = 0, lasts_ = 0, all_ = 0;
    vector<Bits> fields_;
    vector<size_t> slots_, tokens_;
    // By column plus letters taken, which no step lowers. Then those first that are likely to cover others.
    std::map<std::tuple<size_t, size_t, long>, vector<State>> waiting_;
    State next_;

    void append(Epoch& epoch, Byte letter) const {
        const Bits ending = ((epoch.bits & ~lasts_) << 1 | firsts_) & with_letter_[letter];
        if (ending & lasts_ & ~epoch.found)
            for (Bits field : fields_) epoch.found |= ending & lasts_ & field ? field : 0;
        epoch.bits = ending | epoch.found;
    }

    Epoch moved_to(Epoch epoch, const string& row, size_t place) const {
        for (; epoch.place < place; epoch.place++) append(epoch, Byte(row[epoch.place]));
        return epoch;
    }

    bool allows_as_much(const Epoch& one, const Epoch& other, const string& row) const {
        return one.place <= other.place && !(one.found & ~other.found) && !(moved_to(one, row, other.place).bits & ~other.bits);
    }

    bool covers(const Kept& one, const State& other) const {
        if (one.moves > other.moves || !std::equal(one.uses.begin(), one.uses.end(), other.uses.begin(), std::less_equal<>())) return false;
        size_t at = 0;
        for (const Epoch& epoch : other.epochs) {
            for (; at < one.epochs.size() && !allows_as_much(one.epochs[at], epoch, other.row);) at++;
            if (at == one.epochs.size()) return false;
        }
        return true;
    }

    // Which sides are absent no later than which. It only spares calls of `covers`.
    Bits summary(const State& state) const {
        Bits pairs = 0, so_far = 0;
        for (const Epoch& epoch : state.epochs) {
            Bits spread = 0;
            for (size_t side = 0; side < std::min<size_t>(8, fields_.size()); side++)
                if (!(epoch.found & fields_[side])) so_far |= Bits(1) << side, spread |= Bits(1) << 8 * side;
            pairs |= so_far * spread;
        }
        return pairs;
    }

    void expand(State state) {
        if (state.pending == state.row.size()) {
            if (state.taken == start_.size()) return;
            state.row += start_[state.taken++];
        }
        const std::string_view read = std::string_view(state.row).substr(0, state.pending + 1);
        auto ends_in = [&](std::string_view end) { return end.size() <= read.size() && end.back() == read.back() && read.substr(read.size() - end.size()) == end; };
        bool continues_a_side = false;
        for (auto& [rule, left, right, side] : rewrites_) {
            meter_.tick(1 + left.size());
            for (size_t size = 1; size < left.size(); size++) continues_a_side |= ends_in(std::string_view(left).substr(0, size));
            if (!ends_in(left) || (limits_.at(rule) && size_t(state.uses[slots_[rule]]) >= *limits_[rule])) continue;
            const size_t at = read.size() - left.size();
            for (size_t when = 0; when < state.epochs.size(); when++) {
                if (state.epochs[when].place > at) continue;
                Epoch test = moved_to(state.epochs[when], state.row, at);
                for (size_t i = 0; i + 1 < sides_.at(side).size(); i++) append(test, Byte(sides_[side][i]));
                if (test.found & fields_[side]) continue;
                next_ = state, next_.epochs.clear();
                for (size_t earlier = 0; earlier <= when; earlier++) {
                    Epoch& epoch = next_.epochs.emplace_back(moved_to(state.epochs[earlier], state.row, read.size()));
                    epoch.place = epoch.place - left.size() + right.size();
                }
                next_.epochs.insert(next_.epochs.end(), state.epochs.begin() + when, state.epochs.end());
                next_.row.replace(at, left.size(), right), next_.pending = at, next_.moves++;
                if (limits_[rule]) next_.uses[slots_[rule]]++;
                consider(next_, right.size());
            }
        }
        if (continues_a_side) next_ = state, next_.pending++, consider(next_, 0);
        if (state.pending || state.column == goal_.size() || goal_[state.column] != state.row[0]) return;
        for (Epoch& epoch : state.epochs) epoch = moved_to(epoch, state.row, 1), epoch.place--;
        state.row.erase(0, 1), state.column++;
        consider(state, 0);
    }

    void consider(State& state, size_t written) {
        vector<Epoch>& epochs = state.epochs;
        size_t count = 0;
        for (const Epoch epoch : epochs) {
            if (epoch.found == all_) continue;
            for (; count && allows_as_much(epoch, epochs[count - 1], state.row);) count--;
            if (!count || !allows_as_much(epochs[count - 1], epoch, state.row)) epochs[count++] = epoch;
        }
        epochs.resize(count), tokens_.clear();
        size_t cut = 0;
        for (size_t place = 0; place <= state.row.size(); place++) {
            if (place == state.pending + written) cut = tokens_.size();
            size_t staying = costs_.contexts - 1;
            for (; count && epochs[count - 1].place == place; count--)  // Later epochs have lower places.
                for (size_t ban = 0; size_t(1) << ban < costs_.contexts; ban++)
                    if (!(epochs[count - 1].found & fields_[ban])) staying &= ~(size_t(1) << ban);
            if (staying != costs_.contexts - 1) tokens_.push_back(2 * costs_.letters + staying);
            if (place < state.row.size()) tokens_.push_back(Byte(state.row[place]) + (place < state.pending ? costs_.letters : 0));
        }
        meter_.tick(16 + epochs.size() * (1 + state.row.size()));
        if (state.moves * costs_.per_move + costs_.cost(state.column, tokens_, cut, state.taken) > costs_.budget) return;
        long absences = 0;
        for (const Epoch& epoch : epochs)
            for (Bits field : fields_) absences += !(epoch.found & field);
        waiting_[{state.column + state.taken, state.moves, -absences}].push_back(state);
    }
};

inline void bind(py::module_& module) {
    py::class_<RowCosts>(module, "RowCosts")
        .def(py::init<const vector<Way>&, size_t, size_t, size_t, bool, size_t, size_t, const vector<size_t>&, Reserve>())
        .def("add", &RowCosts::add)
        .def("read_start", &RowCosts::read_start);
    module.def("has_timeline", [](RowCosts& costs, string start, string goal, vector<Rewrite> rewrites, vector<string> sides,
                                  vector<std::optional<size_t>> limits, Reserve reserve) {
        return Search(costs, start, goal, rewrites, sides, limits, reserve).reaches_goal();
    });
}

}  // namespace checker::timelines
