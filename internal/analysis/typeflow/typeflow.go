// Package typeflow works out, for a whole module, which types each value can
// have and which newbox each reference can come from.
//
// It is an optimistic fixpoint: every value starts with no type at all, and
// gains one only when something gives it that type. A cycle of phis and copies
// therefore keeps the type that enters it, however deep it is.
package typeflow

import (
	"iter"
	"math/bits"

	"github.com/prepcheck/prepcheck/internal/analysis/ssa"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

// Sites is a set of the places that make arrays, maps and user boxes. Past 64
// places, several share a bit, which loses precision and keeps the analysis linear.
type Sites uint64

const numSites = 64

func (s Sites) each() iter.Seq[int] {
	return func(yield func(int) bool) {
		for ; s != 0 && yield(bits.TrailingZeros64(uint64(s))); s &= s - 1 {
		}
	}
}

// Fact is what a value can be. With no types, the value is never computed.
type Fact struct {
	Types mir.TypeSet
	Sites Sites
}

var anything = Fact{mir.AnyType, ^Sites(0)}

func (f Fact) or(other Fact) Fact { return Fact{f.Types | other.Types, f.Sites | other.Sites} }

// only keeps what f says of these types.
func (f Fact) only(types mir.TypeSet) Fact {
	f.Types &= types
	if f.Types&^mir.Scalars == 0 {
		f.Sites = 0
	}
	return f
}

// Options says what the analysis may assume.
type Options struct {
	// Entry names the entry function; empty for the module's own.
	Entry string
	// Args stands for the entry's arguments, by their types. If it is nil, they are any command line.
	Args []outcome.Value
	// StopsAtUnsupported says that nothing runs after an unsupported
	// instruction, as in our engines. Otherwise one can do anything.
	StopsAtUnsupported bool
}

// Analysis holds the facts of a module.
type Analysis struct {
	// Functions is in the order of the module's.
	Functions []*Function
	Symbols   *mir.Symbols
	// Shrunk holds the collections that may lose an element or a key, and Pushed
	// the arrays that some push appends to.
	Shrunk, Pushed Sites
	// Inputs is the site of all objects among the entry's arguments, if there are any.
	Inputs Sites

	options  Options
	byName   map[string]*Function
	open     bool // code that the analysis cannot see may run
	numSites int
	queue    []*node
	heap
	dispatch
}

// Function holds the facts of one function.
type Function struct {
	*ssa.Info
	// Called is set if a run from the entry can reach the function. The facts of
	// any other assume nothing about parameters, calls and the heap.
	Called bool
	// Result is what the function returns.
	Result Fact

	analysis   *Analysis
	facts      []Fact
	nodes      []node
	users      []*node // of each value v: users[first[v]:first[v+1]]
	first      []int32
	callers    []*node
	versionOf  []*method
	fewestArgs int // of any call so far
}

// Analyze finds the facts of a valid module.
func Analyze(m *mir.Module, options Options) *Analysis {
	infos := make([]*ssa.Info, len(m.Functions))
	for i, f := range m.Functions {
		infos[i] = ssa.Analyze(f)
	}
	return AnalyzeWith(m, infos, options)
}

// AnalyzeWith is Analyze for a caller that has each function's Info already.
func AnalyzeWith(m *mir.Module, infos []*ssa.Info, options Options) *Analysis {
	symbols := mir.NewSymbols(m)
	a := newAnalysis(symbols, infos, options)
	entry, err := m.Entry(options.Entry)
	if err == nil {
		a.start(a.byName[entry.Name])
		a.solve()
	}
	if err != nil || a.open {
		a = newAnalysis(symbols, infos, options)
		a.Shrunk = ^Sites(0)
	}
	for _, f := range a.Functions {
		if !f.Called {
			f.start()
			for _, param := range f.Func.Params {
				f.facts[param] = anything
			}
		}
	}
	a.solve()
	return a
}

func newAnalysis(symbols *mir.Symbols, infos []*ssa.Info, options Options) *Analysis {
	a := &Analysis{Symbols: symbols, options: options, byName: make(map[string]*Function, len(infos))}
	functions := make([]Function, len(infos))
	for i, info := range infos {
		functions[i] = Function{Info: info, analysis: a}
		a.Functions = append(a.Functions, &functions[i])
		a.byName[info.Func.Name] = &functions[i]
	}
	a.indexMethods()
	return a
}

// Named returns the function with that name, or nil.
func (a *Analysis) Named(name string) *Function { return a.byName[name] }

// Helper returns the hot helper that an instruction calls, or nil.
func (a *Analysis) Helper(in *mir.Instr) *mir.Helper {
	helper := ssa.HelperCalled(in)
	if helper == nil || a.Symbols.Callee(in).Function != nil {
		return nil
	}
	return helper
}

// Callee returns the function of the module that an OpCall names, or nil. An override may take the call over.
func (a *Analysis) Callee(in *mir.Instr) *Function {
	if in.Op != mir.OpCall {
		return nil
	}
	f := a.Symbols.Callee(in).Function
	if f == nil {
		return nil
	}
	return a.byName[f.Name]
}

// Fact returns what v can be: anything, if it was made after the analysis.
func (f *Function) Fact(v mir.Value) Fact {
	if int(v) < len(f.facts) {
		return f.facts[v]
	}
	return anything
}

// Types returns the types that v can have.
func (f *Function) Types(v mir.Value) mir.TypeSet { return f.Fact(v).Types }

// Learn records the fact of a value made after the analysis.
func (f *Function) Learn(v mir.Value, fact Fact) {
	for int(v) >= len(f.facts) {
		f.facts = append(f.facts, anything)
	}
	f.facts[v] = fact
}
