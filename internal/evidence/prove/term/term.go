// Package term is the prover's language: values and heaps as shared, simplified
// terms, and conditions on them as decision diagrams.
//
// Every term has a value, whatever its variables are. Where an operation is given
// a type that it is not for, that value means nothing, and the caller guards it.
package term

import (
	"hash/maphash"
	"slices"

	"github.com/prepcheck/prepcheck/mir"
)

// Op is the kind of a term.
type Op uint8

// The kinds of term.
const (
	Const  Op = iota
	Var       // any value with the term's Types, and within its Range
	Fresh     // an object of its own; a box has its name in Const.Text
	Cases     // Args[i] where Guards[i] holds, and exactly one does
	Narrow    // Args[0], where that has one of the term's Types
	Sum       // Const.Bits, plus each of Args times its Factor, wrapping
	Concat    // the strings Args, joined
	Apply     // Func of Args
	Load      // what the memory Args[0] holds for the object Args[1] and the key Args[2]

	Memory // any memory; see Builder.Havoc
	Store  // the memory Args[0], with Args[3] for the object Args[1] and the key Args[2]

	// The atoms, of which conditions are made.
	HasType // Args[0] has the type Const.Type
	Less    // the int Args[0] is below Args[1]
	Same    // Args are one and the same value, and have one type
	Named   // Guards[0] holds
)

// Values holds the types that the prover models.
const Values = mir.AnyType &^ mir.Weaks

// Sites is a set of places that make objects. References with no site in common are different objects.
type Sites uint64

// AnySite is what is known of a reference that could come from anywhere.
const AnySite = ^Sites(0)

// Term is a value, a memory or an atom. Two that are built alike are one pointer.
type Term struct {
	Op      Op
	Args    []*Term
	Guards  []Cond
	Factors []int64
	Func    *Func
	Const   mir.Const
	// Types is empty for a memory and an atom.
	Types mir.TypeSet
	Sites Sites
	// Range bounds a term that can only be an int.
	Range Range
	// ID counts up as terms are made.
	ID int32

	age  int32 // the greatest ID of a variable, object or memory in it
	atom Cond  // the condition that an atom holds
	next *Term // with the same hash
}

// Builder makes terms and conditions.
type Builder struct {
	diagrams
	// Coarse keeps conditions small, and the work linear, at the price of seeing fewer equalities.
	Coarse bool
	// Fine tells the type of every choice from its cases, however many steps that takes. Hid is set once that was not done.
	Fine, Hid bool

	seed      maphash.Seed
	terms     map[uint64]*Term
	count     int32
	typeTests map[typeTest]Cond
	narrowed  map[typeTest]*Term
	loads     map[[3]*Term]*Term
	bounds    map[*Term]Range
	refuted   map[Cond]bool
	equals    map[equation]bool
}

// OutOfSteps is what a Builder panics with when it has done all the work that it may.
type OutOfSteps struct{}

// NewBuilder returns a builder that may take that many steps.
func NewBuilder(steps int64) *Builder {
	return &Builder{
		diagrams: newDiagrams(steps), seed: maphash.MakeSeed(),
		terms: map[uint64]*Term{}, typeTests: map[typeTest]Cond{}, narrowed: map[typeTest]*Term{},
		loads: map[[3]*Term]*Term{}, bounds: map[*Term]Range{}, refuted: map[Cond]bool{}, equals: map[equation]bool{},
	}
}

// Count is the ID of the newest term.
func (b *Builder) Count() int32 { return b.count }

func (b *Builder) hash(t *Term) uint64 {
	h := uint64(t.Op) | uint64(t.Types)<<8 | uint64(t.Const.Type)<<24
	mix := func(n uint64) { h = (h ^ h>>29 + n) * 0x9e3779b97f4a7c15 }
	mix(uint64(t.Const.Bits))
	for _, arg := range t.Args {
		mix(uint64(arg.ID))
	}
	for _, guard := range t.Guards {
		mix(uint64(guard))
	}
	for _, factor := range t.Factors {
		mix(uint64(factor))
	}
	if t.Const.Text != "" {
		b.Spend(len(t.Const.Text) / 64)
		mix(maphash.String(b.seed, t.Const.Text))
	}
	return h
}

// sameShape reports whether two terms do the same with their arguments.
func sameShape(a, b *Term) bool {
	return a.Op == b.Op && a.Func == b.Func && a.Const == b.Const && len(a.Args) == len(b.Args) && slices.Equal(a.Factors, b.Factors)
}

// share returns the one term that is like t.
func (b *Builder) share(t Term) *Term {
	b.Spend(1)
	h := b.hash(&t)
	for old := b.terms[h]; old != nil; old = old.next {
		if sameShape(old, &t) && old.Types == t.Types && old.Sites == t.Sites && slices.Equal(old.Args, t.Args) && slices.Equal(old.Guards, t.Guards) {
			return old
		}
	}
	made := b.add(t)
	made.next = b.terms[h]
	b.terms[h] = made
	return made
}

func (b *Builder) add(t Term) *Term {
	b.Spend(2)
	b.count++
	t.ID = b.count
	for _, arg := range t.Args {
		t.age = max(t.age, arg.age)
	}
	return &t
}

// unique makes a term that is like no other.
func (b *Builder) unique(t Term) *Term {
	made := b.add(t)
	made.age = made.ID
	return made
}

// Constant returns a scalar.
func (b *Builder) Constant(c mir.Const) *Term {
	return b.share(Term{Op: Const, Const: c, Types: c.Type.Set(), Range: Range{c.Bits, c.Bits}})
}

// Int returns an int.
func (b *Builder) Int(n int64) *Term { return b.Constant(mir.Int(n)) }

// String returns a string.
func (b *Builder) String(s string) *Term { return b.Constant(mir.String(s)) }

// Null returns null.
func (b *Builder) Null() *Term { return b.Constant(mir.Const{}) }

// Bool returns the bool that is true where c holds.
func (b *Builder) Bool(c Cond) *Term {
	return b.Choose(c, b.Constant(mir.Bool(true)), b.Constant(mir.Bool(false)))
}

// Flag returns the int that is 1 where c holds, and else 0.
func (b *Builder) Flag(c Cond) *Term { return b.Choose(c, b.Int(1), b.Int(0)) }

// Variable returns a new unknown. The range counts only if it can be nothing but an int.
func (b *Builder) Variable(types mir.TypeSet, sites Sites, within Range) *Term {
	types &= Values
	if types&^mir.Nulls == 0 {
		return b.Null()
	}
	if types != mir.Ints {
		within = AnyInt
	}
	return b.unique(Term{Op: Var, Types: types, Sites: sitesOf(types, sites), Range: within})
}

// Object returns a new array, map or box. It differs from all that was made
// before it, and all memories made before it hold nothing for it.
func (b *Builder) Object(t mir.Type, boxName string, sites Sites) *Term {
	return b.unique(Term{Op: Fresh, Types: t.Set(), Const: mir.Const{Text: boxName}, Sites: sites})
}

func sitesOf(types mir.TypeSet, sites Sites) Sites {
	if types.Has(mir.References) {
		return sites
	}
	return 0
}
