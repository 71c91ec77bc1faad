// Package speculate rewrites a module into a faster one that assumes ordinary
// arguments: that every index is in range and every key is there.
//
// A run depends only on its arguments and environment, so it can be repeated. Where an assumption
// fails, speculative code gives up, and the run is made again by code that
// assumes nothing. That lets a check be made early, once for a whole loop,
// and lets loops be reordered without regard to which trap comes first.
//
// Only calls of hot helpers are improved. A generic call stays as it is.
package speculate

import (
	"github.com/prepcheck/prepcheck/internal/analysis/ssa"
	"github.com/prepcheck/prepcheck/internal/analysis/typeflow"
	"github.com/prepcheck/prepcheck/mir"
)

// The operations of speculative code, besides those in package ssa.
const (
	// OpLength is the length of the array Args[0].
	OpLength = ssa.FirstPrivateOp + iota
	// OpData is the address of the elements of the array Args[0].
	OpData
	// OpLoad is element Args[1] at the address Args[0]. With a third operand it
	// first assumes that the index is below that.
	OpLoad
	// OpStore stores Args[2] as OpLoad would load, with the length as a fourth operand.
	OpStore
	// OpLoadIf is an unchecked OpLoad if Args[2] is above 0; or else 0, or an empty array.
	OpLoadIf
	// OpTrips counts the trips of a loop from Args[0] to Args[1]; Operator is its test, and Const its step.
	OpTrips
	// OpSpan assumes that Args[0] + i*Args[1] is an index below Args[3] for each i below Args[2].
	OpSpan
	// OpReserve makes room in the array Args[0] for Args[1] more elements of the type Const.Type.
	OpReserve
	// OpDenseStates makes the flat tables of the map Args[0] hold the keys below Args[1], and is
	// the address of their states. OpDenseValues is that of their values.
	OpDenseStates
	OpDenseValues
	// OpDenseStore stores Args[2] under the key Args[1] in the map Args[0], whose tables are at Args[3] and Args[4].
	OpDenseStore
	// OpDenseHas is 1 if the states at Args[0] have the key Args[1], and else 0.
	OpDenseHas
	// OpDenseLoad is the value of the key Args[2] in the tables at Args[0] and Args[1], which is assumed to be there.
	OpDenseLoad
)

// InlineDepth is the number of calls that may be active without being counted, as they were inlined.
const InlineDepth = 3

// Module returns the facts of the speculative form of m, which it changes.
func Module(m *mir.Module, options typeflow.Options) *typeflow.Analysis {
	entry, _ := m.Entry(options.Entry)
	symbols := mir.NewSymbols(m)
	for _, f := range m.Functions {
		ssa.Tidy(f)
		dropGuards(f, f == entry, symbols)
	}
	inlineCalls(m, typeflow.Analyze(m, options))
	analysis := typeflow.Analyze(m, options)
	effects := findEffects(analysis)
	for _, f := range analysis.Functions {
		if f.Called {
			(&optimizer{Function: f, analysis: analysis, callees: effects}).run()
		}
	}
	return analysis
}

// optimizer improves the loops of one function.
type optimizer struct {
	*typeflow.Function
	analysis *typeflow.Analysis
	callees  map[*typeflow.Function]effects
}

func (o *optimizer) run() {
	o.exposeArrays()
	o.shareAndHoist()
	o.flattenMaps()
	o.hoistChecks()
	o.shareAndHoist()
	o.deleteUnused()
	o.jamLoops()
	o.deleteUnused()
}

func (o *optimizer) reanalyze() { o.Info = ssa.Analyze(o.Func) }

// define builds an instruction whose result has the given fact.
func (o *optimizer) define(b *mir.Builder, op mir.Op, fact typeflow.Fact, args ...mir.Value) *mir.Instr {
	in := b.Define(op, "", args...)
	o.Learn(in.Dst, fact)
	return in
}

var anInt = typeflow.Fact{Types: mir.Ints}

func (o *optimizer) integer(b *mir.Builder, n int64) mir.Value {
	in := o.define(b, mir.OpConst, anInt)
	in.Const = mir.Int(n)
	return in.Dst
}

func (o *optimizer) arithmetic(b *mir.Builder, op mir.Operator, x, y mir.Value) mir.Value {
	in := o.define(b, mir.OpBinop, anInt, x, y)
	in.Operator = op
	return in.Dst
}

func (o *optimizer) deleteUnused() {
	ssa.DeleteUnused(o.Func, func(in *mir.Instr) bool {
		return in.Op == OpLength || in.Op == OpData || in.Op == OpLoadIf || o.Harmless(in)
	})
	o.reanalyze()
}
