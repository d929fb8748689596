// What the best-first searches share: the strings that they have met, and the rewrites of one string.
// A letter is a byte.
#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <new>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

using Move = std::pair<uint32_t, uint32_t>;                      // A rule's number, and a position.
using Rewrite = std::tuple<uint32_t, std::string, std::string>;  // A rule's number, and its sides.
using RuleLimits = std::vector<std::optional<uint16_t>>;         // By the rules' numbers.
using Turn = std::tuple<uint32_t, bool, uint8_t, uint8_t>;       // A rule, whether it reverses, and what it swaps.

inline void make_turn(std::string_view word, const Turn& turn, std::string& made) {
    const auto [rule, reverses, one, other] = turn;
    made = word;
    if (reverses) std::reverse(made.begin(), made.end());
    for (char& letter : made) letter = uint8_t(letter) == one ? char(other) : uint8_t(letter) == other ? char(one) : letter;
}

struct Matching {
    bool anywhere;
    bool undoes;  // Then the sides come exchanged, and it is the new one that must be the first match.
    bool from_right = false;

    // Call `take` with each position at which the rewrite may be made.
    template <class Take>
    void places(std::string_view word, const Rewrite& rewrite, Take take) const {
        const std::string &old = std::get<1>(rewrite), &fresh = std::get<2>(rewrite);
        if (!anywhere && !undoes) {
            if (size_t at = first(word, old); at != word.npos) take(at);
            return;
        }
        // A match that the rewrite leaves whole must come after it. `is_first` sees to the others.
        const size_t kept = anywhere || fresh.empty() ? word.npos : first(word, fresh);
        for (size_t at = word.find(old); at != word.npos; at = word.find(old, at + 1))
            if (kept == word.npos || (from_right ? kept < at + old.size() : at < kept + fresh.size())) take(at);
    }

    // Sets `made` to the string after the rewrite. Says whether the move is allowed.
    bool make(std::string_view word, const Rewrite& rewrite, size_t at, std::string& made) const {
        const std::string &old = std::get<1>(rewrite), &fresh = std::get<2>(rewrite);
        made.assign(word.substr(0, at)).append(fresh).append(word.substr(at + old.size()));
        return anywhere || !undoes || first(made, fresh) == at;
    }

    size_t first(std::string_view word, std::string_view side) const { return from_right ? word.rfind(side) : word.find(side); }
};

// A state is a string with the uses of each limited rule, and the move that led to it. It is *beaten*
// by one of its group with the same letters, no more moves and no more uses, since that one can go on
// in every way that it can.
class States {
  public:
    static constexpr uint32_t NO_STATE = UINT32_MAX;
    struct State {
        uint32_t parent;
        Move move;
        uint32_t moves;
        uint16_t group;
        bool is_beaten = false;
        uint32_t size = 0;
        const char* text = nullptr;
    };

    explicit States(const RuleLimits& all = {}) {
        for (auto limit : all) {
            slots.push_back(limit ? limits.size() : SIZE_MAX);
            if (limit) limits.push_back(*limit);
        }
        used.resize(limits.size());
    }

    const State& operator[](uint32_t number) const { return states[number]; }
    std::string_view letters(uint32_t number) const { return {states[number].text, states[number].size}; }
    size_t size() const { return states.size(); }
    size_t bytes() const { return states.size() * sizeof(State) + text_bytes + 2 * uses.capacity() + 3 * table.size() * sizeof(Slot) / 2; }

    // The next state has the uses of `parent` and one more of the rule. Says whether the limit allows that.
    bool spend(uint32_t parent, uint32_t rule) {
        spend_as(parent);
        return slots[rule] == SIZE_MAX || used[slots[rule]]++ < limits[slots[rule]];
    }
    void spend_as(uint32_t number) { std::copy_n(uses_of(number), used.size(), used.begin()); }
    void spend_nothing() { std::fill(used.begin(), used.end(), 0); }
    int uses_left(size_t rule) const { return limits.at(slots.at(rule)) - used[slots[rule]]; }

    // Whether two states keep the limits together.
    bool fit(uint32_t one, uint32_t other) const {
        for (size_t slot = 0; slot < limits.size(); slot++)
            if (uses_of(one)[slot] + uses_of(other)[slot] > limits[slot]) return false;
        return true;
    }

    template <class Take>
    void each_with(std::string_view word, uint16_t group, Take take) const {
        const uint32_t hash = hash_of(word, group);
        const size_t mask = table.size() - 1;
        for (size_t at = hash & mask; table[at].state != NO_STATE; at = (at + 1) & mask) {
            const uint32_t number = table[at].state;
            if (table[at].hash == hash && states[number].group == group && letters(number) == word) take(number);
        }
    }

    // Whether a state beats the next one. It marks those that the next one beats.
    bool has_rival(const State& next, std::string_view word) {
        auto no_more = [&](const uint16_t* one, const uint16_t* other) {
            return std::equal(one, one + used.size(), other, std::less_equal<>());
        };
        bool found = false;
        each_with(word, next.group, [&](uint32_t number) {
            State& rival = states[number];
            if (rival.moves <= next.moves && no_more(uses_of(number), used.data())) found = true;
            else if (next.moves <= rival.moves && no_more(used.data(), uses_of(number))) rival.is_beaten = true;
        });
        return found;
    }

    uint32_t add(State state, std::string_view word) {
        if (states.size() >= NO_STATE / 2 || word.size() >= UINT32_MAX) throw std::bad_alloc();
        if (texts.empty() || texts.back().size() + word.size() > texts.back().capacity()) {
            texts.emplace_back().reserve(std::max(BLOCK, word.size()));
            text_bytes += texts.back().capacity();
        }
        state.text = texts.back().data() + texts.back().size(), state.size = uint32_t(word.size());
        texts.back() += word;
        if (2 * states.size() >= table.size()) {
            for (Slot slot : std::exchange(table, std::vector<Slot>(2 * table.size())))
                if (slot.state != NO_STATE) enter(slot);
        }
        enter({hash_of(word, state.group), uint32_t(states.size())});
        states.push_back(state), uses.insert(uses.end(), used.begin(), used.end());
        return uint32_t(states.size() - 1);
    }

    // The state and its ancestors, but for the first, which no move led to.
    std::vector<uint32_t> ancestry(uint32_t number) const {
        std::vector<uint32_t> found;
        for (; states[number].parent != NO_STATE; number = states[number].parent) found.push_back(number);
        return found;
    }

  private:
    struct Slot { uint32_t hash = 0, state = NO_STATE; };
    static constexpr size_t BLOCK = 1 << 16;

    std::vector<size_t> slots;  // Where each rule's uses are counted.
    std::vector<uint16_t> limits, uses, used;
    std::deque<State> states;
    std::deque<std::string> texts;
    std::vector<Slot> table = std::vector<Slot>(64);
    size_t text_bytes = 0;

    const uint16_t* uses_of(uint32_t number) const { return uses.data() + number * limits.size(); }

    static uint32_t hash_of(std::string_view word, uint16_t group) {
        return uint32_t(std::hash<std::string_view>()(word)) + group * 0x9E3779B9u;
    }

    void enter(Slot slot) {
        size_t mask = table.size() - 1, at = slot.hash & mask;
        while (table[at].state != NO_STATE) at = (at + 1) & mask;
        table[at] = slot;
    }
};
