// A* over the states of the sweep. engines/sweep says what the machine, its phases, shapes and
// columns are. Each pruning rule has its reason beside it. Work is in units of about 10 ns.
#pragma once

#include <array>
#include <new>
#include <optional>

#include "estimate.hpp"

constexpr uint32_t NONE = UINT32_MAX;
using Estimates = std::vector<std::shared_ptr<Estimate>>;

// The estimate charges prices on top of half moves, but the uses that are left can have cost only
// `credit`. What remains is a lower bound on twice the moves.
inline uint32_t whole_moves(uint32_t halves, uint32_t credit) { return (halves - std::min(halves, credit) + 1) / 2; }

// A hash table from three numbers to one.
class Directory {
  public:
    using Key = std::array<uint32_t, 3>;

    // The key's value, which is NONE if it is new. The caller must then set it.
    uint32_t& operator[](Key key) {
        if (10 * count >= 7 * slots.size()) grow();
        Slot& slot = find(key);
        if (slot.value == NONE) slot.key = key, count++;
        return slot.value;
    }
    size_t bytes() const { return 3 * slots.size() * sizeof(Slot) / 2; }

  private:
    struct Slot { Key key{}; uint32_t value = NONE; };
    std::vector<Slot> slots;
    size_t count = 0;

    Slot& find(Key key) {
        uint64_t hash = (uint64_t(key[0]) << 32 | key[1]) * 0x9E3779B97F4A7C15;
        hash = ((hash ^ hash >> 29) + key[2]) * 0xBF58476D1CE4E5B9;
        for (size_t at = hash >> 32;; at++) {
            Slot& slot = slots[at & (slots.size() - 1)];
            if (slot.value == NONE || (slot.key[0] == key[0] && slot.key[1] == key[1] && slot.key[2] == key[2]))
                return slot;
        }
    }
    void grow() {
        std::vector<Slot> old(std::max<size_t>(16, 2 * slots.size()));
        old.swap(slots);
        for (Slot& slot : old) if (slot.value != NONE) find(slot.key) = slot;
    }
};

// Unread letters, as shared lists, each with the cost of finishing from the states near the head.
// Finishing from a state costs at least `base + costs[(column - first) * shapes + shape]`. Costs are
// computed when a column is first asked for. Each letter knows the phase that wrote it.
class Unread {
  public:
    struct List {
        uint32_t letter, phase, rest, base;  // `base` is added to every cost.
        uint32_t first = 0, end = 0;         // The columns that have costs so far.
        std::vector<Cost> costs = {};
    };
    std::vector<List> lists;  // The first ones are the ends of the start, by length.
    size_t work = 0;

    Unread(Estimates estimates, Word word)
        : phases(estimates), start(word), shapes(phases[0]->shapes), ceiling(phases[0]->ceiling),
          columns(uint32_t(phases[0]->goal.size() + 1)) {
        lists.push_back({NONE, 0, NONE, 0, columns - 1, columns, std::vector<Cost>(shapes + LANES, ceiling)});
        lists[0].costs[0] = 0;
    }

    bool has_start() const { return lists.size() > start.size(); }

    // Take one more letter of the start. The head meets it within `reach` columns of its place: the
    // moves that are asked about cannot shift it further. So other columns may keep the ceiling.
    void lengthen_start() {
        uint32_t rest = uint32_t(lists.size() - 1);
        size_t place = start.size() - lists.size(), reach = phases[0]->reach;
        uint32_t first = uint32_t(std::min<size_t>(columns - 1, place - std::min(place, reach)));
        uint32_t end = uint32_t(std::min<size_t>(columns, place + reach + 1));
        List& list = lists[prepend(start[place], 0, rest)];
        widen(lists[rest], first, uint32_t(std::min<size_t>(columns, end + phases[0]->spans() - 1)), false);
        widen(list, first, end, false);
        const Cost* after = &lists[rest].costs[(first - lists[rest].first) * shapes];
        widely([&] { work += phases[0]->prepend(list.letter, first, end, after, list.costs.data()); });
        // Every way to finish pays the least cost, so it can be added afterwards. It moves into the
        // base, and the ceiling holds only for the differences.
        const Cost least = least_of({list.costs.data(), list.costs.size()});
        std::for_each(list.costs.begin(), list.costs.end() - LANES, [least](Cost& cost) { cost = Cost(cost - least); });
        list.base += least;
    }

    uint32_t prepend(uint32_t letter, uint32_t phase, uint32_t rest) {
        uint32_t& list = index[{letter, phase, rest}];
        if (list == NONE) {
            list = uint32_t(lists.size());
            lists.push_back({letter, phase, rest, lists[rest].base});
        }
        return list;
    }

    // The costs of a list from column `first` on, for `count` columns.
    const Cost* costs(uint32_t number, uint32_t first, size_t count) {
        uint32_t end = uint32_t(std::min<size_t>(columns, first + count));
        for (uint32_t at = number; first < lists[at].first || end > lists[at].end; at = lists[at].rest) {
            List& list = lists[at];
            if (list.first < list.end) first = std::min(first, list.first), end = std::max(end, list.end);
            wanted.push_back({at, first, end});
            if (at <= start.size()) break;
            end = spanned(list, first, end);
        }
        for (; !wanted.empty(); wanted.pop_back()) {
            auto [at, from, to] = wanted.back();
            widely([&, at = at, from = from, to = to] { widen(lists[at], from, to, at > start.size()); });
        }
        return lists[number].costs.data();
    }
    const Cost* at_column(uint32_t number, uint32_t column, size_t count) {
        const Cost* all = costs(number, column, count);
        return all + (column - lists[number].first) * shapes;
    }

    size_t bytes() const { return lists.capacity() * sizeof(List) + held + index.bytes(); }

  private:
    const Estimates phases;
    const Word start;
    const size_t shapes;
    const Cost ceiling;
    const uint32_t columns;
    Directory index;
    std::vector<std::array<uint32_t, 3>> wanted;
    size_t held = 0;

    // Where the columns end that the list's first letter reaches from these.
    uint32_t spanned(const List& list, uint32_t first, uint32_t end) const {
        size_t last = end;
        for (size_t at = first; at < end; at++)
            last = std::max(last, at + phases[list.phase]->block(list.letter, at).columns);
        return uint32_t(std::min<size_t>(last, columns));
    }

    // Give the list costs for these columns too: from those of its rest, or else the ceiling.
    void widen(List& list, uint32_t first, uint32_t end, bool from_rest) {
        if (list.first == list.end) list.first = list.end = first;
        first = std::min(first, list.first), end = std::max(end, list.end);
        if (first == list.first && end == list.end) return;
        std::vector<Cost> wider((end - first) * shapes + LANES, ceiling);
        for (uint32_t at = first; at < end; at++) {
            Cost* out = &wider[(at - first) * shapes];
            if (list.first <= at && at < list.end) {
                std::copy_n(&list.costs[(at - list.first) * shapes], shapes, out);
            } else if (from_rest) {
                const Block& block = phases[list.phase]->block(list.letter, at);
                const Cost* after = &lists[list.rest].costs[(at - lists[list.rest].first) * shapes];
                for (size_t shape = 0; shape < shapes; shape++)
                    if (block.row(shape).size) out[shape] = cheapest(block.row(shape), after, ceiling);
                work += shapes + block.costs.size() / LANES;
            }
        }
        held += wider.size() - list.costs.size();
        list.costs.swap(wider), list.first = first, list.end = end;
    }
};

// Pending letters, as shared stacks, each with the shapes that it may have and their costs. 0 is empty.
class Stacks {
  public:
    struct Stack {
        uint32_t letter, phase, below, size;
        std::vector<std::pair<uint32_t, uint32_t>> shapes;
    };
    size_t work = 0;

    explicit Stacks(Estimates estimates) : phases(estimates) {}

    const Stack& operator[](uint32_t number) const { return stacks[number]; }
    size_t bytes() const { return stacks.capacity() * (sizeof(Stack) + 32) + index.bytes(); }

    // The higher stack. The letter's own phase, or any later one, may be what consumes it. A stack
    // without a shape is dropped: no left side begins with its letters, so they would stay pending.
    uint32_t push(uint32_t below, uint32_t letter, uint32_t phase) {
        uint32_t& stack = index[{letter, phase, below}];
        if (stack != NONE) return stack;
        std::vector<uint32_t> before(phases[0]->shapes, NONE), after = before;
        for (auto [shape, cost] : stacks[below].shapes) before[shape] = cost;
        for (size_t later = phase; later < phases.size(); later++) {
            for (auto& edge : phases[later]->phase->pushes)
                if (edge.letter == letter && before[edge.lower] != NONE)
                    after[edge.higher] = std::min(after[edge.higher], before[edge.lower] + edge.cost);
            work += phases[later]->phase->pushes.size();
        }
        stacks.push_back({letter, phase, below, stacks[below].size + 1, {}});
        for (uint32_t shape = 0; shape < after.size(); shape++)
            if (after[shape] != NONE) stacks.back().shapes.emplace_back(shape, after[shape]);
        return stack = uint32_t(stacks.size() - 1);
    }

  private:
    const Estimates phases;
    std::vector<Stack> stacks{{NONE, 0, NONE, 0, {{0, 0}}}};
    Directory index;
};

// The use counts of the limited rules, packed into words as in core/uses.py.
struct Limits {
    struct Field { size_t word = 0; uint64_t one = 0; };
    std::vector<Field> fields;
    std::vector<uint64_t> guards, limits;

    explicit Limits(const std::vector<std::optional<uint32_t>>& most) {
        size_t offset = 64;
        for (size_t rule = 0; rule < most.size(); rule++) {
            fields.emplace_back();
            if (!most[rule]) continue;
            size_t width = 0;
            while (uint64_t(*most[rule]) >> width) width++;
            if (offset + width >= 64) guards.push_back(0), limits.push_back(0), offset = 0;
            fields.back() = {guards.size() - 1, uint64_t(1) << offset};
            limits.back() |= uint64_t(*most[rule]) << offset;
            guards.back() |= uint64_t(1) << (offset + width);
            offset += width + 1;
        }
    }

    bool within(const uint64_t* fewer, const uint64_t* more) const {
        for (size_t i = 0; i < guards.size(); i++)
            if ((((more[i] | guards[i]) - fewer[i]) & guards[i]) != guards[i]) return false;
        return true;
    }
};

// It is given the estimate of each phase, in order, and the prices that they charge.
class Sweep {
  public:
    uint32_t bound = 0;  // No sweep has fewer rewrites, unless it has more than `reach` allows for.
    size_t expanded = 0;

    Sweep(Estimates estimates, Word word, const std::vector<std::optional<uint32_t>>& most,
          const std::map<uint32_t, uint32_t>& priced)
        : phases(estimates), estimate(phases.at(0)), unread(phases, word), limits(most),
          words(limits.guards.size()), start(uint32_t(word.size())), prices(most.size()) {
        for (auto [rule, price] : priced) prices.at(rule) = price, credit += price * most[rule].value();
    }

    // Says whether the bound has become the estimate of the start.
    bool prepare(size_t effort) {
        for (size_t end = work() + effort; !unread.has_start(); unread.lengthen_start())
            if (work() >= end) return false;
        bound = whole_moves(unread.lists[start].base + *unread.at_column(start, 0, 1), credit);
        return true;
    }

    // Work until a sweep is finished, the bound is above `cap`, or the effort is spent.
    void advance(uint32_t cap, size_t effort) {
        if (nodes.empty()) begin();
        for (size_t end = work() + effort; finish == NONE && bound <= cap && work() <= end;) {
            own_work++;
            if (!open.empty()) {
                uint32_t node = open.back();
                open.pop_back();
                if (nodes[node].again != NONE) expand(node);
            } else if (revisited < closed) {
                uint32_t node = uint32_t(revisited++);
                if (nodes[node].again <= bound) expand(node);
                else next_bound = std::min(next_bound, nodes[node].again);
            } else {
                bound = std::exchange(next_bound, NONE), closed = nodes.size(), revisited = 0;
            }
        }
    }

    // Each rewrite of the finished sweep: its phase, its number there, and its position.
    std::optional<std::vector<std::array<uint32_t, 3>>> rewrites() const {
        if (finish == NONE) return {};
        std::vector<std::array<uint32_t, 3>> found;
        uint32_t count = uint32_t(estimate->phase->rewrites.size());
        for (const Node* node = &nodes[finish]; node != &nodes[0]; node = &nodes[node->parent]) {
            uint32_t step = node->step;
            if (step == NO_REWRITE) continue;
            found.push_back({step / count, step % count, node->column + stacks[node->pending].size});
        }
        std::reverse(found.begin(), found.end());
        return found;
    }

    size_t work() const { return own_work + unread.work + stacks.work; }
    size_t bytes() const {
        return nodes.capacity() * sizeof(Node) + uses.capacity() * 8 + heads.bytes() + stacks.bytes() + unread.bytes();
    }

  private:
    static constexpr uint32_t NO_REWRITE = NONE;  // Other steps go by phase, then by number.
    struct Node {
        uint32_t column, pending, unread, moves, credit, parent, step;
        uint32_t rival = NONE;  // An earlier node with the same letters.
        uint32_t again = 0;     // The bound at which it has more children; NONE if it is beaten.
    };
    struct Choice {
        const Phase::Rewrite* rewrite;
        uint32_t phase, step;
        int64_t repeats;  // The last phase before this one that has the same rewrite, or -1.
    };

    const Estimates phases;
    const std::shared_ptr<Estimate> estimate;
    Unread unread;
    const Limits limits;
    const size_t words;
    const uint32_t start;
    std::vector<uint32_t> prices;
    uint32_t credit = 0;  // The price of all uses that the limits allow.
    std::vector<std::vector<Choice>> choices;  // By the last letter of the left side.
    Stacks stacks{phases};
    std::vector<Node> nodes;
    std::vector<uint64_t> uses, used;
    std::vector<uint32_t> open;
    Directory heads;
    uint32_t finish = NONE, next_bound = NONE;
    size_t closed = 0, revisited = 0, own_work = 0;

    void begin() {
        choices.resize(estimate->phase->letters);
        std::map<std::tuple<uint32_t, Word, Word>, int64_t> last_phase;
        uint32_t step = 0;
        for (uint32_t phase = 0; phase < phases.size(); phase++) {
            for (auto& rewrite : phases[phase]->phase->rewrites) {
                auto& last = last_phase.try_emplace({rewrite.rule, rewrite.left, rewrite.right}, -1).first->second;
                choices[rewrite.left.back()].push_back({&rewrite, phase, step++, std::exchange(last, phase)});
            }
        }
        used.resize(words);
        add({0, 0, start, 0, credit, NONE, NO_REWRITE});
    }

    // Children above the bound are not kept. Their parent is expanded again when it gets there.
    void expand(uint32_t number) {
        const Node node = nodes[number];
        const uint32_t letter = unread.lists[node.unread].letter, phase = unread.lists[node.unread].phase;
        const uint32_t rest = unread.lists[node.unread].rest;
        nodes[number].again = NONE - 1;
        if (letter == NONE) return;
        expanded++, own_work += 50;
        std::copy_n(uses.begin() + number * words, words, used.begin());
        auto is_due = [&](const Node& child, uint32_t cost) {
            if (cost == NONE) return false;
            uint32_t least = child.moves + whole_moves(unread.lists[rest].base + cost, child.credit);
            if (least > bound && nodes[number].again != NONE)
                nodes[number].again = std::min(nodes[number].again, least), next_bound = std::min(next_bound, least);
            return least <= bound;
        };

        // A rewrite is made no earlier than the phases that wrote its letters. Of the phases that are
        // left and have the same rewrite, only the earliest is tried: what it writes is there for all
        // the others too, so it can go on in every way that they can.
        for (const Choice& choice : choices[letter]) {
            const Phase::Rewrite& rewrite = *choice.rewrite;
            uint32_t below = node.pending, written = phase;
            size_t missing = rewrite.left.size() - 1;
            for (; missing && stacks[below].letter == rewrite.left[missing - 1]; missing--)
                written = std::max(written, stacks[below].phase), below = stacks[below].below;
            if (missing || choice.phase < written || choice.repeats >= written) continue;
            auto [word, one] = limits.fields[rewrite.rule];
            if (one) used[word] += one;
            if (limits.within(used.data(), limits.limits.data())) {
                const Block& block = phases[choice.phase]->block(rewrite.word, node.column);
                const Cost* after = unread.at_column(rest, node.column, std::max<size_t>(1, block.columns));
                uint32_t cost = NONE;
                for (auto [shape, paid] : stacks[below].shapes) {
                    cost = std::min(cost, paid + cheapest(block.row(shape), after, estimate->ceiling));
                    own_work += 4 + block.row(shape).size / LANES;
                }
                Node child{node.column, below, rest, node.moves + 1, node.credit - prices[rewrite.rule], number, choice.step};
                if (is_due(child, cost)) {
                    for (size_t i = rewrite.right.size(); i--;)
                        child.unread = unread.prepend(rewrite.right[i], choice.phase, child.unread);
                    add(child);
                }
            }
            if (one) used[word] -= one;
        }

        const Cost* after = unread.at_column(rest, node.column, 2);
        Node child{node.column, stacks.push(node.pending, letter, phase), rest, node.moves, node.credit, number, NO_REWRITE};
        uint32_t cost = NONE;
        for (auto [shape, paid] : stacks[child.pending].shapes) cost = std::min(cost, paid + after[shape]);
        if (is_due(child, cost)) add(child);

        if (!node.pending && node.column < estimate->goal.size() && estimate->goal[node.column] == letter) {
            child.column++, child.pending = 0;
            if (is_due(child, after[estimate->shapes])) add(child);
        }
    }

    // Keep a state, with the counts in `used`, unless a rival with the same letters has no more moves
    // and no more uses. Such a rival can go on in every way that the state can, and ends no later.
    void add(Node node) {
        uint32_t& head = heads[{node.column, node.pending, node.unread}];
        own_work += 50;
        for (uint32_t* link = &head; *link != NONE; own_work += 5) {
            Node& rival = nodes[*link];
            const uint64_t* theirs = uses.data() + *link * words;
            if (rival.moves <= node.moves && limits.within(theirs, used.data())) return;
            if (node.moves <= rival.moves && limits.within(used.data(), theirs)) rival.again = NONE, *link = rival.rival;
            else link = &rival.rival;
        }
        if (nodes.size() >= NONE - 1) throw std::bad_alloc();
        node.rival = std::exchange(head, uint32_t(nodes.size()));
        if (node.column == estimate->goal.size() && !node.pending && !node.unread) finish = head;
        open.push_back(head), nodes.push_back(node);
        uses.insert(uses.end(), used.begin(), used.end());
    }
};
