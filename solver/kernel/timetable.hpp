// In which order the moves of a sweep can be made, if each must take the last match of its rule.
// engines/sweep/beam.py says how it works. It proves nothing.
#pragma once

#include <bitset>
#include <optional>

#include "estimate.hpp"

class Timetable {
  public:
    static constexpr size_t MOST_MOVES = 128;
    // The left sides whose matches matter, and for each rule the number of its own. If time runs
    // `backwards`, a move writes its left side.
    struct Matches {
        std::vector<Word> sides;
        std::vector<uint32_t> of_rule;
        bool backwards;
    };
    uint64_t sides_used = 0;  // A bit for each, round and round.
    uint32_t rigidity = 0;    // The pairs of moves that have had to be put in order.

    size_t choices() const { return open.size(); }
    size_t size() const { return steps.size(); }
    size_t bytes() const { return sizeof(*this) + size() * sizeof(Step) + (row.size() + past.size()) * sizeof(Piece) + open.size() * sizeof(Clash); }
    size_t uses(uint32_t rule) const { return std::count_if(steps.begin(), steps.end(), [&](auto& step) { return step.rule == rule; }); }

    // Take in the start as far as the letter that follows `pending` others.
    void read(const Word& start, size_t pending) {
        for (; row.size() <= pending; taken++) row.push_back({taken * WIDTH, (taken + 1) * WIDTH, start[taken], NOBODY, NOBODY});
    }

    // Each of these says whether an order is still in sight.
    bool commit(const Matches& matches) {
        const Piece piece = row.front();
        row.erase(row.begin());
        if (!retire(matches, piece) || !propagate()) return false;
        forget_before(matches, piece.to);
        return true;
    }

    bool rewrite(const Matches& matches, const Phase::Rewrite& rewrite, size_t at) {
        const uint8_t move = uint8_t(size());
        const uint64_t from = row[at].from, to = row[at + rewrite.left.size() - 1].to, count = rewrite.right.size();
        steps.push_back({rewrite.rule, matches.of_rule[rewrite.rule], from, {}, {}});
        sides_used |= uint64_t(1) << steps.back().side % 64;
        for (size_t i = 0; i < rewrite.left.size(); i++)
            if (row[at + i].birth != NOBODY) put_before(row[at + i].birth, move);
        for (size_t i = 0; i < rewrite.left.size(); i++) {
            row[at + i].death = move;
            if (!retire(matches, row[at + i])) return false;
        }
        row.erase(row.begin() + at, row.begin() + at + rewrite.left.size());
        for (uint64_t i = 0; i < count; i++)
            row.insert(row.begin() + at + i, {from + (to - from) * i / count, from + (to - from) * (i + 1) / count, rewrite.right[i], move, NOBODY});
        return propagate();
    }

    // The rules in an order that avoids every clash, if so many guesses find one.
    std::optional<std::vector<uint32_t>> arranged(size_t& guesses) const {
        if (open.empty()) {
            std::vector<Step> sorted = steps;
            std::stable_sort(sorted.begin(), sorted.end(), [](auto& one, auto& other) { return one.before.count() < other.before.count(); });
            std::vector<uint32_t> rules;
            for (auto& step : sorted) rules.push_back(step.rule);
            return rules;
        }
        const Ways ways = ways_out(open.back());
        for (size_t way = 0; way < ways.count && guesses; way++) {
            guesses--;
            Timetable guess = *this;
            guess.put_before(ways.pairs[way].first, ways.pairs[way].second);
            if (auto rules = guess.propagate() ? guess.arranged(guesses) : std::nullopt) return rules;
        }
        return {};
    }

  private:
    static constexpr uint8_t NOBODY = UINT8_MAX;
    static constexpr uint64_t WIDTH = uint64_t(1) << 40;
    static constexpr size_t MOST_NAMED = 4;  // Leaving out a birth or a death only loses orders.
    using Moves = std::bitset<MOST_MOVES>;
    using Named = std::array<uint8_t, MOST_NAMED>;
    // A letter from its birth to its death. A right side shares out the stretch that its left side
    // had, so the pieces that live at one time lie end to end.
    struct Piece { uint64_t from, to; uint32_t letter; uint8_t birth, death; };
    struct Step { uint32_t rule, side; uint64_t from; Moves before, after; };
    // A match beyond a move. The move must come before one of its births, or after one of its deaths.
    struct Clash { uint8_t move; Named births, deaths; };
    struct Ways {
        std::array<std::pair<uint8_t, uint8_t>, 2 * MOST_NAMED> pairs;
        size_t count = 0;
    };

    std::vector<Step> steps;
    std::vector<Piece> row, past;  // Those that are pending or unread, and those whose end is known.
    std::vector<Clash> open;
    uint64_t taken = 0;

    bool precedes(uint8_t one, uint8_t other) const { return one != NOBODY && other != NOBODY && steps[one].after[other]; }

    void put_before(uint8_t earlier, uint8_t later) {
        const Moves lower = Moves(steps[earlier].before).set(earlier), upper = Moves(steps[later].after).set(later);
        for (size_t move = 0; move < size(); move++) {
            if (lower[move]) steps[move].after |= upper;
            if (upper[move]) steps[move].before |= lower;
        }
    }

    // A match is noted when the last of its pieces retires. Later moves before it descend from its death.
    bool retire(const Matches& matches, const Piece& piece) {
        past.push_back(piece);
        Clash match{};
        match.births.fill(NOBODY), match.deaths.fill(NOBODY);
        for (uint32_t side = 0; side < matches.sides.size(); side++) {
            for (size_t at = 0; sides_used >> side % 64 & 1 && at < matches.sides[side].size(); at++)
                if (matches.sides[side][at] == piece.letter && !extend(matches, side, at, at + 1, piece.from, piece.to, joined(match, piece))) return false;
        }
        return true;
    }

    static Clash joined(Clash match, const Piece& piece) {
        for (auto [named, move] : {std::pair{&match.births, piece.birth}, std::pair{&match.deaths, piece.death}}) {
            auto place = std::find_if(named->begin(), named->end(), [move = move](uint8_t other) { return other == move || other == NOBODY; });
            if (place != named->end()) *place = move;
        }
        return match;
    }

    // Note each match of the side whose letters from `first` to `end` are these.
    bool extend(const Matches& matches, uint32_t side, size_t first, size_t end, uint64_t from, uint64_t to, Clash match) {
        for (uint8_t death : match.deaths)
            for (uint8_t birth : match.births)
                if (death != NOBODY && (death == birth || precedes(death, birth))) return true;
        const Word& letters = matches.sides[side];
        if (!first && end == letters.size()) return note(matches, side, from, match);
        for (const Piece& piece : past) {
            if (first ? piece.to != from || piece.letter != letters[first - 1] : piece.from != to || piece.letter != letters[end]) continue;
            if (!extend(matches, side, first - !!first, end + !first, std::min(from, piece.from), std::max(to, piece.to), joined(match, piece))) return false;
        }
        return true;
    }

    bool note(const Matches& matches, uint32_t side, uint64_t from, Clash clash) {
        const Named& own = matches.backwards ? clash.deaths : clash.births;
        for (clash.move = 0; clash.move < size(); clash.move++) {
            if (steps[clash.move].side != side || steps[clash.move].from >= from || is_avoided(clash)) continue;
            if (std::count(own.begin(), own.end(), clash.move)) continue;
            if (!ways_out(clash).count) return false;
            open.push_back(clash);
        }
        return true;
    }

    bool is_avoided(const Clash& clash) const {
        for (size_t i = 0; i < MOST_NAMED; i++)
            if (precedes(clash.move, clash.births[i]) || precedes(clash.deaths[i], clash.move)) return true;
        return false;
    }

    // Only the last births and the first deaths count, since the others would ask for more.
    Ways ways_out(const Clash& clash) const {
        Ways ways;
        for (uint8_t birth : clash.births) {
            if (birth == NOBODY || birth == clash.move || precedes(birth, clash.move)) continue;
            if (std::none_of(clash.births.begin(), clash.births.end(), [&](uint8_t other) { return precedes(birth, other); }))
                ways.pairs[ways.count++] = {clash.move, birth};
        }
        for (uint8_t death : clash.deaths) {
            if (death == NOBODY || death == clash.move || precedes(clash.move, death)) continue;
            if (std::none_of(clash.deaths.begin(), clash.deaths.end(), [&](uint8_t other) { return precedes(other, death); }))
                ways.pairs[ways.count++] = {death, clash.move};
        }
        return ways;
    }

    // Take each way out that is the only one.
    bool propagate() {
        for (size_t at = 0; at < open.size();) {
            const bool is_over = is_avoided(open[at]);
            const Ways ways = is_over ? Ways{} : ways_out(open[at]);
            if (!is_over && !ways.count) return false;
            if (ways.count > 1) {
                at++;
                continue;
            }
            open[at] = open.back(), open.pop_back();
            if (!is_over) put_before(ways.pairs[0].first, ways.pairs[0].second), rigidity++, at = 0;
        }
        return true;
    }

    // Keep the pieces that can still share a match with one beyond the place.
    void forget_before(const Matches& matches, uint64_t place) {
        size_t longest = 0;
        for (auto& side : matches.sides) longest = std::max(longest, side.size());
        uint64_t nearest = UINT64_MAX;
        for (size_t letters = 1; letters < longest; letters++) {
            nearest = place;
            for (const Piece& piece : past)
                if (piece.to >= nearest) place = std::min(place, piece.from);
        }
        past.erase(std::remove_if(past.begin(), past.end(), [&](auto& piece) { return piece.to < nearest; }), past.end());
    }
};
