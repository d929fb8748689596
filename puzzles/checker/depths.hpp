// The compiled twin of `_PlainBall` in depths.py. It shares no code with the search that it checks.
// A letter is a byte, and so is the count of a tracked rule.
#pragma once

#include <pybind11/functional.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <algorithm>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

namespace depths {

namespace py = pybind11;

using std::size_t;
using std::string;
using std::string_view;
using Counts = std::vector<std::uint8_t>;
using Rule = std::tuple<string, string, string, std::optional<size_t>>;  // Kind, sides, its count.

constexpr size_t BLOCK_BYTES = 1 << 16, WORK_PER_LOOK = 1 << 15;

// In memory, its counts follow it, and then its letters.
struct State {
    State* next;  // In its bucket.
    std::uint32_t hash, size;

    const std::uint8_t* counts() const { return reinterpret_cast<const std::uint8_t*>(this + 1); }
    string_view letters(size_t tracked) const {
        return {reinterpret_cast<const char*>(this + 1) + tracked, size};
    }
};

class Ball {
public:
    Ball(const string& origin, std::vector<Rule> rules, Counts most, bool forward, bool first_only,
         std::function<void(size_t)> reserve)
        : rules_(std::move(rules)), most_(std::move(most)), forward_(forward),
          first_only_(first_only), reserve_(std::move(reserve)) {
        add(origin, hash_of(origin), Counts(most_.size()));
    }

    size_t frontier() const { return layer_.size(); }

    bool grow(Ball& other, bool keep) {
        std::deque<const State*> previous;
        previous.swap(layer_);
        Counts counts, spare(most_.size());
        bool apart = true;
        for (; apart && !previous.empty(); previous.pop_front()) {
            const State* state = previous.front();
            for (const Rule& rule : rules_) {
                counts.assign(state->counts(), state->counts() + most_.size());
                if (auto slot = std::get<3>(rule)) {
                    if (counts.at(*slot) >= most_[*slot]) continue;
                    counts[*slot]++;
                }
                for_each_neighbour(rule, state->letters(most_.size()), [&](const string& letters) {
                    const std::uint32_t hash = hash_of(letters);
                    if (keep && holds(letters, hash, counts)) return;  // That one was tested.
                    for (size_t i = 0; i < most_.size(); i++) spare[i] = most_[i] - counts[i];
                    if (other.holds(letters, hash, spare)) apart = false;
                    if (keep) add(letters, hash, counts);
                });
            }
        }
        return apart;
    }

private:
    static std::uint32_t hash_of(string_view letters) {
        return std::uint32_t(std::hash<string_view>()(letters));
    }

    template <class Visit>
    void for_each_neighbour(const Rule& rule, string_view letters, Visit visit) {
        const auto& [kind, left, right, slot] = rule;
        tick(1 + letters.size() / 16);
        if (kind != string_view("rewrite")) {  // Reversals and swaps undo themselves.
            made_ = letters;
            if (kind == string_view("reverse")) std::reverse(made_.begin(), made_.end());
            else for (char& c : made_) c = c == left[0] ? right[0] : c == right[0] ? left[0] : c;
            return visit(made_);
        }
        const string &taken = forward_ ? left : right, &given = forward_ ? right : left;
        for (size_t at = letters.find(taken); at != string::npos; at = letters.find(taken, at + 1)) {
            made_.assign(letters, 0, at).append(given).append(letters, at + taken.size());
            tick(1 + made_.size() / 16);
            if (!first_only_ || forward_ || made_.find(left) == at) visit(made_);
            if (first_only_ && forward_) return;
        }
    }

    // Whether it holds a state with these letters, and with counts of at most `most`.
    bool holds(string_view letters, std::uint32_t hash, const Counts& most) {
        for (const State* state = buckets_[hash & (buckets_.size() - 1)]; state; state = state->next) {
            tick(1);
            if (state->hash == hash &&
                std::equal(most.begin(), most.end(), state->counts(), std::greater_equal<>()) &&
                state->letters(most.size()) == letters)
                return true;
        }
        return false;
    }

    void add(string_view letters, std::uint32_t hash, const Counts& counts) {
        if (letters.size() > UINT32_MAX) throw std::bad_alloc();
        if (++states_ > buckets_.size()) double_buckets();
        char* room = allocate(sizeof(State) + counts.size() + letters.size());
        State* state = new (room) State{nullptr, hash, std::uint32_t(letters.size())};
        room = std::copy(counts.begin(), counts.end(), room + sizeof(State));
        std::copy(letters.begin(), letters.end(), room);
        link(state);
        layer_.push_back(state);
    }

    void link(State* state) {
        state->next = std::exchange(buckets_[state->hash & (buckets_.size() - 1)], state);
    }

    void double_buckets() {
        reserve_(2 * buckets_.size() * sizeof(State*));
        for (State* state : std::exchange(buckets_, std::vector<State*>(2 * buckets_.size()))) {
            while (state) link(std::exchange(state, state->next));
        }
    }

    char* allocate(size_t bytes) {
        bytes += -bytes % alignof(State);
        if (bytes > free_bytes_) {
            free_bytes_ = std::max(bytes, BLOCK_BYTES);
            blocks_.push_back(std::unique_ptr<char[]>(new char[free_bytes_]));
        }
        return blocks_.back().get() + (free_bytes_ -= bytes);
    }

    // The meter looks at the clock and at the process's memory, and may throw.
    void tick(size_t work) {
        if ((work_ += work) >= WORK_PER_LOOK) work_ = 0, reserve_(0);
    }

    const std::vector<Rule> rules_;
    const Counts most_;
    const bool forward_, first_only_;
    const std::function<void(size_t)> reserve_;
    std::vector<std::unique_ptr<char[]>> blocks_;
    std::vector<State*> buckets_ = std::vector<State*>(1024);
    std::deque<const State*> layer_;
    string made_;
    size_t states_ = 0, free_bytes_ = 0, work_ = 0;
};

inline void bind(py::module_& module) {
    py::class_<Ball>(module, "Ball")
        .def(py::init<const string&, std::vector<Rule>, Counts, bool, bool, std::function<void(size_t)>>())
        .def_property_readonly("frontier", &Ball::frontier)
        .def("grow", &Ball::grow, py::arg("other"), py::arg("keep"));
}

}  // namespace depths
