package search

import (
	"cmp"
	"math"
	"math/bits"

	"github.com/prepcheck/prepcheck/internal/campaign/search/tree"
	"github.com/prepcheck/prepcheck/internal/program/pick"
	"github.com/prepcheck/prepcheck/internal/rewrite/change"
	"github.com/prepcheck/prepcheck/mir"
)

// entry is a program with what the optimizer made of it, which was right.
type entry struct {
	before, after *mir.Module
	tree          *tree.Lowered // nil if the program is only MIR
	// driver is the program, or an ancestor, from which other inputs are drawn. It may be nil.
	driver *tree.Program
	// kind is that of its first rewrite, and empty if the optimizer left it as it was.
	kind string
	// kinds counts the kinds of its rewrites, and generation the mutations since the grammar.
	kinds, generation, cost int
}

// niche holds programs that have one feature.
type niche struct {
	// seen counts the programs that showed it, and tried those that were made from them.
	seen, tried int
	family      *family
	// cheapest alone would fill the pool with empty loops, so the latest is kept too.
	cheapest, latest *entry
}

// family holds the niches of one kind of rewrite. A kind gets its share
// of the search however rare it is, and however many features it has.
type family struct {
	tried int
	kind  string
	// cost is that of its cheapest program.
	cost    int
	classes [change.NumClasses][]*niche
}

// pool holds a niche for each feature that was seen.
type pool struct {
	byFeature map[change.Feature]*niche
	byKind    map[string]*family
	families  []*family
}

// mostNiches bounds each class of a family, and with that the search's memory.
const mostNiches = 48

func (p *pool) add(e *entry, features []change.Feature) {
	const perKind = 3
	cost := e.cost + perKind*e.kinds
	for _, feature := range features {
		n := p.byFeature[feature]
		if n == nil {
			n = &niche{family: p.family(feature.Kind), cheapest: e, latest: e}
			n.family.admit(n, feature.Class)
			p.remember(feature, n)
		}
		n.seen++
		n.family.cost = min(cost, cmp.Or(n.family.cost, cost))
		n.offer(e)
	}
}

func (p *pool) remember(feature change.Feature, n *niche) {
	if p.byFeature == nil || len(p.byFeature) > mostRemembered {
		p.byFeature = map[change.Feature]*niche{}
	}
	p.byFeature[feature] = n
}

func (p *pool) family(kind string) *family {
	if p.byKind == nil {
		p.byKind = map[string]*family{}
	}
	if p.byKind[kind] == nil {
		p.byKind[kind] = &family{kind: kind}
		p.families = append(p.families, p.byKind[kind])
	}
	return p.byKind[kind]
}

// admit gives a new niche a place. In a full class it takes that of the stalest, which stays known but holds no programs.
func (f *family) admit(n *niche, class change.Class) {
	niches := f.classes[class]
	if len(niches) < mostNiches {
		f.classes[class] = append(niches, n)
		return
	}
	stalest := 0
	for at, other := range niches {
		if other.staleness() > niches[stalest].staleness() {
			stalest = at
		}
	}
	niches[stalest].cheapest, niches[stalest].latest = nil, nil
	niches[stalest] = n
}

func (n *niche) offer(e *entry) {
	if n.cheapest == nil {
		return
	}
	if e.cost < n.cheapest.cost {
		n.cheapest = e
	}
	if e.cost <= n.cheapest.cost*3/2 {
		n.latest = e
	}
}

// staleness is low for a feature that is rare, cheap and little tried.
func (n *niche) staleness() int {
	cost := n.cheapest.cost
	return (3 + bits.Len(uint(n.seen)) + n.tried) * cost * cost * cost
}

// weight is high for a kind that is cheap and little tried. One that shows only beside others, as a side effect, is dearer.
func (f *family) weight() int {
	cost := float64(max(f.cost, leanSize))
	return 1 + int(1e12/(math.Sqrt(float64(6+f.tried))*cost*cost*cost*cost))
}

// founderShare is how often, in percent, the parent is a program straight from the grammar.
const founderShare = 30

// choose returns a niche and one of its programs, or nil if the pool is empty.
func (p *pool) choose(source pick.Source) (*niche, *entry) {
	f, ok := pick.Weighted(source, p.families, (*family).weight)
	if !ok {
		return nil, nil
	}
	niches, _ := pick.Weighted(source, f.classes[:], func(niches []*niche) int { return min(len(niches), 4) })
	if len(f.classes[change.Founders]) > 0 && pick.Chance(source, founderShare) {
		niches = f.classes[change.Founders]
	}
	best := pick.One(source, niches...)
	for range 1 + source.Intn(3) {
		rival := pick.One(source, niches...)
		if rival.staleness() < best.staleness() {
			best = rival
		}
	}
	return best, pick.One(source, best.cheapest, best.latest)
}

// entries lists the pool's programs, each once: first one for each kind of rewrite, then a second, and so on.
func (p *pool) entries() (all []*entry) {
	listed := map[*entry]bool{}
	for at := range mostNiches {
		for class := range change.NumClasses {
			for _, f := range p.families {
				niches := f.classes[class]
				if at < len(niches) && !listed[niches[at].cheapest] {
					listed[niches[at].cheapest], all = true, append(all, niches[at].cheapest)
				}
			}
		}
	}
	return all
}
