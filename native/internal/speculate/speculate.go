// Package speculate rewrites a module into a faster one that assumes ordinary
// arguments: that every index is in range and every key is there.
//
// A run depends only on its arguments and environment, so it can be repeated. Where an assumption
// fails, speculative code gives up, and the run is made again by code that
// assumes nothing. That lets a check be made early, once for a whole loop,
// and lets loops be reordered without regard to which trap comes first.
//
// A generic call that a hot helper could stand for stays as it is, so that bench shows what an optimizer has gained.
package speculate

import (
	"github.com/prepcheck/prepcheck/internal/analysis/ssa"
	"github.com/prepcheck/prepcheck/internal/analysis/typeflow"
	"github.com/prepcheck/prepcheck/mir"
)

// The operations of speculative code, besides those in package ssa.
const (
	// OpData is the address of the elements of the array Args[0].
	OpData = ssa.FirstPrivateOp + iota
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
	// OpPop takes the last element out of the array Args[0], which is assumed not to be empty.
	OpPop
	// OpDelete deletes the key Args[1] from the map Args[0].
	OpDelete
	// OpText is the text of Args[0], a number or a bool.
	OpText
	// OpSubstring is the string Args[0], whose length is Args[1], from Args[2] to Args[3].
	OpSubstring
	// OpShortSubstring is the same for a constant count in place of the end, which is so small that nothing is allocated.
	OpShortSubstring
	// OpCutStart is where a substring from Args[1] starts, in a string of the length Args[0].
	OpCutStart
	// OpCutCount is the length of a substring of Args[0], whose length is Args[1], from its start Args[2] to Args[3].
	OpCutCount
	// OpJoin is the string of the length Args[0] that the other operands make: for each part, a string, a start and a count.
	OpJoin
)

// GivesAddress reports whether in gives an address inside the collection Args[0].
func GivesAddress(in *mir.Instr) bool {
	return in.Op == OpData || in.Op == OpDenseStates || in.Op == OpDenseValues
}

// InlineDepth is the number of calls that may be active without being counted, as they were inlined.
const InlineDepth = leafRounds + selfRounds

// CallsInlined is the number of inlined calls that are active around a call.
func CallsInlined(call *mir.Instr) int64 { return call.Const.Bits }

// Module returns the facts of the speculative form of m, which it changes.
func Module(m *mir.Module, options typeflow.Options, inlinesRecursion bool) *typeflow.Analysis {
	entry, _ := m.Entry(options.Entry)
	symbols := mir.NewSymbols(m)
	for _, f := range m.Functions {
		ssa.Tidy(f)
		dropGuards(f, f == entry, symbols)
	}
	first := typeflow.Analyze(m, options)
	expectEndsOfLinks(first)
	direct := findDirectCalls(first)
	inlineCalls(m, direct, first)
	if inlinesRecursion {
		inlineRecursions(m, direct, first)
	}
	analysis := typeflow.Analyze(m, options)
	effects := findEffects(analysis)
	for _, f := range analysis.Functions {
		if f.Called {
			(&optimizer{Function: f, analysis: analysis, callees: effects, isEntry: f.Func == entry}).run()
		}
	}
	return analysis
}

// optimizer improves the loops of one function.
type optimizer struct {
	*typeflow.Function
	analysis *typeflow.Analysis
	callees  map[*typeflow.Function]effects
	isEntry  bool
}

func (o *optimizer) run() {
	o.settleByTypes()
	o.exposeArrays()
	o.replaceTops()
	o.shareNearbyReads()
	o.exposeStrings()
	o.deleteUnused()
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
		return in.Op == ssa.OpLength || in.Op == OpData || in.Op == OpLoadIf || in.Op == OpJoin || in.Op == ssa.OpKnownBox ||
			computesOnStrings(in) || o.onlyLooksUp(in) || o.Harmless(in)
	})
	o.reanalyze()
}
