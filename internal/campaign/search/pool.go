package search

import (
	"cmp"
	"math"

	"github.com/prepcheck/prepcheck/internal/campaign/search/tree"
	"github.com/prepcheck/prepcheck/internal/program/pick"
	"github.com/prepcheck/prepcheck/internal/rewrite/setting"
	"github.com/prepcheck/prepcheck/mir"
)

// entry is a program with what the optimizer made of it, which was right.
type entry struct {
	before, after *mir.Module
	tree          *tree.Lowered // nil if the program is only MIR
	// driver is the program, or an ancestor, from which other inputs are drawn. It may be nil.
	driver *tree.Program
	recipe *tree.Recipe
	// kinds lists those of its rewrites, and sites holds where each was made.
	kinds []string
	sites map[string][]*mir.Instr
	// generation counts the mutations since the grammar.
	generation, cost int
	// tried counts the programs that were made from it, and cuts those that were meant to be smaller.
	tried, cuts int
}

func (e *entry) isCore() bool { return e.tree == nil || e.cuts >= mostCuts }

// sample is a program that has a feature.
type sample struct {
	*entry
	focus tree.Focus
}

// niche holds programs that have one feature.
type niche struct {
	family *family
	// seen counts the programs that showed it.
	seen int
	// cheapest alone would fill the pool with empty loops, so the latest is kept too.
	cheapest, latest sample
}

// family holds the niches of one rule, which gets its share
// of the search however rare it is, and however many features it has.
type family struct {
	rule
	tried int
	// cost is that of its cheapest program, and kinds the fewest kinds of rewrite that one has.
	cost, kinds int
	classes     [numClasses][]*niche
}

// pool holds a niche for each feature that was seen.
type pool struct {
	byFeature map[feature]*niche
	byRule    map[rule]*family
	families  []*family
}

// mostNiches bounds each class of a family, and with that the search's memory.
const mostNiches = 32

func (p *pool) add(e *entry, sightings []sighting) {
	for _, s := range sightings {
		offered := sample{e, s.focus}
		n := p.byFeature[s.feature]
		if n == nil {
			n = &niche{family: p.family(s.rule), cheapest: offered, latest: offered}
			n.family.admit(n, s.class)
			p.remember(s.feature, n)
		}
		n.seen++
		n.family.cost = min(e.cost, cmp.Or(n.family.cost, e.cost))
		n.family.kinds = min(len(e.kinds), cmp.Or(n.family.kinds, len(e.kinds)))
		n.offer(offered)
	}
}

func (p *pool) remember(f feature, n *niche) {
	if p.byFeature == nil || len(p.byFeature) > mostRemembered {
		p.byFeature = map[feature]*niche{}
	}
	p.byFeature[f] = n
}

func (p *pool) family(r rule) *family {
	if p.byRule == nil {
		p.byRule = map[rule]*family{}
	}
	if p.byRule[r] == nil {
		p.byRule[r] = &family{rule: r}
		p.families = append(p.families, p.byRule[r])
	}
	return p.byRule[r]
}

// admit gives a new niche a place. In a full class it takes that of the least promising, which stays known but holds no programs.
func (f *family) admit(n *niche, c class) {
	niches := f.classes[c]
	if len(niches) < mostNiches {
		f.classes[c] = append(niches, n)
		return
	}
	const thrift = 3
	worst, least := 0, math.Inf(1)
	for at, other := range niches {
		promise := other.promise(thrift)
		if promise < least {
			worst, least = at, promise
		}
	}
	niches[worst].cheapest, niches[worst].latest = sample{}, sample{}
	niches[worst] = n
}

func (n *niche) offer(s sample) {
	if n.cheapest.entry == nil {
		return
	}
	if s.cost < n.cheapest.cost {
		n.cheapest = s
	}
	if s.cost <= n.cheapest.cost+2 || n.latest.cost > n.cheapest.cost+2 {
		n.latest = s
	}
}

// promise is high for a feature that is rare, and whose program is cheap and little tried.
func (n *niche) promise(thrift float64) float64 {
	e := n.cheapest.entry
	cost := float64(max(e.cost, leanSize)) / leanSize
	return 1 / (math.Pow(cost, thrift) * float64(12+e.tried) * math.Sqrt(float64(2+n.seen)))
}

// weight is high for a kind that is cheap and little tried. One that shows only beside others, as a side effect, is dearer.
func (f *family) weight() int {
	cost, kinds := float64(max(f.cost, leanSize)), float64(max(f.kinds, 1))
	if len(f.classes[founders])+len(f.classes[lines]) == 0 { // only mutants have it
		kinds *= 2
	}
	return 1 + int(1e12/(math.Sqrt(float64(6+f.tried))*cost*cost*kinds*kinds))
}

// classShares says how often a parent is chosen for each class of feature.
var classShares = [numClasses]int{
	setting.Operands: 20, setting.Sources: 12, setting.Constants: 6, setting.Guards: 8, setting.Uses: 2, setting.Behaviour: 6, setting.Memory: 12, setting.Company: 6,
	lines: 30, founders: 75,
}

// parent is a program to vary, with the kind of rewrite that it was chosen for.
type parent struct {
	sample
	family *family
}

// choose gives false if the pool is empty.
func (p *pool) choose(source pick.Source) (parent, bool) {
	f, found := pick.Weighted(source, p.families, (*family).weight)
	if !found {
		return parent{}, false
	}
	// The smallest programs have lost what a rewrite does not need, but its mistake may.
	thrift := pick.One(source, 2.0, 5.0)
	var n *niche
	for isTaken := false; !isTaken; {
		c, _ := pick.Position(source, int(numClasses), func(c int) int { return classShares[c] * min(len(f.classes[c]), 1) })
		n, _ = pick.Weighted(source, f.classes[c], func(n *niche) int { return 1 + int(1e12*n.promise(thrift)) })
		// All that a class holds may be dear.
		ratio := float64(max(f.cost, leanSize)) / float64(n.cheapest.cost)
		isTaken = pick.Chance(source, 5+int(95*math.Pow(ratio, thrift/2)))
	}
	return parent{pick.One(source, n.cheapest, n.latest), f}, true
}

// entries lists the pool's programs, each once: first one for each kind of rewrite, then a second, and so on.
func (p *pool) entries() (all []*entry) {
	listed := map[*entry]bool{}
	for at := range mostNiches {
		for c := range numClasses {
			for _, f := range p.families {
				niches := f.classes[c]
				if at < len(niches) && !listed[niches[at].cheapest.entry] {
					e := niches[at].cheapest.entry
					listed[e], all = true, append(all, e)
				}
			}
		}
	}
	return all
}
