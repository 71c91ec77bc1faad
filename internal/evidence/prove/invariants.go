package prove

import (
	"math"
	"slices"

	"github.com/prepcheck/prepcheck/internal/evidence/prove/term"
	"github.com/prepcheck/prepcheck/mir"
)

// invariants is what is assumed of a loop of the original. It starts with the strongest
// claims, and each trip that breaks one weakens it, until a trip keeps all that are left.
type invariants struct {
	repeats bool
	// carried has an entry for each value of the loop's edges, and then for each of arrays.
	carried []carried
	// arrays lists where the arrays are made whose lengths the loop carries as if they were phis.
	arrays  []*mir.Instr
	written [term.NumRegions]term.Sites
}

// carried is what is assumed of one value at the start of each trip.
type carried struct {
	varies bool
	like   int // the first that always has the same value
	types  mir.TypeSet
	sites  term.Sites
	within term.Range
}

// writes is what the original has stored to, since the start of a trip.
type writes struct {
	sites [term.NumRegions]term.Sites
	grown []*term.Term // new arrays whose length may have changed
}

// maxCarriedLengths bounds the arrays of a loop.
const maxCarriedLengths = 8

var noInt = term.Range{Min: math.MaxInt64, Max: math.MinInt64}

func (x *executor) findInvariants(l *loop, entry edge) {
	fr := x.frame
	if fr.learnt == nil {
		fr.learnt = map[*loop]*invariants{}
	}
	if fr.learnt[l] == nil {
		fr.learnt[l] = &invariants{}
	}
	inv := fr.learnt[l]
	start, outer, outerWrites, older := x.mark(l), x.loop, x.writes, x.Count()
	c := &cut{loop: l, shape: fr.shape, entry: entry}
	x.weaken(inv, x.withLengths(inv, entry, older), nil)
	for {
		x.writes, c.during = writes{}, entry
		if inv.repeats {
			x.record(x.loopEvent(l, enterLoop, entry, c))
			x.loop, c.during = c, x.assume(inv, x.withLengths(inv, entry, older))
		}
		c.next = x.trip(l, c.during)
		if !x.learn(inv, c, older) {
			break
		}
		x.rewind(l, start)
	}
	x.hasStraight = x.hasStraight || !inv.repeats
	if fr.depth == 0 {
		x.straight[fr.blockID(l.entries[0])] = !inv.repeats
	}
	if inv.repeats && c.next.path != term.False {
		x.record(x.loopEvent(l, nextTrip, c.next, c))
		x.tighten(c, inv)
	}
	for region, sites := range x.writes.sites {
		outerWrites.sites[region] |= sites
	}
	outerWrites.grown = append(outerWrites.grown, x.writes.grown...)
	x.loop, x.writes = outer, outerWrites
}

// withLengths adds the lengths that the loop carries to an edge's values.
func (x *executor) withLengths(inv *invariants, e edge, older int32) edge {
	e.values = slices.Clip(e.values)
	for _, made := range inv.arrays {
		array := x.newest[made]
		if array.ID > older {
			x.giveUp("an array is made both in and before a loop")
		}
		e.values = append(e.values, x.Load(x.facts, term.Lengths, e.heap[term.Lengths], array, x.Null()))
	}
	return e
}

// assume returns the start of any trip.
func (x *executor) assume(inv *invariants, entry edge) edge {
	during := edge{entry.state, slices.Clone(entry.values)}
	for i, c := range inv.carried {
		switch {
		case !c.varies:
		case c.like != i:
			during.values[i] = during.values[c.like]
		default:
			during.values[i] = x.Variable(c.types, c.sites, c.within)
		}
	}
	for region, sites := range inv.written {
		if sites != 0 {
			during.heap[region] = x.Havoc(term.Region(region), entry.heap[region], sites)
		}
	}
	lengths := during.values[len(during.values)-len(inv.arrays):]
	for i, made := range inv.arrays {
		during.heap[term.Lengths] = x.Store(during.heap[term.Lengths], x.newest[made], x.Null(), lengths[i])
	}
	return during
}

// learn holds a trip against the invariants, and reports whether it had to weaken them.
func (x *executor) learn(inv *invariants, c *cut, older int32) bool {
	if c.next.path == term.False || !inv.repeats && x.PlainlyImpossible(c.next.path) {
		return false
	}
	weakened := !inv.repeats
	if !inv.repeats {
		inv.repeats = true
		x.carryLengths(inv, older)
		x.weaken(inv, x.withLengths(inv, c.entry, older), nil)
		c.during = x.withLengths(inv, c.entry, older)
	}
	for region, sites := range x.writes.sites {
		weakened = weakened || sites&^inv.written[region] != 0
		inv.written[region] |= sites
	}
	return x.weaken(inv, x.withLengths(inv, c.next, older), c.during.values) || weakened
}

func (x *executor) carryLengths(inv *invariants, older int32) {
	for _, array := range x.writes.grown {
		made := x.maker[array]
		if array.ID <= older && x.newest[made] == array && len(inv.arrays) < maxCarriedLengths && !slices.Contains(inv.arrays, made) {
			inv.arrays = append(inv.arrays, made)
		}
	}
}

// weaken makes the invariants true of an edge into the loop, and reports whether they changed.
// For the edge to the next trip, during holds the values of this one.
func (x *executor) weaken(inv *invariants, e edge, during []*term.Term) bool {
	type class struct {
		like  int
		value *term.Term
	}
	firsts, weakened := map[class]int{}, false
	for i, value := range e.values {
		if i == len(inv.carried) {
			inv.carried = append(inv.carried, carried{like: slices.Index(e.values, value), within: noInt})
			x.Spend(i / 16)
		}
		c := inv.carried[i]
		first, seen := firsts[class{c.like, value}]
		if !seen {
			first, firsts[class{c.like, value}] = i, i
		}
		c.like = first
		if during != nil && !c.varies && value != during[i] {
			c.varies = x.Coarse || !x.Equal(e.path, value, during[i])
		}
		if during == nil || c.varies {
			c.types |= x.TypesWhere(e.path, value)
			c.sites |= value.Sites
			c.within = x.widen(c, e.path, value, during != nil)
		}
		weakened = weakened || c != inv.carried[i]
		inv.carried[i] = c
	}
	// A value follows its like only if that is a variable too.
	for i, c := range inv.carried {
		if c.varies && !inv.carried[c.like].varies {
			inv.carried[i].like, weakened = i, true
		}
	}
	return weakened
}

// modest is a bound that leaves room for arithmetic. It is tried before none at all.
const modest = 1 << 31

// widen takes in a value's range. From trip to trip it takes large steps, so that few are needed.
func (x *executor) widen(c carried, path term.Cond, value *term.Term, again bool) term.Range {
	if c.types&^mir.Ints != 0 || c.within == term.AnyInt {
		return term.AnyInt
	}
	r := c.within.Hull(x.RangeWhere(path, value))
	if r.Min > r.Max {
		return term.AnyInt
	}
	if again && r.Max > c.within.Max {
		steps := []int64{modest, math.MaxInt64}
		r.Max = steps[slices.IndexFunc(steps, func(n int64) bool { return n >= r.Max })]
	}
	if again && r.Min < c.within.Min {
		steps := []int64{0, -modest, math.MinInt64}
		r.Min = steps[slices.IndexFunc(steps, func(n int64) bool { return n <= r.Min })]
	}
	return r
}

// tighten records the ranges that the last trip has shown, which may be far smaller than those assumed.
func (x *executor) tighten(c *cut, inv *invariants) {
	for i, next := range c.next.values {
		variable := c.during.values[i]
		if inv.carried[i].varies && inv.carried[i].like == i && variable.Op == term.Var && variable.Types == mir.Ints {
			r := x.RangeWhere(c.entry.path, c.entry.values[i]).Hull(x.RangeWhere(c.next.path, next))
			if r.Min <= r.Max {
				x.Tighten(variable, r)
			}
		}
	}
}
