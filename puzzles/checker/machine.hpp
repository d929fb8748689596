// Every chain without turns is a run of a machine that sweeps the string once. This tries all runs.
//
// No side of a rule is empty. If a move's match lies wholly to the left of what the move before it
// wrote, the two can trade places. That makes the chain's list of positions smaller in dictionary
// order, so trading ends. Then every match reaches into or beyond what was last written, and a head
// that stands before that never has to go back. It takes the next letter, and
//
// - *commits* it as the next letter of the goal, if no move will touch it; or
// - leaves it *pending*, if it is in a later move's match but not its last letter; or
// - completes a match with it, and puts the right side in front of the unread letters.
//
// Matches have no gaps, so nothing is pending when a letter is committed. The number of committed
// letters is the *column*.
//
// Rules belong to *phases* (see sweeps.py). A letter carries the phase that wrote it, and no rule of
// an earlier phase may take it. Trading places keeps which move takes which letter, so it keeps this.
//
// Tables count half moves, and may charge a *price* on top for each use of a limited rule. So a run
// is ruled out once its table cost exceeds twice its spare moves plus the price of its spare uses.
#pragma once

#include <pybind11/functional.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <deque>
#include <numeric>
#include <optional>
#include <string>
#include <unordered_map>

#include "costs.hpp"

namespace checker::machine {

namespace py = pybind11;

using Number = std::uint32_t;
// Two sides, the place of its count if it has one, and the phases that have it, in order.
using PhasedRule = std::tuple<Numerals, Numerals, std::optional<size_t>, vector<Number>>;
using Limits = vector<std::pair<std::uint16_t, std::int64_t>>;  // Each with its price.
constexpr std::int64_t NEVER = std::int64_t(1) << 60;

// A list of letters. Equal lists are one object: each knows those that are one letter longer.
template <class Self>
struct Letters {
    Number letter = 0, phase = 0;
    Self *rest = nullptr, *first_longer = nullptr, *sibling = nullptr;

    // Also says whether it is new.
    std::pair<Self*, bool> with(Number next, Number its_phase, std::deque<Self>& all) {
        for (Self* known = first_longer; known; known = known->sibling)
            if (known->letter == next && known->phase == its_phase) return {known, false};
        Self& made = all.emplace_back();
        made.letter = next, made.phase = its_phase, made.rest = static_cast<Self*>(this);
        made.sibling = std::exchange(first_longer, &made);
        return {&made, true};
    }
};

// Finishing from a state costs `floor`, and the state's price on top. For the letters of the start,
// a column without prices is out of reach.
struct Unread : Letters<Unread> {
    Number floor = 0, first = 0;
    bool is_of_start = false;
    vector<Byte*> prices;  // By column, from `first` on.

    Byte* at(size_t column) const { return column - first < prices.size() ? prices[column - first] : nullptr; }
    void set(size_t column, Byte* costs) {
        if (prices.empty()) first = Number(column);
        if (column < first) prices.insert(prices.begin(), first - column, nullptr), first = Number(column);
        prices.resize(std::max(prices.size(), column - first + 1));
        prices[column - first] = costs;
    }
};

// A stack of letters, with each shape that it may have and what it has paid in that shape.
struct Pending : Letters<Pending> {
    vector<std::pair<Number, Number>> shapes;
};

struct Place {
    size_t column;
    Pending* pending;
    Unread* unread;

    bool operator==(const Place& other) const {
        return column == other.column && pending == other.pending && unread == other.unread;
    }
    size_t operator()(const Place& place) const noexcept {  // Its hash.
        return (size_t(place.pending) * 1000003 + size_t(place.unread)) * 31 + place.column;
    }
};

// It has a table for each phase. All that it says is about runs within the tables' reach.
class Sweeper {
public:
    Sweeper(vector<std::shared_ptr<Table>> tables, const Numerals& start, const Limits& limits,
            std::function<void(size_t)> reserve)
        : tables_(std::move(tables)), first_(*tables_.at(0)), width_(first_.width), meter_{reserve},
          empty_(&pendings_.emplace_back()), start_(&unreads_.emplace_back()) {
        for (auto [limit, price] : limits) uses_.push_back(limit), rule_prices_.push_back(price);
        empty_->shapes = {{0, 0}};
        start_->is_of_start = true;
        start_->set(first_.goal.size(), allocate());
        start_->prices[0][0] = 0;
        for (size_t place = start.size(); place--;) {
            start_ = prepend(start[place], 0, start_);
            // A move shifts the letters after it, or holds letters back, by its share of the reach.
            price_start(place - std::min(place, first_.reach), std::min(first_.goal.size(), place + first_.reach) + 1);
            Byte lowest = first_.ceiling;
            for (const Byte* costs : start_->prices) lowest = std::min(lowest, Span{costs, width_}.least());
            const Byte floor = start_->prices.empty() ? 0 : lowest;
            for (Byte* costs : start_->prices)
                std::for_each(costs, costs + width_, [floor](Byte& cost) { cost -= floor; });
            start_->floor += floor, start_->is_of_start = true;
        }
    }

    // No run has fewer moves.
    std::int64_t estimate() { return std::max<std::int64_t>(0, least_from({0, empty_, start_}) - credit(uses_) + 1) / 2; }

    // Whether some run has at most `most` moves. Runs are taken in the order of their moves. One is
    // dropped if the tables rule it out, or if an earlier one had the same letters and no fewer uses left.
    bool finishes(const vector<PhasedRule>& rules, std::int64_t most) {
        vector<vector<std::pair<const PhasedRule*, vector<size_t>>>> by_last_letter(first_.letters);
        for (const PhasedRule& rule : rules) {
            vector<size_t> words;  // The number of its right side in each of its phases.
            for (Number phase : std::get<3>(rule)) words.push_back(tables_.at(phase)->words.at(std::get<1>(rule)));
            by_last_letter.at(std::get<0>(rule).back()).emplace_back(&rule, words);
        }
        std::unordered_map<Place, Uses, Place> seen;  // With the uses of each run, one after another.
        vector<std::pair<Place, Uses>> layer{{{0, empty_, start_}, uses_}}, following;
        for (; !layer.empty() && most >= 0; layer.swap(following), most--) {
            while (!layer.empty()) {
                const auto [place, uses] = std::move(layer.back());
                layer.pop_back();
                auto [earlier, is_new] = seen.try_emplace(place);
                meter_.tick(200 + earlier->second.size());
                if (!is_new && covers(earlier->second, uses)) continue;
                earlier->second += uses;
                const auto [column, pending, unread] = place;
                if (!unread->rest) {
                    if (pending == empty_ && column == first_.goal.size()) return true;
                    continue;
                }
                const std::int64_t room = 2 * most + credit(uses);
                const Place pushed{column, push(pending, unread->letter, unread->phase), unread->rest};
                if (least_from(pushed) <= room) layer.emplace_back(pushed, uses);
                if (pending == empty_ && column < first_.goal.size() && first_.goal[column] == unread->letter) {
                    const Place committed{column + 1, empty_, unread->rest};
                    if (least_from(committed) <= room) layer.emplace_back(committed, uses);
                }
                for (auto& [rule, words] : by_last_letter[unread->letter]) {
                    const auto slot = std::get<2>(*rule);
                    if (slot && !uses.at(*slot)) continue;
                    if (auto next = rewrite(place, *rule, words, room - 2 - (slot ? rule_prices_[*slot] : 0))) {
                        following.emplace_back(*next, uses);
                        if (slot) following.back().second[*slot]--;
                    }
                }
            }
        }
        return false;
    }

private:
    using Uses = std::u16string;

    std::int64_t credit(const Uses& uses) const {
        return std::inner_product(uses.begin(), uses.end(), rule_prices_.begin(), std::int64_t(0));
    }

    static bool covers(const Uses& earlier, const Uses& uses) {
        for (size_t at = 0; at < earlier.size(); at += uses.size())
            if (std::equal(uses.begin(), uses.end(), &earlier[at], std::less_equal<>())) return true;
        return uses.empty();
    }

    std::optional<Place> rewrite(Place place, const PhasedRule& rule, const vector<size_t>& words, std::int64_t room) {
        const auto& [left, right, slot, phases] = rule;
        Number written = place.unread->phase;
        meter_.tick(left.size());
        for (size_t i = left.size() - 1; i--; place.pending = place.pending->rest) {
            if (place.pending == empty_ || place.pending->letter != left[i]) return {};
            written = std::max(written, place.pending->phase);
        }
        // The earliest phase will do: its letters allow all that a later one's would.
        const auto phase = std::lower_bound(phases.begin(), phases.end(), written);
        if (phase == phases.end()) return {};
        place.unread = place.unread->rest;
        const Table& table = *tables_[*phase];
        const size_t word = words[size_t(phase - phases.begin())];
        std::int64_t cost = NEVER;
        for (auto [shape, begun] : place.pending->shapes) {
            const Span row = table.row(place.column, word, shape);
            price(*place.unread, place.column, row.size / width_);
            cost = std::min<std::int64_t>(cost, begun + cheapest(row, *place.unread, place.column));
        }
        if (place.unread->floor + cost > room) return {};
        for (size_t i = right.size(); i--;) place.unread = prepend(right[i], *phase, place.unread);
        return place;
    }

    std::int64_t least_from(Place place) {
        price(*place.unread, place.column, 1);
        const Byte* prices = place.unread->at(place.column);
        std::int64_t cost = NEVER;
        for (auto [shape, begun] : place.pending->shapes)
            cost = std::min<std::int64_t>(cost, begun + (prices ? prices[shape] : first_.ceiling));
        return place.unread->floor + cost;
    }

    Unread* prepend(Number letter, Number phase, Unread* rest) {
        auto [longer, is_new] = rest->with(letter, phase, unreads_);
        if (is_new) longer->floor = rest->floor;
        return longer;
    }

    Pending* push(Pending* below, Number letter, Number phase) {
        auto [higher, is_new] = below->with(letter, phase, pendings_);
        if (!is_new) return higher;
        const std::set<Push>& pushes = tables_[phase]->pushes;
        std::map<Number, Number> shapes;
        for (auto [shape, begun] : below->shapes) {
            const auto end = pushes.lower_bound({letter, shape + 1, 0, 0});
            for (auto at = pushes.lower_bound({letter, shape, 0, 0}); at != end; at++) {
                const Number now = begun + std::get<3>(*at);
                Number& best = shapes.emplace(Number(std::get<2>(*at)), now).first->second;
                best = std::min(best, now);
            }
        }
        higher->shapes.assign(shapes.begin(), shapes.end());
        return higher;
    }

    // Give a list prices in these columns, and so first its rest in those that they lead to.
    void price(Unread& unread, size_t first, size_t columns) {
        auto want = [&](Unread& list, size_t from, size_t count) {
            const size_t before = wanted_.size();
            for (size_t column = from; column < from + count && !list.is_of_start; column++)
                if (!list.at(column)) wanted_.emplace_back(&list, column);
            return wanted_.size() > before;
        };
        for (want(unread, first, columns); !wanted_.empty();) {
            auto [list, column] = wanted_.back();
            if (list->at(column)) wanted_.pop_back();
            else if (!want(*list->rest, column, tables_[list->phase]->longest(column, list->letter) / width_))
                set_prices(*list, column);
        }
    }

    // The same for the start's newest letter, in all its columns at once.
    void price_start(size_t first, size_t end) {
        if (first >= end) return;
        const size_t shapes = first_.shapes, known = std::min(first_.goal.size() + 1, end + first_.farthest()) - first;
        const size_t stride = known + BATCH;
        vector<Byte> after(shapes * stride, first_.ceiling), costs = after;
        for (size_t at = 0; at < known; at++) {
            const Byte* const prices = start_->rest->at(first + at);
            for (size_t shape = 0; prices && shape < shapes; shape++) after[shape * stride + at] = prices[shape];
        }
        for (size_t shape = 0; shape < shapes; shape++)
            meter_.tick(first_.prepend(start_->letter, shape, first, end - first, after.data(), stride, &costs[shape * stride]));
        start_->prices.reserve(end - first);
        for (size_t at = 0; at < end - first; at++) {
            Byte* const prices = allocate();
            for (size_t shape = 0; shape < shapes; shape++) prices[shape] = costs[shape * stride + at];
            start_->set(first + at, prices);
        }
    }

    void set_prices(Unread& unread, size_t column) {
        Byte* costs = allocate();
        for (size_t shape = 0; shape < first_.shapes; shape++) {
            const Span row = tables_[unread.phase]->row(column, unread.letter, shape);
            if (row.size) costs[shape] = cheapest(row, *unread.rest, column);
        }
        unread.set(column, costs);
    }

    Byte cheapest(Span row, const Unread& rest, size_t column) {
        Byte best = first_.ceiling;
        meter_.tick(8 + row.size / CHUNK);
        for (size_t at = 0, size; at < row.size; at += size) {
            const Byte* prices = rest.at(column++);
            size = width_;
            if (!prices) continue;
            // Columns whose prices adjoin in memory are read in one go.
            while (at + size < row.size && rest.at(column) == prices + size) size += width_, column++;
            best = Span{row.costs + at, size}.cheapest(prices, best);
        }
        return best;
    }

    // A column of prices, all at the ceiling.
    Byte* allocate() {
        meter_.tick(first_.shapes);
        if (free_ < width_) blocks_.emplace_back(free_ = std::max<size_t>(width_, 1 << 14), first_.ceiling);
        return &blocks_.back()[blocks_.back().size() - std::exchange(free_, free_ - width_)];
    }

    const vector<std::shared_ptr<Table>> tables_;
    const Table& first_;
    const size_t width_;
    Meter meter_;
    std::deque<Pending> pendings_;
    std::deque<Unread> unreads_;
    Pending* const empty_;
    Unread* start_;
    vector<std::pair<Unread*, size_t>> wanted_;
    std::deque<vector<Byte>> blocks_;
    Uses uses_;
    vector<std::int64_t> rule_prices_;
    size_t free_ = 0;
};

inline void bind(py::module_& module) {
    using Tables = vector<std::shared_ptr<Table>>;
    using Reserve = std::function<void(size_t)>;
    py::class_<Table, std::shared_ptr<Table>>(module, "Table")
        .def(py::init<const Setting&, const Steps&, const Tables&, Reserve>());
    py::class_<Sweeper>(module, "Sweeper")
        .def(py::init<Tables, const Numerals&, const Limits&, Reserve>())
        .def("estimate", &Sweeper::estimate)
        .def("finishes", &Sweeper::finishes);
}

}  // namespace checker::machine
