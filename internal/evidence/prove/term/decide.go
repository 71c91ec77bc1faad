package term

import "github.com/prepcheck/prepcheck/mir"

// Bounds on the cases that Impossible tries, and on how far back in a path it looks for them.
const (
	maxSplits        = 48
	maxDepthSearched = 64
)

// Impossible reports whether c is sure never to hold.
func (b *Builder) Impossible(c Cond) bool {
	refuted, known := b.refuted[c]
	if !known {
		splits := maxSplits
		refuted = b.refute(c, &splits) || b.Coarse && b.unfolded(c) == False
		b.refuted[c] = refuted
	}
	return refuted
}

// PlainlyImpossible is a quicker Impossible, which tries no cases.
func (b *Builder) PlainlyImpossible(c Cond) bool { return c == False || b.orderWhere(c).contradicts() }

func (b *Builder) refute(c Cond, splits *int) bool {
	if b.PlainlyImpossible(c) {
		return true
	}
	open := b.openComparison(c)
	*splits--
	return open != True && *splits > 0 && b.refute(b.And(c, open), splits) && b.refute(b.And(c, open.Not()), splits)
}

// openComparison returns the newest comparison that c depends on and does not settle, or True.
func (b *Builder) openComparison(c Cond) Cond {
	settled := b.literals(c)
	for depth := 0; c != True && depth < maxDepthSearched; depth++ {
		b.Spend(1)
		atom, yes, no := b.Split(c)
		for settled != nil && settled.level > b.level(c) {
			settled = settled.rest
		}
		if atom.Op == Less && (settled == nil || settled.level != b.level(c)) {
			return atom.atom
		}
		c = yes
		if yes == False || yes == True && no != False {
			c = no
		}
	}
	return True
}

// maxUnfolded bounds the named conditions that are looked into at once.
const maxUnfolded = 12

// unfolded returns what the newest of the named conditions that c settles say together.
func (b *Builder) unfolded(c Cond) Cond {
	result, count := True, 0
	for l := b.literals(c); l != nil && count < maxUnfolded; l = l.rest {
		meaning := b.atoms[l.level].atom
		if b.atoms[l.level].Op == Named {
			meaning = b.atoms[l.level].Guards[0]
		}
		result = b.And(result, meaning^Truth(l.holds))
		count++
	}
	return result
}

type equation struct {
	where Cond
	x, y  *Term
}

// Equal reports whether two values, or two memories, are sure to be the same where c holds.
func (b *Builder) Equal(c Cond, x, y *Term) bool {
	if x == y || c == False {
		return true
	}
	equal, known := b.equals[equation{c, x, y}]
	if !known {
		b.Spend(4)
		equal = b.equal(c, x, y)
		b.equals[equation{c, x, y}] = equal
	}
	return equal
}

func (b *Builder) equal(c Cond, x, y *Term) bool {
	if x.Op != Cases || y.Op == Cases && y.ID > x.ID {
		x, y = y, x
	}
	if x.Op == Cases {
		for i, arg := range x.Args {
			if !b.Equal(b.And(c, x.Guards[i]), arg, y) {
				return false
			}
		}
		return true
	}
	switch {
	case b.congruent(c, x, y), b.widens(c, x, y), b.widens(c, y, x):
		return true
	case x.Types == 0:
		return b.Impossible(c)
	}
	return b.Impossible(b.And(c, b.Identical(x, y).Not()))
}

// widens reports whether x narrows a value that needs no narrowing where c holds, and that is y.
func (b *Builder) widens(c Cond, x, y *Term) bool {
	return x.Op == Narrow && b.And(c, b.Is(x.Args[0], x.Types).Not()) == False && b.Equal(c, x.Args[0], y)
}

func (b *Builder) congruent(c Cond, x, y *Term) bool {
	if !sameShape(x, y) || len(x.Args) == 0 || x.Op == Memory || x.Types != y.Types {
		return false
	}
	if b.allEqual(c, x.Args, y.Args) {
		return true
	}
	commutes := x.Op == Apply && x.Func.commutes || x.Op == Sum && len(x.Args) == 2 && x.Factors[0] == x.Factors[1]
	return commutes && b.allEqual(c, x.Args, []*Term{y.Args[1], y.Args[0]})
}

func (b *Builder) allEqual(c Cond, xs, ys []*Term) bool {
	for i := range xs {
		if !b.Equal(c, xs[i], ys[i]) {
			return false
		}
	}
	return true
}

// RangeWhere bounds the int v where c holds. The result is empty if it finds that c never does.
func (b *Builder) RangeWhere(c Cond, v *Term) Range {
	hull := Range{AnyInt.Max, AnyInt.Min}
	switch {
	case c == False || !v.Types.Has(mir.Ints):
		return hull
	case v.Op == Const:
		return v.Range
	case b.splits(v):
		for i, arg := range v.Args {
			hull = hull.Hull(b.RangeWhere(b.And(c, v.Guards[i]), arg))
		}
		return hull
	}
	o := b.orderWhere(c)
	r := o.rangeOf(b.As(v, mir.Ints))
	if o.broken || r.empty() {
		return hull
	}
	return r
}

// Tighten records that an int variable has turned out to stay in a smaller range than its own.
func (b *Builder) Tighten(variable *Term, r Range) { b.bounds[variable] = r }

// Bounds returns the least range that is known for an int term on its own.
func (b *Builder) Bounds(t *Term) Range {
	r, tightened := b.bounds[t]
	if tightened {
		return r
	}
	return t.Range
}
