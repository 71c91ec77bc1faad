package prove

import (
	"github.com/prepcheck/prepcheck/internal/evidence/prove/term"
	"github.com/prepcheck/prepcheck/mir"
)

func (x *executor) load(region term.Region, object, key *term.Term) *term.Term {
	return x.Load(x.facts, region, x.heap[region], object, key)
}

func (x *executor) store(region term.Region, object, key, v *term.Term) {
	x.storeIf(term.True, region, object, key, v)
}

func (x *executor) storeIf(c term.Cond, region term.Region, object, key, v *term.Term) {
	if c == term.False {
		return
	}
	x.heap[region] = x.Choose(c, x.Store(x.heap[region], object, key, v), x.heap[region])
	x.writes.sites[region] |= object.Sites
	if region == term.Lengths && object.Op == term.Fresh && x.leads {
		x.writes.grown = append(x.writes.grown, object)
	}
}

// count reads an array's length, or a map's size.
func (x *executor) count(region term.Region, object *term.Term) *term.Term {
	return x.load(region, object, x.Null())
}

// holds is where an int is an index of an array.
func (x *executor) holds(array, index *term.Term) term.Cond {
	return x.And(x.Less(index, x.Int(0)).Not(), x.Less(index, x.count(term.Lengths, array)))
}

func (x *executor) arrayGet(array, index, absent *term.Term) *term.Term {
	inside := x.holds(array, index)
	if inside == term.False {
		return absent
	}
	return x.Choose(inside, x.load(term.Items, array, index), absent)
}

// arraySet returns where it stores.
func (x *executor) arraySet(array, index, v *term.Term) term.Cond {
	length := x.count(term.Lengths, array)
	appends := x.And(x.Less(index, x.Int(0)).Not(), x.Same(index, length))
	stores := x.Or(x.holds(array, index), appends)
	x.storeIf(stores, term.Items, array, index, v)
	x.storeIf(appends, term.Lengths, array, x.Null(), x.Add(length, x.Int(1)))
	return stores
}

// arrayPush returns the new length.
func (x *executor) arrayPush(array, v *term.Term) *term.Term {
	length := x.count(term.Lengths, array)
	longer := x.Add(length, x.Int(1))
	x.store(term.Items, array, length, v)
	x.store(term.Lengths, array, x.Null(), longer)
	return longer
}

func (x *executor) arrayPop(array, absent *term.Term) *term.Term {
	length := x.count(term.Lengths, array)
	last, some := x.Sub(length, x.Int(1)), x.Less(x.Int(0), length)
	item := x.Choose(some, x.load(term.Items, array, last), absent)
	x.storeIf(some, term.Lengths, array, x.Null(), last)
	return item
}

func (x *executor) mapHas(table, key *term.Term) term.Cond {
	return x.IsTrue(x.load(term.Present, table, key))
}

func (x *executor) mapGet(table, key, absent *term.Term) *term.Term {
	present := x.mapHas(table, key)
	if present == term.False {
		return absent
	}
	return x.Choose(present, x.load(term.Entries, table, key), absent)
}

func (x *executor) missingKey(key *term.Term) *term.Term {
	return x.Join(x.String("[map/missing] Key not found: "), key)
}

func (x *executor) mapSet(table, key, v *term.Term) {
	x.markKey(table, key, true)
	x.store(term.Entries, table, key, v)
}

// markKey adds or removes a key, and returns where it was there.
func (x *executor) markKey(table, key *term.Term, present bool) term.Cond {
	was := x.mapHas(table, key)
	now := term.Truth(present)
	if was != now {
		x.store(term.Sizes, table, x.Null(), x.Add(x.count(term.Sizes, table), x.Sub(x.Flag(now), x.Flag(was))))
		x.store(term.Present, table, key, x.Bool(now))
	}
	return was
}

// access does what a method that has hot helpers does. It returns the method's result, and the current helpers'.
func (x *executor) access(access mir.Access, self *term.Term, args []*term.Term) (method, helper *term.Term) {
	switch access {
	case mir.ArrayGet:
		isInt, index := x.Is(args[0], mir.Ints), x.As(args[0], mir.Ints)
		complaint := x.String("Error: get() requires integer index")
		if isInt == term.False {
			return complaint, complaint
		}
		return x.Choose(isInt, x.arrayGet(self, index, x.Null()), complaint), x.Choose(isInt, x.arrayGet(self, index, x.Int(0)), complaint)
	case mir.ArraySet:
		return x.Null(), x.when(x.Is(args[0], mir.Ints), func() *term.Term {
			return x.Flag(x.arraySet(self, x.As(args[0], mir.Ints), args[1]))
		}, giving(x.Int(0)))
	case mir.ArrayPush:
		return x.Null(), x.arrayPush(self, args[0])
	case mir.ArrayLen:
		return x.count(term.Lengths, self), x.count(term.Lengths, self)
	case mir.MapGet:
		key := x.spelling(args[0])
		return x.mapGet(self, key, x.missingKey(key)), x.mapGet(self, key, x.Int(0))
	case mir.MapSet:
		key := x.spelling(args[0])
		x.mapSet(self, key, args[1])
		return x.Join(x.String("Set key: "), key), x.Int(1)
	case mir.MapHas:
		present := x.mapHas(self, x.spelling(args[0]))
		return x.Bool(present), x.Flag(present)
	case mir.MapLen:
		return x.count(term.Sizes, self), x.count(term.Sizes, self)
	default:
		x.giveUp("%s has no model", x.here())
		return nil, nil
	}
}
