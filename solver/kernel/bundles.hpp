// The edges of an estimate, in bundles of one from each column.
//
// An edge's *span* is the number of columns that it leads ahead. Few pairs of shapes have an edge of
// some span, and they are much the same in all columns. So a bundle is worked on whole, in vector code,
// and whether it is worth that is decided once for all its columns.
#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "rows.hpp"

// The edges of one row and span to one shape. It has a cost for each column that is at least the span
// before the last. A lane more may be read, and means nothing.
struct Bundle {
    Cost* costs;
    uint32_t shape;
    uint32_t changed;  // When a cost last fell, in a draft. Otherwise 0.
    Cost least;
};

struct Bundles {
    const Bundle *first, *last;

    const Bundle* begin() const { return first; }
    const Bundle* end() const { return last; }
};

// The finished bundles of one span, by row, and then from the least.
struct Layer {
    std::vector<Bundle> bundles;
    std::vector<size_t> starts{0};
    std::unique_ptr<Cost[]> costs;
    size_t size = 0;

    Bundles operator[](size_t row) const { return {bundles.data() + starts[row], bundles.data() + starts[row + 1]}; }
    bool is_empty() const { return bundles.empty(); }
    size_t bytes() const { return bundles.size() * sizeof(Bundle) + starts.size() * sizeof(size_t) + size; }
};

// The bundles of the span that is being built. Times tell what is new to whom. Work is in lanes.
class Draft {
  public:
    uint32_t time = 1;
    size_t work = 0;

    Draft(size_t row_count, size_t shape_count, Cost most, size_t all_columns)
        : shapes(shape_count), stride(padded(all_columns)), ceiling(most), rows(row_count), floors(stride),
          sums(shapes * stride, ceiling), is_summed(shapes), summed(shapes + 1) {}

    // Start again, with fewer columns.
    void begin(size_t count) {
        for (Entry& row : rows) {
            for (const Bundle& bundle : row.bundles) row.places[bundle.shape] = 0;
            row.bundles.clear(), row.changed = 0;
        }
        columns = count, size = padded(count), handed_out = 0, time = 1, work += rows.size();
        std::fill(floors.begin() + count, floors.end(), ceiling);
    }

    Bundles operator[](size_t row) const { return {rows[row].bundles.data(), rows[row].bundles.data() + rows[row].bundles.size()}; }
    uint32_t changed(size_t row) const { return rows[row].changed; }

    // Lower a bundle to other costs plus `cost`. Says whether anything fell.
    bool lower(size_t row, uint32_t shape, size_t cost, const Cost* costs) {
        Entry& entry = rows[row];
        if (entry.places.empty()) entry.places.resize(shapes);
        uint32_t& place = entry.places[shape];
        Cost* const own = place ? entry.bundles[place - 1].costs : blank();
        const Cost least = least_fallen(own, Cost(cost), {costs, size}, floors.data());
        work += 12 + size / LANES;
        if (least >= ceiling) return false;
        if (!place) entry.bundles.push_back({own, shape, 0, least}), place = uint32_t(entry.bundles.size()), handed_out++;
        Bundle& bundle = entry.bundles[place - 1];
        bundle.least = std::min(bundle.least, least), bundle.changed = entry.changed = time;
        return true;
    }

    // Note the paths through two edges, of which the first has this span.
    void add_sum(const Bundle& first, size_t span, const Bundle& then) {
        summed[summed_count] = then.shape, summed_count += !is_summed[then.shape], is_summed[then.shape] = true;
        relax(&sums[then.shape * stride], {first.costs, size}, then.costs + span);
        work += 2 + size / LANES;
    }

    // The same for a row of a layer.
    void add_sums(const Bundle& first, size_t span, Bundles thens) {
        const size_t count = size, step = stride;
        const Cost *const costs = first.costs, most = Cost(ceiling - first.least);
        Cost* const out = sums.data();
        uint32_t *const marks = is_summed.data(), *next = summed.data() + summed_count;
        const Bundle* then = thens.first;
        for (; then != thens.last && then->least < most; then++) {
            const uint32_t shape = then->shape;
            *next = shape, next += !marks[shape], marks[shape] = true;
            relax(out + shape * step, {costs, count}, then->costs + span);
        }
        summed_count = size_t(next - summed.data());
        work += 4 + size_t(then - thens.first) * (1 + count / LANES);
    }

    // Lower a row to the paths that have been noted.
    void take_sums(size_t row) {
        for (; summed_count; summed_count--) {
            const uint32_t shape = summed[summed_count - 1];
            lower(row, shape, 0, &sums[shape * stride]);
            std::fill_n(&sums[shape * stride], size, ceiling), is_summed[shape] = false;
        }
    }

    Layer layer(size_t first, size_t end) {
        Layer made;
        made.starts.reserve(end - first + 1);
        for (size_t row = first; row < end; row++) made.starts.push_back(made.starts.back() + rows[row].bundles.size());
        made.bundles.reserve(made.starts.back());
        made.size = made.starts.back() * columns + LANES, made.costs.reset(new Cost[made.size]);
        Cost* out = made.costs.get();
        for (size_t row = first; row < end; row++) {
            const auto own = made.bundles.insert(made.bundles.end(), rows[row].bundles.begin(), rows[row].bundles.end());
            std::sort(own, made.bundles.end(), [](const Bundle& one, const Bundle& other) { return one.least < other.least; });
            for (auto bundle = own; bundle != made.bundles.end(); ++bundle, out += columns)
                std::copy_n(std::exchange(bundle->costs, out), columns, out), bundle->changed = 0;
        }
        std::fill_n(out, LANES, ceiling);
        work += made.bundles.size() * (20 + 4 * size / LANES);
        return made;
    }

  private:
    static constexpr size_t PAGE = 64;  // The bundles that are allocated at once.
    struct Entry {
        std::vector<Bundle> bundles;
        std::vector<uint32_t> places;  // By shape, from 1.
        uint32_t changed = 0;
    };

    const size_t shapes, stride;
    const Cost ceiling;
    std::vector<Entry> rows;
    std::vector<Cost> floors, sums;  // A floor at the ceiling keeps out the costs that mean nothing.
    std::vector<uint32_t> is_summed, summed;
    std::vector<std::vector<Cost>> pages;
    size_t columns = 0, size = 0, handed_out = 0, summed_count = 0;

    // Room for the next bundle.
    Cost* blank() {
        if (handed_out == pages.size() * PAGE) pages.emplace_back(PAGE * stride);
        Cost* const costs = &pages[handed_out / PAGE][handed_out % PAGE * stride];
        std::fill_n(costs, size, ceiling);
        return costs;
    }

    // out = min(out, max(floors, cost + row)). Returns the least cost that fell, or else 255.
    static Cost least_fallen(Cost* __restrict out, Cost cost, Row row, const Cost* floors) {
        Cost least = UINT8_MAX;
        for (size_t at = 0, end = row.end(); at < end; at++) {
            const Cost old = out[at], sum = Cost(row.costs[at] + cost), raised = sum < floors[at] ? floors[at] : sum;
            const Cost now = raised < old ? raised : old, fallen = Cost(now | -(now == old));
            least = fallen < least ? fallen : least, out[at] = now;
        }
        return least;
    }
};
