// The tests and the search of potentials.py. They share no code with the search that they check.
// A letter is a byte from 1 up, and a blank is 0.
#pragma once

#include <pybind11/functional.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "costs.hpp"

namespace checker::potentials {

namespace py = pybind11;

using std::string;
using Numbers = vector<std::int16_t>;
using Potential = std::tuple<Numbers, Numbers, std::int16_t>;  // Its weights, prices and rate.
using Rule = std::tuple<size_t, string, string>;               // A number, and two sides.
using Frame = std::pair<bool, string>;                         // Whether it mirrors, and what each byte becomes.
using Room = std::u16string;                                   // The uses that are left, of each rule with a limit.

inline void show(const Frame& frame, const string& word, string& image) {
    image = word;
    if (frame.first) std::reverse(image.begin(), image.end());
    for (char& letter : image) letter = frame.second.at(Byte(letter));
}

// A few potentials, side by side.
class Block {
public:
    static constexpr size_t SIZE = 16;
    using Sums = std::array<std::int64_t, SIZE>;

    Block(const vector<Potential>& all, size_t first, size_t base, size_t span, const string& goal)
        : base_(base), span_(span), weights_(std::get<0>(all[first]).size()), prices_(std::get<1>(all[first]).size()) {
        for (size_t lane = 0; lane < SIZE && first + lane < all.size(); lane++) {
            const auto& [weights, prices, rate] = all[first + lane];
            for (size_t piece = 0; piece < weights_.size(); piece++) weights_[piece][lane] = weights.at(piece);
            for (size_t rule = 0; rule < prices_.size(); rule++) prices_[rule][lane] = prices.at(rule);
            rates_[lane] = rate;
        }
        goal_ = weigh(goal);
    }

    bool allows(size_t rule, const string& before, const string& after) const {
        const Sums old = weigh(before), now = weigh(after);
        for (size_t lane = 0; lane < SIZE; lane++)
            if (old[lane] - now[lane] > rates_[lane] + prices_.at(rule)[lane]) return false;
        return true;
    }

    bool rules_out(const string& word, const vector<size_t>& limited, const Room& room, size_t moves) const {
        Sums sums = weigh(word);
        for (size_t slot = 0; slot < limited.size(); slot++)
            for (size_t lane = 0; lane < SIZE; lane++) sums[lane] -= prices_.at(limited[slot])[lane] * room[slot];
        for (size_t lane = 0; lane < SIZE; lane++)
            if (sums[lane] - goal_[lane] > rates_[lane] * std::int64_t(moves)) return true;
        return false;
    }

private:
    using Row = std::array<std::int32_t, SIZE>;
    static constexpr size_t STRETCH = 1 << 15;  // So many weights add up within a Row.

    Sums weigh(const string& word) const {
        Sums sums{};
        const size_t end = word.size() + span_ - 1, top = weights_.size() / base_;
        auto letter = [&](size_t at) { return at < word.size() ? size_t(Byte(word[at])) : 0; };
        for (size_t at = 0, context = 0; at < end;) {
            Row part{};
            for (const size_t stop = std::min(end, at + STRETCH); at < stop; at++) {
                const size_t piece = context * base_ + letter(at);
                const Row& row = weights_.at(piece);
                for (size_t lane = 0; lane < SIZE; lane++) part[lane] += row[lane];
                context = piece - top * letter(at + 1 - span_);  // Before the word, the place wraps round.
            }
            for (size_t lane = 0; lane < SIZE; lane++) sums[lane] += part[lane];
        }
        return sums;
    }

    size_t base_, span_;
    vector<Row> weights_;
    vector<Sums> prices_;
    Sums rates_{}, goal_;
};

// States in the order of their finding, each with a room of the same size.
class Seen {
public:
    explicit Seen(size_t room_size) : width_(room_size) {}

    size_t size() const { return ends_.size() - 1; }
    std::string_view word(size_t state) const { return {words_.data() + ends_[state], ends_[state + 1] - ends_[state]}; }
    std::u16string_view room(size_t state) const { return {rooms_.data() + state * width_, width_}; }

    bool covers(const string& letters, const Room& left, Meter& meter) const {
        const std::uint32_t hash = hash_of(letters);
        for (size_t at = hash & (slots_.size() - 1); slots_[at].state != FREE; at = (at + 1) & (slots_.size() - 1)) {
            meter.tick(8 + width_);
            const auto [other, state] = slots_[at];
            if (other == hash && word(state) == letters && std::equal(left.begin(), left.end(), room(state).begin(), std::less_equal<>())) return true;
        }
        return false;
    }

    void add(const string& letters, const Room& left) {
        if (size() >= FREE / 2) throw std::bad_alloc();
        if (2 * size() >= slots_.size())
            for (Slot slot : std::exchange(slots_, vector<Slot>(2 * slots_.size())))
                if (slot.state != FREE) enter(slot);
        enter({hash_of(letters), std::uint32_t(size())});
        words_ += letters, rooms_ += left, ends_.push_back(words_.size());
    }

private:
    static constexpr std::uint32_t FREE = UINT32_MAX;
    struct Slot { std::uint32_t hash = 0, state = FREE; };

    static std::uint32_t hash_of(const string& letters) { return std::uint32_t(std::hash<string>()(letters)); }

    void enter(Slot slot) {
        size_t at = slot.hash & (slots_.size() - 1);
        while (slots_[at].state != FREE) at = (at + 1) & (slots_.size() - 1);
        slots_[at] = slot;
    }

    const size_t width_;
    string words_;
    Room rooms_;
    vector<size_t> ends_{0};
    vector<Slot> slots_ = vector<Slot>(16);
};

class Pruning {
public:
    Pruning(const vector<Potential>& all, size_t base, size_t span, const string& goal, std::function<void(size_t)> reserve)
        : meter_{reserve}, base_(base), span_(span), goal_(goal) {
        for (size_t first = 0; first < all.size(); first += Block::SIZE) blocks_.emplace_back(all, first, base, span, goal);
    }

    // Fewer than `span` - 1 neighbours on a side stand for the end of the string.
    bool allows(const Rule& rewrite) {
        const auto& [rule, left, right] = rewrite;
        vector<string> neighbours{""};
        for (size_t at = 0; neighbours[at].size() + 1 < span_; at++)
            for (size_t letter = 1; letter < base_; letter++) neighbours.push_back(neighbours[at] + char(letter));
        for (const string& before : neighbours) {
            for (const string& after : neighbours) {
                const string old = before + left + after, now = before + right + after;
                meter_.tick((1 + blocks_.size()) * (16 + old.size() + now.size()));
                for (const Block& block : blocks_)
                    if (!block.allows(rule, old, now)) return false;
            }
        }
        return true;
    }

    // Whether the search runs out, before the goal and any string of more than `longest` letters.
    // Without a bound, all rates must be 0.
    bool runs_out(const string& start, const vector<Rule>& rewrites, const vector<std::pair<size_t, Frame>>& turns, const vector<Frame>& frames,
                  const std::map<size_t, std::uint16_t>& limits, bool first_only, std::optional<size_t> bound, size_t longest) {
        vector<size_t> limited;
        Room room;
        for (auto [rule, limit] : limits) limited.push_back(rule), room += limit;
        Seen seen(room.size());
        string word, image, after;

        auto visit = [&](const string& letters, size_t moves) {
            meter_.tick(64 + room.size() + letters.size() * (1 + frames.size() * blocks_.size()));
            if (seen.covers(letters, room, meter_)) return;
            auto rules_out = [&](const Block& block) { return block.rules_out(image, limited, room, bound ? *bound - 1 - moves : 0); };
            for (const Frame& frame : frames) {
                show(frame, letters, image);
                if (std::none_of(blocks_.begin(), blocks_.end(), rules_out)) return seen.add(letters, room);
            }
        };
        visit(start, 0);
        for (size_t moves = 1, state = 0; state < seen.size(); moves++) {
            for (const size_t end = seen.size(); state < end; state++) {
                word = seen.word(state);
                if (word == goal_ || word.size() > longest) return false;
                if (moves == bound) continue;
                auto may_use = [&](size_t rule) {
                    const size_t slot = std::lower_bound(limited.begin(), limited.end(), rule) - limited.begin();
                    room = seen.room(state), meter_.tick(4 + room.size() + word.size());
                    return slot == limited.size() || limited[slot] != rule || room[slot]-- > 0;
                };
                for (const auto& [rule, frame] : turns)
                    if (may_use(rule)) show(frame, word, after), visit(after, moves);
                for (const auto& [rule, left, right] : rewrites) {
                    if (!may_use(rule)) continue;
                    for (size_t at = word.find(left); at != string::npos; at = first_only ? string::npos : word.find(left, at + 1))
                        visit((after = word).replace(at, left.size(), right), moves);
                }
            }
        }
        return true;
    }

private:
    Meter meter_;
    const size_t base_, span_;
    const string goal_;
    vector<Block> blocks_;
};

inline void bind(py::module_& module) {
    py::class_<Pruning>(module, "Pruning")
        .def(py::init<const vector<Potential>&, size_t, size_t, const string&, std::function<void(size_t)>>())
        .def("allows", &Pruning::allows)
        .def("runs_out", &Pruning::runs_out);
}

}  // namespace checker::potentials
