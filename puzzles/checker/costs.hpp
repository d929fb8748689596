// Builds the tables of costs.py. It shares no code with the sweep that it checks.
// A cost is a byte. A row has whole columns, and a column is padded to whole chunks of sixteen costs.
// Tables are built the other way round, in *strips*: the costs of one kind of edge, for all columns.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <new>
#include <optional>
#include <set>
#include <tuple>
#include <utility>
#include <vector>

// Only a hint: GCC compiles a function that is marked so for wider registers too. It must not throw.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
#define ALSO_WIDE __attribute__((target_clones("avx2", "default"), flatten))
#else
#define ALSO_WIDE
#endif

namespace checker {

using std::size_t;
using std::vector;
using Byte = std::uint8_t;
using Numerals = vector<std::uint32_t>;
using Setting = std::tuple<Numerals, size_t, size_t, Byte, size_t>;
using Push = std::tuple<size_t, size_t, size_t, Byte>;
using Steps = std::tuple<vector<Push>, vector<std::tuple<Numerals, Numerals, vector<size_t>, Byte>>>;

constexpr size_t CHUNK = 16;
inline size_t padded(size_t size) { return (size + CHUNK - 1) / CHUNK * CHUNK; }

// Whole chunks. Its loops are flat and leave no remainder, so that compilers make vector code of them.
struct Span {
    const Byte* costs;
    size_t size;

    size_t end() const { return size / CHUNK * CHUNK; }

    Byte least() const {
        Byte found = UINT8_MAX;
        for (size_t i = 0, count = end(); i < count; i++) found = costs[i] < found ? costs[i] : found;
        return found;
    }

    // The least of `best` and of each cost plus its price.
    Byte cheapest(const Byte* prices, Byte best) const {
        for (size_t i = 0, count = end(); i < count; i++) {
            const Byte sum = Byte(costs[i] + prices[i]);
            best = sum < best ? sum : best;
        }
        return best;
    }
};

inline Span span_of(const vector<Byte>& costs) { return {costs.data(), costs.size()}; }

// `reserve` looks at the clock and at the process's memory, and may throw.
struct Meter {
    std::function<void(size_t)> reserve;
    size_t work = 0;

    void tick(size_t more) {
        if ((work += more) >= 1 << 19) work = 0, reserve(0);
    }
};

// For each column, the cost of going from there to a shape, a fixed number of columns *ahead*. The
// columns that are too near the end for that have no cost: a loop may read on, but gets nonsense.
struct Strip {
    Byte* costs;
    size_t lowered;  // When it last fell.
    std::uint32_t shape;
    Byte least;
};

constexpr size_t BATCH = 32;  // Loops over strips take so many columns at a time.
inline size_t batches(size_t size) { return (size + BATCH - 1) / BATCH; }

// The edges of a word from some shapes.
struct Edges {
    vector<Strip> strips;  // By how far ahead they lead. Once complete, then by their least cost.
    vector<std::uint32_t> starts{0};
    size_t lowered = 0;

    std::pair<const Strip*, const Strip*> at(size_t ahead) const {
        const size_t last = starts.size() - 1;
        if (ahead > last) return {};
        return {strips.data() + starts[ahead], strips.data() + (ahead < last ? starts[ahead + 1] : strips.size())};
    }
};

// Collects the cheapest of some paths that lead equally far ahead, and then lowers edges to them.
class Collector {
public:
    size_t work = 0;

    Collector(size_t shapes, size_t columns, Byte ceiling)
        : columns_(columns), stride_(batches(columns) * BATCH), ceiling_(ceiling), best_(shapes * stride_, ceiling),
          nonsense_(stride_), is_reached_(shapes), reached_(shapes + 1) {}

    void aim(size_t ahead) {
        ahead_ = ahead, batches_ = batches(columns_ - ahead);
        for (size_t column = 0; column < stride_; column++) nonsense_[column] = column + ahead < columns_ ? 0 : ceiling_;
    }

    void add(size_t shape, const Byte* costs, Byte raise) {
        Byte* __restrict const best = reach(shape);
        for (size_t i = 0, count = batches_ * BATCH; i < count; i++) best[i] = lesser(best[i], Byte(costs[i] + raise));
    }

    // The edges that fell after `since`.
    ALSO_WIDE void add(const Edges& edges, Byte raise, size_t since) {
        for (auto [strip, end] = edges.at(ahead_); strip != end; strip++)
            if (strip->lowered > since && strip->least + raise < ceiling_) add(strip->shape, strip->costs, raise);
    }

    // The paths through `first` and then the edges from the shape where that ends. With `since`, only those
    // with an edge that fell later. All shorter edges are complete by then, so that one leads all the way.
    ALSO_WIDE void add_paths(const Edges& first, const Edges* thens, size_t since) {
        for (size_t middle = 0; middle <= ahead_; middle += since && ahead_ ? ahead_ : 1) {
            for (auto [one, end] = first.at(middle); one != end; one++) {
                const bool is_new = !since || (middle == ahead_ && one->lowered > since);
                const Edges& then = thens[one->shape];
                if (!is_new && (middle || then.lowered <= since)) continue;
                const Byte* const costs = one->costs;
                const Byte most = Byte(ceiling_ - one->least);
                work += 2;
                for (auto [other, last] = then.at(ahead_ - middle); other != last; other++) {
                    if (other->least >= most && middle) break;
                    if (other->least >= most || !(is_new || other->lowered > since)) continue;
                    const Byte* const more = other->costs + middle;
                    Byte* __restrict const best = reach(other->shape);
                    for (size_t i = 0, count = batches_ * BATCH; i < count; i++) best[i] = lesser(best[i], Byte(costs[i] + more[i]));
                }
            }
        }
    }

    // Lower the edges to what has been collected, and forget that. Says whether any fell.
    bool settle(Edges& edges, size_t time, vector<vector<Byte>>& pages) {
        for (size_t at = edges.starts.back(); count_ && at < edges.strips.size(); at++)
            if (is_reached_[edges.strips[at].shape] && lowers(edges.strips[at], time)) edges.lowered = time;
        for (; count_; count_--) {
            if (!is_reached_[reached_[count_ - 1]]) continue;
            const size_t size = batches_ * BATCH;
            if (pages.empty() || pages.back().size() + size + BATCH > pages.back().capacity())
                pages.emplace_back().reserve(std::max(PAGE, size + BATCH)), pages.back().resize(BATCH, ceiling_);
            vector<Byte>& page = pages.back();  // It ends with a batch that no strip owns.
            const size_t before = page.size();
            page.resize(before + size, ceiling_);
            Strip strip{&page[before - BATCH], 0, reached_[count_ - 1], ceiling_};
            if (lowers(strip, time)) edges.strips.push_back(strip), edges.lowered = time;
            page.resize(strip.lowered ? before + columns_ - ahead_ : before);
        }
        return edges.lowered == time;
    }

private:
    static constexpr size_t PAGE = 1 << 14;
    const size_t columns_, stride_;
    const Byte ceiling_;
    vector<Byte> best_, nonsense_;
    vector<std::uint32_t> is_reached_, reached_;
    size_t ahead_ = 0, batches_ = 0;
    std::uint32_t count_ = 0;

    static Byte lesser(Byte one, Byte other) { return other < one ? other : one; }

    Byte* reach(size_t shape) {
        reached_[count_] = std::uint32_t(shape), count_ += !is_reached_[shape], is_reached_[shape] = true;
        work += batches_;
        return &best_[shape * stride_];
    }

    // Nonsense is raised to the ceiling, so it leaves the next strip as it is.
    ALSO_WIDE bool lowers(Strip& strip, size_t time) {
        const Byte least = take(strip.costs, &best_[strip.shape * stride_], nonsense_.data(), batches_ * BATCH, ceiling_);
        is_reached_[strip.shape] = false;
        if (least < ceiling_) strip.least = lesser(strip.least, least), strip.lowered = time;
        return least < ceiling_;
    }

    // Returns the least of the costs that fell.
    static Byte take(Byte* __restrict costs, Byte* __restrict best, const Byte* nonsense, size_t count, Byte ceiling) {
        Byte least = UINT8_MAX;
        for (size_t i = 0; i < count; i++) {
            const Byte now = lesser(costs[i], best[i] < nonsense[i] ? nonsense[i] : best[i]);
            least = lesser(least, Byte(now | -(now == costs[i])));
            costs[i] = now, best[i] = ceiling;
        }
        return least;
    }
};

class Table {
public:
    Numerals goal;
    size_t letters, shapes, reach, width;  // A column has `width` costs.
    Byte ceiling;
    std::set<Push> pushes;
    std::map<Numerals, size_t> words;  // A letter has its own number.

    Table(const Setting& setting, const Steps& steps, const vector<std::shared_ptr<Table>>& laters,
          std::function<void(size_t)> reserve)
        : meter_{reserve} {
        std::tie(goal, letters, shapes, ceiling, reach) = setting;
        width = padded(shapes);
        const auto& [own_pushes, rewrites] = steps;
        pushes.insert(own_pushes.begin(), own_pushes.end());
        for (auto& later : laters) pushes.insert(later->pushes.begin(), later->pushes.end());
        for (std::uint32_t letter = 0; letter < letters; letter++) words[{letter}] = letter, words_.emplace_back();
        for (auto& [left, right, tops, cost] : rewrites) {
            for (auto end = right.begin() + 1; end != right.end(); end++) {
                meter_.tick(right.size());
                if (words.emplace(Numerals(right.begin(), end + 1), words.size()).second)
                    words_.push_back({words.at({right.begin(), end}), *end});
            }
        }
        meter_.reserve(shapes * (goal.size() + BATCH) + words.size() * shapes * sizeof(Edges));
        solve(equations(steps), laters);
    }

    Span row(size_t column, size_t word, size_t shape) const {
        const Column& rows = rows_of(column, word);
        return {rows.costs.data() + rows.starts[shape], rows.starts[shape + 1] - rows.starts[shape]};
    }

    // The size of its longest row.
    size_t longest(size_t column, size_t word) const { return rows_of(column, word).longest; }

    // No edge of a letter leads further ahead.
    size_t farthest() const { return farthest_; }

    // Lower `count` costs, of a shape in the columns from `first` on, to those of taking in the letter and then
    // paying `after`. That begins at `first` too, has `stride` costs for each shape, and the ceiling beyond the goal.
    ALSO_WIDE size_t prepend(size_t letter, size_t shape, size_t first, size_t count, const Byte* after, size_t stride,
                             Byte* __restrict costs) const {
        size_t work = 0;
        for (size_t ahead = 0; ahead <= farthest_ && first + ahead <= goal.size(); ahead++) {
            const size_t size = batches(std::min(count, goal.size() + 1 - first - ahead)) * BATCH;
            for (auto [strip, end] = words_[letter].edges[shape].at(ahead); strip != end; strip++, work += size / BATCH) {
                const Byte *const own = strip->costs + first, *const rest = after + strip->shape * stride + ahead;
                for (size_t i = 0; i < size; i++) {
                    const Byte sum = Byte(own[i] + rest[i]);
                    costs[i] = sum < costs[i] ? sum : costs[i];
                }
            }
        }
        return work;
    }

private:
    struct Column {
        vector<Byte> costs;
        vector<size_t> starts;
        size_t longest = 0;
    };
    struct Word {  // Only a letter has edges from the start. The rest is made when it is first read.
        size_t shorter = 0, last = 0;
        vector<Edges> edges = {};  // By shape.
        vector<Column> columns = {};
    };
    // Some edges cost no more than each of these. Those of the letters come first, by letter and shape.
    struct Equation {
        vector<std::pair<size_t, Byte>> others = {};        // Other edges, plus a cost.
        std::optional<std::pair<size_t, size_t>> product = {};  // Other edges, and then a letter.
        vector<std::pair<size_t, Byte>> pushes = {};        // A shape in the same column, at a cost.
        size_t solved = 0;                                  // When it was last looked at.
    };

    mutable Meter meter_;
    mutable vector<Word> words_;
    mutable vector<vector<Byte>> pages_;
    size_t farthest_ = 0;

    // A left side's last letter does not tell from which shape the side was begun. So it costs no more than
    // the cheapest way to take in the right side from any of these.
    vector<Equation> equations(const Steps& steps) {
        vector<Equation> all(letters * shapes);
        std::map<vector<size_t>, size_t> unions;
        std::map<std::pair<size_t, size_t>, size_t> products;
        for (auto [letter, before, after, cost] : std::get<0>(steps)) all.at(letter * shapes + before).pushes.emplace_back(after, cost);
        for (auto& [left, right, tops, cost] : std::get<1>(steps)) {
            std::map<size_t, vector<size_t>> by_top;
            for (size_t shape = 0; shape < shapes; shape++) by_top[tops.at(shape)].push_back(right[0] * shapes + shape);
            for (auto& [top, firsts] : by_top) {
                meter_.tick(16 * (firsts.size() + right.size()));
                size_t taken = firsts.size() == 1 ? firsts[0] : unions.emplace(firsts, all.size()).first->second;
                if (taken == all.size()) {
                    all.emplace_back();
                    for (size_t first : firsts) all.back().others.emplace_back(first, 0);
                }
                for (size_t at = 1; at < right.size(); at++) {
                    auto [product, is_new] = products.emplace(std::pair(taken, right[at]), all.size());
                    if (is_new) all.push_back({{}, product->first});
                    taken = product->second;
                }
                all.at(left.back() * shapes + top).others.emplace_back(taken, cost);
            }
        }
        return all;
    }

    // A path leads as far ahead as its edges together. So the nearest edges are completed first, and once
    // there are none between some distance and its double, none are left.
    void solve(vector<Equation> all, const vector<std::shared_ptr<Table>>& laters) {
        const size_t of_letters = letters * shapes;
        vector<Edges> edges(all.size());
        for (Edges& each : edges) each.starts.reserve(16);
        vector<vector<Byte>> scrap;
        Collector paths(shapes, goal.size() + 1, ceiling);
        size_t limit = 1;
        for (auto& later : laters) limit = std::max(limit, later->farthest_);
        size_t time = 0;
        for (size_t ahead = 0; ahead <= std::min({limit, reach, goal.size()}); ahead++) {
            paths.aim(ahead);
            for (size_t own = 0; own < of_letters; own++) {
                add_plain_ways(paths, ahead, own / shapes, own % shapes, all[own], laters);
                paths.settle(edges[own], ++time, pages_), meter_.tick(8 + std::exchange(paths.work, 0));
            }
            for (Equation& equation : all) equation.solved = 0;
            for (bool fell = true; std::exchange(fell, false);) {
                for (size_t count = 0, own = of_letters; count < all.size(); count++, own++) {
                    if (own == all.size()) own = 0;
                    Equation& equation = all[own];
                    const size_t since = std::exchange(equation.solved, time++);
                    for (auto [other, cost] : equation.others)
                        if (edges[other].lowered > since) paths.add(edges[other], cost, since);
                    if (auto product = equation.product) paths.add_paths(edges[product->first], &edges[product->second * shapes], since);
                    // The others depend only on the letters' edges, and on those before them.
                    if (own < of_letters) fell |= paths.settle(edges[own], time, pages_);
                    else paths.settle(edges[own], time, scrap);
                    meter_.tick(4 + std::exchange(paths.work, 0));
                }
            }
            for (size_t own = 0; own < all.size(); own++) {
                if (!complete(edges[own])) continue;
                limit = std::max(limit, 2 * ahead);
                if (own < of_letters) farthest_ = ahead;
            }
        }
        for (size_t own = 0; own < of_letters; own++) words_[own / shapes].edges.push_back(std::move(edges[own]));
    }

    // What a later phase does with a letter, adding it to the stack, and committing it.
    void add_plain_ways(Collector& paths, size_t ahead, size_t letter, size_t shape, const Equation& equation,
                        const vector<std::shared_ptr<Table>>& laters) const {
        for (auto& later : laters) paths.add(later->words_.at(letter).edges.at(shape), 0, 0);
        if (ahead == 0 && !equation.pushes.empty()) {
            const vector<Byte> nothing(goal.size() + BATCH);
            for (auto [after, cost] : equation.pushes) paths.add(after, nothing.data(), cost);
        } else if (ahead == 1 && shape == 0) {
            vector<Byte> commits(goal.size() + BATCH);
            for (size_t column = 0; column < goal.size(); column++) commits[column] = goal[column] == letter ? 0 : ceiling;
            paths.add(0, commits.data(), 0);
        }
    }

    // Go on to the edges that lead one column further. Says whether there were any.
    static bool complete(Edges& edges) {
        const size_t first = edges.starts.back();
        std::sort(edges.strips.begin() + first, edges.strips.end(), [](auto& one, auto& other) { return one.least < other.least; });
        edges.starts.push_back(std::uint32_t(edges.strips.size()));
        return first < edges.strips.size();
    }

    const vector<Edges>& edges_of(size_t word) const {
        vector<size_t> missing;
        for (size_t part = word; words_.at(part).edges.empty(); part = words_[part].shorter) missing.push_back(part);
        for (; !missing.empty(); missing.pop_back()) {
            const Word& whole = words_[missing.back()];
            const vector<Edges>&firsts = words_[whole.shorter].edges, &lasts = words_[whole.last].edges;
            vector<Edges> made(shapes);
            Collector paths(shapes, goal.size() + 1, ceiling);
            for (size_t ahead = 0; ahead <= std::min({firsts[0].starts.size() + farthest_, reach, goal.size()}); ahead++) {
                paths.aim(ahead);
                for (size_t shape = 0; shape < shapes; shape++) {
                    paths.add_paths(firsts[shape], lasts.data(), 0), paths.settle(made[shape], 1, pages_), complete(made[shape]);
                    meter_.tick(8 + std::exchange(paths.work, 0));
                }
            }
            words_[missing.back()].edges = std::move(made);
        }
        return words_[word].edges;
    }

    const Column& rows_of(size_t column, size_t word) const {
        vector<Column>& columns = words_[word].columns;
        if (columns.empty()) columns.resize(goal.size() + 1);
        if (columns[column].starts.empty()) columns[column] = across(edges_of(word), column);
        return columns[column];
    }

    Column across(const vector<Edges>& all, size_t column) const {
        Column rows{{}, {0}};
        vector<Byte> costs;
        for (const Edges& edges : all) {
            const size_t count = std::min(edges.starts.size(), goal.size() + 1 - column);
            size_t size = 0;
            costs.assign(count * width, ceiling);
            for (size_t ahead = 0; ahead < count; ahead++) {
                Byte least = ceiling, *const out = &costs[ahead * width];
                for (auto [strip, end] = edges.at(ahead); strip != end; strip++)
                    least = std::min(least, out[strip->shape] = strip->costs[column]);
                if (least < ceiling) size = (ahead + 1) * width;
            }
            rows.costs.insert(rows.costs.end(), costs.begin(), costs.begin() + size);
            rows.starts.push_back(rows.costs.size()), rows.longest = std::max(rows.longest, size);
            meter_.tick(8 + count + edges.strips.size());
        }
        rows.costs.shrink_to_fit();
        return rows;
    }
};

}  // namespace checker
