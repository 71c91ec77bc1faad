package term

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/prepcheck/prepcheck/mir"
)

// maxCases is the number of cases past which a choice nests, and is no longer in one normal form.
const maxCases = 8

type guarded struct {
	guard Cond
	value *Term
}

// Choose returns then where c holds, and otherwise elsewhere. Both are values, or both memories.
func (b *Builder) Choose(c Cond, then, otherwise *Term) *Term {
	switch {
	case c == True || then == otherwise:
		return then
	case c == False:
		return otherwise
	}
	if !b.Coarse {
		var room [2 * maxCases]guarded
		flat := b.addCases(b.addCases(room[:0], c, then), c.Not(), otherwise)
		if len(flat) <= maxCases {
			return b.cases(flat)
		}
	}
	return b.cases([]guarded{{c, then}, {c.Not(), otherwise}})
}

func (b *Builder) addCases(list []guarded, c Cond, t *Term) []guarded {
	if t.Op != Cases {
		return b.addCase(list, c, t)
	}
	for i, value := range t.Args {
		list = b.addCase(list, b.And(c, t.Guards[i]), value)
	}
	return list
}

func (b *Builder) addCase(list []guarded, c Cond, value *Term) []guarded {
	if c == False {
		return list
	}
	for i := range list {
		if list[i].value == value {
			list[i].guard = b.Or(list[i].guard, c)
			return list
		}
	}
	return append(list, guarded{c, value})
}

func (b *Builder) cases(list []guarded) *Term {
	if len(list) == 1 {
		return list[0].value
	}
	slices.SortFunc(list, func(x, y guarded) int { return cmp.Compare(x.value.ID, y.value.ID) })
	t := Term{Op: Cases, Range: list[0].value.Range, Args: make([]*Term, len(list)), Guards: make([]Cond, len(list))}
	for i, c := range list {
		t.Args[i], t.Guards[i] = c.value, c.guard
		t.Types |= c.value.Types
		t.Sites |= c.value.Sites
		t.Range = t.Range.Hull(c.value.Range)
	}
	return b.share(t)
}

// eachCase returns the choice among what f makes of t's cases. Where f gives nil, the result means nothing.
func (b *Builder) eachCase(t *Term, f func(*Term) *Term) *Term {
	var result *Term
	covered := False
	for i, arg := range t.Args {
		value := f(arg)
		switch {
		case value == nil:
			continue
		case result == nil:
			result = value
		default:
			result = b.Choose(b.Within(t.Guards[i], b.Or(covered, t.Guards[i])), value, result)
		}
		covered = b.Or(covered, t.Guards[i])
	}
	return result
}

// anyCase returns the condition that f holds of t's case.
func (b *Builder) anyCase(t *Term, f func(*Term) Cond) Cond {
	result := False
	for i, arg := range t.Args {
		result = b.Or(result, b.And(t.Guards[i], f(arg)))
	}
	return result
}

// splits reports whether t is a choice whose cases are worth working on one by one.
func (b *Builder) splits(t *Term) bool {
	if t.Op != Cases {
		return false
	}
	return isTable(t) || !b.Coarse && len(t.Args) <= 3 && !slices.ContainsFunc(t.Args, func(arg *Term) bool { return arg.Op == Cases })
}

// isTable reports whether t is a choice among constants.
func isTable(t *Term) bool { return t.Op == Cases && allConstant(t.Args) }

func allConstant(terms []*Term) bool {
	return !slices.ContainsFunc(terms, func(t *Term) bool { return t.Op != Const })
}

type typeTest struct {
	value *Term
	types mir.TypeSet
}

// testOrder is the order in which a value's type is asked for.
var testOrder = []mir.Type{mir.TypeInt, mir.TypeString, mir.TypeNull, mir.TypeBox, mir.TypeBool, mir.TypeFloat, mir.TypeArray, mir.TypeMap}

// Is holds where v has one of the types.
func (b *Builder) Is(v *Term, types mir.TypeSet) Cond {
	types &= v.Types
	if types == 0 || types == v.Types {
		return Truth(types != 0)
	}
	result, known := b.typeTests[typeTest{v, types}]
	if known {
		return result
	}
	if b.showsTypes(v) {
		result = b.anyCase(v, func(arg *Term) Cond { return b.Is(arg, types) })
	} else {
		result = b.askType(v, types)
	}
	b.typeTests[typeTest{v, types}] = result
	return result
}

// showsTypes reports whether v is a choice whose type is told from its cases. With several
// of unknown type, the diagram would need a node for each way to combine their types.
func (b *Builder) showsTypes(v *Term) bool {
	if v.Op != Cases || b.Coarse {
		return false
	}
	unknown := 0
	for _, arg := range v.Args {
		if bits.OnesCount16(uint16(arg.Types)) > 2 {
			unknown++
		}
	}
	b.Hid = b.Hid || unknown > 1 && !b.Fine
	return unknown <= 1 || b.Fine
}

// askType takes the first type whose atom holds, so that the diagram itself knows that a value has just one.
func (b *Builder) askType(v *Term, types mir.TypeSet) Cond {
	result, last := False, true
	for _, t := range slices.Backward(testOrder) {
		wanted := Truth(types.Has(t.Set()))
		switch {
		case !v.Types.Has(t.Set()):
		case last:
			result, last = wanted, false
		default:
			result = b.If(b.atom(Term{Op: HasType, Args: []*Term{v}, Const: mir.Const{Type: t}}), wanted, result)
		}
	}
	return result
}

// TypesWhere returns the types that v can have where c holds.
func (b *Builder) TypesWhere(c Cond, v *Term) mir.TypeSet {
	_, single := v.Types.Only()
	if single || b.Coarse {
		return v.Types
	}
	var types mir.TypeSet
	for t := range v.Types.Each() {
		if b.And(c, b.Is(v, t.Set())) != False {
			types |= t.Set()
		}
	}
	return types
}

// As returns a term of these types that is v wherever v has one of them.
func (b *Builder) As(v *Term, types mir.TypeSet) *Term {
	switch {
	case v.Types&^types == 0:
		return v
	case !v.Types.Has(types):
		return b.narrow(v, types, 0)
	}
	result := b.narrowed[typeTest{v, types}]
	if result != nil {
		return result
	}
	if b.showsTypes(v) {
		result = b.eachCase(v, func(arg *Term) *Term {
			if !arg.Types.Has(types) {
				return nil
			}
			return b.As(arg, types)
		})
	} else {
		result = b.narrow(v, types&v.Types, v.Sites)
	}
	b.narrowed[typeTest{v, types}] = result
	return result
}

func (b *Builder) narrow(v *Term, types mir.TypeSet, sites Sites) *Term {
	if types&^mir.Nulls == 0 {
		return b.Null()
	}
	if v.Op == Narrow {
		v = v.Args[0]
	}
	return b.share(Term{Op: Narrow, Args: []*Term{v}, Types: types, Sites: sitesOf(types, sites), Range: AnyInt})
}

// IsTrue holds where the bool v is true.
func (b *Builder) IsTrue(v *Term) Cond { return b.Same(v, b.Constant(mir.Bool(true))) }

// Same holds where two terms, each of one and the same type, are one value. All NaNs are one, and 0 is not -0.
func (b *Builder) Same(x, y *Term) Cond {
	if x.ID > y.ID {
		x, y = y, x
	}
	switch {
	case x == y:
		return True
	case x.Types == mir.Ints:
		return b.And(b.Less(x, y).Not(), b.Less(y, x).Not())
	case x.Op == Const && y.Op == Const:
		return False
	case x.Types.Has(mir.References) && distinctObjects(x, y):
		return False
	case b.splits(x):
		return b.anyCase(x, func(arg *Term) Cond { return b.Same(arg, y) })
	case b.splits(y):
		return b.anyCase(y, func(arg *Term) Cond { return b.Same(x, arg) })
	case x.Const == mir.Bool(false):
		return b.IsTrue(y).Not()
	case y.Const == mir.Bool(false):
		return b.IsTrue(x).Not()
	case x.Types == mir.Bools && x.Op != Const && y.Op != Const:
		return b.If(b.IsTrue(x), b.IsTrue(y), b.IsTrue(y).Not())
	}
	return b.atom(Term{Op: Same, Args: []*Term{x, y}})
}

func distinctObjects(x, y *Term) bool {
	return x.Sites&y.Sites == 0 || x.Op == Fresh && y.age < x.ID || y.Op == Fresh && x.age < y.ID
}

// Identical holds where two values of any types, or two memories, are the same.
func (b *Builder) Identical(x, y *Term) Cond {
	if x.Types == 0 {
		return b.atom(Term{Op: Same, Args: []*Term{x, y}})
	}
	result := False
	for t := range (x.Types & y.Types).Each() {
		same := b.Same(b.As(x, t.Set()), b.As(y, t.Set()))
		result = b.Or(result, b.And(b.Is(x, t.Set()), b.Is(y, t.Set()), same))
	}
	return result
}
