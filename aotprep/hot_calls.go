package aotprep

import (
	"github.com/prepcheck/prepcheck/internal/analysis/typeflow"
	"github.com/prepcheck/prepcheck/mir"
)

// hotCall is a method call that collectionsHot will rewrite, and what is known of it.
type hotCall struct {
	*mir.Instr
	place
	access mir.Access
	args   []mir.Value // the receiver and the arguments, without a repeated receiver

	// The guards that it needs.
	checkReceiver, checkRepeat, checkIndex bool

	intKey, intValue, keyMayBeNull bool
	used, onlyTested               bool // the result is used; and then only for its truth
	present, nonNegative           bool // the key is there, or the index below the length; it is not below 0
}

// findHotCalls lists the calls to rewrite, block by block.
func findHotCalls(f *function) []hotCall {
	var calls []hotCall
	var prover *prover
	var uses []useKinds
	for _, node := range f.info().Order {
		for index, in := range f.Blocks[node].Instrs {
			if in.Op != mir.OpMethod {
				continue
			}
			call, ok := classify(f.types(), in)
			call.place = place{node, index}
			if !ok || isFallback(f, &call) || !f.allow(in, accessRules[call.access]) {
				continue
			}
			if prover == nil {
				prover, uses = newProver(f), findUseKinds(f.Function)
			}
			call.used = in.Dst != mir.NoValue && uses[in.Dst] != 0
			call.onlyTested = call.used && uses[in.Dst] == testedUse
			if call.used && (call.access == mir.ArrayGet || call.access == mir.MapGet) {
				call.present, call.nonNegative = prover.present(&call), prover.nonNegative(&call)
			}
			calls = append(calls, call)
		}
	}
	return calls
}

var accessRules = [...]string{
	mir.ArrayGet: "array get", mir.ArraySet: "array set", mir.ArrayPush: "array push", mir.ArrayLen: "array length",
	mir.MapGet: "map get", mir.MapSet: "map set", mir.MapHas: "map has", mir.MapLen: "map size",
}

// classify accepts a call whose receiver can be one kind of collection but not the other.
func classify(types *typeflow.Function, in *mir.Instr) (hotCall, bool) {
	receiver := types.Types(in.Args[0])
	kind, single := (receiver & mir.Collections).Only()
	call := hotCall{Instr: in, access: mir.MethodAccess(kind, in.Name), args: in.Args, checkReceiver: receiver != kind.Set()}
	if !single || call.access == mir.NoAccess {
		return call, false
	}
	arity := call.access.Arity()
	if len(in.Args) == arity+2 && types.Types(in.Args[1]).Has(kind.Set()) {
		call.checkRepeat = types.Root(in.Args[0]) != types.Root(in.Args[1])
		call.args = append([]mir.Value{in.Args[0]}, in.Args[2:]...)
	}
	if kind == mir.TypeArray && len(call.args) > arity+1 {
		call.args = call.args[:arity+1] // an array ignores extra arguments
	}
	if len(call.args) != arity+1 {
		return call, false
	}
	if arity > 0 {
		key := types.Types(call.args[1])
		indexes := call.access == mir.ArrayGet || call.access == mir.ArraySet
		call.checkIndex = indexes && key != mir.Ints
		call.intKey, call.keyMayBeNull = indexes || key == mir.Ints, key.Has(mir.Nulls)
		call.intValue = types.Types(call.args[arity]) == mir.Ints
	}
	return call, true
}

// isFallback reports whether every way into the call's block shows that its
// arguments are not ordinary, as with the call that an earlier run left behind a guard.
func isFallback(f *function, call *hotCall) bool {
	info := f.info()
	if call.node == 0 || call.index > 0 {
		return false
	}
	for _, pred := range info.Preds[call.node] {
		cond, truth, ok := info.Edge(pred, call.node)
		if !ok || truth || !isGuardOf(f, call, pred, info.Source(cond)) {
			return false
		}
	}
	return true
}

func isGuardOf(f *function, call *hotCall, node int, test *mir.Instr) bool {
	tests := func(i int, v mir.Value) bool { return f.info().Same(test.Args[i], v) }
	switch test.Op {
	case mir.OpTypeCheck:
		target := mir.Target(test.Name)
		return target == call.access.Receiver().Set() && tests(0, call.args[0]) ||
			target == mir.Ints && call.checkIndex && tests(0, call.args[1])
	case mir.OpCompare:
		return call.checkRepeat && test.Operator == mir.Eq && tests(0, call.Args[0]) && tests(1, call.Args[1])
	default:
	}
	// The key must not be stored between the test and the branch.
	instrs, helper := f.Blocks[node].Instrs, f.unit.analysis.Helper(test)
	return helper != nil && helper.Access == mir.MapHas && call.access == mir.MapGet &&
		len(instrs) > 1 && instrs[len(instrs)-2] == test && tests(0, call.args[0]) && tests(1, call.args[1])
}

type useKinds uint8

const (
	testedUse useKinds = 1 << iota // as a condition, where 0 and 1 do as well as false and true
	otherUse
)

func findUseKinds(f *mir.Function) []useKinds {
	uses := make([]useKinds, f.NumValues())
	for _, in := range f.Instrs() {
		for i, arg := range in.Args {
			if i == 0 && (in.Op == mir.OpBranch || in.Op == mir.OpSelect || in.Operator == mir.Not) {
				uses[arg] |= testedUse
			} else {
				uses[arg] |= otherUse
			}
		}
	}
	return uses
}
