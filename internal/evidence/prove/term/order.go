package term

import "slices"

// Bounds on the work that goes into one question about ints.
const (
	maxLiterals       = 512
	maxCoarseLiterals = 8
	maxComparisons    = 64
	rangeDepth        = 5
)

// order is what a condition says about the order of ints.
type order struct {
	*Builder
	facts  []atMost
	known  map[*Term]Range
	broken bool // the facts contradict each other
}

// atMost says that low + gap <= high, without wrapping.
type atMost struct {
	low, high *Term
	gap       int64
}

func (b *Builder) orderWhere(c Cond) *order {
	o := &order{Builder: b}
	seen, most := 0, maxLiterals
	if b.Coarse {
		most = maxCoarseLiterals
	}
	for l := b.literals(c); l != nil && seen < most && len(o.facts) < maxComparisons; l = l.rest {
		seen++
		atom := b.atoms[l.level]
		switch {
		case atom.Op != Less:
		case l.holds:
			o.facts = append(o.facts, atMost{atom.Args[0], atom.Args[1], 1})
		default:
			o.facts = append(o.facts, atMost{atom.Args[1], atom.Args[0], 0})
		}
	}
	b.Spend(seen / 4)
	o.known = make(map[*Term]Range, len(o.facts))
	for range 2 {
		for _, fact := range slices.Backward(o.facts) {
			o.learn(fact)
		}
	}
	return o
}

func (o *order) learn(fact atMost) {
	low, high := o.rangeOf(fact.low), o.rangeOf(fact.high)
	if low.empty() || high.empty() || low.Min > high.Max || low.Min == high.Max && fact.gap > 0 {
		o.broken = true
		return
	}
	o.limit(fact.low, low.meet(Range{AnyInt.Min, high.Max - fact.gap}))
	o.limit(fact.high, high.meet(Range{low.Min + fact.gap, AnyInt.Max}))
}

func (o *order) limit(t *Term, r Range) {
	if t.Op == Const {
		return
	}
	o.known[t] = r
	base, offset := offsetOf(t, o.rangeOf)
	if base != t {
		shifted, _ := r.plus(Range{-offset, -offset})
		o.known[base] = o.rangeOf(base).meet(shifted)
	}
}

func (o *order) rangeOf(t *Term) Range { return o.rangeAt(t, rangeDepth) }

func (o *order) rangeAt(t *Term, depth int) Range {
	if t.Op == Const {
		return t.Range
	}
	o.Spend(1)
	r, known := o.known[t]
	if !known {
		r = o.Bounds(t)
	}
	if depth == 0 || t.Op == Cases && !o.splits(t) {
		return r
	}
	return r.meet(t.rangeFrom(func(arg *Term) Range { return o.rangeAt(arg, depth-1) }))
}

// contradicts reports whether the facts leave a term no value, or put one below itself.
func (o *order) contradicts() bool {
	if o.broken {
		return true
	}
	edges := o.differences()
	least := map[*Term]int64{}
	// Without such a cycle, the longest path has each edge at most once.
	for range len(edges) + 1 {
		o.Spend(len(edges))
		grew := false
		for _, e := range edges {
			if least[e.low]+e.gap > least[e.high] {
				least[e.high], grew = least[e.low]+e.gap, true
			}
		}
		if !grew {
			return false
		}
	}
	return true
}

// differences restates the facts on terms without their offsets, and adds what those terms say of themselves.
func (o *order) differences() []atMost {
	var edges []atMost
	facts := slices.Clone(o.facts)
	for i := 0; i < len(facts) && i < 2*maxComparisons; i++ {
		if facts[i].low.Op == Const || facts[i].high.Op == Const {
			continue
		}
		low, lowOffset := offsetOf(facts[i].low, o.rangeOf)
		high, highOffset := offsetOf(facts[i].high, o.rangeOf)
		edges = append(edges, atMost{low, high, facts[i].gap + lowOffset - highOffset})
		for _, t := range [2]*Term{low, high} {
			more, has := o.ownFact(t)
			if has && !slices.Contains(facts, more) {
				facts = append(facts, more)
			}
		}
	}
	return edges
}

func (o *order) ownFact(t *Term) (atMost, bool) {
	switch {
	case t.Func == greater:
		return atMost{t.Args[1], t, 0}, true
	case t.Func == Remainder && o.rangeOf(t.Args[1]).Min > 0:
		return atMost{t, t.Args[1], 1}, true
	}
	return atMost{}, false
}
