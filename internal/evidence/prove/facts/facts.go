// Package facts proves what holds throughout a module: which types each
// parameter, result, element and field can have, and where its objects come from.
//
// It starts from nothing and adds what each instruction can give until nothing
// changes. It shares no code with the analyses of the optimizer that it judges.
package facts

import (
	"iter"
	"math/bits"

	"github.com/prepcheck/prepcheck/internal/evidence/prove/term"
	"github.com/prepcheck/prepcheck/mir"
)

// Fact is what a value can be.
type Fact struct {
	Types mir.TypeSet
	Sites term.Sites
}

// Anything is the fact that holds of every value.
var Anything = Fact{term.Values, term.AnySite}

// Three sites stand for no instruction. The others are shared, if a module has too many.
const (
	outside        term.Sites = 1 << iota // any object that code outside the module has had
	commandLine                           // the entry's argument
	weakReferences                        // as boxes, whose elements are their targets
	firstSite      = iota
	numSites       = 64
)

var fromOutside = Fact{term.Values, outside}

func (f Fact) or(other Fact) Fact { return Fact{f.Types | other.Types, f.Sites | other.Sites} }

func (f Fact) only(types mir.TypeSet) Fact {
	if !f.Types.Has(types & mir.References) {
		return Fact{Types: f.Types & types}
	}
	return Fact{f.Types & types, f.Sites}
}

func each(sites term.Sites) iter.Seq[int] {
	return func(yield func(int) bool) {
		for ; sites != 0; sites &= sites - 1 {
			if !yield(bits.TrailingZeros64(uint64(sites))) {
				return
			}
		}
	}
}

// Module holds the facts of a module. The nil Module knows nothing.
type Module struct {
	functions map[*mir.Function]*function
	sites     map[*mir.Instr]term.Sites
	objects   [numSites]objects
	escaped   term.Sites
	shrunk    term.Sites
	watched   term.Sites
	// sawUnknown is set if there is code that the facts know nothing of.
	sawUnknown bool
	// isOpen is set if any function may be called from outside, and computesCallee if a call may go to any extern.
	isOpen, computesCallee bool
	// The entry gets any arguments, or else a command line, which the program may use as one.
	startsWithAnything, usesCommandLine bool
}

// objects is what the objects of one site hold.
type objects struct {
	boxes    []string
	elements Fact
	fields   map[string]Fact
	anyField Fact // what is stored under a name that is computed
	all      Fact
}

// Covers reports whether the facts hold for f, which is so if the runs that they describe can reach it.
func (m *Module) Covers(f *mir.Function) bool { return m != nil && m.functions[f] != nil }

// StartsWithAnything reports whether the facts are those of a program whose entry has parameters, and gets any arguments.
func (m *Module) StartsWithAnything() bool { return m != nil && m.startsWithAnything }

// UsesCommandLine reports whether the program asks for its command line's length or elements, or changes them.
func (m *Module) UsesCommandLine() bool { return m != nil && m.usesCommandLine }

// Of returns the fact of a parameter or a result.
func (m *Module) Of(f *mir.Function, v mir.Value) Fact {
	if !m.Covers(f) || v == mir.NoValue {
		return Anything
	}
	return m.public(m.functions[f].values[v])
}

// Site returns the site of the objects that an instruction makes.
func (m *Module) Site(in *mir.Instr) term.Sites {
	if m == nil || m.sites[in] == 0 {
		return term.AnySite
	}
	return m.sites[in]
}

// Boxes lists the names of the boxes that the module makes at these sites, and reports whether there can be others.
func (m *Module) Boxes(sites term.Sites) (names []string, isOpen bool) {
	if m == nil {
		return nil, true
	}
	for site := range each(sites) {
		names = append(names, m.objects[site].boxes...)
	}
	return names, sites&outside != 0
}

// public spells out that an object from outside may be any that has escaped.
func (m *Module) public(f Fact) Fact {
	if f.Sites&outside != 0 {
		f.Sites |= m.escaped
	}
	return f
}

// Elements says what the arrays and maps from these sites can hold.
func (m *Module) Elements(sites term.Sites) (mir.TypeSet, term.Sites) {
	if m == nil {
		return Anything.Types, Anything.Sites
	}
	f := m.public(m.elements(sites))
	return f.Types, f.Sites
}

// Field says what a field of the boxes from these sites can hold.
func (m *Module) Field(sites term.Sites, name string) (mir.TypeSet, term.Sites) {
	if m == nil {
		return Anything.Types, Anything.Sites
	}
	f := m.public(m.field(sites, name))
	return f.Types, f.Sites
}

// Shrinks reports whether a collection from these sites can lose an element or a key.
func (m *Module) Shrinks(sites term.Sites) bool { return m == nil || sites&(m.shrunk|m.escaped) != 0 }

// Watched reports whether an object from these sites may be a weak reference, or lead to one or to its target.
func (m *Module) Watched(sites term.Sites) bool { return m == nil || sites&m.watched != 0 }

func (m *Module) findWatched() {
	m.watched = m.escaped | weakReferences | m.objects[bits.TrailingZeros64(uint64(weakReferences))].all.Sites
	for old := term.Sites(0); old != m.watched; {
		old = m.watched
		for site := range each(^old) {
			if m.objects[site].all.Sites&old != 0 {
				m.watched |= 1 << site
			}
		}
	}
}

// MayBeForeign reports whether an object from these sites can come from code that MIR does not model.
func (m *Module) MayBeForeign(sites term.Sites) bool {
	return m == nil || m.sawUnknown && sites&outside != 0
}

// MakesAllObjects reports whether the runs can meet no box but those that the module makes.
func (m *Module) MakesAllObjects() bool {
	return m != nil && !m.isOpen && !m.startsWithAnything && !m.sawUnknown && !m.computesCallee
}

// foreign is what code outside the module can have stored in these objects.
func (m *Module) foreign(sites term.Sites) Fact {
	if sites&m.escaped != 0 {
		return fromOutside
	}
	return Fact{}
}

func (m *Module) elements(sites term.Sites) Fact {
	result := m.foreign(sites)
	for site := range each(sites) {
		result = result.or(m.objects[site].elements)
	}
	return result
}

func (m *Module) field(sites term.Sites, name string) Fact {
	result := m.foreign(sites).or(Fact{Types: mir.Nulls})
	for site := range each(sites) {
		result = result.or(m.objects[site].fields[name]).or(m.objects[site].anyField)
	}
	return result
}

func (m *Module) anything(sites term.Sites) Fact {
	result := m.foreign(sites)
	for site := range each(sites) {
		result = result.or(m.objects[site].all)
	}
	return result
}
