// The loops of SAT's chart. encodings/chart.py says what its words, edges and gaps mean.
// It shares nothing with the sweep, so that the two are independent witnesses.
#pragma once
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <queue>
#include <unordered_map>
#include <utility>
#include <vector>

namespace chart {

// A finite cost above MOST is lowered to it, which keeps it a lower bound. So no sum overflows, and
// NEVER means that there is no parse at any cost.
using Cost = int16_t;
constexpr Cost NEVER = 16383, MOST = 8000;
constexpr int BLOCK = 8;  // Rows are worked in blocks, which compilers turn into vector code.
constexpr int NONE = -1;

struct Edge {
    int symbol, from, to, child, cost;
};

// A word between two gaps. The numbers after the last word are the ends of the start.
struct Piece {
    int word, from, begin, to, end;
    bool operator==(const Piece& other) const {
        return word == other.word && from == other.from && begin == other.begin && to == other.to && end == other.end;
    }
};
constexpr Piece NOTHING{0, 0, 0, 0, 0};

template <class Sum>
void lower(Cost* row, int count, Sum sum) {
    for (int first = 0; first < count; first += BLOCK) {
        Cost block[BLOCK];
        for (int i = 0; i < BLOCK; i++) block[i] = std::min(row[first + i], Cost(sum(first + i)));
        std::copy_n(block, BLOCK, row + first);
    }
}

inline Cost capped(Cost cost) { return cost < NEVER ? std::min(cost, MOST) : NEVER; }

class Chart {
  public:
    using Pairs = std::vector<std::pair<int, int>>;
    int64_t work = 0;

    // Word 0 is empty, then come the symbols, and then the compounds: each a word and a symbol.
    Chart(int backlogs, int symbols, Pairs compounds, const std::vector<std::array<int, 5>>& edges,
          std::vector<int> start, std::vector<int> goal, int spans, int rate)
        : backlogs_(backlogs), symbols_(symbols), words_(1 + symbols + int(compounds.size())), spans_(spans),
          rate_(rate), places_(int(goal.size()) + 1), width_(places_ + BLOCK), unread_(int(start.size())),
          compounds_(std::move(compounds)), start_(std::move(start)), goal_(std::move(goal)),
          leaving_(size_t(1 + symbols) * backlogs), rows_(size_t(words_) * spans * backlogs * backlogs),
          sums_(size_t(backlogs) * width_, NEVER), touched_(backlogs),
          to_go_((start_.size() + 1) * backlogs * width_, NEVER) {
        for (auto [symbol, from, to, child, cost] : edges) {
            leaving_[symbol * backlogs + from].push_back(int(edges_.size()));
            edges_.push_back({symbol, from, to, child, cost});
        }
        to_go(unread_, 0)[places_ - 1] = 0;
    }

    // Does a slice of the work, and says whether more is left.
    bool advance(int64_t slice) {
        for (int64_t until = work + slice; work < until;) {
            if (span_ < spans_) relax_span();
            else if (unread_) parse_letter(--unread_);
            else return false;
        }
        return true;
    }

    size_t bytes() const { return sizeof(Cost) * (pool_.capacity() + to_go_.size()) + sizeof(Row) * rows_.size(); }
    Piece whole() const { return {words_, 0, 0, 0, places_ - 1}; }

    std::optional<int> cost() const {
        return inside(whole()) < NEVER ? std::optional<int>(inside(whole())) : std::nullopt;
    }

    // The edges of a cheapest parse, in order; nothing if it needs more spans, or its cost is capped.
    std::optional<std::vector<int>> cheapest() const {
        std::vector<int> edges;
        if (inside(whole()) >= MOST) return std::nullopt;
        for (std::vector<Piece> pending{whole()}; !pending.empty();) {
            Piece piece = pending.back();
            pending.pop_back();
            bool found = !piece.word;
            expand(piece, inside(piece), [&](int edge, Piece first, Piece second, int) {
                if (found) return;
                found = true;
                if (edge != NONE && edge < int(edges_.size())) edges.push_back(edge);
                pending.insert(pending.end(), {second, first});
            });
            if (!found) return std::nullopt;
        }
        return edges;
    }

    int inside(Piece piece) const {
        if (piece.word >= words_) return to_go_[end_at(piece.word - words_, piece.from) + piece.begin];
        const Row& found = rows_[index(piece.word, piece.end - piece.begin, piece.from, piece.to)];
        return found.round ? pool_[found.offset + piece.begin] : NEVER;
    }

    // Calls `take(edge, first, second, cost)` for each way to make `piece` for at most `room`.
    // Reading letter i of the start counts as the edge i after the last.
    template <class Take>
    void expand(Piece piece, int room, Take take) const {
        const int word = piece.word, from = piece.from, begin = piece.begin, to = piece.to, end = piece.end;
        auto offer = [&](int edge, int cost, Piece first, Piece second) {
            if ((cost += inside(first)) <= room && (cost += inside(second)) <= room) take(edge, first, second, cost);
        };
        auto split = [&](int edge, int first, int second) {
            for (int place = begin; place <= std::min(end, begin + spans_ - 1); place++)
                for (int middle = 0; middle < backlogs_; middle++)
                    offer(edge, 0, {first, from, begin, middle, place}, {second, middle, place, to, end});
        };
        if (int read = word - words_; read == int(start_.size())) {
            take(NONE, NOTHING, NOTHING, 0);
        } else if (read >= 0) {
            split(int(edges_.size()) + read, start_[read], word + 1);
        } else if (word > symbols_) {
            split(NONE, compounds_[word - symbols_ - 1].first, compounds_[word - symbols_ - 1].second);
        } else if (word) {
            if (!from && !to && end == begin + 1 && goal_[begin] == word) take(NONE, NOTHING, NOTHING, 0);
            for (int number : leaving_[word * backlogs_ + from]) {
                const Edge& edge = edges_[number];
                offer(number, edge.cost, {edge.child, edge.to, begin, to, end}, NOTHING);
            }
        }
    }

    // Whether an end of the start can begin with a letter that spans more than the chart holds.
    bool outgrows(Piece piece, int room) const {
        int read = piece.word - words_;
        return read >= 0 && read < int(start_.size()) && too_wide_[read][piece.begin] <= room;
    }

  private:
    // The costs of one word, span and two backlogs, by place. It exists once one of them is finite.
    struct Row {
        uint32_t offset = 0, round = 0;
    };

    int backlogs_, symbols_, words_, spans_, rate_, places_, width_, unread_, span_ = 0;
    uint32_t round_ = 0, first_round_ = 0;
    Pairs compounds_;
    std::vector<int> start_, goal_;
    std::vector<Edge> edges_;
    std::vector<std::vector<int>> leaving_;
    std::vector<Row> rows_;
    std::vector<Cost> pool_, sums_;
    std::vector<char> touched_;
    std::vector<Cost> to_go_;
    std::vector<std::vector<Cost>> too_wide_{start_.size()};

    size_t index(int word, int span, int from, int to) const {
        return ((size_t(word) * spans_ + span) * backlogs_ + from) * backlogs_ + to;
    }
    size_t end_at(int read, int from) const { return (size_t(read) * backlogs_ + from) * width_; }
    Cost* to_go(int read, int from) { return &to_go_[end_at(read, from)]; }
    bool is_new(const Row& row) const { return row.round + 1 >= round_; }

    Cost* sum(int to) {
        touched_[to] = true;
        work += 2 + (places_ - span_) / BLOCK;
        return &sums_[size_t(to) * width_];
    }

    // One round of what depends on the same span. The span is done once nothing gets cheaper.
    void relax_span() {
        bool cheaper = false;
        if (!first_round_) {
            first_round_ = round_ += 2;
            add_leaves();
        }
        for (int word = symbols_; word > 0; word--)
            for (int from = 0; from < backlogs_; from++) {
                for (int number : leaving_[word * backlogs_ + from]) follow(edges_[number]);
                cheaper |= settle(word, from);
            }
        for (int word = symbols_ + 1; word < words_; word++)
            for (int from = 0; from < backlogs_; from++) {
                for (int split = 0; split <= span_; split++)
                    if (round_ == first_round_ || !split || split == span_) concatenate(word, from, split);
                cheaper |= settle(word, from);
            }
        round_++;
        if (!cheaper) span_++, first_round_ = 0;
    }

    void add_leaves() {
        for (int backlog = 0; !span_ && backlog < backlogs_; backlog++) {
            std::fill_n(sum(backlog), places_, Cost(0));
            settle(0, backlog);
        }
        for (int symbol = 1; span_ == 1 && symbol <= symbols_; symbol++) {
            Cost* stays = sum(0);
            for (int place = 0; place + 1 < places_; place++) stays[place] = goal_[place] == symbol ? 0 : NEVER;
            settle(symbol, 0);
        }
    }

    void follow(const Edge& edge) {
        const Row* children = &rows_[index(edge.child, span_, edge.to, 0)];
        const Cost cost = Cost(edge.cost);
        work += backlogs_ / 2;
        for (int to = 0; to < backlogs_; to++) {
            if (!children[to].round || !is_new(children[to])) continue;
            const Cost* child = &pool_[children[to].offset];
            lower(sum(to), places_ - span_, [=](int place) { return child[place] + cost; });
        }
    }

    void concatenate(int word, int from, int split) {
        auto [prefix, last] = compounds_[word - symbols_ - 1];
        for (int middle = 0; middle < backlogs_; middle++) {
            const Row& first = rows_[index(prefix, split, from, middle)];
            if (!first.round) continue;
            const Row* seconds = &rows_[index(last, span_ - split, middle, 0)];
            bool is_due = round_ == first_round_ || is_new(first);
            work += backlogs_ / 2;
            for (int to = 0; to < backlogs_; to++) {
                if (!seconds[to].round || !(is_due || is_new(seconds[to]))) continue;
                const Cost *a = &pool_[first.offset], *b = &pool_[seconds[to].offset + split];
                lower(sum(to), places_ - span_, [=](int place) { return a[place] + b[place]; });
            }
        }
    }

    // Moves the sums into their rows, and says whether one got cheaper.
    bool settle(int word, int from) {
        bool cheaper = false;
        for (int to = 0; to < backlogs_; to++) {
            if (!touched_[to]) continue;
            Cost* sums = sum(to);
            Row& row = rows_[index(word, span_, from, to)];
            const Cost* old = row.round ? &pool_[row.offset] : nullptr;
            int count = places_ - span_, place = 0;
            while (place < count && sums[place] >= (old ? old[place] : NEVER)) place++;
            work += count / 2;
            if (place < count) {
                if (!old) {
                    row.offset = uint32_t(pool_.size());
                    pool_.resize(pool_.size() + width_, NEVER);
                }
                lower(&pool_[row.offset], count, [=](int i) { return capped(sums[i]); });
                row.round = round_;
                cheaper = true;
            }
            std::fill_n(sums, width_, NEVER);
            touched_[to] = false;
        }
        return cheaper;
    }

    void parse_letter(int read) {
        std::vector<Cost>& wide = too_wide_[read] = wider_than_spans(read + 1);
        for (int from = 0; from < backlogs_; from++) {
            Cost* here = to_go(read, from);
            std::copy(wide.begin(), wide.end(), here);
            for (int span = 0; span < spans_; span++)
                for (int to = 0; to < backlogs_; to++) {
                    const Row& row = rows_[index(start_[read], span, from, to)];
                    if (!row.round) continue;
                    const Cost *a = &pool_[row.offset], *b = to_go(read + 1, to) + span;
                    lower(here, places_ - span, [=](int place) { return a[place] + b[place]; });
                    work += 2 + (places_ - span) / BLOCK;
                }
            lower(here, places_, [=](int place) { return capped(here[place]); });
            work += spans_ * backlogs_;
        }
    }

    // A letter that spans more than the chart holds pays `rate_` for each letter but the first.
    std::vector<Cost> wider_than_spans(int next) {
        std::vector<Cost> rest(width_, NEVER), wide(places_, NEVER);
        for (int to = 0; to < backlogs_; to++) {
            const Cost* after = to_go(next, to);
            lower(rest.data(), places_, [=](int place) { return after[place]; });
        }
        auto plus = [](Cost cost, int more) { return cost < NEVER ? Cost(std::min<int>(MOST, cost + more)) : NEVER; };
        for (int place = places_ - 1 - spans_; place >= 0; place--)
            wide[place] = std::min(plus(rest[place + spans_], rate_ * (spans_ - 1)), plus(wide[place + 1], rate_));
        return wide;
    }
};

// All the pieces of the parses that cost at most `most`, which is below MOST, and the ways to make each.
class Forest {
  public:
    int64_t work = 0;
    bool outgrown = false;  // Some of those parses need more spans, and are missing.

    Forest(const Chart& chart, int most) : chart_(chart), most_(most) {
        reach(NOTHING, 0);
        reach(chart.whole(), 0);
    }

    size_t size() const { return ways_.size(); }

    // Pieces come in the order of their cheapest parse, so each has its least outside by then.
    bool advance(int pieces) {
        for (; pieces > 0 && !queue_.empty() && !outgrown; queue_pop(), pieces--) {}
        return !queue_.empty() && !outgrown;
    }

    // For each label of an edge, and each place: the least that parses pay before it, and after it.
    // An edge pays its weight, and one with the label NONE is left out.
    std::map<std::pair<int, int>, std::pair<int, int>> around(const std::vector<int>& labels,
                                                              const std::vector<int>& weights) {
        std::vector<int> inside(nodes_.size(), FAR), before(nodes_.size(), FAR), after(nodes_.size(), FAR);
        inside[0] = before[1] = after[1] = 0;
        bool cheaper = true;
        auto relax = [&](int& least, int value) {
            if (value < least) least = value, cheaper = true;
        };
        auto weight = [&](const Way& way) { return way.edge == NONE ? 0 : weights.at(way.edge); };
        while (std::exchange(cheaper, false)) {
            for (auto way = ways_.rbegin(); way != ways_.rend(); ++way)
                relax(inside[way->whole], weight(*way) + inside[way->first] + inside[way->second]);
            work += int64_t(ways_.size());
        }
        for (cheaper = true; std::exchange(cheaper, false); work += 2 * int64_t(ways_.size()))
            for (const Way& way : ways_) {
                int paid = before[way.whole] + weight(way);
                relax(before[way.first], paid);
                relax(after[way.first], inside[way.second] + after[way.whole]);
                relax(before[way.second], paid + inside[way.first]);
                relax(after[way.second], after[way.whole]);
            }
        std::map<std::pair<int, int>, std::pair<int, int>> least;
        for (const Way& way : ways_) {
            if (way.edge == NONE || labels.at(way.edge) == NONE) continue;
            auto key = std::pair(labels[way.edge], nodes_[way.whole].piece.begin);
            auto& [paid, later] = least.try_emplace(key, FAR, FAR).first->second;
            relax(paid, before[way.whole]);
            relax(later, inside[way.first] + inside[way.second] + after[way.whole]);
        }
        return least;
    }

  private:
    static constexpr int FAR = 1 << 28;
    struct Node {
        Piece piece;
        int outside;
        bool expanded;
    };
    struct Way {
        int whole, edge, first, second;
    };
    struct Hash {
        size_t operator()(const Piece& p) const {
            return (((size_t(p.word) * 251 + p.from) * 1021 + p.begin) * 251 + p.to) * 1021 + p.end;
        }
    };

    const Chart& chart_;
    int most_;
    std::vector<Node> nodes_;
    std::vector<Way> ways_;
    std::unordered_map<Piece, int, Hash> numbers_;
    std::priority_queue<std::pair<int, int>> queue_;

    int reach(Piece piece, int outside) {
        if (!piece.word && !nodes_.empty()) return 0;
        auto [entry, is_new] = numbers_.try_emplace(piece, int(nodes_.size()));
        int number = entry->second;
        if (is_new) nodes_.push_back({piece, FAR, false});
        if (outside < nodes_[number].outside) {
            nodes_[number].outside = outside;
            queue_.push({-outside - chart_.inside(piece), -number});
        }
        return number;
    }

    void queue_pop() {
        int number = -queue_.top().second;
        queue_.pop();
        auto [piece, outside, expanded] = nodes_[number];
        if (expanded) return;
        nodes_[number].expanded = true;
        outgrown |= chart_.outgrows(piece, most_ - outside);
        chart_.expand(piece, most_ - outside, [&, paid = outside](int edge, Piece first, Piece second, int cost) {
            int a = reach(first, paid + cost - chart_.inside(first));
            ways_.push_back({number, edge, a, reach(second, paid + cost - chart_.inside(second))});
            work += 50;
        });
        work += 200;
    }
};

inline void bind(pybind11::module_& module) {
    namespace py = pybind11;
    using Numbers = std::vector<int>;
    py::class_<Chart>(module, "Chart")
        .def(py::init<int, int, Chart::Pairs, const std::vector<std::array<int, 5>>&, Numbers, Numbers, int, int>())
        .def("advance", &Chart::advance)
        .def_readonly_static("MOST", &MOST)
        .def("cheapest", &Chart::cheapest)
        .def_property_readonly("cost", &Chart::cost)
        .def_property_readonly("bytes", &Chart::bytes)
        .def_readonly("work", &Chart::work);
    py::class_<Forest>(module, "Forest")
        .def(py::init<const Chart&, int>(), py::keep_alive<1, 2>())
        .def("advance", &Forest::advance)
        .def("around", &Forest::around)
        .def("__len__", &Forest::size)
        .def_readonly("outgrown", &Forest::outgrown)
        .def_readonly("work", &Forest::work);
}

}  // namespace chart
