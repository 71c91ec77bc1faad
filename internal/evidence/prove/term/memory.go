package term

import "github.com/prepcheck/prepcheck/mir"

// Region is one part of the heap. Each is a memory of its own, from an object and a key to a value.
type Region uint8

// The regions. Those for counts have null as their only key.
const (
	Items   Region = iota // of an array, by index; only those below its length mean anything
	Lengths               // of an array
	Entries               // of a map, by key; only those that are present mean anything
	Present               // whether a map has a key
	Sizes                 // of a map
	Fields                // of a box, by name

	NumRegions = int(Fields) + 1
)

// Heap holds a memory for each region.
type Heap [NumRegions]*Term

// Contents says what holds of the heap whenever the prover loses track of it.
type Contents interface {
	// Elements says what the arrays and maps from these sites can hold.
	Elements(Sites) (mir.TypeSet, Sites)
	// Field says the same for a field of boxes.
	Field(sites Sites, name string) (mir.TypeSet, Sites)
	// Shrinks reports whether a collection from these sites can lose an element or a key.
	Shrinks(Sites) bool
}

// Havoc returns a new memory for a region. If it follows an earlier one, it
// is the same as that for all objects but those from the written sites.
func (b *Builder) Havoc(region Region, earlier *Term, written Sites) *Term {
	t := Term{Op: Memory, Const: mir.Int(int64(region)), Sites: written}
	if earlier != nil {
		t.Args = []*Term{earlier}
	}
	return b.unique(t)
}

// Region is the one that a Memory or a Load is for.
func (t *Term) Region() Region { return Region(t.Const.Bits) }

// Store returns the memory with one value replaced.
func (b *Builder) Store(memory, object, key, value *Term) *Term {
	if memory.Op == Store && memory.Args[1] == object && memory.Args[2] == key {
		memory = memory.Args[0]
	}
	return b.share(Term{Op: Store, Args: []*Term{memory, object, key, value}})
}

// maxLoadedCases is the number of stores that a load may stand for, before it is left as it is.
const maxLoadedCases = 3

// Load returns what a memory of a region holds for an object and a key.
func (b *Builder) Load(contents Contents, region Region, memory, object, key *Term) *Term {
	l := loader{b, contents, region, object, key}
	switch {
	case b.Coarse:
		return l.opaque(memory, Values, AnySite)
	case b.splits(object):
		return b.eachCase(object, func(arg *Term) *Term { return b.Load(contents, region, memory, arg, key) })
	}
	return l.from(memory)
}

type loader struct {
	*Builder
	contents    Contents
	region      Region
	object, key *Term
}

func (l loader) from(memory *Term) *Term {
	place := [3]*Term{memory, l.object, l.key}
	value := l.loads[place]
	if value != nil {
		return value
	}
	l.Spend(2)
	switch memory.Op {
	case Cases:
		value = l.eachCase(memory, l.from)
	case Store:
		value = l.fromStore(memory)
	default:
		value = l.fromUnknown(memory)
	}
	isNew := memory.Op == Memory || value != l.loads[[3]*Term{memory.Args[0], l.object, l.key}] && value != memory.Args[len(memory.Args)-1]
	if isNew && value.Op == Cases && len(value.Args) > maxLoadedCases {
		value = l.opaque(memory, value.Types, value.Sites)
	}
	l.loads[place] = value
	return value
}

func (l loader) fromStore(store *Term) *Term {
	hit := l.Same(l.object, store.Args[1])
	if hit != False {
		hit = l.And(hit, l.Same(l.key, store.Args[2]))
	}
	if hit == True {
		return store.Args[3]
	}
	return l.Choose(hit, store.Args[3], l.from(store.Args[0]))
}

func (l loader) fromUnknown(memory *Term) *Term {
	sites, follows := l.object.Sites, len(memory.Args) > 0
	switch {
	case l.object.Op == Fresh && l.object.ID > memory.ID:
		return l.Constant(empty(l.region))
	case follows && sites&memory.Sites == 0:
		return l.from(memory.Args[0])
	}
	types, from := Allowed(l.contents, l.region, l.object, l.key)
	value := l.opaque(memory, types, from)
	switch {
	case !follows || l.contents.Shrinks(sites):
	case l.region == Lengths:
		return l.Apply(greater, value, l.from(memory.Args[0]))
	case l.region == Present:
		return l.Bool(l.Or(l.IsTrue(value), l.IsTrue(l.from(memory.Args[0]))))
	}
	return value
}

// Allowed says what a region can hold for an object and a key, as far as contents knows.
func Allowed(contents Contents, region Region, object, key *Term) (mir.TypeSet, Sites) {
	switch {
	case region == Items || region == Entries:
		return contents.Elements(object.Sites)
	case region != Fields:
		return empty(region).Type.Set(), 0
	case key.Op == Const:
		return contents.Field(object.Sites, key.Const.Text)
	}
	return Values, AnySite
}

// empty is what a region holds for a new object.
func empty(region Region) mir.Const {
	switch region {
	case Lengths, Sizes:
		return mir.Int(0)
	case Present:
		return mir.Bool(false)
	default:
		return mir.Const{}
	}
}

func (l loader) opaque(memory *Term, types mir.TypeSet, sites Sites) *Term {
	value := l.share(Term{Op: Load, Const: mir.Int(int64(l.region)), Args: []*Term{memory, l.object, l.key}, Types: Values, Sites: AnySite})
	switch {
	case l.region == Lengths || l.region == Sizes:
		return l.Apply(BitAnd, l.As(value, mir.Ints), l.Int(maxCount))
	case l.region == Present:
		return l.As(value, mir.Bools)
	case types&Values == Values && sites == AnySite:
		return value
	}
	return l.narrow(value, types&Values, sites)
}
